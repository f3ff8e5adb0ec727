"""Keeping animals: their pen, bringing them to it, and what is done for them there."""
