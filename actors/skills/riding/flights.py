"""Flying with elytra and rockets: dressing for it, taking off, and dressing again."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import trio

from actors.body.body import Body, BodyParts
from actors.game import Stack, Vec3
from actors.inventory import BodyPart, identity
from actors.movement import Goal
from actors.movement.wings import ELYTRA, seconds_left
from actors.protocol.messages import Keys
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, Recovery, Unconfirmed, plain_failure
from actors.skills.riding.pilot import SPARE_SECONDS, STRAIGHT_UP, Pilot
from actors.skills.riding.relief import chunks_around, relief_of
from actors.skills.riding.steering import across
from actors.world import World
from actors.world.slots import CARRIED, CHEST

ROCKET = "firework_rocket"
_SHORTEST, _FEWEST_ROCKETS, _FIT_TO_FLY = 128.0, 2, 10.0
_WALK_TO_OPEN_SKY = 300.0
_LIGHTING_SECONDS, _MOST_DUDS, _MOST_CORRECTIONS, _MOST_REFUSALS = 1.5, 2, 3, 5
_ACCEPTED_TICKS = 20
"""Wings that the server has left open so long were not refused."""


def pays(world: World, goal: Vec3) -> bool:
    """Not under the Nether's roof, nor where a boss would knock us out of the air."""
    if across(world.pose.position, goal) < _SHORTEST or not _elytra(world):
        return False
    worn, is_end = world.slots[CHEST], world.dimension_type == "the_end"
    return (
        sum(stack.count for _, stack in _rockets(world)) >= _FEWEST_ROCKETS
        and not (worn and worn is not _elytra(world) and "binding_curse" in worn.enchantments)
        and world.dimension_type != "the_nether"
        and not (is_end and world.screen.boss_bars)
        and world.vitals.health >= _FIT_TO_FLY
        and not (world.vehicle or world.vitals.may_fly or "levitation" in world.vitals.effects)
    )


def is_under_way(parts: BodyParts) -> bool:
    """We are gliding, or still dressed for it."""
    pose, wings = parts.world.pose, parts.motor.wings
    is_on = (pose.gliding and not pose.supported) or wings.is_piloted or wings.in_place_of
    return bool(is_on) and not parts.world.vitals.dead


async def fly(body: Body, goal: Vec3) -> bool:
    """False if there is no open sky near. Raises `BodyError`, once landed, if it fell short."""
    world, here = body.world, body.world.pose.position
    sites = relief_of(world).sites(world, chunks_around(here, 1), here)
    dry = (each for each in sites if not world.terrain.block(each.cell.offset(0, -1, 0)).liquid)
    starts = [Goal.near(site, 0.0, 1.0, 1.0) for site in dry]
    if not (starts and await body.on_foot(max_cost=_WALK_TO_OPEN_SKY).try_travel(starts)):
        return False
    if not (elytra := _elytra(world)):
        return False
    pilot, start, rockets = Pilot(world, goal), world.pose.position, world.slots.totals()[ROCKET]
    with _piloting(body):
        if (worn := world.slots[CHEST]) is not elytra:
            body.motor.wings.in_place_of = identity(worn) if worn else None
            await _wear(body, elytra)
        try:
            await _hold_rocket(body)
            await _take_off(body)
            await _steer(body, pilot, is_taking_off=True)
        finally:
            spent = rockets - world.slots.totals()[ROCKET]
            blocks = across(start, world.pose.position)
            body.progress.notes.append(f"we flew {blocks:.0f} blocks, on {spent} {ROCKET}")
        await _dress_again(body)
    if pilot.gave_up:
        raise BodyError(f"we landed at {world.pose.position.cell}, since {pilot.gave_up}")
    return True


async def land(body: Body) -> None:
    """End a flight that nobody is steering any more."""
    with _piloting(body):
        await _steer(body, Pilot(body.world, None), is_taking_off=False)
        await _dress_again(body)


async def glide(body: Body) -> None:
    """Spread the elytra that we wear as soon as we fall, and land."""
    world = body.world
    if not seconds_left(world.slots[CHEST]):
        raise BodyError("we wear no elytra that work", reason=Reason.NO_ITEM, hint="put some on")
    if not await body.motor.until(lambda: not world.pose.supported, ANSWER_SECONDS):
        raise BodyError("we are not falling", reason=Reason.BAD_ARGUMENT, hint="step off an edge")
    await land(body)


@contextmanager
def _piloting(body: Body) -> Iterator[None]:
    body.motor.wings.is_piloted = True
    try:
        with body.motor.driving(body.lease):
            yield
    finally:
        body.motor.wings.is_piloted = False


def _elytra(world: World) -> Stack | None:
    """Those that we wear if they will last, or else the least worn."""
    stacks = [stack for _, stack in world.slots.stacks((CHEST, *CARRIED)) if seconds_left(stack)]
    fit = [
        stack
        for stack in stacks
        if seconds_left(stack) > 1.5 * SPARE_SECONDS
        and not world.slots.is_only_anothers(stack)
        and (stack is world.slots[CHEST] or "binding_curse" not in stack.enchantments)
    ]
    return max(fit, key=lambda it: (it is world.slots[CHEST], seconds_left(it)), default=None)


def _rockets(world: World) -> list[tuple[int, Stack]]:
    return [
        (slot, stack)
        for slot, stack in world.slots.stacks(CARRIED)
        if stack.name == ROCKET
        and not (stack.stars or stack.is_precious or world.slots.is_only_anothers(stack))
    ]


async def _hold_rocket(body: Body) -> bool:
    rockets, held = _rockets(body.world), body.world.slots.held
    if rockets and not any(stack is held for _, stack in rockets):
        await body.hold(rockets[0][0])
    return bool(rockets)


async def _wear(body: Body, stack: Stack) -> None:
    """By using it, which swaps it for what is worn even if that is of the same kind."""
    world = body.world
    await body.hold(next(slot for slot, each in world.slots.stacks(CARRIED) if each is stack))
    async with body.hands.wielder.using(body.lease, body.intent):
        pass
    if not await world.until(lambda: world.slots[CHEST] == stack, ANSWER_SECONDS):
        raise Unconfirmed(f"the server did not show the {stack.name} put on")


def _chestplate(body: Body) -> Stack | None:
    """What we took off. A restart forgets that, so else the best, unless told to wear elytra."""
    slots, taken_off = body.world.slots, body.motor.wings.in_place_of
    stacks = [stack for _, stack in slots.stacks(CARRIED)]
    if taken_off:
        return next((stack for stack in stacks if identity(stack) == taken_off), None)
    worn = slots[CHEST]
    is_kept = worn is None or worn.name != ELYTRA or "binding_curse" in worn.enchantments
    if is_kept or BodyPart.TORSO in body.inventory.dressed_on_request:
        return None
    fit = [
        stack
        for stack in stacks
        if stack.name.endswith("_chestplate")
        and not ("binding_curse" in stack.enchantments or slots.is_only_anothers(stack))
    ]
    return max(fit, key=lambda it: (it.traits.armour, len(it.enchantments)), default=None)


async def _dress_again(body: Body) -> None:
    wings = body.motor.wings
    if not body.world.pose.supported:
        return  # The elytra may yet save us, and `is_under_way` has us try again.
    try:
        if stowed := _chestplate(body):
            await _wear(body, stowed)
    except BodyError as error:
        if error.recovery is not Recovery.INTERRUPTED:
            wings.in_place_of = None
        raise
    wings.in_place_of = None


async def _take_off(body: Body) -> None:
    motor, pose = body.motor, body.world.pose
    await motor.until(lambda: pose.on_ground and math.hypot(*pose.velocity[::2]) < 0.01, 1.0)
    motor.turn(pose.yaw, STRAIGHT_UP, body.lease)
    for jump in (True, False, False, True):
        motor.press(Keys(jump=jump), body.lease)
        await motor.tick()
    if not pose.gliding:
        raise BodyError(f"we could not take off at {pose.position.cell}", reason=Reason.STUCK)


async def _steer(body: Body, pilot: Pilot, *, is_taking_off: bool) -> None:
    """Until we are down. Rockets are lit beside it, as that waits for the server."""
    world, motor, pose = body.world, body.motor, body.world.pose
    is_lighting, duds, corrections = False, 0, motor.corrections
    refusals = reopened_on = 0

    async def light() -> None:
        nonlocal is_lighting, duds
        try:
            await _light(body)
        except BodyError as error:
            if error.recovery is Recovery.INTERRUPTED:
                raise
            duds += 1
            pilot.give_up(error.why)
        is_lighting = False

    with plain_failure():
        async with trio.open_nursery() as nursery:
            while not pose.supported and refusals < _MOST_REFUSALS:
                has_rockets = duds < _MOST_DUDS and bool(_rockets(world))
                is_boosted = is_lighting or world.entities.our_rockets > 0
                is_due = is_taking_off or pilot.wants_rocket
                if is_due and has_rockets and pose.gliding and not is_boosted:
                    is_lighting = is_boosted = True
                    nursery.start_soon(light)
                yaw, pitch = pilot.attitude(is_boosted=is_boosted, has_rockets=has_rockets)
                is_taking_off &= not world.entities.our_rockets and not duds
                motor.turn(yaw, STRAIGHT_UP if is_taking_off else pitch, body.lease)
                # The server may have closed our wings, as when it lags.
                reopens = not (pose.gliding or motor.keys.jump)
                motor.press(Keys(jump=reopens), body.lease)
                if reopens:
                    refusals, reopened_on = refusals + 1, motor.ticks
                elif motor.ticks > reopened_on + _ACCEPTED_TICKS:
                    refusals = 0
                if motor.corrections > corrections + _MOST_CORRECTIONS:
                    pilot.give_up("the server keeps putting us back")
                await motor.tick()
            nursery.cancel_scope.cancel()
    motor.press(Keys(), body.lease)
    if is_taking_off or refusals >= _MOST_REFUSALS:
        pilot.give_up("the server does not let us fly")
    await motor.until(lambda: pose.supported and not (pose.gliding and pose.on_ground), 5.0)


async def _light(body: Body) -> None:
    if await _hold_rocket(body):
        async with body.hands.wielder.using(body.lease, body.intent, is_aimed=True):
            pass
    if not await body.motor.until(lambda: body.world.entities.our_rockets, _LIGHTING_SECONDS):
        raise Unconfirmed("the server lit no rocket")
