"""What a schematic keeps beside its blocks, and that we can place: signs' text, and item frames."""

import re
from collections.abc import Iterable
from typing import Any

import attrs

from actors.builder.blueprint import FRAMES, LONGEST_SIGN_LINE, Frame, Wanted, with_cells
from actors.builder.grid import Grid
from actors.game import BlockPos, Face
from actors.game.names import without_namespace
from actors.protocol import text
from actors.runtime.text import visible

Compound = dict[str, Any]
Placed = tuple[BlockPos, Compound]

_ITEM = re.compile(r"[a-z0-9_:./-]{1,80}")


def with_entities(
    grid: Grid[Wanted], tiles: Iterable[Placed], entities: Iterable[Placed]
) -> Grid[Wanted]:
    changed = {}
    for cell, tile in tiles:
        if (sign := grid.get(cell)) and sign.block.name.endswith("_sign"):
            changed[cell] = attrs.evolve(sign, text=_front(tile))
    for cell, entity in entities:
        if (frame := _frame(entity)) and (there := grid.get(cell)) and there.block.air:
            changed[cell] = attrs.evolve(there, frame=frame)
    return with_cells(grid, changed)


def _front(tile: Compound) -> tuple[str, ...]:
    """Until 1.21.5 each line is JSON. A side's lines are all of one kind."""
    old = [tile.get(f"Text{number}", "") for number in (1, 2, 3, 4)]
    lines = tile.get("front_text", {}).get("messages", old)[:4]
    if all(isinstance(line, str) and text.from_json(line) != line for line in lines):
        lines = list(map(text.from_json, lines))
    elif "front_text" not in tile:
        lines = [text.from_json(line) if line != "null" else "" for line in lines]
    return tuple(visible(text.render_parsed(line, {}, LONGEST_SIGN_LINE)) for line in lines)


def _frame(entity: Compound) -> Frame | None:
    kind = without_namespace(str(entity.get("id") or entity.get("Id")))
    if kind not in FRAMES or "Facing" not in entity:
        return None
    holds = without_namespace(str(entity.get("Item", {}).get("id", "")))
    return Frame(
        kind, Face(entity["Facing"]).name.lower(), holds if _ITEM.fullmatch(holds) else None
    )
