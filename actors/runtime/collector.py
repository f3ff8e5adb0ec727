"""Keeping Python's cycle collector from making ticks late."""

import gc

_YOUNG_OBJECTS = 4_000
"""With fifty bots, Python's own 700 takes 7% of the time, and 20,000 pauses for up to 20 ms."""


def calm_collector() -> None:
    """For whoever owns the process, once what it will keep has been loaded.

    A full collection would walk all of the MCP SDK and the game's data, and hold up a tick.
    """
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
