from collections import Counter

import pytest

from actors.game import VERSIONS, game_data
from actors.protocol import messages as m
from actors.sim.server import Server, ServerConfig
from actors.sim.server.entities.mobs import drops as mob_drops
from actors.sim.server.terrain import FlatTerrain, SeededTerrain
from tests.sim.server.scripted import scene

RANGES = {
    "cow": {"beef": (1, 3), "leather": (0, 2)},
    "pig": {"porkchop": (1, 3)},
    "sheep": {"mutton": (1, 2), "white_wool": (1, 1)},
    "chicken": {"chicken": (1, 1), "feather": (0, 2)},
    "zombie": {"rotten_flesh": (0, 2)},
    "skeleton": {"arrow": (0, 2), "bone": (0, 2)},
    "creeper": {"gunpowder": (0, 2)},
    "spider": {"string": (0, 2)},
    "enderman": {"ender_pearl": (0, 1)},
    "slime": {"slime_ball": (0, 2)},
    "drowned": {"rotten_flesh": (0, 2)},
    "phantom": {},
}


def ranges(mob, killer=None, rolls=60):
    drops = [Counter({s.name: s.count for s in mob_drops.drops(mob, killer)}) for _ in range(rolls)]
    counts = {name: [each[name] for each in drops] for name in set().union(*drops)}
    return {name: (min(found), max(found)) for name, found in counts.items()}


@pytest.mark.parametrize("version", [each.name for each in VERSIONS])
def test_each_mob_drops_what_it_should(version):
    config = ServerConfig(version=version, difficulty="normal")
    server = Server(config, FlatTerrain(game_data(version)))
    assert {name: ranges(server.summon(name, (0, 64, 0))) for name in RANGES} == RANGES
    assert {"sugar", "redstone", "stick"} < ranges(server.summon("witch", (0, 64, 0))).keys()
    large = server.summon("slime", (0, 64, 0))
    large.ai.resize(2)
    assert ranges(large) == {}
    pig = server.summon("pig", (0, 64, 0))
    pig.ignite(20)
    assert ranges(pig) == {"cooked_porkchop": (1, 3)}


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
async def test_a_player_gets_rare_drops_and_more_by_looting(autojump_clock, version):
    async with scene(version=version, difficulty="normal", spawn_mobs=False) as stage:
        player = (await stage.join()).player
        player.give("iron_sword", enchantments={"looting": 3})
        found = ranges(stage.server.summon("zombie", (9, 64, 0)), player, rolls=500)
        rare = dict.fromkeys(("iron_ingot", "carrot", "potato"), (0, 1))
        assert found == {"rotten_flesh": (0, 5), **rare}


async def test_animals_come_to_a_peaceful_generated_world(autojump_clock):
    async with scene(SeededTerrain(game_data("1.21.11"), 1), view_distance=3) as stage:
        client = await stage.connect()
        client.log_in()
        await client.ticks(410)
        assert {mob.species.hostile for mob in stage.server.mobs} == {False}


async def test_one_player_picks_up_what_another_throws(autojump_clock, stage, client):
    sam = await stage.join("Sam")
    await sam.put_at((0.5, 64, 3.5))
    client.player.give("diamond", 3)
    await client.do(m.PlayerAction(m.Action.DROP_STACK))
    await client.ticks(45)
    assert (client.player.count("diamond"), sam.player.count("diamond")) == (0, 3)
