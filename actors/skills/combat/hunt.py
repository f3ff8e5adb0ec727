"""Choosing a mob to hunt, running it down, and taking what it drops."""

import math
from collections.abc import Collection, Iterator

import trio

from actors.body.body import Body
from actors.game import Vec3
from actors.gate import is_breeding_stock, may_strike, only_somebodys, whose_mob
from actors.gate.mobs import is_monster
from actors.movement import Goal
from actors.runtime import BodyError, Reason
from actors.skills.animals import pen
from actors.skills.combat import attack
from actors.skills.combat.tactics import tactics_for
from actors.skills.items.pickup import drops_near, pick_up_near
from actors.skills.travel import goto
from actors.world import Entity, World

_LONGEST_CHASE_SECONDS = 180.0
_LOOT_RADIUS, _LOOT_SECONDS = 4.0, 1.0


def prey(world: World, kinds: Collection[str], within: float = math.inf) -> Iterator[Entity]:
    """The `free_mobs` that may be killed. Our own come last, and their last pair never."""
    ours = []
    for mob in free_mobs(world, kinds, within):
        if may_strike(world, mob):
            yield mob
        else:
            ours.append(mob)
    yield from (mob for mob in ours if not is_breeding_stock(world, mob))


def free_mobs(world: World, kinds: Collection[str], within: float = math.inf) -> Iterator[Entity]:
    """The grown, wild and ours: nearest first, but last where the server has refused us.

    Each is judged only when it is reached, since that takes a look at the land round it.
    """
    here = world.pose.position
    near = (mob for mob in grown(world, kinds) if mob.position.distance(here) <= within)
    return (mob for mob in near if whose_mob(world, mob).is_free)


def only_kept(world: World, kinds: Collection[str]) -> BodyError | None:
    """For when no prey was found: names one in sight that is somebody's, or kept to breed."""
    for mob in grown(world, kinds):
        if not (whose := whose_mob(world, mob)).is_free or is_breeding_stock(world, mob):
            return only_somebodys(mob.type.name, mob.position.cell, whose, attack.SINGLE_OUT)
    return None


def grown(world: World, kinds: Collection[str]) -> list[Entity]:
    """Young animals drop nothing."""
    mobs = [
        mob
        for mob in world.entities
        if mob.type.name in kinds
        and not (mob.dead or (mob.is_baby and not is_monster(mob.type)))
        and not world.is_off_limits(mob.position.cell)
    ]
    here, refused = world.pose.position, world.refusals.covers
    return sorted(mobs, key=lambda mob: (refused(mob.position.cell), mob.position.distance(here)))


async def run_down(body: Body, mob: Entity) -> Vec3:
    """Returns where it died. Raises `BodyError`."""
    world = body.world
    if paddock := pen.paddock_of(world, mob):  # Once struck, it would bolt through the gate.
        await pen.enter(body, paddock)
        body = pen.on_foot(body)
    while True:
        await world.wait_out()
        since = trio.current_time()
        try:
            return await _chase(body, mob)
        except BodyError as error:
            if error.reason == Reason.SERVER_REFUSED:
                await world.round_trip()  # Its answers may only be late.
                if mob.dead:
                    return mob.position
            if world.is_held_up and body.is_job and not mob.dead:
                await body.motor.tick()
            elif error.reason == Reason.SERVER_REFUSED:
                raise world.refused(
                    mob.position.cell, f"our blows at the {mob.type.name}", since
                ) from None
            else:
                raise


async def _chase(body: Body, mob: Entity) -> Vec3:
    with trio.move_on_after(body.world.pace.scaled(_LONGEST_CHASE_SECONDS)):
        if not tactics_for(mob).flies:
            await goto.keep_up(body, mob, attack.CHASE_BLOCKS / 3)
        return (await attack.attack(body, mob)).position
    raise BodyError(
        f"the {mob.type.name} is still alive after a chase of {_LONGEST_CHASE_SECONDS:.0f} s",
        reason=Reason.OUT_OF_REACH,
        hint="hunt another kind, or somewhere else",
    )


async def pick_up_loot(body: Body, place: Vec3) -> None:
    world = body.world
    if place.distance(world.pose.position) > attack.CHASE_BLOCKS:
        await body.travel([Goal.near(place, 8.0, 8.0, 8.0)])
    await world.until(lambda: drops_near(world, place, _LOOT_RADIUS), _LOOT_SECONDS)
    await body.motor.tick()
    await pick_up_near(body, place, _LOOT_RADIUS)
