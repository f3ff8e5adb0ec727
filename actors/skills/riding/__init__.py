"""Boats, horses and minecarts: when they pay, and riding them."""
