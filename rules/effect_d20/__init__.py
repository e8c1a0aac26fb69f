"""Effect d20: only players roll, nobody takes turns, and the margin of a roll is its Effect. Imports only the core."""
