"""Parts of the box and the simulation of each. Private to Starturn. Knows no game and imports no other package."""
