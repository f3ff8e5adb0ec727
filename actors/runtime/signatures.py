"""What a kernel takes, and the 64-bit words in which it is handed over. This needs no numba."""

import operator
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

_WORD = struct.Struct("q")


@attrs.frozen
class Array:
    """Its words are its address, then its shape."""

    dtype: np.dtype[Any]
    dimensions: int


class Signature(NamedTuple):
    """A parameter is an `Array`, `int`, `float`, `bool`, or a dict of these for a named tuple."""

    parameters: dict[str, Any]
    returns_int: bool


def record(dtype: Any) -> np.dtype[Any]:
    """For `Annotated[Any, record(dtype)]`. Entry points take these only in arrays."""
    kind: np.dtype[Any] = np.dtype(dtype)
    return kind


def array(dtype: Any, dimensions: int = 1) -> Array:
    """For `Annotated[Any, array(dtype)]`. It must be contiguous, aligned and writable."""
    return Array(np.dtype(dtype), dimensions)


def pack(parameters: dict[str, Any], values: Sequence[Any]) -> bytes:
    """Keep `values` alive while the words are in use. Raises `TypeError`."""
    if len(values) != len(parameters):
        raise TypeError(f"expected {', '.join(parameters)}, but got {len(values)} values")
    return b"".join(map(_words, parameters, parameters.values(), values))


def _words(name: str, kind: Any, value: Any) -> bytes:
    if isinstance(kind, Array):
        if (
            isinstance(value, np.ndarray)
            and value.ndim == kind.dimensions
            and value.dtype == kind.dtype
            and value.flags.carray
        ):
            return struct.pack(f"P{value.ndim}q", value.ctypes.data, *value.shape)
        wanted = f"a writable, contiguous {kind.dimensions}-D array of {kind.dtype}"
    elif isinstance(kind, dict):
        if isinstance(value, tuple) and getattr(value, "_fields", None) == tuple(kind):
            return pack(kind, value)
        wanted = f"a named tuple of {', '.join(kind)}"
    elif kind is float:
        if isinstance(value, int | float | np.integer | np.floating):
            return struct.pack("d", value)
        wanted = "a number"
    elif kind is bool:
        if isinstance(value, bool | np.bool_):
            return _WORD.pack(bool(value))
        wanted = "a bool"
    else:
        if isinstance(value, int | np.integer) and -(2**63) <= operator.index(value) < 2**63:
            return _WORD.pack(value)
        wanted = "a 64-bit int"
    raise TypeError(f"{name} must be {wanted}, not {_described(value)}")


def _described(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return type(value).__name__
    flags = {
        "read-only ": value.flags.writeable,
        "strided ": value.flags.c_contiguous,
        "misaligned ": value.flags.aligned,
    }
    faults = "".join(fault for fault, sound in flags.items() if not sound)
    return f"a {faults}{value.ndim}-D array of {value.dtype}"
