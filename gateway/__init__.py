"""The MCP server and the command line. The body is in `actors`; no game logic lives here."""
