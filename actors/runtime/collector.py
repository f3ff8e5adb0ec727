"""Keeping Python's cycle collector from making ticks late."""

import gc

_YOUNG_OBJECTS = 4_000
"""With Python's own 700, collecting took 7% of a run of fifty bots and the simulator."""


def calm_collector() -> None:
    """For whoever owns the process, once what it will keep has been loaded.

    A full collection would walk all of numba and the MCP SDK, and hold up a tick by 0.1 s.
    """
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
