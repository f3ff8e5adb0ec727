"""An enchanting table with its bookshelves and a grindstone. It stays where it is built."""

from itertools import product

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Face
from actors.gate import whose_block, whose_station
from actors.gate.materials import natural_blocks
from actors.movement import Goal
from actors.obtain import outdoors
from actors.obtain.free_slots import make_room
from actors.obtain.run import ObtainRun
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.blocks import mine
from actors.skills.blocks.place import place_block
from actors.workshop.grindstone import GRINDSTONE
from actors.workshop.stations import put_down
from actors.world import World
from actors.world.search import find_blocks

TABLE, SHELF = "enchanting_table", "bookshelf"
_TABLES_WITHIN, _GRINDSTONE_WITHIN = 32, 12
_RING = [
    (x, y, z) for y, x, z in product((0, 1), range(-2, 3), range(-2, 3)) if 2 in (abs(x), abs(z))
]


@attrs.frozen
class Library:
    table: BlockPos | None = None
    shelves: int = 0
    grindstone: BlockPos | None = None

    def lacks(self, shelves: int) -> dict[str, int]:
        needs = {TABLE: not self.table, SHELF: shelves - self.shelves}
        needs[GRINDSTONE] = not self.grindstone
        return {name: int(count) for name, count in needs.items() if count > 0}


def survey(world: World, run: ObtainRun, known: Library, shelves: int) -> Library:
    """The `known` one as it is now, else the best near. Another's must have its shelves."""
    if known.table and not world.terrain.is_loaded(known.table):
        return known
    if known.table and world.terrain.block(known.table).name == TABLE:
        return _around(world, known.table, known)
    near = _seen(world, TABLE, world.pose.position.cell, _TABLES_WITHIN)
    found = [_around(world, table, known) for table in near if run.allows(world, table)]
    usable = (
        each
        for each in found
        if each.table and (each.shelves >= shelves or whose_station(world, each.table).is_free)
    )
    return max(usable, key=lambda each: min(each.shelves, shelves), default=Library())


def _around(world: World, table: BlockPos, known: Library) -> Library:
    lit = sum(_is_shelf(world, table, cell) for cell in _ring(table))
    stones = _seen(world, GRINDSTONE, table, _GRINDSTONE_WITHIN)
    if known.grindstone and world.terrain.block(known.grindstone).name == GRINDSTONE:
        stones.append(known.grindstone)
    return Library(table, lit, stones[0] if stones else None)


def _seen(world: World, name: str, centre: BlockPos, radius: int) -> list[BlockPos]:
    found = find_blocks(world.terrain, [name], centre, radius=radius, height=radius, limit=8)
    cells = (cell for cell in found.positions if not world.is_off_limits(cell))
    return [cell for cell in cells if world.vision.block(cell).name == name]


def _ring(table: BlockPos) -> list[BlockPos]:
    return [table.offset(*step) for step in _RING]


def _between(table: BlockPos, cell: BlockPos) -> BlockPos:
    return BlockPos(
        table.x + int((cell.x - table.x) / 2), cell.y, table.z + int((cell.z - table.z) / 2)
    )


def _is_clear(world: World, cell: BlockPos) -> bool:
    return world.terrain.block(cell).replaceable


def _is_shelf(world: World, table: BlockPos, cell: BlockPos) -> bool:
    return world.terrain.block(cell).name == SHELF and _is_clear(world, _between(table, cell))


async def complete(body: Body, run: ObtainRun, library: Library, shelves: int) -> Library:
    """Go there, and add one thing that it lacks. Raises `BodyError`."""
    world, items = body.world, body.world.game.items
    if (table := library.table) is None:
        await outdoors.step_outside(body)
        table = await put_down(body, items.named(TABLE))
        body.progress.notes.append(f"our enchanting table stays at {table}")
    elif not world.terrain.is_loaded(table):
        await body.travel([Goal.near(table.centre, 3.0)])
    elif library.shelves < shelves:
        await _put_in_ring(body, run, table, SHELF)
    elif whose_station(world, table).is_free:
        await _put_in_ring(body, run, table, GRINDSTONE)
    else:
        library = attrs.evolve(library, grindstone=await put_down(body, items.named(GRINDSTONE)))
    return survey(world, run, attrs.evolve(library, table=table), shelves)


async def _put_in_ring(body: Body, run: ObtainRun, table: BlockPos, name: str) -> None:
    """Two blocks from the table with nothing between, where that takes the least digging."""
    world, natural = body.world, natural_blocks(body.world.game)

    def digs(cell: BlockPos) -> list[BlockPos]:
        there = () if world.terrain.block(cell).name == name else (cell,)
        return [each for each in (_between(table, cell), *there) if not _is_clear(world, each)]

    def may_dig(cell: BlockPos) -> bool:
        is_dry = not any(world.terrain.block(cell.beside(face)).liquid for face in Face)
        is_ours = whose_block(world, cell).is_free and not world.is_off_limits(cell)
        return is_dry and is_ours and world.terrain.block(cell).name in natural

    def awkwardness(cell: BlockPos) -> tuple[float, ...]:
        floats = _is_clear(world, cell.beside(Face.DOWN))
        return floats, cell.y, len(digs(cell)), world.pose.position.distance(cell.centre)

    for cell in sorted(_ring(table), key=awkwardness):
        is_open = whose_block(world, cell).is_free and not world.is_off_limits(cell)
        if is_open and not _is_shelf(world, table, cell) and all(map(may_dig, digs(cell))):
            with trying_target():
                for each in digs(cell):
                    await make_room(body, run)
                    await mine.mine(body, each)
                if world.terrain.block(cell).name != name:
                    await place_block(body, cell, world.game.items.named(name))
                return
    raise BodyError(
        f"there is no room for another {name} round the enchanting table at {table}",
        reason=Reason.NO_ROOM,
        hint="clear two blocks on each side of it",
    )
