from uuid import UUID

from actors.game import Vec3
from actors.protocol import messages as m
from actors.world import World
from actors.world.part import WorldPart
from tests.support.bare_world import empty_world
from tests.support.playing import virtual


def respawn(dimension):
    return m.Respawn(dimension, dimension, m.GameMode.SURVIVAL)


class Diary(WorldPart):
    handles = (m.Health, m.SystemChat)

    def __init__(self):
        self.entries = []

    def apply(self, message):
        self.entries.append(message)

    def reset(self, place, *, new_dimension):
        return Diary() if new_dimension else self


class WithDiary(World):
    def __init__(self, play):
        self.diary = Diary()
        super().__init__(play)


@virtual
async def test_a_new_part_gets_what_it_handles_in_order_and_before_any_listener():
    world, counts = WithDiary(empty_world()._play), []
    health, chat = m.Health(7.0, 20, 5.0), m.SystemChat("hello")
    with world.listening(lambda _: counts.append(len(world.diary.entries))):
        for message in (chat, m.Time(1, 1, True), health, respawn("overworld")):
            world.apply(message)
    assert (world.diary.entries, counts) == ([chat, health], [1, 1, 2, 2])
    world.apply(respawn("the_nether"))
    world.apply(chat)
    assert world.diary.entries == [chat]


@virtual
async def test_a_respawn_dismounts_us_and_only_a_new_dimension_lifts_the_border():
    world = empty_world()
    world.apply(m.SpawnEntity(5, UUID(int=5), world.game.entities.named("pig"), Vec3(0, 64, 0)))
    world.apply(m.Passengers(5, (world.entity_id,)))
    world.apply(m.BorderSize(20.0))
    assert world.vehicle.id == 5
    world.apply(respawn("overworld"))
    assert world.vehicle is None and world.entities.get(5)
    assert world.border.sides == (-10, -10, 10, 10)
    world.apply(respawn("the_nether"))
    assert world.entities.get(5) is None and world.border.sides[2] > 10**7
