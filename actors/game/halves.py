"""Blocks that fill two cells."""

from actors.game.blocks import Blocks
from actors.game.geometry import BlockPos

_CLOCKWISE = ("north", "east", "south", "west")
_STEPS = ((0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0))
_CHEST_TURNS, _BED_TURNS = {"left": 1, "right": -1}, {"foot": 0, "head": 2}


def other_half(blocks: Blocks, cell: BlockPos, state: int) -> BlockPos | None:
    """Of a door, a tall plant, a bed or a double chest."""
    properties = blocks.properties(state)
    if rise := {"lower": 1, "upper": -1}.get(properties.get("half", "")):
        return cell.offset(0, rise, 0)
    turn = _CHEST_TURNS.get(properties.get("type", ""), _BED_TURNS.get(properties.get("part", "")))
    if turn is None:
        return None
    return cell.offset(*_STEPS[(_CLOCKWISE.index(properties["facing"]) + turn) % 4])
