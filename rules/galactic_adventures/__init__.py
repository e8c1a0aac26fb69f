"""Galactic Adventures: the encounter deck and its combat rules. Imports the core and no other game."""
