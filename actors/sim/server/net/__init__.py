"""Connections: the bytes, the login, and which rule answers each message."""
