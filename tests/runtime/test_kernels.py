import importlib
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trio
import trio.testing

from actors.runtime import kernels, off_loop
from actors.runtime.kernels import CannotCompile, KernelModule, sources_of
from tests.support.needs import ROOT

SAMPLE = """
from typing import Annotated, Any
from actors.runtime.compiling import borrowed, entry_point
from actors.runtime.signatures import array
from sample_helper import scaled

@entry_point
def run(numbers: Annotated[Any, array("i4")]) -> int:
    return scaled(borrowed(numbers)[0])
"""
HELPER = """
from actors.runtime.compiling import compiled
from sample_constants import FACTOR

@compiled
def scaled(number: float) -> float:
    return number * FACTOR
"""


class Compiler:
    """Stands in for the child, and for numba's reading of what it leaves."""

    def __init__(self):
        self.runs = 0
        self.meanwhile = lambda: None

    def __call__(self, module, folder, root):
        self.runs += 1
        self.meanwhile()
        (folder / "__pycache__").mkdir(exist_ok=True)
        (folder / "__pycache__/sample.nbc").write_text("42")

    def cached(self, module, folder):
        return {"run": int((folder / "__pycache__/sample.nbc").read_text())}


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv(kernels.CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "checkout").mkdir()
    (root / "sample.py").write_text(SAMPLE)
    (root / "sample_helper.py").write_text(HELPER)
    (root / "sample_constants.py").write_text("FACTOR = 2")
    return root


@pytest.fixture
def compiler(monkeypatch, cache):
    monkeypatch.setattr(kernels, "_compile_in_child", compiler := Compiler())
    monkeypatch.setattr(kernels.compiling, "cached", compiler.cached)
    return compiler


def start(root):
    """As a new process would."""
    return trio.run(KernelModule("test", "sample", root).load)["run"]


async def test_waiting_takes_no_thread_and_giving_up_does_not_stop_the_compiler(compiler, root):
    compiled = threading.Event()
    compiler.meanwhile = compiled.wait
    kernel = KernelModule("test", "sample", root)
    try:
        async with trio.open_nursery() as nursery:
            for _ in range(50):
                nursery.start_soon(kernel.load)
            await trio.testing.wait_all_tasks_blocked()
            with trio.fail_after(10):
                assert await off_loop(lambda: kernel.loading and not kernel.loaded)
            nursery.cancel_scope.cancel()
    finally:
        compiled.set()
    assert (await kernel.load())["run"] == 42
    assert compiler.runs == 1


async def test_a_virtual_clock_and_other_tasks_do_not_notice_the_compiler(
    compiler, root, autojump_clock
):
    compiler.meanwhile = lambda: time.sleep(0.05)
    kernel = KernelModule("test", "sample", root)
    kernel.begin()
    assert not kernel.loading
    with trio.testing.assert_no_checkpoints():
        await kernel.load()
    assert (kernel.loaded, trio.current_time()) == (True, 0)


def test_those_who_start_together_compile_once(compiler, root):
    compiler.meanwhile = lambda: time.sleep(0.1)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(start, [root] * 3)) == [42] * 3
    assert compiler.runs == 1


@pytest.mark.parametrize("changed", ["sample", "sample_helper", "sample_constants", "numba"])
def test_code_is_kept_until_what_made_it_changes(compiler, monkeypatch, root, changed):
    start(root)
    start(root)
    assert compiler.runs == 1
    if changed == "numba":
        version = kernels.metadata.version
        monkeypatch.setattr(
            kernels.metadata, "version", lambda n: version(n) + "1" * (n == changed)
        )
    else:
        with (root / f"{changed}.py").open("a") as source:
            source.write("\nFACTOR = 3")
    start(root)
    assert compiler.runs == 2


def test_checkouts_share_what_is_the_same_and_evict_nothing(compiler, root):
    same, other = (shutil.copytree(root, root.with_name(name)) for name in ("same", "other"))
    (other / "sample_constants.py").write_text("FACTOR = 3")
    for checkout in (root, same, other, root, other):
        start(checkout)
    assert compiler.runs == 2


def test_the_key_of_our_search_covers_its_constants_and_not_the_whole_body():
    search = "actors.movement.search."
    names = {name.removeprefix(search) for name in sources_of(f"{search}astar")}
    assert names >= {"astar", "moves", "ground", "arrival", "layout", "actors.runtime.compiling"}
    assert not names & {"planner", "actors.movement.search", "actors.runtime"}


@pytest.mark.parametrize("damage", ["", "43", None])
def test_a_damaged_file_is_replaced(compiler, cache, root, damage):
    start(root)
    (kept,) = cache.rglob("*.nbc")
    kept.unlink() if damage is None else kept.write_text(damage)
    assert start(root) == start(root) == 42
    assert compiler.runs == 2


def test_a_cache_that_cannot_be_written_costs_only_time(compiler, cache, root, caplog):
    cache.write_text("a file is in the way")
    assert start(root) == 42
    assert kernels.CACHE_VARIABLE in caplog.text


def refuse(folder):
    raise PermissionError(f"{folder} is read-only")


async def test_a_failure_stands_for_a_while_and_is_not_kept(compiler, root):
    kernel = KernelModule("test", "sample", root)
    compiler.meanwhile = lambda: refuse("the disk")
    for _ in range(2):
        with pytest.raises(CannotCompile, match="the disk is read-only"):
            await kernel.load()
    assert (compiler.runs, kernel.loaded, kernel.loading) == (1, False, False)
    compiler.meanwhile = lambda: None
    kernel._retry_at -= kernels._RETRY_SECONDS
    assert (await kernel.load())["run"] == 42


def test_a_child_that_cannot_start_is_a_clear_error(cache, root, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(cache / "no-python"))
    with pytest.raises(CannotCompile, match="the test kernel cannot be compiled"):
        start(root)


@pytest.mark.slow
def test_a_child_that_fails_is_quoted(cache, root):
    (root / "sample.py").write_text("raise ImportError('no such luck')")
    with pytest.raises(CannotCompile, match=r"(?s)status 1.*no such luck"):
        start(root)


@pytest.mark.slow
def test_numba_compiles_in_the_child_and_only_reads_its_cache_here(cache, root, monkeypatch):
    monkeypatch.syspath_prepend(root)
    run = start(root)
    assert run(np.array([21], np.int32)) == 42
    assert run.targetoptions["nogil"] and run.stats.cache_hits and not run.stats.cache_misses
    with pytest.raises(TypeError):
        run(np.array([21.0]))
    assert list(cache.rglob("*.nbc")) and not list(root.rglob("*.nb?"))

    # A cache that has become read-only, as in an image that was warmed when it was built.
    monkeypatch.setattr(kernels, "make_writable_folder", refuse)
    monkeypatch.setattr(kernels, "_compile_in_child", None)
    assert start(root)(np.array([4], np.int32)) == 8

    for index in cache.rglob("*.nbi"):
        index.unlink()
    with pytest.raises(importlib.import_module("numba").TypingError):
        kernels.compiling.cached("sample", *cache.glob("test-*"))


@pytest.mark.slow
def test_numba_comes_with_the_first_kernel_whatever_the_user_has_told_it(tmp_path):
    program = (
        "import sys, trio, gateway.service.service\n"
        "from actors.movement import load_kernel\n"
        "from actors.render.kernel import KERNEL\n"
        "assert 'numba' not in sys.modules\n"
        "assert trio.run(load_kernel).stats.cache_hits and not KERNEL.loaded\n"
    )
    theirs = {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=os.environ | theirs, check=True)
    assert not list(tmp_path.iterdir())
