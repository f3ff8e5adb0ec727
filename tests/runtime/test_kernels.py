import pickle
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pytest
import trio
import trio.testing

from actors.runtime import kernels, off_loop
from actors.runtime.kernels import CannotCompile, KernelModule
from tests.needs import ROOT
from tests.runtime.machine_code import machine_code


class Compiler:
    """Stands in for the child."""

    def __init__(self):
        self.runs = 0
        self.code = machine_code()
        self.meanwhile = lambda: None

    def __call__(self, module):
        self.runs += 1
        self.meanwhile()
        return pickle.dumps(self.code)


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv(kernels.CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiler(monkeypatch, cache):
    monkeypatch.setattr(kernels, "_compile_in_child", compiler := Compiler())
    return compiler


def start(*sources):
    """As a new process would."""
    return trio.run(KernelModule("test", "sample", sources).load)


async def test_waiting_for_a_kernel_leaves_threads_for_other_work(compiler):
    compiled = threading.Event()
    compiler.meanwhile = compiled.wait
    kernel = KernelModule("test", "sample", [])
    async with trio.open_nursery() as nursery:
        for _ in range(50):
            nursery.start_soon(kernel.load)
        try:
            await trio.testing.wait_all_tasks_blocked()
            with trio.fail_after(10):
                assert not await off_loop(lambda: kernel.loaded)
        finally:
            compiled.set()
    assert (await kernel.load())["run"]() == 42
    assert compiler.runs == 1


def test_those_who_start_together_compile_once(compiler):
    compiler.meanwhile = lambda: time.sleep(0.1)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: start()["run"](), range(3))) == [42] * 3
    assert compiler.runs == 1


@pytest.mark.parametrize("changed", ["source", "host", "llvmlite", "numba"])
def test_code_is_kept_until_what_made_it_changes(compiler, monkeypatch, tmp_path, changed):
    source = tmp_path / "sample.py"
    source.write_text("a = 1")
    start(source)
    start(source)
    assert compiler.runs == 1
    if changed == "source":
        source.write_text("a = 2")
    elif changed == "host":
        monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    else:
        version = kernels.metadata.version
        monkeypatch.setattr(
            kernels.metadata, "version", lambda n: version(n) + "1" * (n == changed)
        )
    start(source)
    assert compiler.runs == 2


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"ELF", b"ALF") + b"."],
)
def test_a_damaged_file_is_replaced(compiler, cache, damage):
    start()
    (kept,) = cache.glob("*.kernel")
    kept.write_bytes(damage(kept.read_bytes()))
    assert start()["run"]() == start()["run"]() == 42
    assert compiler.runs == 2


def test_a_cache_that_cannot_be_written_costs_only_time(compiler, cache, caplog):
    cache.write_text("a file is in the way")
    assert start()["run"]() == 42
    assert kernels.CACHE_VARIABLE in caplog.text


async def test_a_failure_stands_for_a_while_and_is_not_kept(compiler, cache):
    sound, kernel = compiler.code, KernelModule("test", "sample", [])
    compiler.code = machine_code("call void @NRT_Free()", "declare void @NRT_Free()")
    for _ in range(2):
        with pytest.raises(CannotCompile, match="needs NRT_Free"):
            await kernel.load()
    assert (compiler.runs, list(cache.glob("*.kernel"))) == (1, [])
    compiler.code = sound
    kernel._retry_at -= kernels._RETRY_SECONDS
    assert (await kernel.load())["run"]() == 42


def test_a_child_that_cannot_start_is_a_clear_error(cache, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(cache / "no-python"))
    with pytest.raises(CannotCompile, match="the test kernel cannot be compiled"):
        start()


@pytest.fixture
def compile_sample(cache, monkeypatch, tmp_path):
    def compile_sample(text):
        source = tmp_path / "sample.py"
        source.write_text("from actors.runtime.compiling import *\n" + textwrap.dedent(text))
        return start(source)

    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return compile_sample


@pytest.mark.slow
def test_every_kind_of_argument_arrives_and_errors_come_back(compile_sample, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    sample = compile_sample("""
        import math
        from typing import Annotated, Any, NamedTuple
        from actors.runtime.signatures import array

        print("noise", end="")

        class Work(NamedTuple):
            cube: Annotated[Any, array("f8", 3)]
            share: float

        @entry_point
        def fill(negate: bool, work: Work, step: int) -> int:
            for y in range(0, work.cube.shape[0], step):
                work.cube[y, 1][2:][0] = math.sin(-work.share if negate else work.share)
            return -work.cube.size << 40
    """)

    class Work(NamedTuple):
        cube: np.ndarray
        share: float

    cube, expected = np.zeros((2, 5, 3, 4))
    expected[::2, 1, 2] = np.sin(-0.5)
    assert sample["fill"](True, Work(cube, 0.5), 2) == -60 << 40
    assert cube == pytest.approx(expected)
    with pytest.raises(ValueError, match="must not be zero"):
        sample["fill"](False, Work(cube, 0.5), 0)


@pytest.mark.slow
def test_a_kernel_that_needs_numba_at_run_time_does_not_compile(compile_sample):
    with pytest.raises(CannotCompile, match="needs numba_gamma"):
        compile_sample("""
            import math

            @entry_point
            def gamma(x: float) -> int:
                return int(math.gamma(x))
        """)


@pytest.mark.slow
def test_a_child_that_fails_is_quoted(compile_sample):
    with pytest.raises(CannotCompile, match=r"(?s)status 1.*no such luck"):
        compile_sample("raise ImportError('no such luck')")


@pytest.mark.slow
def test_our_kernels_load_without_numba():
    program = """
        import sys, trio, gateway.cli
        from actors.movement import load_kernel
        from actors.render.kernel import KERNEL

        trio.run(load_kernel), trio.run(KERNEL.load)
        sys.exit("numba" in sys.modules)
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(program)], cwd=ROOT, check=True)
