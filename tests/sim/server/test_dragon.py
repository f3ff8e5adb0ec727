"""The dragon, over a plain whose fountain has its portal at y 63 and its perch at y 67."""

import numpy as np
import pytest
from pytest_trio import trio_fixture

from actors.game import Vec3, game_data
from actors.protocol import messages as m
from actors.sim.server import Rule
from actors.sim.server.end.phases import Phase
from actors.sim.server.entities.arrows import Arrow
from actors.sim.server.terrain import AnvilTerrain
from actors.sim.server.terrain.end import EndTerrain
from tests.support.needs import shared

PERCH = Vec3(0.5, 67.0, 0.5)


@trio_fixture
async def fight(normal, alex):
    """The dragon is perched, and faces north. The player is 15 blocks behind it."""
    end = normal.server.level("the_end")
    alex.player.teleport((0.5, 64, 15.5), level=end)
    await alex.ticks(10)
    await alex.step()
    dragon = end.fight.begin()
    dragon.position, dragon.yaw = PERCH, 0.0
    dragon.mind.begin(Phase.ROARING)
    await alex.ticks(20)
    return end.fight


def clouds(level):
    return [e for e in level.entities.by_id.values() if e.type.name == "area_effect_cloud"]


async def test_parts_take_their_share_and_fifty_drives_it_off(autojump_clock, fight, alex, normal):
    dragon, player = fight.dragon, alex.player
    assert [part.id - dragon.id for part in dragon.parts] == [1, 2, 3, 4, 5, 6, 7, 8]
    assert dragon.head.position == pytest.approx((0.5, 66.0, -6.0))
    assert dragon.parts[5].position == pytest.approx((0.5, 68.5, 8.0))
    assert not dragon.body.hurt(20, "lava")
    arrow = Arrow(player, Vec3(0, 5, -7.5), 3.0, 0)
    fight.level.entities.add(arrow)
    await alex.ticks(6)
    assert dragon.health == 200 and arrow.velocity.z > 0
    await alex.do(m.Attack(dragon.id, False))
    assert normal.broken == [Rule.ATTACK]
    for part, amount, left in ((dragon.body, 8, 197), (dragon.head, 47, 150)):
        part.hurt(amount, "player_attack", player)
        await alex.ticks(10)
        assert (dragon.health, dragon.mind.is_perched) == (left, True)
    assert alex.got(m.BossBar)[-1].progress == pytest.approx(0.75)
    dragon.head.hurt(1, "player_attack", player)
    assert dragon.mind.phase is Phase.TAKING_OFF


async def test_its_breath_and_its_jaws(autojump_clock, fight, alex):
    await alex.put_at((0.5, 64.0, -11.5))
    await alex.ticks(65)
    (cloud,) = clouds(fight.level)
    assert (cloud.position, cloud.radius) == (pytest.approx((0.5, 64.0, -8.5)), 5.0)
    assert alex.player.health == 14
    await alex.put_at((0.5, 64.0, -2.0))
    await alex.ticks(20)
    assert alex.player.health == 14, "a perched wing only pushes"
    await alex.put_at((0.5, 64.0, -3.0))
    await alex.ticks(1)
    assert alex.player.health == 4
    assert alex.got(m.EntityVelocity)[-1].velocity.y > 3


async def test_a_crystal_heals_it_and_its_loss_draws_a_fireball(autojump_clock, fight, alex):
    dragon, crystal = fight.dragon, fight.add_crystal(Vec3(30.5, 90.0, 0.5))
    dragon.health = 100.0
    await fight.level.server.ticked.until(lambda: dragon.healer, 10)
    before = dragon.health
    await alex.ticks(20)
    assert dragon.health == before + 2
    dragon.position = Vec3(0.5, 85.0, 60.5)
    dragon.mind.begin(Phase.HOLDING)
    crystal.hurt(1, "arrow", alex.player)
    assert (dragon.health, dragon.mind.phase, fight.crystals) == (before - 8, Phase.STRAFING, [])
    assert await fight.level.server.ticked.until(lambda: alex.player.health < 20, 30)
    assert alex.player.health == 14 and 3 < clouds(fight.level)[0].radius < 3.1


async def test_left_alone_it_charges_and_breaks_blocks(autojump_clock, fight, alex):
    await alex.put_at((0.5, 64.0, -30.5))
    for name, y in (("stone", 66), ("obsidian", 67)):
        fight.level.fill((-3, y, -15), (3, y, -15), name)
    fight.dragon.mind.begin(Phase.SCANNING)
    await alex.ticks(101)
    assert fight.dragon.mind.phase is Phase.CHARGING
    assert await fight.level.server.ticked.until(lambda: alex.player.health < 20, 5)
    assert [fight.level.block_name((0, y, -15)) for y in (66, 67)] == ["air", "obsidian"]


async def test_it_lands_dies_and_opens_the_way_home(autojump_clock, fight, alex):
    dragon, level, until = fight.dragon, fight.level, fight.level.server.ticked.until
    await alex.put_at((0.5, 64.0, 25.5))
    dragon.position = Vec3(10.0, 72.0, -10.0)
    dragon.mind.begin(Phase.LANDING, PERCH)
    assert await until(lambda: dragon.mind.is_perched, 30)
    dragon.mind.begin(Phase.HOLDING)
    dragon.head.hurt(200, "player_attack", alex.player)
    assert (dragon.health, dragon.mind.phase) == (1, Phase.DYING)
    assert await until(lambda: fight.won, 10.2)
    assert [level.block_name(at) for at in ((0, 67, 0), (1, 63, 0))] == ["dragon_egg", "end_portal"]
    assert sum(getattr(each, "points", 0) for each in level.entities.by_id.values()) == 12000
    alex.player.give("stick")
    await alex.put_at((1.5, 63.0, 0.5))
    await alex.ticks(2)
    assert alex.got(m.GameEvent)[-1].kind is m.GameEventKind.WIN_GAME
    await alex.do(m.RequestRespawn())
    assert (alex.player.level.name, alex.player.count("stick")) == ("overworld", 1)


def test_the_pillars_are_the_games():
    pillars = EndTerrain(game_data("1.21.11"), 3).pillars
    assert sorted((p.height, p.radius, p.caged) for p in pillars) == [
        *((76, 2, False), (79, 2, True), (82, 2, True), (85, 3, False), (88, 3, False)),
        *((91, 3, False), (94, 4, False), (97, 4, False), (100, 4, False), (103, 5, False)),
    ]


@pytest.mark.slow
def test_the_island_resembles_a_real_one():
    game = game_data("1.21.11")
    real = AnvilTerrain(game, shared("vanilla/dimensions/end-1.20"), "the_end")
    chunks = [(x, z) for x in range(-6, 6, 2) for z in range(-6, 6, 2)]

    def stone(terrain):
        columns = np.array([terrain.column(*chunk) for chunk in chunks])
        return (columns == game.blocks.state("end_stone")).sum(axis=(0, 2, 3))

    ours = np.mean([stone(EndTerrain(game, seed)) for seed in range(4)], axis=0)
    theirs, heights = stone(real), np.arange(256)
    assert ours.sum() == pytest.approx(theirs.sum(), rel=0.2)
    assert np.average(heights, weights=ours) == pytest.approx(
        np.average(heights, weights=theirs), abs=2
    )
