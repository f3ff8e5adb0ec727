"""Kept cells and skipped ticks save time, and must change nothing."""

import math
import random

import attrs
import pytest

from actors.game import BlockPos, Stack, Vec3
from actors.movement.physics import Physics, crowd, nearby, tick
from actors.movement.physics.body import PhysicsBody
from actors.protocol import messages as m
from actors.world.slots import FEET
from tests.support.bare_world import bare_world, fill

CLUTTER = (
    *("air", "air", "stone", "oak_slab", "oak_fence", "water", "lava", "ice", "ladder", "cobweb"),
    *("slime_block", "honey_block", "soul_sand", "scaffolding", "powder_snow", "bubble_column"),
)
STILL = m.Keys()


def disturb(world, dice):
    """One of the things that can happen between two ticks."""
    pose, vitals, blocks = world.pose, world.vitals, world.game.blocks
    cell = pose.position.cell.offset(dice.randint(-1, 1), dice.randint(-1, 1), dice.randint(-1, 1))
    match dice.randrange(8):
        case 0 | 1 | 2:
            world.terrain.update([(cell, blocks.state(dice.choice(CLUTTER)))])
        case 3:
            world.predicted.clear()
            world.predicted[cell] = blocks.state(dice.choice(("stone", "air")))
        case 4:
            pose.velocity = Vec3(dice.uniform(-1, 1), dice.uniform(0, 0.5), dice.uniform(-1, 1))
        case 5:
            vitals.effects = {dice.choice(("levitation", "slow_falling", "haste", "haste")): 1}
        case 6:
            vitals.attributes["gravity"] = m.Attribute(dice.choice((0.08, 0.04)))
        case 7:
            pose.yaw, pose.using_item = dice.randrange(360), dice.random() < 0.2


def random_life(world, step, seed):
    dice, keys, poses = random.Random(seed), STILL, []
    for _ in range(500):
        if dice.random() < 0.15:
            disturb(world, dice)
        if dice.random() < 0.08:
            keys = m.Keys(*(dice.random() < 0.3 for _ in range(7)))
            keys = STILL if dice.random() < 0.5 else keys
        step(keys)
        poses.append(attrs.evolve(world.pose))
    return poses


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "26.3"])
def test_a_random_life_is_the_same_without_shortcuts(version, monkeypatch):
    world = bare_world(version)
    quick = random_life(world, Physics(world).step, version)

    def read_afresh(self, area):
        corners = [*map(math.floor, area.moved(0, -1, 0)[:3]), *map(math.ceil, area[3:])]
        everything = {"top": math.inf, "wet": True, "acting": True, "special": True}
        return attrs.evolve(self._read(*corners), **everything)

    def step_in_full(keys):
        tick.advance(body, keys)
        crowd.jostle(body)

    monkeypatch.setattr(nearby.Nearby, "patch", read_afresh)
    body = PhysicsBody(bare_world(version))
    assert quick == random_life(body.world, step_in_full, version)


def resting(world):
    physics = Physics(world)
    for _ in range(20):
        physics.step(STILL)
    return physics


def test_a_body_at_rest_works_nothing_out(monkeypatch):
    world, ticks = bare_world(), []
    physics = resting(world)
    monkeypatch.setattr(tick, "advance", lambda body, keys: ticks.append(keys))
    physics.step(STILL)
    physics.step(m.Keys(jump=True))
    assert ticks == [m.Keys(jump=True)]


@pytest.mark.parametrize(
    "change",
    [
        lambda world: fill(world, (0, 63, 0), (0, 63, 0), "air"),
        lambda world: world.predicted.update({BlockPos(0, 63, 0): world.game.blocks.state("air")}),
        lambda world: world.vitals.effects.update(levitation=1),
        lambda world: world.vitals.attributes.update(gravity=m.Attribute(-0.08)),
        lambda world: world.slots.own.slots.__setitem__(FEET, None),
        lambda world: setattr(world.pose, "velocity", Vec3(0.0, 0.4, 0.0)),
    ],
    ids=["block", "prediction", "effect", "attribute", "boots", "knockback"],
)
def test_a_body_at_rest_notices(change):
    world = bare_world(floor="powder_snow")
    world.slots.own.slots[FEET] = Stack(world.game.items.named("leather_boots"))
    physics = resting(world)
    assert world.pose.position.y == 64
    change(world)
    physics.step(STILL)
    physics.step(STILL)
    assert world.pose.position.y != 64
