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


@trio_fixture
async def normal():
    """A scene on normal difficulty, at night, where no mob comes unasked."""
    async with scene(difficulty="normal", spawn_mobs=False) as opened:
        opened.server.sky.set_time(14000)
        yield opened


@trio_fixture
async def alex(normal):
    """Fed too poorly to heal."""
    client = await normal.join()
    client.player.food, client.player.saturation = 17, 0.0
    return client


@pytest.fixture
def server(stage):
    return stage.server
