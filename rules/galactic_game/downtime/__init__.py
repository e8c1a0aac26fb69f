"""Downtime days, projects, crafting and augments (GG-94 to GG-98)."""
