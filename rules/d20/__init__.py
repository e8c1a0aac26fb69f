"""What The Galactic Game and Esper Genesis share. It imports the core and no game.

Where the two differ, a function here asks the game's `Ruleset`.
"""
