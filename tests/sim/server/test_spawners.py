"""Monster spawners."""

from actors import game_data
from actors.sim.server.terrain import FlatTerrain
from tests.sim.server.scripted import scene
from tests.sim.server.test_mobs import until


async def test_a_spawner_needs_the_dark_and_a_player_within_16(autojump_clock, alex):
    level = alex.server.overworld
    level.spawners.put((17, 64, 0), "zombie")
    level.set_block((17, 65, 0), "glowstone")
    await alex.ticks(30)
    assert level.spawners.by_cell[17, 64, 0].ticks_left == 20
    await alex.put_at((2.5, 64, 0.5))
    await alex.ticks(40)
    assert not level.mobs
    level.set_block((17, 65, 0), "air")
    await until(alex, lambda: level.mobs, 100)
    assert len(level.mobs) <= 4 and all(abs(mob.position.x - 17.5) < 4.5 for mob in level.mobs)
    assert 190 <= level.spawners.by_cell[17, 64, 0].ticks_left < 800
    level.set_block((17, 64, 0), "air")
    assert not level.spawners.by_cell


class Dungeon(FlatTerrain):
    def column(self, x, z):
        column = super().column(x, z)
        if (x, z) == (0, 0):
            column[128, 0, 9] = game_data("1.21.11").blocks.state("spawner")
        return column

    def spawner_kind(self, cell):
        return "spider"


async def test_the_terrain_and_setblock_give_a_spawner_its_kind(autojump_clock):
    async with scene(Dungeon(game_data("1.21.11")), difficulty="normal", op=True) as stage:
        alex = await stage.join()
        await alex.command('setblock 3 64 3 spawner{SpawnData:{entity:{id:"minecraft:cow"}}}')
        await alex.ticks(10)
        kinds = {cell: each.kind for cell, each in stage.server.overworld.spawners.by_cell.items()}
        assert kinds == {(9, 64, 0): "spider", (3, 64, 3): "cow"}
