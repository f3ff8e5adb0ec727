"""Finding a table, furnace or chest, and putting one down."""

import math
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import attrs
import numpy as np

from actors.body.body import Body, BodyParts
from actors.game import BlockPos, Face, Item
from actors.gate import Land, only_somebodys, whose_block, whose_station
from actors.gate.materials import natural_blocks
from actors.hands import aim
from actors.hands.speed import best_tool, ticks_to_dig
from actors.inventory import slot_of
from actors.movement import Goal
from actors.movement.hazards import HAZARDS
from actors.runtime import TICK, BodyError, Reason, Recovery, off_loop, trying_target
from actors.skills.items.windows import station_at
from actors.skills.refusals import MOST_REFUSALS, leave_refused_land
from actors.skills.travel.explore import Search, explore
from actors.world import World
from actors.world.search import find_blocks
from actors.world.sight import cast

_MOST_FOUND = 16
_MOST_TRIES = 3
_SHORE_RADIUS, _SHORE_IN_VIEW, _SHORE_SEARCH = 16, 64, 512
_AROUND = range(-2, 3)
_LEVELS = (0, 1, -1, 2)
_RING = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_SIDES = (Face.EAST, Face.SOUTH, Face.WEST, Face.NORTH)
_DIAGONAL = 0.3
_LANDING_SECONDS = 1.0
_LONGEST_NICHE_SECONDS = 3.0
"""A slower one is dug only if there is no free cell at all."""


@attrs.frozen
class Site:
    """Which station to use."""

    at: BlockPos | None = None
    """This one and no other."""
    radius: int = 8
    place: bool = True
    """Put our own down if none is near."""

    @property
    def may_place(self) -> bool:
        return self.place and self.at is None

    async def find(
        self, body: BodyParts, block_names: Collection[str], what: str
    ) -> list[BlockPos]:
        if self.at is None:
            return await nearest(body, block_names, self.radius)
        station_at(body.world, self.at, block_names, what)
        return [self.at]

    def named_in(self, body: Body) -> Body:
        return body if self.at is None else body.naming(self.at)

    def none_near(self, what: str) -> BodyError:
        return BodyError(
            f"there is no {what} within {self.radius} blocks",
            reason=Reason.NO_TARGET,
            hint="craft one, or give x, y and z of one",
        )


class _Niche(NamedTuple):
    cell: BlockPos
    digs: list[BlockPos]


async def nearest(body: BodyParts, block_names: Collection[str], radius: int) -> list[BlockPos]:
    """Nearest first, at most 16."""
    world = body.world
    veil, here, inside = await world.vision.look(), world.pose.position.cell, world.border.inside
    names = [name for name in block_names if name in world.game.blocks]
    find = partial(find_blocks, radius=radius, height=radius, limit=_MOST_FOUND)
    found = await off_loop(lambda: find(veil.terrain, names, here, among=veil.among(names)))
    return [cell for cell in found.positions if cell in inside]


def refusal(world: World, found: Sequence[BlockPos], hint: str) -> BodyError | None:
    """If there are stations, and all are somebody's."""
    if not found or any(whose_station(world, cell).is_free for cell in found):
        return None
    cell = found[0]
    return only_somebodys(world.terrain.block(cell).name, cell, whose_station(world, cell), hint)


async def put_down(body: Body, item: Item) -> BlockPos:
    """Place a carried block within reach and out of our way, in a niche if need be.

    A job first walks out of where the server has refused us.
    """
    world = body.world
    aim.check_may_build(world)
    slot_of(world, item)
    await body.motor.until(lambda: world.pose.supported, _LANDING_SECONDS)
    failed: list[BlockPos] = []
    while True:
        if body.is_job:
            await leave_refused_land(body)
        cell = await _make_room(body, item, failed)
        ground = whose_block(world, here := world.pose.position.cell) if cell is None else None
        trespassing = ground is not None and not ground.is_free
        if cell is None and (trespassing or world.pose.in_water):
            await _go_to_free_ground(body, trespassing=trespassing)
            cell = await _make_room(body, item, failed)
        if cell is None:
            world.check_may_change(world.pose.position.cell)
            if ground and trespassing:
                raise BodyError(
                    f"the place for the {item.name}, round {here}, looks like somebody's: "
                    f"{ground.why}",
                    reason=Reason.NOT_OURS,
                    hint="move to open ground, or place it by x,y,z",
                )
            raise BodyError(
                f"there is no free cell here for the {item.name}",
                reason=Reason.NO_ROOM,
                hint="move to open ground",
            )
        try:
            return (await body.place(cell, item)).position
        except BodyError as error:
            failed.append(cell)
            roams = body.is_job and error.reason == Reason.SERVER_REFUSED
            most = MOST_REFUSALS if roams else _MOST_TRIES
            if error.recovery is not Recovery.OTHER_TARGET or len(failed) >= most:
                raise


async def _make_room(body: Body, item: Item, failed: list[BlockPos]) -> BlockPos | None:
    world = body.world
    here = world.pose.position.offset(0, 0.5, 0).cell
    plant = world.terrain.block(eye := world.pose.eye.cell)
    if plant.replaceable and not (plant.air or plant.liquid) and body.rules.dig:
        with trying_target():  # Round our head, tall grass catches every click.
            await body.dig(eye)
    around = [here.offset(x, y, z) for y in _LEVELS for x in _AROUND for z in _AROUND]
    free = [cell for cell in around if cell not in failed and _is_free(world, cell, item)]
    free.sort(key=lambda cell: _awkwardness(world, cell, here))
    spot = next((cell for cell in free if _can_place(world, cell, item)), None)
    if spot is not None and not _is_in_the_way(world, spot, here):
        return spot
    patience = body.rules.longest_dig if spot is None else _LONGEST_NICHE_SECONDS
    niche = _niche(world, here, item, patience, failed) if body.rules.dig else None
    if niche is None:
        return spot
    for cell in niche.digs:
        await body.dig(cell)
    return niche.cell


async def _go_to_free_ground(body: Body, *, trespassing: bool) -> None:
    """A job has the time to look for a shore that is out of sight."""
    world = body.world

    async def shore() -> list[BlockPos] | None:
        return _free_ground(world, _SHORE_IN_VIEW) or None

    dry: list[BlockPos] | None = _free_ground(world, _SHORE_RADIUS)
    if not dry and body.is_job and not trespassing:
        radius = int(min(_SHORE_SEARCH, world.limits.max_action_distance))
        dry = await explore(body, world.pose.position.cell, radius, shore, Search())
    if dry:
        walk = body.try_travel if trespassing else body.travel
        await walk([Goal.near(each.centre, 1.0) for each in dry])


def _free_ground(world: World, radius: int) -> list[BlockPos]:
    """The nearest cells to stand dry in, on nobody's land."""
    blocks, here = world.game.blocks, world.pose.position.cell
    while blocks.is_water[world.terrain.state(*here.beside(Face.UP))]:
        here = here.beside(Face.UP)
    low = here.offset(-radius, -2, -radius)
    states = world.terrain.region(low, here.offset(radius, 8, radius))
    dry = np.argwhere(blocks.is_cube[states[:-1]] & blocks.is_air[states[1:]])
    order = np.argsort(((dry - (1, radius, radius)) ** 2).sum(axis=1), kind="stable")
    cells = (low.offset(x, y + 1, z) for y, z, x in dry[order].tolist())
    free = (c for c in cells if all(whose_block(world, c.offset(0, y, 0)).is_free for y in (0, -1)))
    return list(islice(free, _MOST_FOUND))


def _has_lid(item: Item) -> bool:
    return item.name.endswith(("chest", "shulker_box"))


def _is_bed(item: Item) -> bool:
    return item.name.endswith("_bed")


def _space_for(item: Item, cell: BlockPos, heading: Face) -> list[BlockPos]:
    """In the order to dig it. A bed lies the way we face, and is no use under a block."""
    cells = [cell, cell.beside(heading)] if _is_bed(item) else [cell]
    levels = (1, 0) if _is_bed(item) or _has_lid(item) else (0,)
    return [each.offset(0, level, 0) for each in cells for level in levels]


def _is_solid(world: World, cell: BlockPos) -> bool:
    return bool(world.game.blocks.collision(world.terrain.state(*cell)))


def _is_free(world: World, cell: BlockPos, item: Item) -> bool:
    terrain = world.terrain
    block = terrain.block(cell)
    if not block.replaceable or block.name in HAZARDS or _is_solid(world, cell):
        return False
    if _has_lid(item):
        # Beside another chest it would become half of that one.
        joins = any(terrain.block(cell.beside(side)).name == item.block for side in _SIDES)
        if joins or _is_solid(world, cell.beside(Face.UP)):
            return False
    return not world.is_off_limits(cell) and whose_block(world, cell).is_free


def _can_place(world: World, cell: BlockPos, item: Item) -> bool:
    points = (cell.centre, cell.centre.offset(0, -0.4, 0))
    hidden = all(cast(world.terrain, world.pose.eye, point, solid_only=True) for point in points)
    if hidden or aim.obstructs(world, aim.placed_block(world, item), cell):
        return False
    hit = aim.best_aim(world, aim.placing_aims(world, cell, item), visible_only=True)
    if hit is None or not _is_bed(item):
        return hit is not None
    dx, _, dz = (to - at for at, to in zip(world.pose.eye, hit.point, strict=True))
    along = {side: dx * side.normal[0] + dz * side.normal[2] for side in _SIDES}
    # Near a diagonal, it could lie either way.
    headings = [side for side in _SIDES if along[side] > max(along.values()) - _DIAGONAL]
    space = (part for side in headings for part in _space_for(item, cell, side))
    return all(_is_free(world, part, item) for part in space)


def _awkwardness(world: World, cell: BlockPos, here: BlockPos) -> tuple[float, ...]:
    return (
        world.refusals.covers(cell),
        _is_in_the_way(world, cell, here),
        not _is_solid(world, cell.beside(Face.DOWN)),
        world.terrain.block(cell).liquid,
        abs(cell.x - here.x) + abs(cell.z - here.z) + 1.5 * abs(cell.y - here.y),
    )


def _is_in_the_way(world: World, cell: BlockPos, here: BlockPos) -> bool:
    """In a passage, at the end of one, or over our head. A hole one block high is no passage."""
    if (cell.x, cell.z) == (here.x, here.z):
        return True
    floored, roofed = (_is_solid(world, cell.beside(face)) for face in (Face.DOWN, Face.UP))
    if floored and roofed:
        return False
    head = cell if roofed else cell.beside(Face.UP)
    ring = [not _is_solid(world, head.offset(x, 0, z)) for x, z in _RING]
    sides = sum(ring[::2])
    joined = sum(ring[i - 2] and ring[i - 1] and ring[i] for i in range(0, len(ring), 2))
    return sides < 2 or sides - joined > 1


def _niche(
    world: World, here: BlockPos, item: Item, seconds: float, failed: list[BlockPos]
) -> _Niche | None:
    """One to dig beside us. A side wall is better than the face."""
    natural = natural_blocks(world.game)

    def cost(cell: BlockPos) -> float:
        block = world.terrain.block(cell)
        touching = (world.terrain.state(*cell.beside(face)) for face in Face)
        blocks = world.game.blocks
        if (
            block.name not in natural
            or block.name.endswith(("_ore", "ice"))
            or Land.of(world).spares(cell)
            or world.is_off_limits(cell)
            or world.refusals.covers(cell)
            or world.terrain.block(cell.beside(Face.UP)).falls
            or any(blocks.is_water[state] or blocks.is_lava[state] for state in touching)
        ):
            return math.inf
        return ticks_to_dig(world, block, best_tool(world, block)) * TICK

    options = []
    for level in (0,) if _has_lid(item) or _is_bed(item) else (0, 1):
        for side in _SIDES:
            cell = here.offset(0, level, 0).beside(side)
            space = _space_for(item, cell, side)
            if _is_bed(item):
                cells = [part for part in space if not _is_free(world, part, item)]
            else:
                cells = [part for part in space if part == cell or _is_solid(world, part)]
            ahead = not _is_solid(world, here.offset(0, 1, 0).beside(side.opposite))
            total = sum(map(cost, cells))
            if cells and cell not in failed and total < seconds:
                options.append((ahead, total, level, _Niche(cell, cells)))
    return min(options)[-1] if options else None
