"""Making glibc hand freed memory back to the system. Other allocators are left as they are."""

import ctypes
import functools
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


def trim() -> None:
    if libc := _glibc():
        libc.malloc_trim(0)
