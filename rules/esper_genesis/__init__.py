"""Esper Genesis, on the core of the 5e SRD 5.1. It imports the core and `rules.d20`, and no other game."""
