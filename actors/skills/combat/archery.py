"""Shooting a bow or a crossbow, allowing for the arrow's drop and for where the target is going."""

import math
from collections import deque
from collections.abc import Callable

import attrs

from actors.body.body import Body
from actors.game import ZERO, Stack, Vec3
from actors.game.geometry import angles_towards
from actors.gate.shots import BELOW_EYES, DRAG, GRAVITY, check_shot, flight
from actors.hands.wielding import next_arrow
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, TICK, BodyError, Reason, Unconfirmed
from actors.skills.combat.tactics import tactics_for
from actors.skills.combat.weapons import may_use
from actors.world import Entity, World
from actors.world.slots import CARRIED, OFF_HAND

SPEEDS = {"bow": 3.0, "crossbow": 3.15}
_DRAW_TICKS, _LOADING_TICKS, _QUICK_CHARGE_TICKS = 20, 25, 5
_MULTISHOT_TURN = math.radians(10)
_LONGEST_FLIGHT, _FINEST = 60.0, 0.02
_REPORTS, _REPORT_TICKS = 3, 3
"""A server reports a mob that moves every third tick."""
_DELAY_TICKS = {"bow": 1.5, "crossbow": 3.5}
"""From our last turn to when the arrow leaves."""
_HEIGHTS = (0.55, 0.9)
_STILL = 0.02
_LEAVES_WITHIN = 4.0


@attrs.frozen
class Volley:
    arrows: int
    hits: int
    killed: bool


def best_bow(world: World) -> int | None:
    """The slot of one that can shoot now: a loaded crossbow, else the strongest bow."""
    arrow, other_hand = next_arrow(world), world.slots[OFF_HAND]
    has_arrow = world.vitals.creative or (arrow and not arrow.is_precious and may_use(world, arrow))

    def can_shoot(bow: Stack) -> bool:
        if bow.charged:
            return all(name.endswith("arrow") for name in bow.charged)
        takes_rocket = bow.name == "crossbow" and other_hand and "rocket" in other_hand.name
        return bool(has_arrow) and not takes_rocket

    merits = {
        slot: (bool(bow.charged), bow.enchantments.get("power", 0), bow.name == "bow")
        for slot, bow in world.slots.stacks((world.slots.held_slot, *CARRIED))
        if bow.name in SPEEDS and may_use(world, bow) and can_shoot(bow)
    }
    return max(merits, key=merits.__getitem__, default=None)


def launch(gap: Vec3, drift: Vec3, speed: float) -> tuple[Vec3, float] | None:
    """The velocity of the flattest shot at what is `gap` away and moves by `drift` each tick, and
    its ticks in the air. None if that is out of range."""

    def needed(ticks: float) -> Vec3:
        carry = (1 - DRAG**ticks) / (1 - DRAG)
        x, y, z = gap.offset(*(ticks * along for along in drift))
        return Vec3(x / carry, (y + GRAVITY * (ticks - carry) / (1 - DRAG)) / carry, z / carry)

    ticks, step = _FINEST, 1.0
    while ticks < _LONGEST_FLIGHT:
        if math.hypot(*needed(ticks + step)) > speed:
            ticks += step
        elif (step := step / 2) < _FINEST / 2:
            return needed(ticks + step), ticks + step
    return None


class Sights:
    """Follows one target, to know where it is going."""

    def __init__(self, body: Body, target: Entity | Vec3, bow: Stack) -> None:
        self._body, self._target, self._bow = body, target, bow
        self._track = deque[tuple[int, Vec3]](maxlen=_REPORTS)
        self._height = _HEIGHTS[0]

    def follow(self) -> None:
        """Turn to it. Call this on every tick."""
        target = self._target
        if isinstance(target, Entity) and (target.moved_on, target.position) not in self._track:
            self._track.append((target.moved_on, target.position))
        if aim := self._aim():
            self._body.motor.turn(*angles_towards(ZERO, aim[0]), self._body.lease)

    def check(self) -> None:
        """Raises `BodyError` unless an arrow would get there, and could hit no bystander."""
        world, target = self._body.world, self._target
        for self._height in _HEIGHTS:
            if (aim := self._aim()) is None:
                raise BodyError("it is out of range", reason=Reason.OUT_OF_REACH, hint="go nearer")
            path = flight(world, aim[0])
            # The arrow is stopped before the middle of what it hits.
            depth = target.size[0] / 2 if isinstance(target, Entity) else 0.9
            if _arrives(world, path, aim[1], path[0].distance(self._point()) - depth):
                break
        else:
            raise BodyError(
                "a block or water is in the arrow's way",
                reason=Reason.OBSTRUCTED,
                hint="shoot from another side",
            )
        turns = (-_MULTISHOT_TURN, _MULTISHOT_TURN) if "multishot" in self._bow.enchantments else ()
        mob = target if isinstance(target, Entity) else None
        for each in (path, *(flight(world, _turned(aim[0], turn)) for turn in turns)):
            check_shot(world, self._bow, mob, each, self._body.intent)

    def _point(self) -> Vec3:
        target = self._target
        if isinstance(target, Vec3):
            return target
        stale = self._body.motor.ticks - target.moved_on + _DELAY_TICKS[self._bow.name]
        early = (stale * along for along in self._drift())
        return target.position.offset(*early).offset(0.0, self._height * target.size[1], 0.0)

    def _aim(self) -> tuple[Vec3, float] | None:
        x, y, z = self._body.world.pose.eye
        gap = self._point().offset(-x, BELOW_EYES - y, -z)
        return launch(gap, self._drift(), SPEEDS[self._bow.name])

    def _drift(self) -> Vec3:
        if not isinstance(self._target, Entity) or len(self._track) < 2:
            return ZERO
        (then, old), (now, new) = self._track[0], self._track[-1]
        if self._body.motor.ticks - now > 2 * _REPORT_TICKS:
            return ZERO
        drift = Vec3(*((b - a) / max(now - then, 1) for a, b in zip(old, new, strict=True)))
        return drift if tactics_for(self._target).flies else drift._replace(y=0.0)


def _arrives(world: World, path: list[Vec3], ticks: float, distance: float) -> bool:
    """After so many `ticks`, or at least that far, and through no water."""
    is_water, state = world.game.blocks.is_water, world.terrain.state
    if any(is_water[state(*point.cell)] for point in path[: int(ticks) + 1]):
        return False
    return len(path) - 2 > ticks or path[0].distance(path[-1]) >= distance


def _turned(velocity: Vec3, angle: float) -> Vec3:
    (x, y, z), sine, cosine = velocity, math.sin(angle), math.cos(angle)
    return Vec3(x * cosine - z * sine, y, x * sine + z * cosine)


def sight(body: Body, target: Entity | Vec3) -> tuple[int, Sights]:
    """The bow's slot, and its sights. Raises `BodyError` if there is no shot to take."""
    slot = best_bow(body.world)
    if slot is None or (bow := body.world.slots[slot]) is None:
        raise BodyError(
            "we have no bow or crossbow with an arrow for it",
            reason=Reason.NO_ITEM,
            hint="obtain a bow and plain arrows",
        )
    sights = Sights(body, target, bow)
    sights.check()
    return slot, sights


async def shoot(body: Body, target: Entity | Vec3, give_up: Callable[[], object]) -> None:
    """Loose one arrow, standing still. Raises `BodyError`, and looses none, if it cannot, or if
    we must `give_up` first."""
    world, motor, wielder = body.world, body.motor, body.hands.wielder
    slot, sights = sight(body, target)
    motor.release(body.lease)
    await body.hold(slot)

    async def follow(ticks: float) -> None:
        until = motor.ticks + ticks * world.pace.tick_seconds / world.pace.own_tick_seconds
        # The arrow takes on our own speed.
        while motor.ticks < until or math.hypot(*world.pose.velocity[::2]) > _STILL:
            if give_up() or motor.ticks > until + _DRAW_TICKS:
                raise BodyError("we could not hold still to shoot", reason=Reason.CHANGED)
            sights.follow()
            await motor.tick()

    sights.follow()
    if (bow := world.slots.held) is None or bow.name == "bow":
        async with wielder.using(body.lease, body.intent):
            await follow(_DRAW_TICKS)
            sights.check()
        return
    if not bow.charged:
        quicker = _QUICK_CHARGE_TICKS * bow.enchantments.get("quick_charge", 0)
        async with wielder.using(body.lease, body.intent):
            await follow(_LOADING_TICKS - quicker + 2)
        if not await world.until(lambda: (held := world.slots.held) and held.charged, 1.0):
            raise BodyError("the server did not load the crossbow", reason=Reason.SERVER_REFUSED)
    await follow(_REPORTS * _REPORT_TICKS)
    sights.check()
    async with wielder.using(body.lease, body.intent):
        pass


async def volley(body: Body, target: Entity | Vec3, count: int) -> Volley:
    """Up to `count` arrows, until it is dead. `progress` counts those that the server shows."""
    world, progress = body.world, body.progress
    mob, flown = target if isinstance(target, Entity) else None, list[int]()
    progress.target = world.entities.name_of(mob) if mob else None

    def watch(message: m.Message) -> None:
        if isinstance(message, m.SpawnEntity) and message.type.name.endswith("arrow"):
            if message.position.distance(world.pose.eye) < _LEAVES_WITHIN:
                flown.append(message.id)
        elif isinstance(message, m.Damage) and mob and message.entity_id == mob.id:
            progress.hits += message.attacker_id == world.entity_id
        progress.target_health = mob.health if mob else None

    def is_over() -> bool:
        return mob is not None and (mob.dead or world.entities.get(mob.id) is not mob)

    async def shoot_once() -> None:
        hits, arrows = progress.hits, len(flown)
        await shoot(body, target, lambda: False)
        if not await world.until(lambda: flown[arrows:] or progress.hits > hits, ANSWER_SECONDS):
            raise Unconfirmed("we let go, and the server showed no arrow")
        progress.swings += 1
        if mob:
            seconds = (mob.position.distance(world.pose.position) / 2 + 4) * TICK
            await world.until(lambda: progress.hits > hits, seconds)
            await world.round_trip()

    with world.listening(watch):
        while progress.swings < count and not is_over():
            await shoot_once()
    return Volley(progress.swings, progress.hits, bool(mob and mob.dead and progress.hits))
