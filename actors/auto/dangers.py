"""Dangers of the place: falls, drowning, lava, fire, being buried, the world border."""

from collections.abc import Callable
from functools import partial

import attrs
import trio

from actors.auto import potions
from actors.auto.reflex import Reflex
from actors.body import Body, BodyParts, Skill
from actors.game import BlockPos, Vec3
from actors.movement import Goal, TravelRules
from actors.movement.hazards import HAZARDS
from actors.movement.steering import level_speed
from actors.runtime import BodyError, Priority
from actors.skills.dragon.dodging import Zone, cloud_around
from actors.skills.survival import balance, floating, landing, lava
from actors.skills.travel import goto
from actors.world import World
from actors.world.pose import body_box

_LAST_BREATH, _IDLE_BREATH = 100, 240
"""Ticks of air at which we interrupt work, and at which an idle body gives up on just floating."""
_HARMLESS = frozenset({"bubble_column", "nether_portal", "end_portal", "end_gateway"})
_CONTACT = frozenset({"hot_floor", "cactus", "campfire", "sweet_berry_bush", "freeze", "in_fire"})
_FUMES = ("indirect_magic", "magic", "dragon_breath")
_WATER_WITHIN_TICKS = 60.0
_RANK = 3
_BORDER_SECONDS, _BORDER_BLOCKS, _WELL_INSIDE = 3.0, 16.0, 6
_PLUNGING = -0.5
"""A jump or a leap never comes down faster than this."""
_WORTH_BREAKING = 3.5
"""The damage of a fall."""
_KNOCKED_SECONDS = 0.8
_SHOVED = 0.2
"""No sprint is so fast at the end of a tick."""


def thrown(parts: BodyParts, rules: Callable[[], TravelRules]) -> Reflex | None:
    """Off a ledge of the Nether, by a blow or a slip. A route's own jumps are left to it."""
    world = parts.world
    pose, vitals = world.pose, world.vitals
    is_knocked = trio.current_time() - vitals.hurt_at < _KNOCKED_SECONDS
    if world.dimension_type != "the_nether" or vitals.may_fly or world.vehicle:
        return None
    if pose.in_lava or pose.in_water or (pose.supported and level_speed(world) < _SHOVED):
        return None
    has_slipped = pose.velocity.y < _PLUNGING and rules().max_drop < balance.DEEPEST
    if "slow_falling" in vitals.effects or not (is_knocked or has_slipped):
        return None
    if not (balance.is_thrown_off(parts) and balance.can_recover(parts, may_place=rules().place)):
        return None
    alarm = f"thrown off the edge at {pose.position.cell}"
    return _emergency("keeping our feet", balance.recover, alarm, _RANK + 3)


def fall(parts: BodyParts, rules: Callable[[], TravelRules]) -> Reflex | None:
    """A drop that the user allows is broken only if it would take half of our health."""
    world = parts.world
    pose, vitals = world.pose, world.vitals
    if pose.velocity.y > _PLUNGING or pose.supported or vitals.may_fly:
        return None
    if "slow_falling" in vitals.effects or "levitation" in vitals.effects:
        return None
    if not any(map(world.slots.find, landing.CUSHIONS)) or not (end := landing.foresee(parts)):
        return None
    damage = end.damage(world)
    is_bad = damage >= _WORTH_BREAKING and end.height > rules().max_drop + 0.5
    if not (is_bad or damage >= vitals.health / 2) or not (item := landing.cushion_for(world, end)):
        return None
    alarm = f"falling {end.height:.0f} blocks to {end.feet.cell}"
    return _emergency("breaking the fall", partial(landing.break_fall, item=item), alarm, _RANK + 2)


def danger(world: World, *, idle: bool) -> Reflex | None:
    pose, vitals = world.pose, world.vitals
    if vitals.may_fly:
        return None
    where, fireproof = pose.position.cell, "fire_resistance" in vitals.effects
    if "levitation" in vitals.effects and vitals.hurt_by == "mob_projectile":
        return _emergency(
            "floating", floating.ride_out, f"lifted by a shulker at {where}", _RANK + 1
        )
    if pose.in_lava and not fireproof:
        if drink := potions.against_fire(world, _RANK + 1):
            return drink
        return _emergency("leaving lava", lava.climb_out, f"in lava at {where}", _RANK + 1)
    if pose.submerged and vitals.air <= (_IDLE_BREATH if idle and _roofed(world) else _LAST_BREATH):
        return attrs.evolve(
            _emergency("surfacing", _breathe, f"drowning at {where}"), check=goto.check_way_to_air
        )
    if trio.current_time() - vitals.hurt_at < 1.0:
        if vitals.hurt_by == "in_wall" and (cell := _burying(world)):
            rubble = world.terrain.block(cell).name
            return _emergency("digging out", _dig_out, f"buried in {rubble} at {where}")
        if vitals.hurt_by in _CONTACT and (what := touching(world, 0.01)):
            rank = 0 if what == "magma_block" else _RANK  # A fight comes first, and sneaks on it.
            return _emergency(f"leaving {what}", _reach_safety, f"hurt by {what} at {where}", rank)
        if vitals.hurt_by in _FUMES and (cloud := cloud_around(world)):
            leave = partial(_leave_cloud, cloud=cloud)
            return _emergency("leaving a cloud", leave, f"hurt by a cloud at {where}")
    if _is_left_out(world):
        return _emergency("going inside the border", _go_inside, f"at the world border at {where}")
    if vitals.burning and not fireproof and not pose.in_water:
        if drink := potions.against_fire(world, _RANK):
            return drink
        extinguish = _emergency("putting out the fire", _extinguish, f"on fire at {where}", rank=0)
        return attrs.evolve(extinguish, check=_check_water_near)
    return None


def _is_left_out(world: World) -> bool:
    """A border that is far off and does no harm is a plugin's show."""
    here, vitals = world.pose.position, world.vitals
    if not world.border.leaves_out(here, _BORDER_SECONDS):
        return False
    hurting = vitals.hurt_by == "outside_border" and trio.current_time() - vitals.hurt_at < 1.0
    return hurting or world.border.inside.nearest(here.cell).centre.distance(here) < _BORDER_BLOCKS


async def _go_inside(body: Body) -> None:
    world = body.world
    cell = world.border.inside.inset(_WELL_INSIDE).nearest(world.pose.position.cell)
    await body.travel([Goal.near(cell.centre, _WELL_INSIDE / 2, 64.0, 64.0)])


def touching(world: World, margin: float, feet: Vec3 | None = None) -> str | None:
    """A harmful block within `margin` of the body, or of where it would be at `feet`."""
    box = body_box(feet or world.pose.position).grown(margin, 0.1, margin)
    names = (world.terrain.block(cell).name for cell in box.cells())
    return next((name for name in names if name in HAZARDS and name not in _HARMLESS), None)


def _emergency(name: str, skill: Skill[None], alarm: str, rank: int = _RANK) -> Reflex:
    return Reflex(name, Priority.EMERGENCY, skill, alarm, rank)


def _roofed(world: World) -> bool:
    blocks, (x, y, z) = world.game.blocks, world.pose.eye.cell
    while blocks.is_water[state := world.terrain.state(x, y, z)] and not blocks.collision(state):
        y += 1
    return bool(blocks.collision(state))


async def _breathe(body: Body) -> None:
    await goto.surface(body)
    # With lungs this empty, the next dive should not start at once.
    await body.motor.until(lambda: body.world.vitals.air > _IDLE_BREATH, 3.0)


async def _reach_safety(body: Body) -> None:
    await body.travel([Goal.safe_ground()], desperate=True)


async def _leave_cloud(body: Body, cloud: Zone) -> None:
    await body.travel([Goal.away_from(cloud.start, cloud.radius + 1)])


def _short_dash(rules: TravelRules) -> TravelRules:
    return attrs.evolve(rules, max_cost=_WATER_WITHIN_TICKS, dig=False, place=False)


async def _check_water_near(parts: BodyParts, rules: TravelRules) -> None:
    if (await parts.planner.plan([Goal.water()], _short_dash(rules))).goal is None:
        raise BodyError("there is no water near, so it has to burn out")


async def _extinguish(body: Body) -> None:
    await attrs.evolve(body, rules=_short_dash(body.rules)).travel([Goal.water()])
    await body.world.until(lambda: not body.world.vitals.burning, 1.0)


def _burying(world: World) -> BlockPos | None:
    blocks, box = world.game.blocks, world.pose.box.grown(-0.06, -0.01, -0.06)
    cells = [cell for cell in box.cells() if blocks.is_cube[world.terrain.state(*cell)]]
    return cells[-1] if cells else None


async def _dig_out(body: Body) -> None:
    while (cell := _burying(body.world)) is not None:
        await body.naming(cell).dig(cell)  # Whoever's it is, it is choking us.
