"""A long random game through MCP, judged by the server. See docs/internals/scenarios.md."""
