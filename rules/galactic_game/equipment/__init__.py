"""Coins, prices, load and attunement (GG-99 to GG-105)."""
