"""The blocks of a level, and what they do by themselves."""
