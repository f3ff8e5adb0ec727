"""Choosing where a photograph is taken from, and exposing it."""
