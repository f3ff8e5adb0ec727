"""Chat and commands, in and out."""
