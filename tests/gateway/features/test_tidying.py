"""What keeps memory level. The soak measures the megabytes."""

import gc
import platform
import re
import sys
import weakref

import pytest
import trio

from gateway.features import memory_trim
from gateway.service.service import Service
from tests.gateway.table import HOST, settle
from tests.gateway.transports.test_stdio import running

COUNTING = """
import atexit, ctypes, sys
from gateway import cli

atexit.register(ctypes.CDLL(None).malloc_stats)
sys.exit(cli.main())
"""


@pytest.fixture
def no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


async def test_a_world_that_we_have_left_is_freed(opened, autojump_clock, no_automatic_collection):
    async with opened() as table:
        session = table.gateway.session
        left = weakref.ref(session.bot._context.world.terrain)
        await session.background.start(memory_trim.run, Service(session.environment, {}))
        table.player.cut()
        await settle()
        await table.ok("mc_connect", host=HOST)
        await table.ok("mc_disconnect")
        await trio.sleep(121)
        assert left() is None


@pytest.mark.slow
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has these arenas")
def test_all_threads_allocate_where_trimming_reaches(tmp_path):
    with running([sys.executable, "-c", COUNTING], tmp_path) as program:
        program.greet()
        program.ask("tools/list")
        assert re.findall(r"Arena \d+", program.ends_cleanly()) == ["Arena 0"]
