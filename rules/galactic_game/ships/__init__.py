"""Starships (GG-69 to GG-83): the sheet that a crew shares, lane travel, and ship combat."""
