"""Stopping, turning, jumping and building at any speed. The simulator judges every move."""

from functools import partial

import pytest
import trio

from actors import Vec3
from actors.movement.dash import dash
from actors.protocol import messages as m
from tests.support.playing import FEET, GROUND, virtual
from tests.support.playing import playing as playing_anywhere

Y = FEET
playing = partial(playing_anywhere, view_distance=2, op=True)
SPEEDS = ["speed 1", "speed 4", "speed 10", "speed 24", "speed 100", "slowness 5", "slowness 7"]


async def affect(game, effect):
    name, level = effect.split()
    await game.bot.command(f"/effect give @s {name} 9999 {int(level) - 1}")
    await game.settle()


async def walk(game, goal, seconds=60):
    """It ends in the middle of the cell, and stays there."""
    with trio.fail_after(seconds):
        await game.bot.walk_to(goal)
    await game.settle(1)
    x, y, z = goal
    assert game.player.position.distance(Vec3(x + 0.5, y, z + 0.5)) < 0.25
    assert game.world.vitals.health == 20


@pytest.mark.parametrize(
    ("effect", "floor"),
    [
        *((effect, "stone") for effect in SPEEDS),
        ("speed 10", "blue_ice"),
        ("speed 10", "soul_sand"),
    ],
)
@virtual
async def test_short_walks_end_where_they_should(effect, floor):
    async with playing() as game:
        await game.fill((-9, GROUND, -9), (9, GROUND, 9), floor)
        await affect(game, effect)
        for x, z in ((5, 2), (4, 2), (-1, -2)):
            await walk(game, (x, Y, z), 12 if effect in SPEEDS[:4] else 90)


@pytest.mark.parametrize(
    ("effect", "deck", "below"),
    [
        ("speed 10", "stone", "air"),
        ("speed 100", "stone", "air"),
        ("speed 24", "stone", "lava"),
        ("speed 10", "packed_ice", "air"),
    ],
)
@virtual
async def test_a_narrow_way_with_corners_is_kept_to(effect, deck, below):
    async with playing(rules={"place": False, "dig": False}) as game:
        await game.teleport(20, Y, 0)
        await game.fill((-3, GROUND - 5, -3), (13, GROUND, 8), below)
        for a, b in (((0, 0), (9, 0)), ((9, 0), (9, 4)), ((9, 4), (3, 4))):
            await game.fill((a[0], GROUND, a[1]), (b[0], GROUND, b[1]), deck)
        await game.teleport(0, Y, 0)
        await affect(game, effect)
        await walk(game, (3, Y, 4))


@pytest.mark.parametrize("effect", ["speed 10", "speed 24", "speed 100", "jump_boost 10"])
@virtual
async def test_posts_are_jumped_onto_and_dropped_from_one_by_one(effect):
    async with playing(rules={"place": False, "dig": False}) as game:
        await game.teleport(20, Y, 0)
        await game.fill((-3, GROUND - 8, -3), (9, GROUND, 5), "air")
        posts = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 1, 0), (3, 2, 1), (4, 2, 1), (5, 0, 1)]
        for x, y, z in [*posts, (5, -1, 2)]:
            await game.put((x, GROUND + y, z), "stone")
        await game.teleport(0, Y, 0)
        await affect(game, effect)
        await walk(game, (5, Y - 1, 2))


@pytest.mark.parametrize("gap", [1, 2])
@pytest.mark.parametrize("effect", ["speed 2", "speed 10"])
@virtual
async def test_a_leap_lands_on_a_single_block(effect, gap):
    async with playing(rules={"place": False, "dig": False, "parkour": True}) as game:
        await game.teleport(20, Y, 0)
        await game.fill((-3, GROUND - 8, -3), (9, GROUND, 3), "air")
        for x in (0, gap + 1, 2 * gap + 2):
            await game.put((x, GROUND, 0), "stone")
        await game.teleport(0, Y, 0)
        await affect(game, effect)
        await walk(game, (2 * gap + 2, Y, 0))


@pytest.mark.parametrize("effect", ["slowness 3", "speed 40"])
@virtual
async def test_no_leap_is_planned_that_would_miss(effect):
    async with playing(rules={"place": False, "dig": False, "parkour": True}) as game:
        await game.fill((1, GROUND - 8, -3), (6, GROUND, 3), "air")
        await game.put((3, GROUND, 0), "stone")
        assert (await game.bot.find_path((3, Y, 0))).arrives
        await affect(game, effect)
        assert not (await game.bot.find_path((3, Y, 0))).arrives


@pytest.mark.parametrize("effect", ["speed 10", "speed 100", "jump_boost 10"])
@virtual
async def test_pillars_and_bridges(effect):
    async with playing() as game:
        await game.give(dirt=16)
        await affect(game, effect)
        await game.put((4, Y + 2, 0), "bedrock")
        await walk(game, (4, Y + 3, 0))
        await game.bot.bridge((7, Y + 2, 0))
        await game.settle(1)
        assert game.player.position.cell == (7, Y + 3, 0)


@virtual
async def test_the_attribute_counts_like_the_effect():
    async with playing() as game:
        game.player.attributes.set_base("movement_speed", 0.5)
        await game.settle()
        for x, z in ((9, 4), (-6, -7), (-5, -7)):
            await walk(game, (x, Y, z), 5)


@pytest.mark.parametrize("speed", [0.01, 0.5])
@virtual
async def test_flight_ends_hovering_at_its_goal(speed):
    async with playing() as game:
        game.player.set_mode(m.GameMode.CREATIVE)
        game.player.send(m.Abilities(may_fly=True, flying_speed=speed))
        await game.settle()
        for x, y, z in ((9, Y + 7, 4), (8, Y + 6, 4), (-6, Y + 2, -3), (0, Y, 0)):
            with trio.fail_after(20):
                await game.bot.fly_to((x, y, z))
            await game.settle(2)
            assert game.player.position.distance(Vec3(x + 0.5, y, z + 0.5)) < 0.3


@pytest.mark.parametrize(("effect", "floor"), [("speed 15", "stone"), ("speed 2", "packed_ice")])
@virtual
async def test_a_charge_stops_short_of_a_drop(effect, floor):
    async with playing() as game:
        await game.fill((-3, GROUND, -3), (9, GROUND, 3), floor)
        await game.fill((10, GROUND - 8, -3), (20, GROUND, 3), "air")
        await affect(game, effect)
        motor, planner = game.parts.motor, game.parts.planner

        async def charge(body):
            for _ in range(80):
                if not dash(game.world, motor, planner, Vec3(19.5, Y, 0.5), body.lease):
                    motor.release(body.lease)
                await motor.tick()

        await game.bot._context.act("charging", charge, None)
        await game.settle(2)
        assert game.player.position.y == Y and game.player.position.x > 7
