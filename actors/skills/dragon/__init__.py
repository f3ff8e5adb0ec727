"""The fight with the dragon."""
