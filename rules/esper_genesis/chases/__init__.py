"""Chases on foot and by vehicle (EG-41 to EG-56)."""
