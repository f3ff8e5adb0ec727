"""What keeps memory level. The soak measures the megabytes."""

import platform
import re
import sys

import pytest
import trio

from gateway.features import memory_trim
from tests.gateway.transports.test_stdio import running

COUNTING = """
import atexit, ctypes, sys
from gateway import cli

atexit.register(ctypes.CDLL(None).malloc_stats)
sys.exit(cli.main())
"""


async def test_freed_memory_is_handed_back_every_20_seconds(autojump_clock, nursery, monkeypatch):
    times = []
    monkeypatch.setattr(memory_trim.tuning, "trim", lambda: times.append(trio.current_time()))
    await nursery.start(memory_trim.run, None)
    await trio.sleep(61)
    assert times == [20, 40, 60]


@pytest.mark.slow
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has these arenas")
def test_all_threads_allocate_where_trimming_reaches(tmp_path):
    with running([sys.executable, "-c", COUNTING], tmp_path) as program:
        program.greet()
        program.ask("tools/list")
        assert re.findall(r"Arena \d+", program.ends_cleanly()) == ["Arena 0"]
