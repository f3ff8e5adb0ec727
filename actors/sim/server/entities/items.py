"""Dropped items: how they are thrown, fall, merge, vanish and are picked up."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs

from actors.game import ZERO, BlockPos, Face, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks.collision import TOUCH, current, obstacles, shrunk, water_surface
from actors.sim.server.blocks.compass import SIDES
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.blocks.traits import CACTUS, FIRE, LAVA
from actors.sim.server.entities.arrows import Arrow
from actors.sim.server.entities.entities import AIR_DRAG, Entity, Metadata
from actors.sim.server.player import components

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

LIFETIME_TICKS = 6000
PICKUP_DELAY, THROWN_PICKUP_DELAY = 10, 40
_STILL = 0.003
_FLOATS_BELOW = 0.1  # how deep its underside must be for water to lift it
_WAYS_OUT = (*SIDES, Face.UP)


class ItemEntity(Entity):
    gravity = 0.04
    report_every = 20  # Clients are expected to work out the fall themselves.

    def __init__(
        self, level: Level, stack: Stack, position: Vec3, velocity: Vec3, pickup_delay: int
    ) -> None:
        super().__init__(level, "item", position, velocity)
        self.stack = stack
        self.collectable_from = level.server.age + pickup_delay
        self.expires = level.server.age + LIFETIME_TICKS

    def metadata(self) -> Metadata:
        return self.indexed(item=("item_stack", self.stack))

    def step(self) -> bool:
        world = self.level.world
        harm = world.traits[world.get(self.position.cell)] & (LAVA | FIRE | CACTUS)
        if harm & CACTUS or (harm and _burns(self.stack.name)):
            self.level.entities.remove(self)
            return False
        if obstacles(world, shrunk(self.box, TOUCH)):
            self._squeeze_out()
            return True
        self.velocity = self.velocity.offset(*current(world, self.position))
        depth = water_surface(world, self.position) - self.position.y
        resting = self._float(depth) if depth > _FLOATS_BELOW else self._drop()
        if resting:
            self.velocity = ZERO
            self.tell_watchers(m.EntityVelocity(self.id, ZERO))
        if resting or self.server.age % 2 == 0:
            self._merge()
        return not resting

    def resize(self, count: int) -> None:
        if count:
            self.stack = attrs.evolve(self.stack, count=count)
            self.report()
        else:
            self.level.entities.remove(self)

    def _drop(self) -> bool:
        self.fall()
        if not self.on_ground:
            return False
        world = self.level.world
        floor = world.get(self.position.offset(0.0, -0.999999, 0.0).cell)
        friction = world.blocks.of_state(floor).friction
        self.velocity = Vec3(self.velocity.x * friction, 0.0, self.velocity.z * friction)
        return math.hypot(*self.velocity) < _STILL

    def _float(self, depth: float) -> bool:
        """Vanilla's bob for ever; ours come to rest at the surface."""
        x, y, z = self.velocity
        lift = 0.0005 if y < 0.06 else 0.0
        left = self.travel(Vec3(x * 0.99, y + lift, z * 0.99))
        self.velocity = Vec3(*(along * AIR_DRAG for along in left))
        surfaced = depth < 2 * _FLOATS_BELOW
        return y >= 0 and (surfaced or not left.y) and math.hypot(left.x, left.z) < _STILL

    def _squeeze_out(self) -> None:
        world, cell = self.level.world, self.position.offset(0.0, 0.125, 0.0).cell
        free = [way for way in _WAYS_OUT if not world.blocks.collision(world.get(cell.beside(way)))]
        way = min(free or [Face.UP], key=lambda f: cell.beside(f).centre.distance(self.position))
        speed = self.server.random.uniform(0.1, 0.3)
        self.velocity = Vec3(*(along * speed for along in way.normal))
        self.position = self.position.offset(*self.velocity)
        self.on_ground = False

    def _merge(self) -> None:
        for other in self.level.entities.touching(self.box.grown(0.5, 0.0, 0.5)):
            if not isinstance(other, ItemEntity) or other is self:
                continue
            total = self.stack.count + other.stack.count
            if total <= components.stack_limit(self.stack) and self.stack.stacks_with(other.stack):
                kept, gone = (
                    (self, other) if other.stack.count < self.stack.count else (other, self)
                )
                kept.collectable_from = max(kept.collectable_from, gone.collectable_from)
                kept.expires = max(kept.expires, gone.expires)
                kept.resize(total)
                gone.resize(0)
                return


def spawn(
    level: Level,
    stack: Stack,
    position: Vec3,
    velocity: Vec3 = ZERO,
    pickup_delay: int = PICKUP_DELAY,
) -> ItemEntity:
    item = ItemEntity(level, stack, position, velocity, pickup_delay)
    level.entities.add(item)
    _expire(level, item.id)
    return item


def _expire(level: Level, item_id: int) -> None:
    item = level.entities.by_id.get(item_id)
    if not isinstance(item, ItemEntity):
        return
    if level.server.age >= item.expires:
        level.entities.remove(item)
    else:
        level.schedule(item.expires - level.server.age, lambda: _expire(level, item_id))


def pop_from(level: Level, cell: BlockPos, stacks: Iterable[Stack]) -> None:
    """What a broken block leaves."""
    jitter = level.random.uniform
    for stack in stacks:
        x, y, z = (along + jitter(-0.25, 0.25) for along in cell.centre)
        velocity = Vec3(jitter(-0.1, 0.1), 0.2, jitter(-0.1, 0.1))
        spawn(level, stack, Vec3(x, y - 0.125, z), velocity)


def toss_all(player: Player, stacks: Iterable[Stack]) -> None:
    """Throw them the way that the player is looking."""
    random, look = player.server.random, look_vector(player.yaw, player.pitch)
    for stack in stacks:
        angle, wobble = random.uniform(0, math.tau), random.uniform(0, 0.02)
        velocity = Vec3(
            look.x * 0.3 + math.cos(angle) * wobble,
            look.y * 0.3 + 0.1 + (random.random() - random.random()) * 0.1,
            look.z * 0.3 + math.sin(angle) * wobble,
        )
        spawn(player.level, stack, _hand(player), velocity, THROWN_PICKUP_DELAY)


def scatter(player: Player, stacks: Iterable[Stack]) -> None:
    random = player.server.random
    for stack in stacks:
        angle, speed = random.uniform(0, math.tau), random.uniform(0, 0.5)
        velocity = Vec3(-math.sin(angle) * speed, 0.2, math.cos(angle) * speed)
        spawn(player.level, stack, _hand(player), velocity, THROWN_PICKUP_DELAY)


def give(player: Player, stack: Stack) -> None:
    left = player.inventory.add(stack)
    while left > 0:
        count = min(left, components.stack_limit(stack))
        spawn(player.level, attrs.evolve(stack, count=count), player.position, pickup_delay=0)
        left -= count


def stow(player: Player, stack: Stack) -> None:
    """What does not fit is thrown."""
    toss_all(player, filter(None, [stack.with_count(player.inventory.add(stack))]))


def pick_up(player: Player) -> None:
    if player.spectator:
        return
    server = player.server
    for item in player.level.entities.touching(player.box.grown(1.0, 0.5, 1.0)):
        if isinstance(item, Arrow):
            item.offer_to(player)
        if not isinstance(item, ItemEntity) or server.age < item.collectable_from:
            continue
        count = item.stack.count
        left = player.inventory.add(item.stack)
        if left == 0 or player.creative:  # In creative, what does not fit is destroyed.
            tell = player.send if server.faults.pickups_only_to_collector else item.tell_watchers
            tell(m.ItemCollected(item.id, player.id, count))
            item.resize(0)
        elif left < count:
            item.resize(left)


def _burns(name: str) -> bool:
    """By `damage_resistant` in Pumpkin's items.json. Vanilla's others float on lava; ours sink."""
    return name.endswith("_template") or not name.startswith(("netherite_", "ancient_debris"))


def _hand(player: Player) -> Vec3:
    return player.eyes.offset(0.0, -0.3, 0.0)
