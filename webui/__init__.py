"""The pages and the HTTP API. Private to Starturn.

Imports `rules.core` and never a game. What it needs from the daemon is declared in `host.py`.
"""
