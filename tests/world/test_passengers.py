"""Passengers go where their vehicles go. The figures are those of net.minestom:data 26.2."""

from uuid import UUID

import pytest

from actors.game import Vec3
from actors.protocol import messages as m
from tests.support.bare_world import empty_world
from tests.support.playing import FEET, playing, virtual


def scene(*names):
    """Entities numbered from 10, all at 0,64,0."""
    world = empty_world()
    for number, name in enumerate(names, 10):
        kind = world.game.entities.named(name)
        world.apply(m.SpawnEntity(number, UUID(int=number), kind, Vec3(0.0, 64.0, 0.0)))
    return world


def at(world, number):
    return pytest.approx(tuple(world.entities.get(number).position), abs=1e-4)


@pytest.mark.parametrize(
    ("vehicle", "passenger", "height"),
    [
        ("minecart", "player", -0.4125),
        ("oak_boat", "villager", 0.1875),
        ("bamboo_raft", "player", -0.1),
        ("horse", "player", 0.84375),
        ("pig", "player", 0.26875),
        ("spider", "skeleton", 0.065),
        ("strider", "zombified_piglin", 1.0),
    ],
)
@virtual
async def test_a_passenger_follows_each_kind_of_move(vehicle, passenger, height):
    world = scene(vehicle, passenger)
    world.apply(m.Passengers(10, (11,)))
    assert at(world, 11) == (0, 64 + height, 0)
    world.apply(m.Motions([m.MoveEntity(10, Vec3(2.0, 1.0, 0.0)), m.MoveEntity(11, yaw=90.0)]))
    assert at(world, 11) == (2, 65 + height, 0) and world.entities.get(11).yaw == 90
    world.apply(m.PlaceEntity(10, Vec3(50.0, 70.0, 5.0), 0.0, 0.0, True))
    world.apply(m.MoveEntity(11, Vec3(3.0, 0.0, 0.0)))
    assert at(world, 11) == (50, 70 + height, 5)


@virtual
async def test_two_in_a_boat_sit_one_behind_the_other_as_it_turns():
    world = scene("oak_boat", "player", "player")
    world.apply(m.Passengers(10, (11, 12)))
    world.apply(m.MoveEntity(10, yaw=90.0))
    assert (at(world, 11), at(world, 12)) == ((-0.2, 63.5875, 0), (0.6, 63.5875, 0))


@virtual
async def test_a_stack_moves_as_one_until_it_is_broken_up():
    world = scene("minecart", "spider", "skeleton", "horse")
    world.apply(m.Passengers(11, (12,)))
    world.apply(m.Passengers(10, (11,)))
    world.apply(m.MoveEntity(10, Vec3(4.0, 0.0, 0.0)))
    assert at(world, 12) == (4, 64.2525, 0)
    world.apply(m.Passengers(13, (12,)))
    world.apply(m.MoveEntity(10, Vec3(1.0, 0.0, 0.0)))
    assert at(world, 12) == (0, 64.74375, 0)
    world.apply(m.RemoveEntities((13,)))
    world.apply(m.Passengers(10, ()))
    for number in (10, 12):
        world.apply(m.MoveEntity(number, Vec3(1.0, 0.0, 0.0)))
    assert (at(world, 11), at(world, 12)) == ((5, 64.1875, 0), (1, 64.74375, 0))


@virtual
async def test_a_ring_of_riders_does_not_hang_us():
    world = scene("pig", "pig")
    world.apply(m.Passengers(10, (11, 11, 10, 99)))
    world.apply(m.Passengers(11, (10,)))
    world.apply(m.MoveEntity(10, Vec3(1.0, 0.0, 0.0)))
    assert world.entities.get(10).position.x == world.entities.get(11).position.x


@pytest.mark.parametrize("put_down", [None, Vec3(7.5, FEET, 2.5)])
@virtual
async def test_we_sit_low_in_a_minecart_and_get_off_above_the_ground(put_down):
    async with playing(legal=False) as game:
        cart, player = game.show("minecart", (2.5, FEET, 0.5)), game.player
        # The simulator does not have this cart, and would put us back where we got on.
        game.server.faults.drop = lambda message: isinstance(message, m.Move)
        player.send(m.Passengers(cart, (player.id,)))
        player.send(m.MoveEntity(cart, Vec3(4.0, 0.0, 0.0)))
        await game.settle()
        assert game.world.pose.position == pytest.approx((6.5, FEET - 0.4125, 0.5))
        if put_down:
            player.teleport(put_down)
            await game.settle(0.1)
        player.send(m.Passengers(cart, ()))
        await game.settle(1)
        assert game.world.pose.position == (put_down or (6.5, FEET, 0.5))


@virtual
async def test_what_rides_us_comes_along():
    async with playing() as game:
        parrot = game.show("parrot", (0.5, FEET, 0.5))
        game.player.send(m.Passengers(game.player.id, (parrot,)))
        await game.bot.walk_to((6, FEET, 0))
        assert game.world.entities.get(parrot).position.cell == (6, FEET + 1, 0)
