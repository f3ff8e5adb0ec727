from types import SimpleNamespace
from uuid import UUID

import pytest

from actors import BlockPos, Settings, Vec3
from actors.protocol import messages as m
from actors.survey import Survey
from tests.support.bare_world import bare_world, fill


class Scene:
    """Stone up to y 63 from -64 to 63 each way, with our eyes at 0.5, 65.62, 0.5."""

    def __init__(self):
        self.world = bare_world()
        self.context = SimpleNamespace(world=self.world, settings=Settings())
        self.survey = Survey(self.context)

    def fill(self, low, high, name, **properties):
        fill(self.world, low, high, name, **properties)

    def put(self, cell, name, **properties):
        self.fill(cell, cell, name, **properties)

    def summon(self, name, *position):
        number = 100 + sum(1 for _ in self.world.entities)
        kind = self.world.game.entities.named(name)
        self.world.apply(m.SpawnEntity(number, UUID(int=number), kind, Vec3(*position)))

    def stand(self, *position):
        self.world.pose.position = Vec3(*position)

    def put_modded(self, cell):
        self.world.apply(m.BlockChanges(((BlockPos(*cell), 60_000),)))


@pytest.fixture
def scene():
    return Scene()
