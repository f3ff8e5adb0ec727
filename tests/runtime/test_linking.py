from typing import NamedTuple

import numpy as np
import pytest

from actors.runtime.linking import link
from actors.runtime.signatures import array
from actors.runtime.symbols import imports
from tests.runtime.machine_code import machine_code, object_file

POINT = np.dtype([("x", "i4"), ("y", "i4")], align=True)


class Pair(NamedTuple):
    grid: np.ndarray
    points: np.ndarray


class Swapped(NamedTuple):
    points: np.ndarray
    grid: np.ndarray


GRID, POINTS = np.zeros((4, 4), np.int32), np.zeros(2, POINT)
RIGHT = {"pair": Pair(GRID, POINTS), "count": np.int16(3), "share": 1, "flag": np.True_}


@pytest.fixture(scope="module")
def run():
    pair = {"grid": array(np.int32, 2), "points": array(POINT)}
    return link(machine_code(pair=pair, count=int, share=float, flag=bool))["run"]


def test_the_right_arguments_reach_the_code(run):
    assert run(*RIGHT.values()) == 42


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (Pair(GRID.astype(np.int16), POINTS), "grid .* not a 2-D array of int16"),
        (Pair(GRID.astype(">i4"), POINTS), "grid .* >i4"),
        (Pair(GRID.ravel(), POINTS), "grid .* not a 1-D"),
        (Pair(GRID.T, POINTS), "grid .* strided"),
        (Pair(GRID[:, ::2], POINTS), "grid .* strided"),
        (Pair(np.frombuffer(bytes(16), np.int32).reshape(2, 2), POINTS), "grid .* read-only"),
        (Pair(np.zeros(17, np.uint8)[1:].view(np.int32).reshape(2, 2), POINTS), "misaligned"),
        (Pair(GRID.tolist(), POINTS), "grid .* not list"),
        (Pair(GRID, np.zeros(2, [("y", "i4"), ("x", "i4")])), "points must"),
        (Pair(GRID, POINTS[0]), "points .* not void"),
        (Swapped(POINTS, GRID), "pair must be a named tuple of grid, points"),
        (None, "pair must"),
    ],
)
def test_a_wrong_array_is_a_type_error(run, wrong, said):
    with pytest.raises(TypeError, match=said):
        run(*(RIGHT | {"pair": wrong}).values())


@pytest.mark.parametrize(
    ("name", "value"), [("count", 1.5), ("count", 2**63), ("share", "1"), ("flag", None)]
)
def test_a_wrong_scalar_is_a_type_error(run, name, value):
    with pytest.raises(TypeError, match=f"{name} must be"):
        run(*(RIGHT | {name: value}).values())


def test_too_few_arguments_are_a_type_error(run):
    with pytest.raises(TypeError, match="got 3 values"):
        run(*list(RIGHT.values())[:3])


def test_a_failure_with_no_exception_is_raised_all_the_same():
    with pytest.raises(RuntimeError, match="run failed"):
        link(machine_code("store i64 1, ptr %outcome"))["run"]()


@pytest.mark.parametrize("name", ["numba_gamma", "NRT_Free", "PyErr_Clear"])
def test_code_that_needs_more_than_the_c_library_is_refused(name):
    with pytest.raises(ValueError, match=f"needs {name},"):
        link(machine_code(f"call void @{name}()", f"declare void @{name}()"))


@pytest.mark.parametrize(
    ("triple", "added"),
    [
        ("x86_64-unknown-linux-gnu", {"memset"}),
        ("aarch64-unknown-linux-gnu", {"memset"}),
        ("x86_64-pc-windows-msvc-elf", {"memset", "__chkstk"}),
        ("arm64-apple-darwin23", {"bzero"}),
    ],
)
def test_imports_include_what_code_generation_adds(triple, added):
    body = """
        %frame = alloca [9000 x i8]
        %size = load i64, ptr %words
        call void @llvm.memset.p0.i64(ptr %frame, i8 0, i64 %size, i1 false)
        call void @outside(ptr %frame, ptr @shared)"""
    declared = "declare void @outside(ptr, ptr)\n@shared = common global i64 0"
    assert imports(object_file(body, declared, triple)) == {"outside"} | added
