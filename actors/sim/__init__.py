"""A strict Minecraft server, and bots played against it."""
