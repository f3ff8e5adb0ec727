import itertools
import json
import math

import pytest

from actors.game import VERSIONS, Vec3, game_data
from actors.protocol import messages as m
from actors.sim.server import trace_digest
from actors.sim.server.blocks.explosions import resistance
from actors.sim.server.entities.mobs.packs import summon
from actors.sim.server.entities.mobs.species import SPECIES
from tests.sim.server.scripted import SPAWN, scene
from tests.support.needs import shared


async def until(client, condition, ticks):
    for _ in range(ticks):
        if condition():
            return
        await client.ticks()
    raise AssertionError(f"not within {ticks} ticks")


async def test_only_simulated_mobs_can_be_summoned_and_no_monster_on_peaceful(
    autojump_clock, server
):
    with pytest.raises(ValueError, match="peaceful"):
        server.summon("zombie", SPAWN)
    with pytest.raises(ValueError, match="no mob 'vex'"):
        server.summon("vex", SPAWN)


@pytest.mark.parametrize("version", [VERSIONS[0].name, "1.20.4", "1.21.4", VERSIONS[-1].name])
async def test_a_fight_can_be_read_at_each_end_of_the_versions(autojump_clock, version):
    async with scene(version=version, difficulty="normal", spawn_mobs=False) as stage:
        client = await stage.join()
        for name in SPECIES:
            stage.server.summon(name, (3.4, 64, 0.5))
        await until(client, lambda: client.got(m.Explosion), 60)
        assert client.got(m.Damage)
        assert client.got(m.Undecoded) == stage.broken == []


async def test_a_zombie_walks_up_and_hits_for_three_each_second(autojump_clock, alex):
    zombie = alex.server.summon("zombie", (34.5, 64, 0.5))
    await until(alex, lambda: zombie.position.x < 30, 60)
    start = zombie.position.x
    await alex.ticks(100)
    assert (start - zombie.position.x) / 5 == pytest.approx(2.3, abs=0.05)
    await until(alex, lambda: not alex.player.alive, 300)
    assert {(b.tick - a.tick, a.amount) for a, b in itertools.pairwise(alex.injuries)} == {(20, 3)}
    assert alex.got(m.Death)[0].message == "Alex was slain by Zombie"
    assert alex.told(zombie, "mob_flags")[0] == 4


@pytest.mark.parametrize(
    ("name", "gap", "wall", "hunts"),
    [
        ("zombie", 34, "air", True),
        ("zombie", 37, "air", False),
        ("zombie", 8, "glass", False),
        ("skeleton", 15, "air", True),
        ("creeper", 18, "air", False),
    ],
)
async def test_a_monster_hunts_what_it_sees_in_range(autojump_clock, alex, name, gap, wall, hunts):
    alex.server.fill((3, 64, -9), (3, 67, 9), wall)
    mob = alex.server.summon(name, (gap + 0.5, 64, 0.5))
    await alex.ticks(10)
    assert (mob.target is alex.player) == hunts


async def test_a_zombie_forgets_a_player_who_hides(autojump_clock, alex):
    zombie = alex.server.summon("zombie", (20.5, 64, 0.5))
    await until(alex, lambda: zombie.target, 11)
    alex.server.fill((-1, 64, -1), (1, 66, 1), "stone")
    alex.server.fill((0, 64, 0), (0, 65, 0), "air")
    await alex.ticks(55)
    assert zombie.target
    await alex.ticks(12)
    assert zombie.target is None


@pytest.mark.parametrize(
    ("a", "b", "block"),
    [
        ((4, 64, -5), (4, 64, 5), "oak_fence"),
        ((-30, 64, -30), (4, 64, 30), "stone"),
        ((-30, 64, -30), (4, 64, 30), "stone_slab"),
        ((3, 60, -30), (5, 63, 30), "water"),
        ((3, 63, -4), (5, 63, 4), "lava"),
        ((3, 55, -4), (5, 63, 4), "air"),
    ],
)
async def test_a_zombie_gets_round_over_or_across_unharmed(autojump_clock, alex, a, b, block):
    alex.server.fill(a, b, block)
    await alex.put_at((0.5, 65 if a[0] < 0 else 64, 0.5))
    zombie = alex.server.summon("zombie", (9.5, 64, 0.5))
    await until(alex, lambda: alex.injuries, 300)
    assert zombie.health == 20


@pytest.mark.parametrize(("height", "safe"), [(1, False), (2, True)])
async def test_a_zombie_cannot_reach_the_top_of_a_pillar(autojump_clock, alex, height, safe):
    alex.server.fill((0, 64, 0), (0, 63 + height, 0), "stone")
    await alex.put_at((0.5, 64 + height, 0.5))
    alex.server.summon("zombie", (4.5, 64, 0.5))
    await alex.ticks(100)
    assert (alex.injuries == []) == safe


async def test_a_struck_zombie_has_armour_and_calls_the_others(autojump_clock, alex):
    alex.server.fill((-3, 64, -9), (-3, 67, 9), "stone")
    near, hidden = (alex.server.summon("zombie", (x, 64, 0.5)) for x in (2.5, -9.5))
    near.hurt(5, "player_attack", alex.player)
    assert (near.health, hidden.target) == (pytest.approx(15.08), alex.player)


async def test_a_skeleton_keeps_its_distance_and_shoots_every_three_seconds(autojump_clock, alex):
    alex.player.effects.add("regeneration", 5)
    skeleton = alex.server.summon("skeleton", (8.5, 64, 0.5))
    await alex.ticks(100)
    gaps = []
    for _ in range(15):
        await alex.ticks(40)
        gaps.append(skeleton.position.distance(SPAWN))
    arrows = [spawn for spawn in alex.got(m.SpawnEntity) if spawn.type.name == "arrow"]
    assert len(arrows) == 12
    assert all(math.hypot(*a.velocity) == pytest.approx(1.6, abs=0.2) for a in arrows)
    assert 6 < min(gaps) < max(gaps) < 15
    assert len(alex.injuries) >= 6
    assert {(i.type, i.attacker) for i in alex.injuries} == {("arrow", "skeleton")}
    assert {i.amount for i in alex.injuries} <= {3, 4, 5}


async def test_an_arrow_sticks_in_a_wall(autojump_clock, alex):
    alex.server.summon("skeleton", (14.5, 64, 0.5))
    await until(alex, lambda: len(alex.got(m.SpawnEntity)) == 2, 40)
    alex.server.fill((2, 64, -3), (2, 68, 3), "stone")
    await alex.ticks(15)
    arrow = alex.server.overworld.entities.by_id[alex.got(m.SpawnEntity)[-1].id]
    assert (arrow.position.x, alex.injuries) == (pytest.approx(3), [])


async def lit_creeper(client):
    creeper = client.server.summon("creeper", (6.5, 64, 0.5))
    await until(client, lambda: 1 in client.told(creeper, "swell_dir"), 60)
    assert 2.7 < creeper.position.distance(SPAWN) < 3
    return creeper


async def test_a_creeper_blows_up_thirty_ticks_after_it_swells(autojump_clock, alex):
    creeper = await lit_creeper(alex)
    await alex.ticks(28)
    assert alex.injuries == []
    await alex.ticks()
    impact = 1 - creeper.position.distance(SPAWN) / 6
    assert alex.injuries[0].amount == pytest.approx(21 * (impact**2 + impact) + 1)
    (blast,) = alex.got(m.Explosion)
    assert math.hypot(*blast.knockback) == pytest.approx(impact)
    assert blast.knockback.x < 0 < blast.knockback.y
    assert alex.server.block_name(creeper.position.cell.offset(0, -1, 0)) == "air"
    assert alex.server.mobs == []


async def test_a_wall_takes_most_of_a_blast(autojump_clock, alex):
    await lit_creeper(alex)
    alex.server.fill((1, 64, -2), (1, 64, 2), "obsidian")
    await alex.ticks(30)
    assert 1 <= alex.injuries[0].amount < 5
    assert alex.server.block_name((1, 64, 0)) == "obsidian"


@pytest.mark.parametrize(("x", "blasts"), [(-3.5, 1), (-4.5, 0)])
async def test_a_creeper_gives_up_beyond_seven_blocks(autojump_clock, alex, x, blasts):
    await lit_creeper(alex)
    await alex.put_at((x, 64, 0.5))
    await alex.ticks(30)
    assert len(alex.got(m.Explosion)) == blasts


def test_blast_resistance_agrees_with_the_games_data_for_common_blocks():
    real = json.loads(shared("vanilla/data/1.21.11/block_properties.json").read_text())
    names = "stone deepslate dirt sand gravel oak_log oak_planks cobblestone deepslate_iron_ore"
    for name in (*names.split(), "sandstone", "terracotta", "glass", "chest", "furnace"):
        block = game_data("1.21.11").blocks.named(name)
        assert resistance(block) == pytest.approx(real[name]["explosionResistance"]), name


async def test_the_undead_burn_by_day_under_open_sky(autojump_clock, normal):
    server = normal.server
    server.fill((-40, 67, -40), (0, 67, 40), "stone")
    places = [("zombie", 20), ("skeleton", 20), ("creeper", 20), ("zombie", -20)]
    mobs = [server.summon(name, (x, 64, 0)) for name, x in places]
    await server.ticked.until(lambda: server.tick == 100)
    assert server.damage_log == []
    server.sky.set_time(1000)
    await server.ticked.until(lambda: server.tick == 900)
    assert [mob.health for mob in mobs] == [0, 0, 20, 20]


async def test_animals_wander_and_a_hurt_one_bolts(autojump_clock, alex):
    herd = [alex.server.summon(name, (5.5, 64, 5.5)) for name in ("cow", "pig", "sheep", "chicken")]
    await alex.ticks(600)
    assert all(mob.position.distance((5.5, 64, 5.5)) > 0.5 for mob in herd)
    herd[0].hurt(1)
    run = 0
    for _ in range(40):
        before = herd[0].position
        await alex.ticks()
        run += before.distance(herd[0].position)
    assert run > 8


async def test_a_new_mob_strolls_only_within_48_blocks_of_a_player(autojump_clock, alex):
    spots = [(46.5, 64, 0.5), (50.5, 64, 0.5)]
    herds = {spot: [alex.server.summon("cow", spot) for _ in range(8)] for spot in spots}
    await alex.ticks(100)
    assert [any(cow.position != spot for cow in herds[spot]) for spot in spots] == [True, False]


async def test_a_wild_mob_waits_while_its_level_is_empty(autojump_clock):
    async with scene(difficulty="normal", spawn_mobs=False) as stage:
        stage.server.sky.set_time(6000)
        zombie = summon(stage.server.overworld, "zombie", Vec3(20.5, 64, 0.5), natural=True)
        await stage.server.ticked.until(lambda: zombie.burning, timeout=10)
        assert not zombie.burning
        await until(await stage.join(), lambda: zombie.burning, 200)


async def test_mobs_fall_float_and_far_ones_rest(autojump_clock, alex):
    server = alex.server
    server.fill((38, 58, 18), (42, 63, 22), "water")
    places = [("cow", (40.5, 74, 0.5)), ("chicken", (40.5, 74, 5.5)), ("pig", (40.5, 58, 20.5))]
    cow, chicken, pig = (server.summon(*each) for each in places)
    await alex.ticks(500)
    assert (cow.health, chicken.health, pig.health) == (3, 4, 10)
    assert pig.position.y > 63.4
    assert server.overworld.entities.awake == {}


async def spawned(day_time, ticks=400, **settings):
    async with scene(view_distance=3, **{"difficulty": "normal"} | settings) as stage:
        stage.server.sky.set_time(day_time)
        client = await stage.join()
        await client.ticks(ticks)
        return client


async def test_monsters_spawn_at_night_up_to_the_cap_and_not_too_near(autojump_clock):
    client = await spawned(14000, 800)
    cap = 70 * 7**2 // 201
    births = [each for each in client.got(m.SpawnEntity) if "health" in each.type.metadata]
    assert {each.type.category for each in births} == {"hostile"}
    assert min(each.position.distance(SPAWN) for each in births[:4]) > 24
    assert cap - 4 <= len(client.server.mobs) < cap + 4


async def test_by_day_only_animals_spawn_on_the_surface(autojump_clock):
    mobs = (await spawned(1000)).server.mobs
    assert 10 <= len(mobs) < 14
    assert not any(mob.species.hostile for mob in mobs)


@pytest.mark.parametrize("settings", [{"spawn_mobs": False}, {"difficulty": "peaceful"}])
async def test_spawning_can_be_off(autojump_clock, settings):
    assert (await spawned(14000, **settings)).server.mobs == []


async def test_monsters_left_alone_vanish_unless_summoned(autojump_clock):
    async with scene(view_distance=3, difficulty="normal") as stage:
        stage.server.sky.set_time(14000)
        client = await stage.join()
        client.player.set_mode(m.GameMode.CREATIVE)
        await client.ticks(300)
        first, kept = stage.server.mobs, stage.server.summon("creeper", (50, 64, 0))
        await client.ticks(1500)
        assert kept.alive
        assert 0 < sum(mob.alive for mob in first) < len(first) * 0.7


async def test_one_seed_gives_one_night(autojump_clock):
    nights = [await spawned(14000, 300, trace=True, seed=seed) for seed in (1, 1, 2)]
    first, again, other = (trace_digest(night.server.trace) for night in nights)
    assert first == again != other


@pytest.mark.parametrize(
    ("day_time", "is_day"),
    [(0, True), (12530, True), (12550, False), (23450, False), (23470, True)],
)
async def test_day_ends_and_begins_when_beds_say_so(autojump_clock, server, day_time, is_day):
    server.sky.set_time(day_time)
    assert server.sky.is_day == is_day
