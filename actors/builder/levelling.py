"""What must be cut and filled to bring an area to one level."""

from collections import Counter
from collections.abc import Collection

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Face, GameData
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.gate.signs import Sign
from actors.movement.hazards import SCAFFOLDS
from actors.world import Terrain
from actors.world.claims import Claims
from actors.world.heights import highest
from actors.world.limits import Area

TOPSOIL = "dirt"
_HIGHEST_CUT, _DEEPEST_FILL = 40, 6
_SUBSOILS = (*SCAFFOLDS[1:], "gravel", "sand", "red_sand", "sandstone", TOPSOIL)


@attrs.define
class Earthworks:
    cut: list[BlockPos] = attrs.Factory(list)
    fill: list[BlockPos] = attrs.Factory(list)
    bared: list[BlockPos] = attrs.Factory(list)
    """The rock that the cut leaves on top."""
    torches: list[BlockPos] = attrs.Factory(list)
    """Ours, which are in the way."""
    skipped: dict[BlockPos, str] = attrs.Factory(dict)
    """The columns to leave as they are, with the cause."""


def middle_level(game: GameData, terrain: Terrain, columns: Area) -> int:
    """The y of the feet at which the cut is enough for the fill."""
    materials, y = materials_of(game), columns.low.y
    is_ground = (materials >= Material.SOIL) & (materials <= Material.ORE) | terrain.blocks.is_water
    low, high = columns.low._replace(y=y - _HIGHEST_CUT), columns.high._replace(y=y + _HIGHEST_CUT)
    heights, _ = highest(terrain, low, high, is_ground)
    return min(int(np.floor(np.median(heights))), int(np.ceil(heights.mean()))) + 1


def survey_ground(
    game: GameData,
    terrain: Terrain,
    land: Land,
    claims: Claims,
    level: Area,
    barred: Collection[Area],
    *,
    is_named: bool,
) -> Earthworks:
    """`level` is the layer of the feet. If the call `is_named` it, bare yards are levelled too."""
    works, blocks, materials, y = Earthworks(), terrain.blocks, materials_of(game), level.low.y

    is_fluid = blocks.is_water | blocks.is_lava

    def objection(cell: BlockPos) -> str | None:
        if any(cell in area for area in barred):
            return "it is protected"
        around = [terrain.state(*at) for at in (cell, *map(cell.beside, Face)) if at.y >= y]
        if is_fluid[around].any() or (cell.y >= y and terrain.block(cell).name == "ice"):
            return "water or lava would flow in"
        if claims.is_ours(cell) and materials[terrain.state(*cell)] == Material.TORCH:
            return None
        if not land.spares(cell):
            return "it cannot be dug" if cell.y >= y and terrain.block(cell).hardness < 0 else None
        if (whose := land.whose(cell)).is_free:
            above = cell.beside(Face.UP)
            holds_torch = claims.is_ours(above) and terrain.block(above).name == "torch"
            return None if holds_torch else "we have built there"
        is_bare = materials[terrain.state(*cell)] <= Material.NETHERRACK and not claims.at(cell)
        if is_named and is_bare and land.sign(cell) in (Sign.BESIDE, Sign.YARD):
            return None
        return f"it looks like somebody's: {whose.why}"

    is_tree = (materials == Material.LOG) | (materials == Material.CROWN)
    is_ground = blocks.is_cube & ~is_tree | (materials == Material.FIELD)
    states = terrain.region(level.low, level.high.offset(0, _HIGHEST_CUT, 0))
    for z, x in np.ndindex(states.shape[1:]):
        feet = level.low.offset(x, 0, z)
        rises = np.flatnonzero(~blocks.is_air[states[:, z, x]]).tolist()
        cut, hole = (
            [feet.offset(0, rise, 0) for rise in rises],
            _hole_under(terrain, feet, is_ground),
        )
        if why := next(filter(None, map(objection, (*cut, *hole))), None):
            works.skipped[feet] = why
            continue
        works.cut += cut
        works.fill += hole
        works.torches += [at for at in (*cut, *hole) if terrain.block(at).name.endswith("torch")]
        ground = feet.beside(Face.DOWN)
        was_buried = Material.SOIL <= materials[states[0, z, x]] <= Material.ORE
        if (
            was_buried
            and materials[terrain.state(*ground)] == Material.ROCK
            and not objection(ground)
        ):
            works.bared.append(ground)
    adrift = _adrift(terrain, works.fill)
    works.fill = [cell for cell in works.fill if cell not in adrift]
    why = "it is too deep to fill, and no bank is there to build out from"
    works.skipped |= {cell.beside(Face.UP): why for cell in sorted(adrift)}
    return works


def _adrift(terrain: Terrain, fill: list[BlockPos]) -> set[BlockPos]:
    """The cells in water or lava that nothing firm leads to."""
    loose = {cell for cell in fill if terrain.block(cell).liquid}
    dry = set(fill) - loose

    def is_held(cell: BlockPos) -> bool:
        around = map(cell.beside, Face)
        return any(at in dry or terrain.blocks.collision(terrain.state(*at)) for at in around)

    held = set(filter(is_held, loose))
    while held:
        loose -= held
        held = {cell.beside(face) for cell in held for face in Face} & loose
    return loose


def fillings(works: Earthworks, y: int, carried: Counter[str]) -> dict[BlockPos, str]:
    """Soil on top, and under it what else we carry. What is still lacking is made up with soil."""
    chosen = {cell: TOPSOIL for cell in works.fill if cell.y == y - 1}
    spare = carried - Counter(chosen.values())
    for cell in (cell for cell in works.fill if cell not in chosen):
        chosen[cell] = next((name for name in _SUBSOILS if spare[name] > 0), TOPSOIL)
        spare[chosen[cell]] -= 1
    return chosen


def _hole_under(terrain: Terrain, feet: BlockPos, is_ground: NDArray[np.bool_]) -> list[BlockPos]:
    """What is too deep to fill gets a lid."""
    hole: list[BlockPos] = []
    for depth in range(1, _DEEPEST_FILL + 2):
        cell = feet.offset(0, -depth, 0)
        if is_ground[terrain.state(*cell)]:
            return hole
        hole.append(cell)
    return hole[:1]
