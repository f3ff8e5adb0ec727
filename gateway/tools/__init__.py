"""One module a tool. A module here that defines `TOOL` is served, with nothing else to edit."""
