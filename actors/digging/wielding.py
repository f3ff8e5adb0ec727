"""Striking, and using the held item."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from actors.digging.aim import Stance
from actors.game import Stack, Vec3
from actors.protocol import messages as m
from actors.runtime import TICK, Lease
from actors.world import Entity, World
from actors.world.sight import cast
from actors.world.slots import OFF_HAND

_BARE_SPEED = 4.0
_INSIDE = 0.05


def nearest_point(entity: Entity, eye: Vec3) -> Vec3:
    box = entity.box.grown(-_INSIDE, -_INSIDE, -_INSIDE)
    return Vec3(*(min(max(eye[axis], box[axis]), box[axis + 3]) for axis in range(3)))


def can_touch(world: World, entity: Entity) -> bool:
    """In reach, with no solid block between."""
    eye = world.pose.eye
    point = nearest_point(entity, eye)
    return eye.distance(point) <= world.vitals.entity_reach and in_sight(world, point)


def in_sight(world: World, point: Vec3) -> bool:
    return cast(world.terrain, world.pose.eye, point, solid_only=True) is None


class Wielder:
    """Knows how far the next blow has charged; striking or changing the item starts that again."""

    def __init__(
        self,
        world: World,
        send: Callable[[m.Message], None],
        stance: Stance,
        next_sequence: Callable[[], int],
    ) -> None:
        self._world = world
        self._send = send
        self._stance = stance
        self._next_sequence = next_sequence
        self._since = -math.inf
        self._wielded: str | None = None

    def hear(self, _: m.Message) -> None:
        """A listener for the world."""
        held = self._world.slots.held
        if (name := held.name if held else None) != self._wielded:
            self._wielded, self._since = name, trio.current_time()

    @property
    def seconds_to_charge(self) -> float:
        held = self._world.slots.held
        full = 1 / (held.item.attack_speed if held else _BARE_SPEED)
        return max(self._since + math.ceil(full / TICK) * TICK - 1e-6 - trio.current_time(), 0.0)

    def strike(self, entity: Entity, lease: Lease) -> None:
        lease.check()
        self._send(m.Attack(entity.id, self._world.pose.sneaking))
        self._send(m.Swing())
        self._since = trio.current_time()
        self._stance.recoil(lease)

    def touch(self, entity: Entity, lease: Lease) -> None:
        lease.check()
        self._send(m.Interact(entity.id))
        self._send(m.Swing())

    @contextmanager
    def using(self, lease: Lease, *, off_hand: bool = False) -> Iterator[Stack | None]:
        """Hold the use key for the block. Food, bows and shields slow us meanwhile."""
        lease.check()
        pose, slots = self._world.pose, self._world.slots
        stack = slots[OFF_HAND] if off_hand else slots.held
        self._send(m.UseItem(self._next_sequence(), pose.yaw, pose.pitch, off_hand))
        pose.using_item = stack is not None and is_held_to_use(stack)
        try:
            yield stack
        finally:
            pose.using_item = False
            self._send(m.PlayerAction(m.Action.RELEASE_ITEM))


def is_consumed(stack: Stack) -> bool:
    return stack.item.nutrition > 0 or stack.name in ("potion", "milk_bucket", "ominous_bottle")


def is_held_to_use(stack: Stack) -> bool:
    return is_consumed(stack) or stack.name in ("bow", "crossbow", "shield", "trident", "spyglass")
