"""How far a chest, a field or a pen reaches, given one cell of it."""

from collections.abc import Callable, Iterable, Iterator

from actors.game import BlockPos, Face
from actors.runtime import BodyError, Reason
from actors.world.claims import Share
from actors.world.limits import Area
from actors.world.terrain import Terrain

WIDEST = 64
_SOILS = ("farmland", "soul_sand")
_FIELD_GAP = 2
"""A field runs on across a channel of water, but not across a wider path."""
_FENCES = ("_fence", "_fence_gate", "_wall", "_door")
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_HEADROOM = 2


def share_at(terrain: Terrain, cell: BlockPos) -> Share:
    """Raises `BodyError` if it is in none of them."""
    block = terrain.block(cell)
    if not terrain.is_loaded(cell):
        why = f"{cell} is not loaded"
        raise BodyError(why, reason=Reason.UNLOADED, hint="go nearer first")
    if block.has_entity or block.name.endswith(("_table", "_bed", "anvil")):
        return Share(Area.around(terrain.halves(cell)), block.name)
    if soil := _field(terrain, cell):
        box = Area.around(soil)
        return Share(Area(box.low, box.high.offset(0, 1, 0)), "field")
    if floor := _pen(terrain, cell):
        box = Area.around(floor).inset(-1)
        return Share(Area(box.low, box.high.offset(0, _HEADROOM - 1, 0)), "pen")
    raise BodyError(
        f"{cell} holds {block.name}, and is in no chest, field or closed pen up to {WIDEST} across",
        reason=Reason.NO_TARGET,
        hint="give a container, a crop, or the ground inside the fence; "
        "the user can list any box in sharedAreas",
    )


def _field(terrain: Terrain, cell: BlockPos) -> set[BlockPos] | None:
    def is_soil(at: BlockPos) -> bool:
        name = terrain.block(at).name
        above = terrain.block(at.beside(Face.UP)).name
        return name == "farmland" or (name in _SOILS and above == "nether_wart")

    def onward(at: BlockPos) -> Iterator[BlockPos]:
        for x, z in _SIDES:
            for far in range(1, _FIELD_GAP + 1):
                there = at.offset(far * x, 0, far * z)
                yield from filter(is_soil, (there.offset(0, y, 0) for y in (0, 1, -1)))
                if not terrain.blocks.is_water[terrain.state(*there)]:
                    break

    starts = [at for at in (cell, cell.beside(Face.DOWN)) if is_soil(at)]
    if not starts and terrain.block(cell).name == "water":
        starts = list(onward(cell))
    return _flood(starts[0], onward) if starts else None


def _pen(terrain: Terrain, cell: BlockPos) -> set[BlockPos] | None:
    """Wherever an animal could walk from there, if that ends and a fence is what ends it."""
    fenced = False

    def is_fence(at: BlockPos) -> bool:
        return terrain.block(at).name.endswith(_FENCES)

    def is_free(at: BlockPos) -> bool:
        boxes = terrain.blocks.collision(terrain.state(*at))
        return not is_fence(at) and all(box.y1 < 0.5 for box in boxes)

    def is_floor(at: BlockPos) -> bool:
        below = at.beside(Face.DOWN)
        borne = not is_free(below) or terrain.block(below).liquid
        return is_free(at) and borne and not is_fence(below)

    def onward(at: BlockPos) -> Iterator[BlockPos]:
        nonlocal fenced
        for x, z in _SIDES:
            beside = at.offset(x, 0, z)
            fenced |= is_fence(beside)
            rises = (0, -1, -2, -3) if is_free(beside) else (1,)
            yield from [c for c in (beside.offset(0, y, 0) for y in rises) if is_floor(c)][:1]

    start = next(filter(is_floor, (cell, cell.beside(Face.UP), cell.beside(Face.DOWN))), None)
    floor = start and _flood(start, onward)
    return floor if fenced else None


def _flood(
    start: BlockPos, onward: Callable[[BlockPos], Iterable[BlockPos]]
) -> set[BlockPos] | None:
    """None if it runs farther than any field or pen."""
    found, edge = {start}, [start]
    while edge:
        for cell in onward(edge.pop()):
            if max(abs(cell.x - start.x), abs(cell.z - start.z)) > WIDEST:
                return None
            if cell not in found:
                found.add(cell)
                edge.append(cell)
    return found
