"""A player's state, and the rules that change it unasked."""
