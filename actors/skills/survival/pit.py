"""A night in the ground: a shaft three blocks deep, with a block for a lid."""

import math

from actors.body.body import Body
from actors.game import SIDES, BlockPos
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import BodyError, Reason
from actors.skills.travel.ground import surface_height
from actors.world import World

DEPTH = 3
_SEARCHED = 16
_ROCK_DETOUR = 6.0
"""The blocks that we walk sooner than dig one of rock."""
_DROP_SECONDS = 2.0


def find_spot(world: World, near: BlockPos) -> BlockPos:
    """Where the lid would be, in wild ground that leaves no gap. Raises `BodyError`."""
    terrain, blocks, land = world.terrain, world.game.blocks, Land.of(world)
    materials, span = materials_of(world.game), range(-_SEARCHED, _SEARCHED + 1)

    def is_firm(cell: BlockPos) -> bool:
        state = terrain.state(*cell)
        return bool(blocks.is_cube[state]) and Material.SOIL <= materials[state] <= Material.ORE

    def cost(lid: BlockPos) -> float:
        cells = shaft(lid)
        walls = [cell.beside(side) for cell in cells for side in SIDES]
        is_clear = all(terrain.block(lid.offset(0, rise, 0)).replaceable for rise in (1, 2))
        is_dry = not terrain.block(lid.offset(0, 1, 0)).liquid
        if not (is_clear and is_dry and all(map(is_firm, (*cells, *walls, _floor(lid))))):
            return math.inf
        rocks = sum(terrain.block(cell).needs_tool for cell in cells)
        return math.dist(lid, near) + _ROCK_DETOUR * rocks

    columns = [(near.x + dx, near.z + dz) for dx in span for dz in span]
    best, least = None, math.inf
    for x, z in sorted(columns, key=lambda column: math.dist(column, near[::2])):
        if math.dist((x, z), near[::2]) >= least:
            break
        top = surface_height(world, x, z)
        lid = BlockPos(x, (near.y if top is None else top) - 1, z)
        if (its := cost(lid)) < least and all(
            land.may_take(cell) and not world.is_off_limits(cell) for cell in shaft(lid)
        ):
            best, least = lid, its
    if best is None:
        raise BodyError(
            f"we see no dry, wild ground to dig into within {_SEARCHED} blocks of {near}",
            reason=Reason.NOT_FOUND,
            hint="give another place",
        )
    return best


def shaft(lid: BlockPos) -> list[BlockPos]:
    """From the top down."""
    return [lid.offset(0, -depth, 0) for depth in range(DEPTH)]


def is_inside(world: World, lid: BlockPos) -> bool:
    return world.pose.position.offset(0, 0.1, 0).cell in shaft(lid)


def is_shut(world: World, lid: BlockPos) -> bool:
    return is_inside(world, lid) and bool(world.game.blocks.is_cube[world.terrain.state(*lid)])


def lacks_a_lid(world: World, lid: BlockPos) -> bool:
    """Whether we neither carry one, nor will dig one up."""
    soil = (world.terrain.block(cell) for cell in shaft(lid))
    return not _lid_carried(world) and not any("dirt" in block.drops for block in soil)


async def dig_in(body: Body, lid: BlockPos) -> None:
    world = body.world
    if not is_inside(world, lid):
        await body.travel([_standing_in(lid.offset(0, 1, 0))])
    for cell in shaft(lid):
        if cell.y < world.pose.position.y:
            if not world.terrain.block(cell).replaceable:
                await body.dig(cell)
            await body.travel([_standing_in(cell)], dig=False, place=False)
    await shut(body, lid)


async def shut(body: Body, lid: BlockPos) -> None:
    world = body.world
    await world.until(lambda: _lid_carried(world), _DROP_SECONDS)
    if not (name := _lid_carried(world)):
        raise BodyError("we have no block to shut the pit with", reason=Reason.NO_DROP)
    await body.place(lid, world.game.items.named(name))


async def climb_out(body: Body, lid: BlockPos) -> None:
    """On what was dug, so that no hole is left."""
    world = body.world
    if is_shut(world, lid):
        carried = world.slots.totals().total()
        await body.dig(lid)
        await world.until(lambda: world.slots.totals().total() > carried, _DROP_SECONDS)
    top = lid.offset(0, 1, 0)
    if not await body.try_travel([_standing_in(top)], dig=False):
        await body.travel([Goal.near(top.centre, 4.0, 0.6, 3.0)])


def _lid_carried(world: World) -> str | None:
    carried = world.slots.materials()
    return next((name for name in SCAFFOLDS if carried[name]), None)


def _floor(lid: BlockPos) -> BlockPos:
    return lid.offset(0, -DEPTH, 0)


def _standing_in(cell: BlockPos) -> Goal:
    return Goal.near(cell.centre._replace(y=cell.y), 0.0, 0.5, 0.6)
