"""Tools that perceive."""
