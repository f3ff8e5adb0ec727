"""Rare moments of long play that an anti-cheat would flag. `playing` fails on any flag."""

from contextlib import asynccontextmanager

from actors import BlockPos
from actors.game import Face
from actors.gate import Intent
from actors.hands import Place
from actors.protocol import messages as m
from actors.runtime import Priority
from actors.world import Progress
from actors.world.sight import Hit
from tests.support.playing import FEET, GROUND, playing, virtual


@asynccontextmanager
async def in_control():
    async with playing(profile="anticheat", view_distance=2) as game:
        await game.settle()
        async with game.bot._context.body_lock.take(Priority.JOB, "testing") as lease:
            yield game, game.parts.motor, lease
        await game.settle(0.2)


@virtual
async def test_turns_within_one_tick_add_up_to_half_a_circle_at_most():
    async with in_control() as (game, motor, lease):
        for yaws in ((5.0,), (180.0, 350.0)):
            for yaw in yaws:
                motor.turn(yaw, 0.0, lease)
            await motor.tick()
        assert game.world.pose.yaw == -10.0


@virtual
async def test_no_two_placements_follow_turns_of_one_size():
    async with in_control() as (game, motor, lease):
        await game.give(dirt=2)
        for x, z in ((-2, 0), (0, -2)):
            cell = BlockPos(x, FEET, z)
            click = Hit(cell.beside(Face.DOWN), Face.UP, cell.centre.offset(0.0, -0.5, 0.0))
            motor.turn(*game.world.pose.angles_to(click.point), lease)
            await motor.tick()
            dirt = game.world.slots.held.item
            await game.parts.hands.ask(Place(cell, dirt, Progress(), lease, click))


@virtual
async def test_a_swim_is_not_taken_up_again_at_the_surface():
    async with in_control() as (game, motor, lease):
        await game.fill((-2, GROUND - 3, -2), (2, GROUND, 24), "water")
        await game.teleport(0, GROUND - 3, 0)
        swim = m.Keys(forward=True, sprint=True)

        async def hold(keys, ticks):
            motor.press(keys, lease)
            for _ in range(ticks):
                await motor.tick()

        await hold(swim, 4)
        assert game.player.swimming
        motor.turn(0.0, -30.0, lease)
        await motor.until(lambda: game.player.position.y > GROUND - 0.2, 3)
        motor.turn(0.0, 0.0, lease)
        await hold(m.Keys(), 1)
        await hold(swim, 8)


@virtual
async def test_a_face_that_turns_away_while_we_aim_is_not_clicked():
    async with in_control() as (game, motor, lease):
        await game.give("dirt")
        await game.fill((2, FEET, 0), (2, FEET + 1, 0), "stone")
        await game.put((3, FEET + 2, 0), "stone")
        await game.put((0, FEET, 0), "stone")
        await game.teleport(0, FEET + 1, 0)
        look_at = motor.look_at

        async def sink(*aim):
            await look_at(*aim)
            await game.put((0, FEET, 0), "air")
            await game.settle()

        motor.look_at, cell = sink, BlockPos(2, FEET + 2, 0)
        await game.parts.hands.ask(Place(cell, game.world.slots.held.item, Progress(), lease))
        assert game.at(*cell) == "dirt"


@virtual
async def test_a_mob_that_is_falling_out_of_reach_is_not_struck():
    async with in_control() as (game, _, lease):
        await game.fill((1, GROUND - 12, 0), (1, GROUND, 0), "air")
        for height in (5, 6, 7):
            sheep = game.server.summon("sheep", (1.5, FEET + height, 0.5))
            await game.settle(0.1)
            seen = game.world.entities.get(sheep.id)
            while sheep.position.y > GROUND - 8:
                await game.parts.hands.wielder.strike(
                    seen, lease, Intent(frozenset({seen})), lambda mob=seen: mob.position.y < FEET
                )
