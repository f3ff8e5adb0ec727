"""Our physics against prismarine-physics, on random keys, each tick from the same state.

docs/reference/checked.md explains the differences. How often each occurs is pinned, so that a new
fault cannot pass as one of them.
"""

import json
import math
import random
import subprocess
from collections import Counter

import attrs
import pytest

from actors.game import BlockPos, Vec3
from actors.game.floats import f32
from actors.movement.physics.body import FRICTION_DEPTH, PhysicsBody
from actors.movement.physics.posture import is_slow
from actors.movement.physics.tick import advance
from actors.protocol.messages import Keys
from actors.world import Pose, Posture
from tests.interop.node import node_command
from tests.support.bare_world import bare_world

pytestmark = pytest.mark.interop

TOLERANCE = 5e-5
"""The game's sine table has steps of 1e-4, and a sprint jump pushes by a third of a block."""
TICKS, FLOOR, SIDE = 3000, 64, range(-6, 7)
KEY_CHANCES = (0.75, 0.1, 0.2, 0.2, 0.3, 0.08)
"""Of forward, backward, left, right, jump and sneak."""


def land(dice):
    for x, z in ((x, z) for x in SIDE for z in SIDE):
        if x < -2:
            yield (x, 63, z), dice.choice(("ice", "ice", "blue_ice")), {}
        if dice.random() < 0.25:
            name = dice.choice(("stone", "oak_slab", "oak_slab", "oak_stairs", "cobblestone_wall"))
            facing = {"facing": dice.choice(("north", "east"))} if name == "oak_stairs" else {}
            yield (x, 64, z), name, facing


def water(dice):
    for x, z in ((x, z) for x in SIDE for z in SIDE):
        depth = 0 if x < -4 else 1 if x < -2 else 4
        yield from (((x, 63 - down, z), "water", {}) for down in range(depth))


def ladders(dice):
    for x, z in ((x, z) for x in SIDE[1::3] for z in SIDE):
        if z % 4:
            name = dice.choice(("ladder", "ladder", "vine"))
            side = {"facing": "west"} if name == "ladder" else {"east": "true"}
            for y in range(64, 69):
                yield (x, y, z), name, side
                yield (x + 1, y, z), "stone", {}


def fence():
    ring = [(a, b) for a in (-7, 7) for b in range(-7, 8)]
    for y in range(64, 74):
        yield from (((a, y, b), "stone", {}) for a, b in ring)
        yield from (((b, y, a), "stone", {}) for a, b in ring)


@attrs.frozen
class Tick:
    """One of ours, and what we know of its circumstances."""

    keys: Keys
    before: Pose
    after: Pose
    jump_delay: int
    slow: bool
    wanted: Vec3
    grips_alike: bool
    """The block that set our grip is as slippery as the one straight under us."""

    def as_json(self):
        before, keys = self.before, attrs.asdict(self.keys)
        return {
            "position": before.position,
            "velocity": before.velocity,
            "onGround": before.on_ground,
            "yaw": before.yaw,
            "jumpDelay": self.jump_delay,
            # It has no rules for starting or ending a sprint: the key is the state.
            "control": keys | {"back": keys["backward"], "sprint": self.after.sprinting},
        }


def wander(world, dice, sprinting):
    body, pose, block = PhysicsBody(world), world.pose, world.terrain.block
    for _ in range(TICKS // 10):
        keys = Keys(*(dice.random() < chance for chance in (*KEY_CHANCES, sprinting)))
        turn = dice.uniform(-12, 12)
        for _ in range(10):
            pose.yaw = f32(pose.yaw + turn)
            body.look_around(pose.position)
            before, delay, slow = attrs.evolve(pose), body.carried.jump_delay, is_slow(body)
            floors = body.under(FRICTION_DEPTH), pose.position.offset(0, -1, 0).cell
            alike = len({block(cell).friction for cell in floors}) == 1
            advance(body, keys)
            after = attrs.evolve(pose)
            yield Tick(keys, before, after, delay, slow, body.wanted, alike)


@attrs.frozen
class Theirs:
    position: list
    velocity: list
    on_ground: bool
    against_wall: bool
    in_water: bool


def agree(tick, theirs):
    ours = tick.after
    apart = max(
        math.dist(ours.position, theirs.position), math.dist(ours.velocity, theirs.velocity)
    )
    return apart <= TOLERANCE and ours.on_ground == theirs.on_ground


def reason(tick, theirs):
    """Why the two may differ on this tick."""
    before, after, keys, wanted = tick.before, tick.after, tick.keys, tick.wanted
    wet, walled = before.in_water and after.in_water, after.against_wall or theirs.against_wall
    same_column = math.dist(after.position[::2], theirs.position[::2]) <= TOLERANCE
    speeds = abs(before.velocity.x), abs(before.velocity.z)
    reasons = {
        "water line": wet != theirs.in_water,
        "sprint-swimming": (wet and after.sprinting) or before.posture is Posture.PRONE,
        "diving": wet and keys.sneak,
        "crouching late": keys.sneak != tick.slow,
        "edge in the air": keys.sneak and (before.on_ground == (wanted.y > 0)),
        "supporting block": before.on_ground and not wet and not tick.grips_alike,
        "axis order": walled and abs(wanted.x) < abs(wanted.z),
        "coming to rest": min(speeds) < 0.003 <= math.hypot(*speeds) and min(speeds) > 0,
        "stepping past a corner": after.on_ground
        and theirs.on_ground
        and same_column
        and abs(after.position.y - theirs.position[1]) > TOLERANCE,
    }
    return next((name for name, holds in reasons.items() if holds), "unexplained")


def compare(version, scene):
    """Our ticks, each with what prismarine-physics makes of it."""
    dice, world = random.Random(scene.__name__), bare_world(version, at=(0.5, 66.0, 0.5))
    blocks = [
        (*cell, world.game.blocks.state(name, **properties))
        for cell, name, properties in (*scene(dice), *fence())
    ]
    for x, y, z, state in blocks:
        world.terrain.update([(BlockPos(x, y, z), state)])
    ticks = list(wander(world, dice, sprinting=0.05 if scene is water else 0.4))
    question = {"version": version, "floor": FLOOR, "blocks": blocks}
    question["ticks"] = [tick.as_json() for tick in ticks]
    answer = subprocess.check_output(
        node_command("prismarine_physics.js"), input=json.dumps(question), text=True, timeout=120
    )
    return [(tick, Theirs(*row)) for tick, row in zip(ticks, json.loads(answer), strict=True)]


EXERCISED = {
    land: (
        lambda tick: tick.after.on_ground and tick.after.position.y > tick.before.position.y,
        25,
    ),
    water: (lambda tick: tick.before.in_water, 2000),
    ladders: (lambda tick: tick.before.climbing, 400),
}
"""What each scene is there for, and on how many agreeing ticks it must have happened."""

DIFFERENCES = {
    ("1.20.4", land): {
        "crouching late": 32,
        "supporting block": 28,
        "axis order": 3,
        "stepping past a corner": 1,
    },
    ("1.20.4", water): {
        "sprint-swimming": 185,
        "diving": 143,
        "water line": 125,
        "crouching late": 18,
    },
    ("1.20.4", ladders): {"crouching late": 50, "axis order": 14, "edge in the air": 1},
    ("1.21.11", land): {
        "coming to rest": 100,
        "crouching late": 33,
        "supporting block": 30,
        "axis order": 5,
        "edge in the air": 2,
        "stepping past a corner": 1,
    },
    ("1.21.11", water): {
        "sprint-swimming": 185,
        "coming to rest": 184,
        "diving": 145,
        "water line": 125,
        "crouching late": 18,
        "axis order": 1,
    },
    ("1.21.11", ladders): {
        "coming to rest": 92,
        "crouching late": 50,
        "axis order": 13,
        "edge in the air": 4,
    },
}


@pytest.mark.parametrize(("version", "scene"), DIFFERENCES)
def test_every_tick_agrees_but_for_the_known_differences(version, scene):
    pairs = compare(version, scene)
    assert (
        Counter(reason(*pair) for pair in pairs if not agree(*pair)) == DIFFERENCES[version, scene]
    )
    happened, least = EXERCISED[scene]
    assert sum(happened(tick) for tick, theirs in pairs if agree(tick, theirs)) >= least
