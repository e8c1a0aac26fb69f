"""The games. Private to Starturn.

Pure: no file, clock, thread, pin or global random state, bar reading a game's own rule text.
Imports nothing from the other three packages.
"""
