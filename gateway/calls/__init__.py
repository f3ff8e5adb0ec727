"""What a tool is, and the way from a call to its result."""
