"""What every part of the gateway uses."""
