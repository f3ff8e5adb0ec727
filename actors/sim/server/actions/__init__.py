"""Judging what a player asks to do."""
