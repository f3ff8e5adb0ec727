"""Sleeping or digging in for the night, when going on would be all fights and no progress."""

import attrs

from actors.body.body import Body
from actors.game import BlockPos
from actors.game.daytime import BEDTIME, NIGHT, SUNRISE
from actors.game.groups import meals
from actors.gate.dangers import beds_work
from actors.obtain import beds, habitats
from actors.obtain.danger import has_monsters, is_a_fight, is_protected
from actors.obtain.run import ObtainRun
from actors.planning import Step
from actors.runtime import Catching, Reason, trying_target
from actors.skills.survival import pit
from actors.skills.travel.ground import surface_height
from actors.world import World

_DARK, _WORTH_DIGGING = range(BEDTIME, SUNRISE), range(BEDTIME, NIGHT.stop)
_LONG_SEARCH_LEGS = 8
_BADLY_HURT, _HEALING_FOOD = 10.0, 18
_IN_THE_OPEN, _ELSEWHERE = 3, 32.0
_NO_PIT = (Reason.NO_DROP, Reason.NO_TOOL, Reason.NOT_ALLOWED, Reason.PROTECTED, Reason.UNCONFIRMED)


@attrs.define
class _Night:
    lid: BlockPos | None = None
    failed_at: BlockPos | None = None


def is_exposed(world: World, run: ObtainRun) -> bool:
    """Whether the nights here have monsters and an end, and we lack a shield or armour."""
    if world.sky.is_peaceful or world.vitals.creative or not world.sky.is_advancing:
        return False
    return beds_work(world) and not is_protected(world) and has_monsters(world, run)


def is_long_search(world: World, run: ObtainRun, step: Step) -> bool:
    """Over the land, for what is rare or has not turned up. Monsters are found at night."""
    habitat, search = step.way.habitat, run.state.searches.get(step.item)
    if habitat is None or is_a_fight(world, step.way):
        return False
    if habitat.depth is not None:
        return bool(habitat.biomes) and step.item not in run.state.legs
    return habitat.seconds >= habitats.RARE or bool(search and search.legs >= _LONG_SEARCH_LEGS)


def spot(body: Body, run: ObtainRun, *, is_long: bool) -> BlockPos | None:
    """Where to dig in, if it is time to: with long work in the open, or wounds that do not heal."""
    world, here = body.world, body.world.pose.position.cell
    if world.sky.time_of_day not in _WORTH_DIGGING or not (body.rules.dig and body.rules.place):
        return None
    if not ((is_long or _cannot_heal(world)) and is_exposed(world, run)):
        return None
    failed_at = run.state_of("night", _Night).failed_at
    if failed_at and failed_at.centre.distance(here.centre) < _ELSEWHERE:
        return None
    if (surface_height(world, here.x, here.z) or here.y) - here.y > _IN_THE_OPEN:
        return None
    with Catching(Reason.NOT_FOUND):  # As at sea: we go on, and look again.
        lid = pit.find_spot(world, here)
        return lid if run.allows(world, lid) and not pit.lacks_a_lid(world, lid) else None
    return None


async def spend(body: Body, run: ObtainRun, lid: BlockPos) -> None:
    """Until sunrise. If the pit cannot be made, we go on without."""
    world, night = body.world, run.state_of("night", _Night)

    def is_over() -> bool:
        return world.sky.time_of_day not in _DARK or not is_exposed(world, run)

    if not pit.is_inside(world, lid) and await beds.sleep_through(body, run, lid.offset(0, 1, 0)):
        return
    night.lid = lid
    run.report("digging in for the night", run.state.done, run.state.steps)
    with trying_target(*_NO_PIT) as attempt:
        if not (is_over() or pit.is_shut(world, lid)):
            await pit.dig_in(body, lid)
        run.report(f"waiting for dawn in a pit at {lid}", run.state.done, run.state.steps)
        await body.motor.until(is_over)
    if attempt.error:
        night.failed_at = lid
        body.progress.notes.append(f"we could not dig in for the night: {attempt.error.why}")
    if pit.is_inside(world, lid):
        await pit.climb_out(body, lid)
    night.lid = None


async def resume(body: Body, run: ObtainRun) -> None:
    """After a meal, a call or a restart that found us in our bed or our pit."""
    await beds.take_along(body, run)
    if (lid := run.state_of("night", _Night).lid) and pit.is_inside(body.world, lid):
        await spend(body, run, lid)


def _cannot_heal(world: World) -> bool:
    vitals, carried = world.vitals, world.slots.totals()
    is_fed = vitals.food >= _HEALING_FOOD or any(carried[name] for name in meals(world.game))
    return vitals.health <= _BADLY_HURT and not is_fed
