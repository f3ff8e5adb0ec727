"""Whatever moves about a level."""
