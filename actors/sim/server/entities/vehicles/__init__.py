"""What players ride."""
