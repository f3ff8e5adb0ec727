"""Naming the types that a kernel takes, without importing numba."""

from typing import Any

import attrs
import numpy as np


@attrs.frozen
class Array:
    dtype: np.dtype[Any]
    dimensions: int


def record(dtype: Any) -> np.dtype[Any]:
    """For `Annotated[Any, record(dtype)]`."""
    kind: np.dtype[Any] = np.dtype(dtype)
    return kind


def array(dtype: Any, dimensions: int = 1) -> Array:
    """For `Annotated[Any, array(dtype)]`. It must be contiguous, aligned and writable."""
    return Array(np.dtype(dtype), dimensions)
