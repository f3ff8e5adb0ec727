"""What the surroundings do to a body each tick: drown, burn, prick, smother and freeze it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from actors.game import Box, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import fluid_height, is_in_water
from actors.sim.server.blocks.world import World

if TYPE_CHECKING:
    from actors.sim.server.entities.living import Living

FULL_AIR, DROWNS_AT, AIR_REGAINED = 300, -20, 4
LAVA_BURN_TICKS, FIRE_BURN_TICKS = 300, 160
FROZEN_TICKS, FREEZE_EVERY = 140, 40
_SKIN = 1e-5
_FLUID_SKIN = 0.001
_STIRS = 0.003
_FLUIDS = t.WATER | t.LAVA
_ACTS_ON_TOUCH = (t.HARMFUL | t.SOUL | t.STICKY | t.HONEY) & ~(t.LAVA | t.MAGMA)


class Contact(NamedTuple):
    """What a body touches. It holds until the body moves or the world changes."""

    eyes: Vec3 | None = None
    revision: int = -1
    traits: int = 0
    """MAGMA is for the floor, OPAQUE for the head, and the rest for anywhere in the box."""
    submerged: bool = False


def sense(body: Living) -> Contact:
    world, eyes = body.level.world, body.eyes
    if body.contact.eyes != eyes or body.contact.revision != world.revision:
        box = body.box
        found = touched(world, box)
        if found & t.OPAQUE and not _is_in_wall(world, eyes, box.x1 - box.x0):
            found &= ~t.OPAQUE
        if not box.y0 % 1:
            found |= world.traits[world.get(floor_under(body))] & t.MAGMA
        submerged = bool(found & t.WATER) and is_in_water(world, eyes)
        breathes = submerged and world.name(eyes.cell) == "bubble_column"
        body.contact = Contact(eyes, world.revision, found, submerged and not breathes)
    return body.contact


def touched(world: World, box: Box) -> int:
    """The traits of what the box reaches into. A fluid counts only below its surface."""
    get, traits, floor, found = world.get, world.traits, math.floor, 0
    x0, y0, z0, x1, y1, z1 = box
    for x in range(floor(x0 + _SKIN), floor(x1 - _SKIN) + 1):
        for z in range(floor(z0 + _SKIN), floor(z1 - _SKIN) + 1):
            for y in range(floor(y0 + _SKIN), floor(y1 - _SKIN) + 1):
                if here := traits[get((x, y, z))]:
                    found |= here & (_ACTS_ON_TOUCH | t.OPAQUE)
                    fluid = here & _FLUIDS & ~found
                    if fluid and y + fluid_height(world, (x, y, z)) >= y0 + _FLUID_SKIN:
                        found |= fluid
    return found


def floor_under(body: Living) -> tuple[int, int, int]:
    """Of the blocks that could be holding it up, the nearest to its middle."""
    world, point = body.level.world, body.position.offset(0.0, -0.2, 0.0)
    if world.traits[world.get(middle := point.cell)] & t.SOLID:
        return middle
    sole = body.box._replace(y0=middle.y, y1=middle.y + 1)
    solid = [cell for cell in sole.cells() if world.traits[world.get(cell)] & t.SOLID]
    return min(solid, key=lambda cell: cell.centre.distance(point), default=middle)


def _is_in_wall(world: World, eyes: Vec3, width: float) -> bool:
    head = Box(*eyes, *eyes).grown(0.4 * width, 5e-7, 0.4 * width)
    return any(world.traits[world.get(cell)] & t.OPAQUE for cell in head.cells())


def act_on(body: Living, step: Vec3) -> bool:
    """One tick, in which the body moved by `step`. False if another would do nothing."""
    contact = sense(body)
    found = contact.traits
    if body.position.y < body.level.void_y:
        body.hurt(4, "out_of_world")
    if not (found or body.burning or body.frozen_ticks or body.air < FULL_AIR):
        body.fire_ticks = -body.fireproof_ticks
        return False
    _burn(body, found)
    _breathe(body, contact.submerged)
    _freeze(body, found)
    if found & t.OPAQUE:
        body.hurt(1, "in_wall")
    if found & t.CACTUS:
        body.hurt(1, "cactus")
    if found & t.BERRIES and max(abs(step.x), abs(step.z)) >= _STIRS:
        body.hurt(1, "sweet_berry_bush")
    if found & t.MAGMA and body.on_ground and not body.sneaking:
        body.hurt(1, "hot_floor")
    return True


def _burn(body: Living, found: int) -> None:
    heat = 2 if found & t.SOUL else 1
    if body.burning:
        if body.fire_ticks % 20 == 0 and not found & t.LAVA:
            body.hurt(1, "on_fire")
        body.fire_ticks -= 1
    if found & t.LAVA:
        body.ignite(LAVA_BURN_TICKS)
        body.hurt(4, "lava")
    if found & t.FIRE:
        body.fire_ticks += 1
        if body.fire_ticks >= 0:
            body.ignite(FIRE_BURN_TICKS)
        body.hurt(heat, "in_fire")
    elif not body.burning:
        body.fire_ticks = -body.fireproof_ticks
    if found & t.CAMPFIRE:
        body.hurt(heat, "campfire")
    quenched = found & (t.WATER | t.POWDER_SNOW) or body.invulnerable
    if body.burning and (quenched or body.level.rains_on(body.eyes)):
        body.fire_ticks = -body.fireproof_ticks


def _breathe(body: Living, submerged: bool) -> None:
    if not submerged:
        body.air = min(body.air + AIR_REGAINED, FULL_AIR)
    elif not (
        body.invulnerable or any(map(body.effect_level, ("water_breathing", "conduit_power")))
    ):
        body.air -= 1
        if body.air <= DROWNS_AT:
            body.air = 0
            body.hurt(2, "drown")


def _freeze(body: Living, found: int) -> None:
    change = 1 if found & t.POWDER_SNOW else -2
    body.frozen_ticks = max(0, min(body.frozen_ticks + change, FROZEN_TICKS))
    if body.frozen_ticks == FROZEN_TICKS and body.server.tick % FREEZE_EVERY == 0:
        body.hurt(1, "freeze")
