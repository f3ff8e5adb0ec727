"""Compiling a function for exactly the types in its annotations.

Left to infer them, numba compiles a copy for every literal and width that a caller passes. Only
kernels import this, and only the child process in `emitting` imports kernels.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_args, get_origin

import attrs
import numba
from numba.core.registry import CPUDispatcher

from actors.runtime.signatures import Array

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
"""A kernel may not allocate, and so needs no reference counts and none of numba's runtime."""


def _native(annotation: Any) -> Any:
    if hasattr(annotation, "__metadata__"):
        kind = annotation.__metadata__[0]
        if isinstance(kind, Array):
            return numba.types.Array(numba.from_dtype(kind.dtype), kind.dimensions, "C")
        return numba.from_dtype(kind)
    if get_origin(annotation) is tuple:
        return numba.types.Tuple(list(map(_native, get_args(annotation))))
    if issubclass(annotation, tuple):
        fields = list(map(_native, annotation.__annotations__.values()))
        return numba.types.NamedTuple(fields, annotation)
    return {int: numba.int64, float: numba.float64, bool: numba.boolean}[annotation]


def argument_types(function: Callable[..., Any]) -> tuple[Any, ...]:
    return tuple(_native(p.annotation) for p in inspect.signature(function).parameters.values())


class _Helper(CPUDispatcher):  # type: ignore[misc]
    """Compiled at its first use."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        if not self.overloads:
            self.compile(argument_types(self.py_func))
            self.disable_compile()
        return super().get_call_template(args, kws)


def compiled(function: Function, *, inline: bool = False) -> Function:
    """For compiled callers only."""
    return cast(Function, _Helper(function, targetoptions=OPTIONS | {"forceinline": inline}))


def inlined(function: Function) -> Function:
    return compiled(function, inline=True)


@attrs.frozen
class Exported:
    function: Callable[..., int | None]


def entry_point(function: Callable[..., int | None]) -> Exported:
    """For Python callers only, who get it by name from a `KernelModule`. It runs without the GIL.

    It takes arrays, numbers, bools and named tuples of these.
    """
    return Exported(function)
