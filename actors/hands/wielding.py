"""Striking, and using the held item."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import trio

from actors.connection import Outbox
from actors.game import Box, Feature, Stack, Vec3
from actors.gate import Intent, check_blow, check_touch, check_use_item
from actors.hands.controls import Controls
from actors.inventory import check_may_wear_down
from actors.protocol import messages as m
from actors.runtime import TICK, Lease
from actors.world import Entity, World
from actors.world.sight import cast
from actors.world.slots import CARRIED, HOTBAR, OFF_HAND

_ENDERMANS_HEAD = 0.9
_BARE_SPEED = 4.0
_SPARE_REACH, _SERVERS_MARGIN = 0.03, 1.0
_REPORT_TICKS, _FALL_GAINS = 3, 0.72
"""A mob's position is told so often, and each step of a fall is so much longer than the last."""
_WORD_SECONDS = 0.3
_WORN_BY_TOUCHING = ("shears", "flint_and_steel", "brush")
_ARROWS = ("arrow", "tipped_arrow", "spectral_arrow")
SPEAR_NEAREST = 2.0
"""A spear's stab passes whatever is nearer to the eyes."""


def nearest_point(world: World, entity: Entity) -> Vec3:
    """Where to aim: near us, yet well inside the entity as the game's client shows it."""
    shown, inside = world.entities.shown_at(entity), _inside(entity)
    box = entity.box.moved(*(a - b for a, b in zip(shown, entity.position, strict=True)))
    if entity.type.name == "enderman":  # A look at its face would make it teleport from the blow.
        box = box._replace(y1=box.y1 - _ENDERMANS_HEAD)
    return _nearest(box.grown(-inside, -inside, -inside), world.pose.eye)


def _nearest(box: Box, eye: Vec3) -> Vec3:
    return Vec3(*(min(max(eye[axis], box[axis]), box[axis + 3]) for axis in range(3)))


def _inside(entity: Entity) -> float:
    return min(entity.size) / 4


def gap_to(world: World, entity: Entity) -> float:
    """The farthest that our line of sight may run before it meets the entity."""
    return world.pose.eye.distance(nearest_point(world, entity)) - _inside(entity)


def can_touch(world: World, entity: Entity) -> bool:
    """In reach both as shown and where the server last had it, with no solid block between."""
    eye, box, reach = world.pose.eye, entity.box, world.vitals.entity_reach - _SPARE_REACH
    return (
        max(gap_to(world, entity), eye.distance(_nearest(box, eye))) <= reach
        and not _is_getting_away(world, entity, reach + _SERVERS_MARGIN)
        and in_sight(world, nearest_point(world, entity))
    )


def _is_getting_away(world: World, entity: Entity, limit: float) -> bool:
    """Its next position may be on its way to us already, and a blow is judged by that one."""
    if world.entities.ticks - entity.moved_on > _REPORT_TICKS:
        return False
    x, y, z = (to - at for at, to in zip(entity.came_from, entity.position, strict=True))
    box, eye = entity.box.moved(x, y - _FALL_GAINS * (y < 0), z), world.pose.eye
    return eye.distance(_nearest(box, eye)) > limit


def in_sight(world: World, point: Vec3) -> bool:
    return cast(world.terrain, world.pose.eye, point, solid_only=True) is None


def is_spear(stack: Stack | None) -> bool:
    return stack is not None and stack.name.endswith("_spear")


def swing_after_use(world: World) -> list[m.Message]:
    """Where a swing means a left click, the server swings for us."""
    return [] if world.game.version.has(Feature.PUNCH) else [m.Swing()]


class Wielder:
    """Knows how far the next blow has charged; striking or changing the item starts that again."""

    def __init__(
        self, world: World, outbox: Outbox, controls: Controls, next_sequence: Callable[[], int]
    ) -> None:
        self._world = world
        self._outbox = outbox
        self._controls = controls
        self._next_sequence = next_sequence
        self._since = self._taken_at = -math.inf
        self._wielded: Stack | None = None

    def notice_item(self) -> None:
        held, before = self._world.slots.held, self._wielded
        if held is before:
            return
        self._wielded = held
        if held is None or before is None or held.item is not before.item:
            self._since = self._taken_at = trio.current_time()
        elif (held.enchantments, held.components) != (before.enchantments, before.components):
            self._taken_at = trio.current_time()

    @property
    def seconds_held(self) -> float:
        return trio.current_time() - self._taken_at

    @property
    def seconds_to_charge(self) -> float:
        held = self._world.slots.held
        ticks = math.ceil(1 / (held.traits.attack_speed if held else _BARE_SPEED) / TICK)
        # A blow asked for now goes out with the next tick.
        ready = self._since + ticks * self._world.pace.tick_seconds - TICK
        return max(ready - 1e-6 - trio.current_time(), 0.0)

    async def strike(
        self, entity: Entity, lease: Lease, intent: Intent, is_safe: Callable[[], bool]
    ) -> bool:
        """With the next tick. False if by then it is out of reach, or no longer `is_safe`."""
        world, stabs = self._world, is_spear(self._world.slots.held)

        def blow() -> list[m.Message]:
            if not is_safe():
                return []
            check_blow(world, entity, intent)
            check_may_wear_down(world, world.slots.held)
            self._since = trio.current_time()
            world.note_blow(entity)
            if stabs:
                return [m.PlayerAction(m.Action.STAB), *swing_after_use(world)]
            if entity.type.name == "player" or not entity.living:
                self._controls.recoil()
            return [m.Attack(entity.id, world.pose.sneaking), m.Swing()]

        if stabs:  # The server finds what is hit, along our head's line of sight.
            await self._controls.look_at(nearest_point(world, entity), lease)
            await self._controls.turn_head()
        return await self._click(entity, blow, lease)

    async def strike_back(self, fireball: Entity, is_due: Callable[[], bool], lease: Lease) -> None:
        """With the next tick, if it `is_due` by then. It flies off the way that we look."""
        world = self._world

        def blow() -> list[m.Message]:
            lease.check()
            if world.entities.get(fireball.id) is not fireball or not is_due():
                return []
            world.limits.check_not_halted()
            self._since = trio.current_time()
            world.note_blow(fireball)
            self._controls.recoil()
            return [m.Attack(fireball.id, world.pose.sneaking), m.Swing()]

        await self._outbox.act(blow)

    async def touch(self, entity: Entity, lease: Lease, intent: Intent) -> bool:
        """Right-click it with the next tick. False if it is out of reach by then."""
        world = self._world

        def use() -> list[m.Message]:
            check_touch(world, entity, intent)
            if (held := world.slots.held) and held.name in _WORN_BY_TOUCHING:
                check_may_wear_down(world, held)
            shown, sneaking = world.entities.shown_at(entity), world.pose.sneaking
            point = nearest_point(world, entity).offset(*(-coordinate for coordinate in shown))
            uses: list[m.Message] = [m.InteractAt(entity.id, point, sneaking)]
            one_packet = world.game.version.has(Feature.INTERACT_AT_POINT)
            if one_packet or entity.type.name != "armor_stand":  # which takes the first
                uses.append(m.Interact(entity.id, point, sneaking))
            return [*uses, *swing_after_use(world)]

        return await self._click(entity, use, lease)

    async def _click(
        self, entity: Entity, packets: Callable[[], list[m.Message]], lease: Lease
    ) -> bool:
        world, sent = self._world, list[m.Message]()

        def decide() -> list[m.Message]:
            there = world.entities.get(entity.id) is entity and not entity.dead
            if there and can_touch(world, entity):
                self._controls.turn(*world.pose.angles_to(nearest_point(world, entity)), lease)
                sent.extend(packets())
            return sent

        await self._outbox.act(decide)
        return bool(sent)

    @asynccontextmanager
    async def using(
        self, lease: Lease, intent: Intent, *, off_hand: bool = False, is_aimed: bool = False
    ) -> AsyncIterator[None]:
        """Hold the use key for the block. Food, bows and shields slow us meanwhile.

        A bow shoots only if the block ends well and the gate still allows it.
        If it `is_aimed` already, the key goes down with the very next tick.
        """
        world, pose, pressed = self._world, self._world.pose, False
        bow: Stack | None = None
        word_due = -math.inf

        def press() -> list[m.Message]:
            nonlocal pressed, bow, word_due
            lease.check()
            if stack := world.slots[OFF_HAND] if off_hand else world.slots.held:
                check_use_item(world, stack, intent)
                check_may_wear_down(world, stack)
            pressed = True
            pose.using_item = stack is not None and is_held_to_use(world, stack)
            word_due = trio.current_time() + _WORD_SECONDS * pose.using_item
            bow = stack if stack and stack.name == "bow" and not off_hand else None
            if not off_hand:
                world.claimer.expect(None)
                world.vehicles.expect()
            return [m.UseItem(self._next_sequence(), pose.yaw, pose.pitch, off_hand)]

        def loose() -> list[m.Message]:
            nonlocal pressed
            if bow:
                check_use_item(world, bow, intent)
            pressed = pose.using_item = False
            return [m.PlayerAction(m.Action.RELEASE_ITEM)]

        try:
            if not (
                off_hand or is_aimed
            ):  # A bucket or a throw goes where the server has us looking.
                await self._controls.turn_head()
            await self._outbox.act(press)
            yield
            if bow:
                await self._outbox.act(loose)
        finally:
            if pressed and trio.current_time() < word_due:
                # Word of the use that came after we let go would start it again, mid-dig or blow.
                with trio.move_on_at(word_due, shield=True):
                    await world.until(lambda: world.vitals.using_item)
            if pressed:
                pose.using_item = False
            if pressed and bow:  # Letting go would shoot. Taking up something else does not.
                world.apply(m.SelectHotbar((world.slots.selected - 1) % len(HOTBAR)))
            elif pressed:
                self._outbox.send(m.PlayerAction(m.Action.RELEASE_ITEM))


def is_held_to_use(world: World, stack: Stack) -> bool:
    if stack.name in ("bow", "crossbow"):
        return not stack.charged and (world.vitals.creative or next_arrow(world) is not None)
    return stack.name in ("shield", "trident", "spyglass") or stack.traits.is_consumed


def next_arrow(world: World) -> Stack | None:
    """The stack that the game would take it from."""
    stacks = world.slots.stacks((OFF_HAND, *CARRIED))
    return next((stack for _, stack in stacks if stack.name in _ARROWS), None)
