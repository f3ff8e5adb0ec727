"""Getting the compiled search into this process."""

from collections.abc import Callable

from actors.runtime.kernels import KernelModule

Kernel = Callable[..., int]

SEARCH = KernelModule("search", "actors.movement.search.astar")


async def load_kernel() -> Kernel:
    """Quick once it has been done; the first time on a machine takes some seconds."""
    return (await SEARCH.load())["advance"]
