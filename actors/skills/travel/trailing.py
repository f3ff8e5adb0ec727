"""Finding someone again who may have left by a portal."""

from functools import partial
from itertools import product

import attrs

from actors.body.body import Body
from actors.game import Vec3
from actors.runtime import Catching, Reason
from actors.skills.travel import dimensions, players, portals
from actors.world import Entity, World
from actors.world.portals import END_PORTAL, Portal, sheet_at


@attrs.define
class Trail:
    """Part of a job's state."""

    dimension: str | None = None
    """Where we last saw them, if not where the job was asked for."""
    is_cold: bool = False
    """We have looked for them beyond the portal there."""


async def seek(
    body: Body, who: str, seen: Vec3 | None, trail: Trail, asked_in: str, uuid: str | None = None
) -> Entity:
    """`players.seek`, and then through the portal that they stood in. Raises `BodyError`.

    If they are not beyond it either, we come back.
    """
    world, dimension = body.world, trail.dimension or asked_in
    if world.dimension != dimension:
        await world.until(partial(players.in_sight, world, who, uuid), players.APPEAR_SECONDS)
        if not players.in_sight(world, who, uuid):
            await dimensions.enter(body, dimension, seen and seen.cell)
    with Catching(Reason.NO_TARGET) as here:
        return _met(world, trail, await players.seek(body, who, seen, uuid))
    assert here.error is not None
    is_online = who in world.entities.players.values()
    if not (seen and is_online and not trail.is_cold and (portal := _portal_at(world, seen))):
        raise here.error
    if portal.block == END_PORTAL:
        await dimensions.enter(body, portal.leads_to)
    else:
        await portals.go_through(body, portal)
    with Catching(Reason.NO_TARGET):
        return _met(world, trail, await players.seek(body, who, None))
    trail.is_cold = True
    if portal.block != END_PORTAL:
        await dimensions.enter(body, dimension, seen.cell)
    raise here.error


def _met(world: World, trail: Trail, entity: Entity) -> Entity:
    trail.dimension, trail.is_cold = world.dimension, False
    return entity


def _portal_at(world: World, point: Vec3) -> Portal | None:
    """We last see someone a step before the server has them in it."""
    around = (point.cell.offset(*by) for by in product((0, -1, 1), repeat=3))
    sheet = next(filter(None, (sheet_at(world.terrain, cell) for cell in around)), None)
    return world.portals.known_as(sheet[0]) if sheet else None
