"""The bots of a serving process."""
