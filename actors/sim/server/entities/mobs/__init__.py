"""Monsters and farm animals."""
