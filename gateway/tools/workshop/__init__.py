"""Tools that craft, smelt, store and build."""
