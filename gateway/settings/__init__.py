"""Flags, variables and the files that users edit."""
