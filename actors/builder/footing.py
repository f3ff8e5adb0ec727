"""How a blueprint meets the ground: the height to stand at, and a foundation under it."""

from collections import Counter

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.builder.blueprint import BadBlueprint, Blueprint, Wanted, blank, typed_state
from actors.builder.doors import doors_of
from actors.builder.grid import Grid
from actors.builder.sketch import Sketch
from actors.game import BlockPos, GameData, per_game
from actors.gate.materials import Material, materials_of
from actors.world import Terrain
from actors.world.heights import highest

SAME = "same"
"""For a foundation: the commonest full block of the base."""
DEEPEST_FOUNDATION = 24

_LEEWAY = 2
"""How far from the ground's middle height a blueprint may be set."""
_HANGING, _FILLED = 6.0, 0.6
"""What an empty cell under the base costs, in cells cut."""


@per_game
def firm_of(game: GameData) -> NDArray[np.bool_]:
    """By state: what a building can stand on. Trees and undergrowth are cleared instead."""
    blocks, materials = game.blocks, materials_of(game)
    growth = np.isin(materials, (Material.OPEN, Material.LOG, Material.CROWN, Material.PLANT))
    firm: NDArray[np.bool_] = np.array(list(map(bool, blocks.shapes)))[blocks.collision_ids]
    return firm & ~growth & ~blocks.flags({"snow", "lily_pad", "moss_carpet"})


@attrs.frozen(eq=False)
class Base:
    """The underside of a blueprint, without eaves and arches."""

    y: int
    """The layer that stands on the ground: 0, or the first above it that has a block."""
    columns: NDArray[np.bool_]
    """Those with a block in that layer or below it, indexed [z, x]."""
    bottoms: NDArray[np.intp]
    """The y of the lowest block in each."""


def base_of(blueprint: Blueprint) -> Base:
    solid = blueprint.cells.mask(lambda wanted: not wanted.block.air)
    filled, bottoms = solid.any(axis=0), solid.argmax(axis=0) + blueprint.low.y
    y = max(int(bottoms[filled].min()), 0) if filled.any() else 0
    return Base(y, filled & (bottoms <= y), bottoms)


def on_the_ground(
    game: GameData,
    terrain: Terrain,
    sketch: Sketch,
    base: Base,
    heights: range,
    *,
    founded: bool,
) -> tuple[int, bool] | None:
    """The y to move a sketch at y 0 to, and whether a door can be reached there, if it has any.

    The ground is looked for within `heights`. None if there is none.
    """
    materials = materials_of(game)
    is_earth = (materials >= Material.SOIL) & (materials <= Material.SPIRE)
    is_ground = is_earth | np.isin(materials, (Material.FIELD, Material.FLUID))
    low, high = sketch.low._replace(y=heights[0]), sketch.high._replace(y=heights[-1])
    tops, _ = highest(terrain, low, high, is_ground)
    tops = tops[(tops >= low.y) & (base.columns | ~base.columns.any())] + 1
    if not len(tops):
        return None

    def cost(level: int) -> float:
        cut, gap = (np.maximum(sign * (tops - level), 0).sum() for sign in (1, -1))
        return float(cut + gap * (_FILLED if founded else _HANGING))

    middle = int(np.median(tops))
    near = range(max(middle - _LEEWAY, int(tops.min())), min(middle + _LEEWAY, int(tops.max())) + 1)
    rises = [level - base.y for level in sorted(near, key=cost)]
    for rise in rises:
        doors = doors_of(game, terrain, sketch.moved_to(sketch.low.offset(0, rise, 0)))
        if not doors or None in doors.values():
            return rise, True
    return rises[0], False


def foundation_block(game: GameData, blueprint: Blueprint, name: str) -> Wanted:
    """Raises `BadBlueprint`."""
    blocks = game.blocks

    def holds(wanted: Wanted) -> bool:
        block = wanted.block
        return bool(blocks.is_cube[wanted.state(blocks)] and block.item and not block.has_entity)

    if name == SAME:
        top = blueprint.high._replace(y=max(base_of(blueprint).y, blueprint.low.y))
        counts = blueprint.cells.within(blueprint.low, top).counts()
        names = sum((Counter({k.block.name: n}) for k, n in counts if holds(k)), Counter[str]())
        name = max(names, key=names.__getitem__, default="cobblestone")
    try:
        wanted = typed_state(blocks, name)
    except ValueError as error:
        raise BadBlueprint(f"the foundation: {error}") from None
    if not holds(wanted):
        raise BadBlueprint(f"a foundation is of plain full blocks, not of {wanted.block.name}")
    return wanted


def with_foundation(
    game: GameData, terrain: Terrain, blueprint: Blueprint, origin: BlockPos, block: Wanted
) -> Blueprint:
    """With `block` from under the base down to firm ground, where that is near enough."""
    base, cells = base_of(blueprint), blueprint.cells
    low = blueprint.low.offset(0, -DEEPEST_FOUNDATION - 1, 0)
    states = terrain.region(origin.offset(*low), origin.offset(*blueprint.high._replace(y=base.y)))
    ys = np.arange(low.y, base.y + 1)[:, None, None]
    under = (ys < base.bottoms) & base.columns
    ground = np.where(firm_of(game)[states] & under, ys, low.y - 1).max(axis=0)
    gap = under & (ys > ground) & (base.bottoms - ground <= DEEPEST_FOUNDATION + 1)
    if not gap.any():
        return blueprint
    layers, rows, columns = np.nonzero(gap)
    deeper = max(blueprint.low.y - low.y - int(layers.min()), 0)
    indices = blank(blueprint.size.offset(0, deeper, 0))
    indices[deeper:] = cells.indices + 2
    indices[layers + low.y - blueprint.low.y + deeper, rows, columns] = 1
    grid = Grid(blueprint.low.offset(0, -deeper, 0), indices, (None, block, *cells.kinds))
    return attrs.evolve(blueprint, cells=grid)
