"""Getting the compiled search into this process."""

from collections.abc import Callable
from pathlib import Path

from actors.runtime.kernels import KernelModule

Kernel = Callable[..., int]

_HERE = Path(__file__).resolve().parent
_COMPILED_FROM = ("layout.py", "compiling.py", "ground.py", "moves.py", "arrival.py", "astar.py")
_SEARCH = KernelModule(
    "search", "actors.movement.search.astar", [_HERE / name for name in _COMPILED_FROM]
)


async def load_kernel() -> Kernel:
    """Quick once it has been done; the first time on a machine takes some seconds."""
    return (await _SEARCH.load())["advance"]
