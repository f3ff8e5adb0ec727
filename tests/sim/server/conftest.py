import pytest
from pytest_trio import trio_fixture

from tests.sim.server.scripted import scene


@trio_fixture
async def stage(autojump_clock):
    async with scene() as opened:
        yield opened


@trio_fixture
async def client(stage):
    return await stage.join()


@pytest.fixture
def server(stage):
    return stage.server
