"""The Nether's mobs, against a client that mostly stands there."""

from collections import Counter

import numpy as np
import pytest

from actors.game import BlockPos, Stack, Vec3, game_data
from actors.protocol import messages as m
from actors.sim.server import Server, ServerConfig
from actors.sim.server.entities.mobs import packs, spawn_tables
from actors.sim.server.player.inventory import HEAD
from actors.sim.server.terrain import FlatTerrain, biome_ids
from tests.sim.server.scripted import scene
from tests.sim.server.test_mobs import until
from tests.sim.server.test_monsters import blows


def flying(client, kind):
    return [each for each in client.player.level.entities.by_id.values() if each.type.name == kind]


def wear_gold(client):
    client.player.slots[HEAD] = Stack(client.server.game.items.named("golden_helmet"))


async def test_a_blaze_glows_for_three_seconds_and_then_shoots_three_times(autojump_clock, alex):
    server = alex.server
    blaze = server.summon("blaze", (3.0, 64, 0.5))
    server.set_block((3, 64, 0), "fire")
    await until(alex, lambda: 1 in alex.told(blaze, "flags"), 20)
    await alex.ticks(56)
    assert not flying(alex, "small_fireball")
    await alex.ticks(30)
    assert [each.type.name for each in alex.got(m.SpawnEntity)].count("small_fireball") == 3
    assert ("fireball", 5) in blows(alex) and alex.player.burning
    assert alex.told(blaze, "flags")[-1] == 0
    assert blaze.health == 20 and not blaze.burning


async def test_a_brutes_axe_disables_a_shield_for_five_seconds(autojump_clock, alex):
    alex.player.give("shield")
    await alex.do(m.UseItem(alex.next_sequence(), 0.0, 0.0))
    await alex.ticks(6)
    alex.server.summon("piglin_brute", (0.5, 64, 2.0))
    await until(alex, lambda: alex.got(m.Cooldown), 40)
    assert alex.got(m.Cooldown) == [m.Cooldown("shield", 100)] and alex.player.health == 20
    await alex.do(m.UseItem(alex.next_sequence(), 0.0, 0.0))
    await alex.ticks(22)
    assert alex.player.health == 7


async def test_a_blaze_gives_rods_only_to_a_player(autojump_clock, alex):
    server = alex.server
    for credited in (False, True):
        for _ in range(8):
            blaze = server.summon("blaze", (20.5, 64, 0.5))
            blaze.hurt(1, "player_attack", alex.player if credited else None)
            blaze.hurt(100, "drown")
        assert bool(server.census()["blaze_rod"]) == credited


@pytest.mark.parametrize("struck", [False, True])
async def test_a_ghasts_fireball_explodes_unless_it_is_struck_back(autojump_clock, alex, struck):
    ghast = alex.server.summon("ghast", (16.5, 64, 0.5))
    ghast.speed = 0
    await alex.look(-90, -3)
    await until(alex, lambda: flying(alex, "fireball"), 40)
    (ball,) = flying(alex, "fireball")
    assert True in alex.told(ghast, "is_charging")
    await until(alex, lambda: ball.position.x < 4, 30)
    if struck:
        await alex.do(m.Attack(ball.id, False))
    await until(alex, lambda: alex.got(m.Explosion), 30)
    assert ghast.alive != struck
    assert blows(alex)[:1] == ([] if struck else [("fireball", 6)])
    assert struck or any(alex.server.world.find((0, z), "fire") for z in (-1, 0))


@pytest.mark.parametrize(
    ("kind", "harm"),
    [("wither_skeleton", 8), ("piglin", 8), ("piglin_brute", 13), ("magma_cube", 3)],
)
async def test_how_hard_they_strike(autojump_clock, alex, kind, harm):
    alex.server.summon(kind, (1.2, 64, 0.5))
    await until(alex, lambda: alex.injuries, 40)
    assert blows(alex) == [("mob_attack", harm)]
    if kind == "wither_skeleton":
        assert alex.player.effects.active["wither"].ticks > 195
        alex.server.mobs[0].vanish()
        await until(alex, lambda: ("wither", 1) in blows(alex), 90)


async def test_a_hoglin_tosses_and_is_hard_to_knock_back(autojump_clock, alex):
    hoglin = alex.server.summon("hoglin", (2.0, 64, 0.5))
    await until(alex, lambda: alex.injuries, 40)
    assert 3 <= alex.injuries[0].amount <= 8
    hoglin.velocity = Vec3(0, 0, 0)
    hoglin.knock_back(1.0, 1, 0)
    assert hoglin.velocity.x == pytest.approx(0.4)


async def test_the_zombified_are_calm_until_one_is_hurt(autojump_clock, alex):
    herd = [alex.server.summon("zombified_piglin", (x, 64, 0.5)) for x in (2.5, 25.5)]
    await alex.ticks(20)
    assert [each.target for each in herd] == [None, None]
    herd[0].hurt(1, "player_attack", alex.player)
    assert [each.target for each in herd] == [alex.player] * 2


async def test_a_piglin_barters_with_whoever_wears_gold(autojump_clock, alex):
    server = alex.server
    wear_gold(alex)
    alex.player.give("gold_ingot", 2)
    piglin, other = (server.summon("piglin", (x, 64, 0.5)) for x in (2.5, -9.5))
    await alex.do(m.Interact(piglin.id), m.Interact(piglin.id))
    assert alex.player.count("gold_ingot") == 1
    server.drop(Stack(server.game.items.named("gold_ingot")), (-9.5, 64, 3.5))
    await alex.ticks(110)
    assert (piglin.ai.admired, other.ai.admired, server.items) == ("gold_ingot", "gold_ingot", [])
    await until(alex, lambda: server.items, 15)
    assert piglin.target is None and not alex.injuries


@pytest.mark.parametrize("block", ["chest", "nether_gold_ore", "netherrack"])
async def test_piglins_guard_chests_and_gold(autojump_clock, alex, block):
    wear_gold(alex)
    piglin = alex.server.summon("piglin", (12.5, 64, 0.5))
    alex.server.set_block((1, 64, 1), block)
    if block == "chest":
        await alex.use_on(BlockPos(1, 64, 1))
    else:
        alex.player.give("diamond_pickaxe")
        await alex.ticks(2)
        await alex.dig(BlockPos(1, 64, 1), 12)
    await alex.ticks(2)
    assert (piglin.target is alex.player) == (block != "netherrack")


class Nether(FlatTerrain):
    def __init__(self, biome):
        super().__init__(game := game_data("1.21.11"), min_y=0, height=256)
        self._biomes = np.full((64, 4, 4), biome_ids(game)[biome], np.uint16)

    def biomes(self, x, z):
        return self._biomes

    def is_inside(self, structure, cell):
        return structure == "fortress" and cell[0] > 1000


def test_the_weights_are_the_games():
    server = Server(ServerConfig(), FlatTerrain(game_data("1.21.11")))
    level = server.add_level("the_nether", Nether("crimson_forest"))

    def weights(level, x):
        return {p.name: p.weight for p in spawn_tables.monsters_at(level, BlockPos(x, 64, 0))}

    assert weights(level, 0) == {"zombified_piglin": 1, "hoglin": 9, "piglin": 5}
    assert (weights(level, 1001)["blaze"], sum(weights(level, 1001).values())) == (10, 28)
    assert weights(server.level("the_end"), 0) == {"enderman": 10}


@pytest.mark.parametrize(
    ("biome", "kind"), [("warped_forest", "enderman"), ("basalt_deltas", "magma_cube")]
)
async def test_a_biome_fills_with_its_own_and_a_warped_forest_thinly(autojump_clock, biome, kind):
    async with scene(difficulty="normal", spawn_mobs=False) as stage:
        alex = await stage.join()
        level = stage.server.add_level("the_nether", Nether(biome))
        alex.player.teleport((0.5, 64, 0.5), level=level)
        await alex.ticks(10)
        packs.fill(level, list(alex.player.view.sent) * 60, 30, hostile=True)
        count = Counter(mob.name for mob in level.mobs)
        assert set(count) - {"ghast"} == {kind}
        assert 3 <= count[kind] <= 12 if kind == "enderman" else count[kind] >= 25
