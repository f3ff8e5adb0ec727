"""The search's own source, run as plain Python, for a reflex that cannot wait for the compiler.

It is some hundred times slower, which is enough for the few dozen nodes of an escape.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from actors.movement.search import astar


def advance(*arguments: Any) -> int:
    """As the compiled one, which can carry on from it."""
    return astar.advance(*map(_as_python, arguments))


def _as_python(value: Any) -> Any:
    """numpy's own numbers would overflow where numba widens them."""
    if not isinstance(value, np.ndarray):
        return value
    return _Records(value) if value.dtype.names else value.data


class _Records:
    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array
        self._columns = {name: array[name] for name in array.dtype.names or ()}
        self._record = _record_type(array.dtype)

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: int) -> "_Record":
        return self._record(self, int(index))

    def __setitem__(self, index: int, record: "_Record") -> None:
        self._array[index] = record._of._array[record._index]


class _Record:
    def __init__(self, of: _Records, index: int) -> None:
        self._of, self._index = of, index


@functools.cache
def _record_type(dtype: np.dtype[Any]) -> type[_Record]:
    def field(name: str) -> property:
        def write(record: _Record, value: float) -> None:
            record._of._columns[name][record._index] = value

        return property(lambda record: record._of._columns[name].item(record._index), write)

    return type("Record", (_Record,), {name: field(name) for name in dtype.names or ()})
