"""Turns the bytes of other tools' files into neutral records, which each game converts. Imports no game."""
