"""Every screen, as a function that draws on a canvas. They see the public view only, and no game by name."""
