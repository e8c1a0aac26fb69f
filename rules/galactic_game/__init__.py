"""The Galactic Game. It imports the core and `rules.d20`, and no other game."""
