"""Making, saving, describing and sharing pictures."""
