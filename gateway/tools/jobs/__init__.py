"""Tools for work that outlives a call."""
