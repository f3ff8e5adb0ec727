"""The Minecraft protocol with no I/O: bytes in, typed messages out, for every version."""
