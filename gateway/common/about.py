"""What this program calls itself."""

NAME = "mcbody"
SERVER_NAME = "mcp-mc-agent"
"""Clients that were set up for mcp-mc-agent know the server by this name."""
SESSION_ID = "mcp"
"""Where results and files name a session."""
VERSION = "0.1.0"
