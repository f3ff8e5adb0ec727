"""What the gateway keeps between calls."""
