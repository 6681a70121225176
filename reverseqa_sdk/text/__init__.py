"""Normalising, tokenising and finding mentions of options. Training and serving share it."""
