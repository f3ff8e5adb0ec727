"""Telling a structure that the world generator made from a player's building of the same blocks."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData
from actors.game.gamedata import per_game
from actors.game.structures import NEAR, STRUCTURES, Structure, flags_of, matching
from actors.gate.grid import X, Y, Z, around, filling, pack, unpack
from actors.gate.materials import Material, materials_of
from actors.world import Entity, World
from actors.world.sifting import may_hold

_MOST_FOREIGN = 0.02
"""Of furniture and other made blocks that it lacks, for each of its own."""
_PIER = ((X, 3), (Y, 3), (Z, 3))
_FARMS = (((X, 3), (Z, 3)), ((X, 6),), ((Z, 6),))
"""Of nether wart. A fortress's beds are 2 by 5."""
_WIDEST_HALF = 11
"""Of a portal's frame."""
_FEWEST_BRICKS, _EXTENT, _LIVED_IN, _ROUTE = 100, 6, 8, 48


def stands_at(world: World, cell: BlockPos, structure: Structure) -> bool:
    """Whether the block is part of one."""
    low = cell.offset(-NEAR, -NEAR, -NEAR)
    states = world.terrain.region(low, low.offset(63, 2 * NEAR, 63))
    states[:, 2 * NEAR + 1 :] = states[:, :, 2 * NEAR + 1 :] = 0
    return not world.claims.at(cell) and shows(world.game, states, structure)


def shows(game: GameData, states: NDArray[np.uint16], structure: Structure) -> bool:
    """Whether there is part of one in a box 64 wide."""
    blocks = game.blocks
    counts = np.bincount(states.ravel(), minlength=len(blocks.block_ids))
    if any(counts[flags_of(blocks, kind)].sum() < n for kind, n in structure.evidence.items()):
        return False
    if structure.telltale or not structure.walls:
        return True
    own = flags_of(blocks, structure.built_of)
    foreign = (materials_of(game) >= Material.FURNITURE) & ~own
    if counts[foreign].sum() > _MOST_FOREIGN * counts[own].sum():
        return False
    marks = flags_of(blocks, structure.marks)
    return not structure.is_massive or bool(filling(pack(marks[states]), *_PIER).any())


def disown(
    game: GameData, dimension: str, states: NDArray[np.uint16], materials: NDArray[np.uint8]
) -> None:
    """In a box of `materials`, make a structure's blocks say nothing, but where somebody lives."""
    bricks = Material.MADE if dimension == "the_end" else Material.MASONRY  # Purpur is made.
    if np.count_nonzero(materials == bricks) < _FEWEST_BRICKS:
        return
    for structure in _diggable(dimension):
        if shows(game, states, structure):
            blocks = game.blocks
            own = flags_of(blocks, structure.built_of)[states]
            near = around(
                pack(flags_of(blocks, structure.telltale or structure.marks)[states]), _EXTENT
            )
            # Mineshafts and dungeons run into strongholds, but nothing into those of the Nether.
            least = Material.FURNITURE if structure.telltale else Material.MASONRY
            wart = pack(flags_of(blocks, "nether_wart")[states] & (materials > Material.INERT))
            farms = (filling(wart, *sides) for sides in _FARMS)
            doubled = _double_chests(game)[states] & bool(structure.telltale)
            brought = pack((materials >= least) & (~own | doubled))
            lived_in = around(reduce(np.bitwise_or, farms, brought), _LIVED_IN)
            wild = unpack(near & ~lived_in) & own & (materials >= Material.MASONRY)
            materials[wild] = Material.INERT
            # A chest may have been filled since. It claims as little round it as a torch.
            materials[wild & flags_of(blocks, "chest")[states]] = Material.TORCH


@per_game
def _double_chests(game: GameData) -> NDArray[np.bool_]:
    """A stronghold's are all single."""
    flags = flags_of(game.blocks, "chest").copy()
    for state in np.flatnonzero(flags).tolist():
        flags[state] = game.blocks.properties(state)["type"] != "single"
    return flags


def mark_portal_frames(
    game: GameData, states: NDArray[np.uint16], materials: NDArray[np.uint8]
) -> None:
    """Obsidian forms in sheets, and the End's pillars are thick, so a thin post of it was built."""
    obsidian = states == game.blocks.state("obsidian")
    if obsidian.any():
        cells = pack(obsidian)
        thin = cells & ~(filling(cells, (X, 2)) | filling(cells, (Z, 2)))
        frames = around(filling(thin, (Y, 3)), _WIDEST_HALF) & cells
        materials[unpack(frames)] = Material.MADE


def is_a_ships_frame(world: World, entity: Entity) -> bool:
    """With new elytra, behind the dragon's head of an end ship where nobody lives."""
    stack, cell = entity.stack if entity.type.name == "item_frame" else None, entity.position.cell
    if not stack or stack.name != "elytra" or stack.damage or stack.is_precious:
        return False
    city, reach = STRUCTURES["end_city"], _LIVED_IN
    if world.dimension_type != city.dimension:
        return False
    states = world.terrain.region(cell.offset(-reach, -3, -reach), cell.offset(reach, 4, reach))
    own = flags_of(world.game.blocks, city.built_of)[states]
    is_lived_in = ((materials_of(world.game)[states] >= Material.FURNITURE) & ~own).any()
    has_head = flags_of(world.game.blocks, "dragon_wall_head")[states].any()
    return bool(has_head and not is_lived_in) and stands_at(world, cell, city)


def walls_near(world: World) -> frozenset[str]:
    """The kinds that a route from here may dig besides the ground, wherever they are wild."""
    blocks, here, kinds = world.game.blocks, world.pose.position.cell, frozenset[str]()
    for structure in _diggable(world.dimension_type):
        states = np.flatnonzero(flags_of(blocks, structure.telltale or structure.marks)).tolist()
        if may_hold(world.terrain, states, here, _ROUTE):
            kinds |= matching(blocks, structure.walls)
    return kinds


def _diggable(dimension: str) -> list[Structure]:
    return [each for each in STRUCTURES.values() if each.walls and each.dimension == dimension]
