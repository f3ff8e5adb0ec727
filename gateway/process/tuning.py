"""Tuning glibc's allocator and Python's collector, for whoever owns the process."""

import ctypes
import functools
import gc
import os
import platform
import sys

_M_ARENA_MAX = -8


@functools.cache
def _glibc() -> ctypes.CDLL | None:
    found = sys.platform == "linux" and platform.libc_ver()[0] == "glibc"
    return ctypes.CDLL(None) if found else None


def share_one_arena() -> None:
    """For whoever owns the process, before its first thread starts.

    Each thread would get an arena of its own, whose free end, of up to 64 MB, `trim` cannot reach.
    """
    if libc := _glibc():
        libc.mallopt(_M_ARENA_MAX, 1)


def use_one_blas_thread() -> None:
    """Before numpy is imported. Our matrices are tiny, and a pool of threads would only spin."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def trim() -> None:
    if libc := _glibc():
        libc.malloc_trim(0)


_YOUNG_OBJECTS = 4_000
"""With fifty bots, Python's own 700 takes 7% of the time, and 20,000 pauses for up to 20 ms."""


def tune_collector() -> None:
    """For whoever owns the process: at its start, and again once what it keeps is loaded.

    A full collection would walk all of the MCP SDK and the game's data, and hold up a tick.
    """
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
