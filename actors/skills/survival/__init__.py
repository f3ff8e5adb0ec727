"""Sleeping and respawning."""
