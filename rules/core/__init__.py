"""What every game shares: dice, combatants, conditions, game time, scenes, asks and views. Imports no game."""
