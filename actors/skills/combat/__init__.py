"""Attacking and hunting."""
