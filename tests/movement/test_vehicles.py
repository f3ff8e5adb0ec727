"""Driving by the game's figures, and what the simulator makes of a driver who does not."""

import pytest

from actors.game import Vec3
from actors.protocol import messages as m
from actors.runtime import Priority
from actors.sim.server.entities.vehicles import riding
from actors.sim.server.entities.vehicles.boats import Boat
from actors.sim.server.records import Rule
from tests.support.playing import FEET, GROUND, playing, virtual


async def seated(game, kind):
    """Put in it by the server, facing east."""
    if kind == "horse":
        vehicle = game.server.summon(kind, (2.5, FEET, 0.5))
        vehicle.ai.tame = vehicle.ai.saddled = True
        vehicle.ai.shown_to(game.player)
    else:
        await game.fill((1, GROUND, -1), (30, GROUND, 1), "water")
        vehicle = Boat(game.server.overworld, kind, Vec3(2.5, FEET + 0.5, 0.5))
        vehicle.yaw = -90.0
        game.server.overworld.entities.add(vehicle)
    riding.mount(game.player, vehicle)
    await game.settle()
    return vehicle


@pytest.mark.parametrize(
    ("kind", "speed", "height"), [("oak_boat", 8.0, 63.523), ("horse", 9.71, 64.0)]
)
@virtual
async def test_top_speed_in_blocks_a_second(kind, speed, height):
    async with playing(view_distance=2) as game:
        vehicle, motor = await seated(game, kind), game.parts.motor
        async with game.bot._context.body_lock.take(Priority.JOB, "driving") as lease:
            motor.turn(-90.0, 0.0, lease)
            motor.press(m.Keys(forward=True), lease)
            await game.settle(2.5)
            start = vehicle.position
            await game.settle(1)
        assert vehicle.position.x - start.x == pytest.approx(speed, abs=0.03)
        assert vehicle.position.y == pytest.approx(height, abs=0.002)


@virtual
async def test_wrong_moves_are_put_back_and_somebodys_boat_is_left():
    async with playing(view_distance=2, legal=False) as game:
        boat = await seated(game, "oak_boat")
        for step in (Vec3(11, 0, 0), Vec3(0, 0, 2), Vec3(0.45, 0, 0)):
            driven = game.parts.motor.mount.driven
            driven.pose.position = driven.pose.position.offset(*step)
            await game.settle()
            assert driven.pose.position[::2] == boat.position[::2] == (2.5, 0.5)
        await game.bot.walk_to((8, FEET, 4))
        assert boat.position[::2] == (2.5, 0.5) and not boat.riders
        rules = [violation.rule for violation in game.server.violations]
        assert rules == [Rule.MOVED_TOO_QUICKLY, Rule.MOVED_WRONGLY, Rule.SPEED]


@virtual
async def test_a_boat_is_solid():
    async with playing(view_distance=2) as game:
        level = game.server.overworld
        level.entities.add(Boat(level, "oak_boat", Vec3(3.5, FEET, 0.5)))
        await game.teleport(3, FEET + 1, 0)
        assert game.player.position.y == FEET + 0.5625
