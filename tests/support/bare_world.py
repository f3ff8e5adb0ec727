"""A world mirror with no server behind it, for testing pure rules."""

import itertools
from uuid import UUID

import trio

from actors.connection import Outbox, Play
from actors.game import BlockPos, Vec3, game_data
from actors.protocol import messages as m
from actors.world import World


def empty_world(version="1.21.11", *, registries=None, tags=None, send=None):
    place = m.Respawn("overworld", "overworld", m.GameMode.SURVIVAL)
    incoming = trio.open_memory_channel(0)[1]
    join = m.JoinGame(1, place, 8)
    game = game_data(version)
    outbox = Outbox(send)
    return World(
        Play(game, "Tester", UUID(int=1), join, registries or {}, tags or {}, incoming, outbox)
    )


def bare_world(version="1.21.11", *, floor="stone", feet=64, at=None):
    """Four chunks each way of `floor` up to y=63, and air above."""
    world = empty_world(version)
    blocks = world.game.blocks
    column = (blocks.state(floor),) * 8 + (blocks.state("air"),) * 16
    for x in range(-4, 4):
        for z in range(-4, 4):
            world.terrain.load((x, z), column)
    world.pose.position = Vec3(*at) if at else Vec3(0.5, float(feet), 0.5)
    return world


def fill(world, low, high, name, **properties):
    """In a world or a renderer's scene. `name` may be a state's number."""
    state = name if isinstance(name, int) else world.game.blocks.state(name, **properties)
    spans = (range(first, last + 1) for first, last in zip(low, high, strict=True))
    world.terrain.update((BlockPos(*cell), state) for cell in itertools.product(*spans))
