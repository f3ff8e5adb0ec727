"""Fighting, shooting, hunting and guarding."""
