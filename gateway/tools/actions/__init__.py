"""Tools that act within one call."""
