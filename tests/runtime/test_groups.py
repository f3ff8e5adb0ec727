import gc
import weakref
from contextlib import suppress

import pytest
import trio

from actors.runtime import plain_failure


class Terrain:
    pass


async def fail():
    raise LookupError("no such block")


async def work(terrain, child):
    with plain_failure():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(child)
            nursery.start_soon(trio.sleep_forever)


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("child", [trio.sleep_forever, fail], ids=["cancelled", "failed"])
async def test_work_that_ends_early_frees_its_data_without_the_collector(
    child, no_collector, autojump_clock
):
    terrain = Terrain()
    kept = weakref.ref(terrain)
    with trio.move_on_after(1), suppress(LookupError):
        await work(terrain, child)
    del terrain
    await trio.sleep(1)
    assert kept() is None
