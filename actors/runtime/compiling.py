"""Compiling a kernel with numba, for exactly the types in its annotations.

Left to infer them, numba compiles a copy for every literal and width that a caller passes.
Only `warm`, in a child process, compiles. In any other process the helpers stay plain Python, so
the entry points come from numba's cache or fail at once.
"""

import dis
import importlib
import inspect
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, get_args, get_origin

from actors.runtime.signatures import Array

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, *, inline: bool = False) -> Function:
    """A helper, for compiled callers, who call it by its bare name."""
    vars(function)["inline"] = inline
    return function


def inlined(function: Function) -> Function:
    return compiled(function, inline=True)


def borrowed(array: Any) -> Any:
    """For an entry point to hand on: the same array, whose references are not counted.

    Counting them at every call of a helper would halve a kernel's speed.
    """
    return array


def entry_point(function: Function) -> Function:
    """For Python callers, who get it by name from a `KernelModule`. It runs without the GIL."""
    vars(function)["is_entry_point"] = True
    return function


def warm(module: str, folder: str) -> None:
    """Compile the module's entry points into `folder`."""
    import numba

    address = numba.njit("voidptr(voidptr)")(lambda pointer: pointer)
    borrow = numba.njit(lambda array: numba.carray(address(array.ctypes), array.shape, array.dtype))
    helpers: dict[object, Any] = {borrowed: borrow}

    def compile_helpers_of(caller: FunctionType) -> None:
        for name in (i.argval for i in dis.get_instructions(caller) if i.opname == "LOAD_GLOBAL"):
            if inspect.isfunction(helper := caller.__globals__.get(name)):
                if helper not in helpers:
                    compile_helpers_of(helper)
                    helpers[helper] = _njit(helper, forceinline=vars(helper)["inline"])
                caller.__globals__[name] = helpers[helper]

    for function in _entry_points(module).values():
        compile_helpers_of(function)
        shutil.copyfile(inspect.getfile(function), _copy_in(Path(folder), function))
    cached(module, Path(folder))


def cached(module: str, folder: Path) -> dict[str, Callable[..., Any]]:
    """The module's entry points, from `folder`. Raises whatever numba does if they are not."""
    kernels = {}
    for name, function in _entry_points(module).items():
        # numba keeps its cache beside a function's file, so give it the copy in `folder` as that.
        code = function.__code__.replace(co_filename=str(_copy_in(folder, function)))
        moved = FunctionType(code, function.__globals__)
        moved.__annotations__ = function.__annotations__
        with _own_settings():
            kernels[name] = _njit(moved, cache=True)
    return kernels


def _entry_points(module: str) -> dict[str, FunctionType]:
    members = inspect.getmembers(importlib.import_module(module), inspect.isfunction)
    return {name: function for name, function in members if hasattr(function, "is_entry_point")}


def _copy_in(folder: Path, function: FunctionType) -> Path:
    return folder / Path(inspect.getfile(function)).name


@contextmanager
def _own_settings() -> Iterator[None]:
    """The user's `NUMBA_CACHE_DIR` and `NUMBA_DISABLE_JIT` are meant for their own code."""
    from numba import config

    theirs = config.CACHE_DIR, config.DISABLE_JIT
    config.CACHE_DIR, config.DISABLE_JIT = "", False
    try:
        yield
    finally:
        config.CACHE_DIR, config.DISABLE_JIT = theirs


def _njit(function: Callable[..., Any], **options: bool) -> Any:
    import numba

    takes = tuple(_native(p.annotation) for p in inspect.signature(function).parameters.values())
    return numba.njit(takes, nogil=True, error_model="numpy", **options)(function)


def _native(annotation: Any) -> Any:
    import numba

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
