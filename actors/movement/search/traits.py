"""Boiling each block state's real shape down to what the search asks of it."""

import numpy as np
from numpy.typing import NDArray

from actors.game import Block, Blocks, Box, GameData, per_game
from actors.game.blocks import Shape
from actors.movement.hazards import HAZARDS
from actors.movement.search import layout
from actors.movement.search.fences import LOOSE_BEDROCK

_MIDDLE = Box(0.2, -1.0, 0.2, 0.8, 2.0, 0.8)
_EDGES = (
    _MIDDLE._replace(x0=0.8, x1=1.0),
    _MIDDLE._replace(z0=0.8, z1=1.0),
    _MIDDLE._replace(x0=0.0, x1=0.2),
    _MIDDLE._replace(z0=0.0, z1=0.2),
)
_DELAYS = {
    "cobweb": 80.0,
    "soul_sand": 4.0,
    "honey_block": 8.0,
    "slime_block": 8.0,
    "magma_block": 40.0,
}
_CURRENT_DELAY = 4.0
_TRIGGER_DELAY = 40.0
"""Not time, but reluctance to set off whatever a plate or wire is joined to."""


@per_game
def traits_of(game: GameData) -> NDArray[np.void]:
    """A `layout.TRAIT` for each state."""
    blocks = game.blocks
    traits = np.zeros(len(blocks.block_ids), layout.TRAIT)
    by_shape = np.array([_profile(shape) for shape in blocks.shapes])[blocks.collision_ids]
    for column, field in enumerate(("low", "high", "walls", "flags")):
        traits[field] = by_shape[:, column]
    traits["block"] = blocks.block_ids
    flags = traits["flags"]
    falling = {block.name for block in blocks if block.falls} | {LOOSE_BEDROCK}
    for flag, states in (
        (layout.WATER, blocks.is_water),
        (layout.LAVA, blocks.is_lava),
        (layout.CUBE, blocks.is_cube),
        (layout.HAZARD, blocks.flags(HAZARDS)),
        (layout.HOT, blocks.flags({"magma_block"})),
        (layout.CLIMB, blocks.flags(game.block_tags["climbable"])),
        (layout.FALLS, blocks.flags(falling)),
        (layout.REPLACEABLE, blocks.flags({block.name for block in blocks if block.replaceable})),
        (layout.FRAGILE, blocks.flags({"farmland", "turtle_egg"})),
        (layout.STICKY, blocks.flags({block.name for block in blocks if block.jump_factor < 1})),
        (layout.OPAQUE, (traits["high"] > 0) | (traits["walls"] > 0)),
    ):
        flags[states] |= flag
    for block in blocks:
        _adjust(traits[block.states.start : block.states.stop], block, blocks)
    flags[blocks.unloaded_state] = layout.UNLOADED | layout.OPAQUE
    return traits


@per_game
def with_untouchables(game: GameData) -> tuple[NDArray[np.void], NDArray[np.uint16]]:
    """The traits and then more, and for each state the one like it that no route changes."""
    traits = traits_of(game)
    fixed = traits.copy()
    fixed["block"] = game.blocks.named("bedrock").id
    fixed["flags"] &= ~np.uint16(layout.REPLACEABLE)
    numbers: dict[object, int] = {}
    places = [numbers.setdefault(row, len(traits) + len(numbers)) for row in fixed.tolist()]
    more = np.array(list(numbers), layout.TRAIT)
    return np.concatenate([traits, more], dtype=layout.TRAIT), np.array(places, np.uint16)


def floor_in(here: np.void, below: np.void, y: int) -> float | None:
    """The height at which feet can rest in a cell as it is, or None.

    The search's `footing` also offers cells that have yet to be dug out.
    """
    if here["high"] > 0:
        low_floor = here["flags"] & layout.FLOOR and here["high"] < 1
        return y + float(here["high"]) if low_floor else None
    firm = below["flags"] & layout.PLATFORM or (
        below["flags"] & layout.FLOOR and below["high"] == 1
    )
    return float(y) if firm or here["flags"] & (layout.FLUID | layout.CLIMB) else None


def _profile(shape: Shape) -> tuple[float, float, int, int]:
    middle = [box for box in shape if box.intersects(_MIDDLE)]
    low = min((box.y0 for box in middle), default=0.0)
    high = max((box.y1 for box in middle), default=0.0)
    walls = sum(
        1 << side
        for side, edge in enumerate(_EDGES)
        if any(box.intersects(edge) and box.y1 > high for box in shape)
    )
    if walls == layout.ALL_WALLS:
        return 0.0, max(box.y1 for box in shape), 0, 0  # a cauldron is a trap, not a floor
    top = [box for box in middle if box.y1 == high]
    broad = top and all(
        max(box[axis + 3] for box in top) - min(box[axis] for box in top) >= 0.5 for axis in (0, 2)
    )
    return max(low, 0.0), high, walls, layout.FLOOR if broad and high <= 1.0 else 0


def _adjust(traits: NDArray[np.void], block: Block, blocks: Blocks) -> None:
    """What shape alone does not tell."""
    name = block.name
    if name in _DELAYS:
        traits["delay"] = _DELAYS[name]
    if name == "tripwire" or name.endswith("_pressure_plate"):
        traits["delay"] = _TRIGGER_DELAY
    elif name == "water":
        traits["delay"][1:] = _CURRENT_DELAY
    elif name == "scaffolding":
        traits["low"] = traits["high"] = 0.0
        traits["flags"] = traits["flags"] & ~np.uint16(layout.FLOOR) | layout.PLATFORM
    elif name.endswith("_door") and name != "iron_door":
        traits["flags"] |= layout.DOOR
    elif name.endswith("_fence_gate"):
        closed = traits["high"] > 0
        traits["walls"][closed] = layout.ALL_WALLS
        traits["low"] = traits["high"] = 0.0
        traits["flags"] |= layout.DOOR
    elif name in HAZARDS or name == "big_dripleaf":
        traits["flags"] &= ~np.uint16(layout.FLOOR)
    if block.max_offset and blocks.collision(block.default_state):
        traits["low"], traits["high"] = 0.0, 1.0
        traits["flags"] &= ~np.uint16(layout.FLOOR)
