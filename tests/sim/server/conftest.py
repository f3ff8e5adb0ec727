import pytest
from pytest_trio import trio_fixture

from actors.runtime import in_virtual_time
from tests.sim.server.scripted import scene


@trio_fixture
async def stage():
    assert in_virtual_time(), "the test itself must ask for autojump_clock"
    async with scene() as opened:
        yield opened


@trio_fixture
async def client(stage):
    return await stage.join()


@pytest.fixture
def server(stage):
    return stage.server
