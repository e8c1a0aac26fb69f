"""Commands that are the box's own and outside undo: campaigns, seats, prep and settings."""
