"""Getting about: journeys, surveys from space, and hexploration. Their days pass on the game clock."""
