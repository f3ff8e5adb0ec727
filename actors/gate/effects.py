"""The cells that an action changes besides the one that it is aimed at.

Each errs on the wide side: water takes the shortest way to a drop, but here it takes every way.
"""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from actors.game import SIDES, Block, BlockPos, Face, GameData, per_game
from actors.world import Terrain, World

_AHEAD = (Face.SOUTH, Face.WEST, Face.NORTH, Face.EAST)
"""By quarter turns of yaw."""
_WATER_RUNS, _LAVA_RUNS = 7, 3
MOST_CELLS = 4000
_DEEPEST_FALL = 384
_BURNING_TAGS = (
    *("logs_that_burn", "planks", "leaves", "wool", "wool_carpets", "flowers", "fence_gates"),
    *("wooden_fences", "wooden_slabs", "wooden_stairs", "beehives"),
)
_BURNING_PARTS = (
    *("bookshelf", "_shelf", "tnt", "hay_block", "coal_block", "lectern", "composter", "target"),
    *("scaffolding", "bamboo", "dried_kelp", "vine", "fern", "bush", "azalea", "leaf_litter"),
)


def other_half(terrain: Terrain, cell: BlockPos) -> list[BlockPos]:
    """Of a door, a bed, a tall plant or an extended piston, if there is one there."""
    name, state = terrain.block(cell).name, terrain.blocks.properties(terrain.state(*cell))
    if state.get("half") in ("lower", "upper"):
        return [cell.beside(Face.UP if state["half"] == "lower" else Face.DOWN)]
    ahead = state.get("part") == "foot" or state.get("extended") == "true"
    if ahead or state.get("part") == "head" or name == "piston_head":
        facing = Face[state["facing"].upper()]
        return [cell.beside(facing if ahead else facing.opposite)]
    return []


def of_placing(terrain: Terrain, cell: BlockPos, block: Block, yaw: float) -> list[BlockPos]:
    """The cell, the block's other half, and where it lands if it falls."""
    if "upper" in block.properties.get("half", ()):
        return [cell, cell.beside(Face.UP)]
    if "head" in block.properties.get("part", ()):
        # Near a diagonal the server may round the other way.
        turns = {round((yaw + error) / 90) % 4 for error in (-2, 2)}
        return [cell, *(cell.beside(_AHEAD[turn]) for turn in turns)]
    return [cell, *fall_from(terrain, cell)] if block.falls else [cell]


def of_digging(world: World, cell: BlockPos) -> Iterator[BlockPos]:
    """What hangs on it or stands on it, where sand over it lands, and what it lets flow."""
    terrain, blocks = world.terrain, world.game.blocks
    yield from other_half(terrain, cell)
    for face in Face:
        if is_held_from(terrain, cell.beside(face), face.opposite):
            yield cell.beside(face)
    above = cell.beside(Face.UP)
    if terrain.block(above).falls:
        yield from fall_from(terrain, cell)
    stem = terrain.block(above)
    while (block := terrain.block(above)).falls or (block is stem and _stands(terrain, above)):
        yield above
        above = above.beside(Face.UP)
    near = [terrain.state(*at) for at in (cell, *map(cell.beside, (*SIDES, Face.UP)))]
    water = blocks.is_water[near].any() or terrain.block(cell).name in ("ice", "frosted_ice")
    if water or blocks.is_lava[near].any():
        yield from flow(world, cell, lava=not water)


def flow(world: World, *sources: BlockPos, lava: bool) -> list[BlockPos]:
    """The cells that a fluid may come to fill or wash clear, leaving out those it fills already."""
    terrain, blocks = world.terrain, world.game.blocks
    runs = _LAVA_RUNS if lava and world.dimension_type != "the_nether" else _WATER_RUNS
    filled = blocks.is_lava if lava else blocks.is_water

    def is_open(cell: BlockPos) -> bool:
        state, block = terrain.state(*cell), terrain.block(cell)
        known = terrain.is_loaded(cell) and cell.y >= terrain.min_y
        thin = not blocks.collision(state) or block.hardness == 0 or block.name.endswith("carpet")
        return known and not filled[state] and thin

    left, ahead, springs = dict.fromkeys(sources, runs), deque(sources), set(sources)
    while ahead and len(left) < len(springs) + MOST_CELLS:
        cell = ahead.popleft()
        below = cell.beside(Face.DOWN)
        falls = is_open(below)
        onward = [(below, runs)] if falls else []
        if left[cell] and (cell in springs or not falls):
            onward += [(cell.beside(side), left[cell] - 1) for side in SIDES]
        for there, run in onward:
            if left.get(there, -1) < run and is_open(there):
                left[there] = run
                ahead.append(there)
    return list(left)


def burning(world: World, flames: Iterable[BlockPos]) -> list[BlockPos]:
    """What fire or lava in these cells may set alight, and what that may in turn.

    Fire leaps to air one block to each side, one down and four up, and burns what touches that.
    """
    terrain, burns = world.terrain, flammable(world.game)
    ahead, caught = deque(flames), dict[BlockPos, None]()
    while ahead and len(caught) < MOST_CELLS:
        low = ahead.popleft().offset(-2, -2, -2)
        for y, z, x in np.argwhere(burns[terrain.region(low, low.offset(4, 7, 4))]).tolist():
            if (cell := low.offset(x, y, z)) not in caught:
                caught[cell] = None
                ahead.append(cell)
    return list(caught)


@per_game
def flammable(game: GameData) -> NDArray[np.bool_]:
    names = {b.name for b in game.blocks if any(part in b.name for part in _BURNING_PARTS)}
    names.update(("grass", "short_grass", "tall_grass"))
    names = names.union(*(game.block_tags.get(tag, ()) for tag in _BURNING_TAGS))
    return game.blocks.flags({n for n in names if not n.startswith(("crimson_", "warped_"))})


def fall_from(terrain: Terrain, cell: BlockPos) -> list[BlockPos]:
    """Where a falling block comes to rest."""
    for _ in range(_DEEPEST_FALL):
        below = cell.beside(Face.DOWN)
        if not terrain.block(below).replaceable:
            break
        cell = below
    return [cell]


def _stands(terrain: Terrain, cell: BlockPos) -> bool:
    return is_held_from(terrain, cell, Face.DOWN)


def is_held_from(terrain: Terrain, cell: BlockPos, side: Face) -> bool:
    """Whether what is in the cell may break off when the block on that side of it goes."""
    blocks, state, block = terrain.blocks, terrain.state(*cell), terrain.block(cell)
    if block.air or block.liquid or block.hardness < 0 or blocks.is_cube[state]:
        return False
    name, stated = block.name, blocks.properties(state)
    if name.endswith(("_slab", "_stairs", "_fence", "_gate", "_wall", "_pane", "chest", "_bed")):
        return False
    if stated.get(side.name.lower()) == "true":  # vines and lichen
        return True
    on_wall = "wall_" in name or stated.get("face") == "wall" or name in ("ladder", "cocoa")
    if on_wall or name == "tripwire_hook":
        facing = Face[stated["facing"].upper()]
        return side is (facing if name == "cocoa" else facing.opposite)
    hangs = stated.get("hanging") == "true" or stated.get("face") == "ceiling" or "hanging" in name
    return side is (Face.UP if hangs else Face.DOWN)
