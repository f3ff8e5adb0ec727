"""The monsters beyond zombies, skeletons and creepers, against a client that only stands there."""

import itertools
from collections import Counter

import numpy as np
import pytest

from actors.game import BlockPos, Stack, Vec3, game_data
from actors.protocol import messages as m
from actors.sim.server import Server, ServerConfig
from actors.sim.server.entities.arrows import Arrow
from actors.sim.server.entities.mobs import spawn_rules
from actors.sim.server.entities.mobs.packs import summon
from actors.sim.server.terrain import FlatTerrain, biome_ids
from tests.sim.server.scripted import scene
from tests.sim.server.test_mobs import until

AT_ITS_EYES = -90, -5.3
"""From the spawn, of an enderman 10 blocks east."""


class Biome(FlatTerrain):
    def __init__(self, name, depth=0):
        super().__init__(game := game_data("1.21.11"))
        self._biomes = np.full((96, 4, 4), biome_ids(game)[name], np.uint16)
        self._wet = self._column.copy()
        self._wet[128 - depth : 128] = game.blocks.state("water")

    def column(self, x, z):
        return super().column(x, z) if (x, z) == (0, 0) else self._wet.copy()

    def biomes(self, x, z):
        return self._biomes


def blows(client):
    return [(each.type, each.amount) for each in client.injuries]


async def test_a_spider_hunts_only_in_the_dark_and_climbs(autojump_clock, alex):
    server = alex.server
    server.sky.set_time(6000)
    server.fill((-1, 64, -1), (1, 67, 1), "stone")
    await alex.put_at((1.5, 68, 0.5))
    spider = server.summon("spider", (12.5, 64, 0.5))
    await alex.ticks(25)
    assert spider.target is None
    server.sky.set_time(14000)
    await until(alex, lambda: alex.injuries, 200)
    assert blows(alex) == [("mob_attack", 2)] and spider.position.y > 67
    assert 1 in alex.told(spider, "flags")


async def test_a_spider_leaps(autojump_clock, alex):
    spiders = [alex.server.summon("spider", (8.5, 64, z)) for z in (-2, 0, 2)]
    await until(alex, lambda: any(each.position.y > 65 for each in spiders), 100)


async def test_a_baby_zombie_is_quicker_and_fits_under_a_block(autojump_clock, alex):
    alex.server.fill((2, 65, -20), (4, 65, 20), "stone")
    baby = alex.server.summon("zombie", (25.5, 64, 0.5))
    baby.ai.make_baby()
    baby.ai.hunt(alex.player, 1000)
    await until(alex, lambda: baby.position.x < 22, 60)
    start = baby.position.x
    await alex.ticks(20)
    assert start - baby.position.x == pytest.approx(5.1, abs=0.15)
    await until(alex, lambda: alex.injuries, 80)
    assert alex.told(baby, "baby")[-1] is True


async def test_an_enderman_minds_a_stare_but_not_a_glance_or_a_mask(autojump_clock, alex):
    enderman = alex.server.summon("enderman", (10.5, 64, 0.5))
    enderman.ai.STROLLS_ONE_IN = 1e9
    for look, ticks in ((AT_ITS_EYES, 2), ((-90, 0), 15)):
        await alex.look(*look)
        await alex.ticks(ticks)
    alex.player.slots[5] = Stack(alex.server.game.items.named("carved_pumpkin"))
    await alex.look(*AT_ITS_EYES)
    await alex.ticks(15)
    assert enderman.target is None
    alex.player.slots[5] = None
    await alex.ticks(25)
    assert alex.told(enderman, "creepy")[-1] is True
    assert enderman.position.x == 10.5, "it stands still while it is stared at"
    await alex.look(-90, 40)
    await until(alex, lambda: alex.injuries, 40)
    assert blows(alex) == [("mob_attack", 7)]


async def test_an_enderman_teleports_from_arrows_and_water(autojump_clock, alex):
    server, start = alex.server, Vec3(6.5, 64, 0.5)
    enderman = server.summon("enderman", start)
    server.overworld.entities.add(Arrow(alex.player, Vec3(1, 0, 0), 3.0, 0))
    await alex.ticks(4)
    assert enderman.health == 40 and enderman.position.distance(start) > 2
    server.set_block((wet := enderman.position).cell, "water")
    await until(alex, lambda: enderman.position.distance(wet) > 3, 60)
    assert enderman.health < 40 and server.damage_log[0].type == "drown"


async def test_a_witch_slows_poisons_and_harms_and_drinks_to_heal(autojump_clock, alex):
    witch, effects = alex.server.summon("witch", (9, 64, 0.5)), alex.player.effects
    await until(alex, lambda: effects.level("poison"), 400)
    assert list(effects.active) == ["slowness", "poison"]
    assert 450 < effects.active["poison"].ticks <= 900
    await until(alex, lambda: "indirect_magic" in dict(blows(alex)), 200)
    assert 3 <= dict(blows(alex))["indirect_magic"] <= 6
    witch.hurt(10)
    await until(alex, lambda: witch.health > 16, 150)
    assert witch.health == 20 and True in alex.told(witch, "using_item")


async def test_by_day_a_drowned_dives_after_swimmers_only(autojump_clock, alex):
    server = alex.server
    server.sky.set_time(6000)
    server.fill((1, 58, -3), (9, 63, 3), "water")
    drowned = server.summon("drowned", (8.5, 62.1, 0.5))
    await alex.ticks(25)
    assert drowned.target is None
    await alex.put_at((2.5, 58, 0.5))
    await until(alex, lambda: alex.injuries, 100)
    assert blows(alex) == [("mob_attack", 3)] and drowned.position.y < 60


async def test_a_trident_is_shown_and_thrown_every_two_seconds(autojump_clock, alex):
    alex.server.summon("drowned", (4.5, 64, 0.5)).ai.take_trident()
    await until(alex, lambda: len(alex.injuries) == 2, 110)
    first, second = alex.injuries
    assert blows(alex) == [("trident", 8)] * 2 and abs(second.tick - first.tick - 40) <= 1
    assert alex.got(m.Equipment)[0].stacks[0].name == "trident"


async def test_a_slime_hits_for_its_size_and_splits(autojump_clock, alex):
    server = alex.server
    slime = server.summon("slime", (6.5, 64, 0.5))
    slime.ai.resize(4)
    assert (slime.health, slime.box.y1 - 64) == (16, pytest.approx(2.08))
    await until(alex, lambda: alex.injuries, 100)
    assert blows(alex) == [("mob_attack", 4)]
    for size in (2, 1):
        parents = server.mobs
        for mob in parents:
            mob.hurt(100)
        await alex.ticks(21)
        assert {mob.ai.size for mob in server.mobs} == {size} and not server.items
        assert 2 <= len(server.mobs) / len(parents) <= 4
    await alex.ticks(30)
    assert len(alex.injuries) == 1


@pytest.mark.parametrize(("awake", "comes"), [(71_000, False), (10**9, True)])
async def test_phantoms_come_after_three_days_and_swoop(autojump_clock, awake, comes):
    async with scene(difficulty="normal", view_distance=2) as stage:
        stage.server.sky.set_time(14000)
        client = await stage.join()
        client.player.rested_on -= awake
        await client.ticks(21)
        phantoms = [mob for mob in stage.server.mobs if mob.name == "phantom"]
        assert bool(phantoms) == comes
        if comes:
            assert phantoms[0].position.y > 75
            await until(client, lambda: client.injuries, 120)
            assert (client.injuries[0].attacker, client.injuries[0].amount) == ("phantom", 2)
            await client.ticks(80)
            assert max(mob.position.y for mob in phantoms) > 78


@pytest.mark.slow
async def test_a_plain_has_the_four_common_monsters_alike_and_two_rare_ones(autojump_clock):
    async with scene(difficulty="normal", view_distance=3) as stage:
        stage.server.sky.set_time(18000)
        client, born = await stage.join(), Counter()
        for _ in range(40):
            await client.ticks(20)
            for mob in stage.server.mobs:
                born[mob.name] += 1
                mob.vanish()
    shares = [born.pop(name) for name in ("zombie", "skeleton", "creeper", "spider")]
    assert max(shares) < 2 * min(shares)
    assert born.keys() == {"enderman", "witch"} and born.total() < min(shares) / 3


@pytest.mark.slow
async def test_rivers_have_salmon_and_drowned(autojump_clock):
    async with scene(Biome("river", depth=14), difficulty="normal", view_distance=3) as stage:
        stage.server.sky.set_time(14000)
        await (await stage.join()).ticks(400)
        assert {mob.name for mob in stage.server.mobs} == {"salmon", "squid", "drowned"}


def test_slimes_spawn_deep_in_one_chunk_of_ten_and_in_swamps_by_moonlight():
    def share(server, cell):
        return sum(spawn_rules.suits_slime(server.overworld, cell) for _ in range(400)) / 400

    chunks = itertools.product(range(-20, 20), repeat=2)
    slimy = [chunk for chunk in chunks if spawn_rules.is_slime_chunk(0, *chunk)]
    assert 130 < len(slimy) < 190
    x, z = (16 * along for along in slimy[0])
    plains, swamp = (Server(ServerConfig(seed=0), Biome(name)) for name in ("plains", "swamp"))
    assert 0.05 < share(plains, BlockPos(x, 39, z)) < 0.15
    for time, expected in ((6000, 0), (18000, 0.25), (4 * 24000 + 18000, 0)):
        plains.sky.set_time(time)
        swamp.sky.set_time(time)
        assert share(swamp, BlockPos(x, 64, z)) == pytest.approx(expected, abs=0.07)
        assert share(plains, BlockPos(x, 64, z)) == share(plains, BlockPos(x, 40, z)) == 0


def test_some_that_spawn_are_babies_carry_tridents_or_are_large():
    level = Server(ServerConfig(difficulty="normal"), Biome("plains")).overworld

    def spawned(name):
        return [summon(level, name, Vec3(0, 64, 0), natural=True) for _ in range(400)]

    assert 8 < sum(mob.baby for mob in spawned("zombie")) < 35
    assert 10 < sum(mob.ai.throws for mob in spawned("drowned")) < 42
    assert [size for size, _ in Counter(s.ai.size for s in spawned("slime")).most_common()] == [
        4,
        2,
        1,
    ]
