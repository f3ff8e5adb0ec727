"""Builds actors/game/data from published packages: `python -m scripts.bundle`."""
