"""What to place for a wanted block, and the uses that then bring it to the wanted state."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from actors.builder.blueprint import Wanted
from actors.game import SIDES, Block, BlockPos, Blocks, Face
from actors.hands.orienting import rail_ends

TOOLS = ("hoe", "shovel", "axe", "flint_and_steel")
"""These only wear. Any other item is used up."""
_CHOSEN = ("facing", "axis", "half", "part", "hinge", "face", "hanging", "rotation")
"""The properties that the click which places a block decides."""
_OWN_ITEM = ""
_MADE = (
    ("farmland", "dirt grass_block dirt_path", "hoe"),
    ("dirt_path", "dirt grass_block coarse_dirt rooted_dirt podzol mycelium", "shovel"),
    ("stripped_(.+)", r"\1", "axe"),
    ("potted_(.+?)(?:(?<=azalea)_bush)?", "flower_pot", r"\1"),
    ("(water|lava)_cauldron", "cauldron", r"\1_bucket"),
)
"""A block, those that it is made from, and the item to use on them. We place the first."""
_AMOUNTS = ("candles", "pickles", "layers", "eggs", "flower_amount", "segment_amount")
"""Each use of the block's own item adds one."""
_CYCLES = {
    "open": ("_door", "_trapdoor", "_fence_gate"),
    "delay": ("repeater",),
    "mode": ("comparator",),
    "inverted": ("daylight_detector",),
    "note": ("note_block",),
    "powered": ("lever",),
}
"""In these blocks, each click brings the next value."""
_CHANGES = {
    ("type", "double"): (("_slab",), _OWN_ITEM),
    ("lit", "true"): (("candle", "campfire"), "flint_and_steel"),
    ("lit", "false"): (("campfire",), "shovel"),
}
"""In these blocks, one use of the item brings the value."""


class Use(NamedTuple):
    key: str
    """The property that it changes, or "block"."""
    item: str | None
    """Also one of `TOOLS`. None is whatever we hold."""


Uses = tuple[Use, ...]


def uses_between(blocks: Blocks, state: int, wanted: Wanted) -> Uses | None:
    """None if the block must be replaced. What neighbours, time or a bucket decide is ignored."""
    block, now = blocks.of_state(state), blocks.properties(state)
    if block is not wanted.block:
        bases, item = _made_from(wanted.block.name)
        if block.name in bases and not _was_placed_otherwise(now, wanted):
            return (Use("block", item),)
        return () if block.air and wanted.block.air else None
    if block.liquid:
        return () if now["level"] == "0" or not is_source(wanted) else None
    if _was_placed_otherwise(now, wanted):
        return None
    uses: list[Use] = []
    for key, value in wanted.properties.items():
        if value == now[key]:
            continue
        family, item = _CHANGES.get((key, value), ((), _OWN_ITEM))
        values = block.properties[key]
        ahead = values.index(value) - values.index(now[key])
        if key in _AMOUNTS:
            if ahead < 0:
                return None
            uses += [Use(key, block.item)] * ahead
        elif block.name.endswith(_CYCLES.get(key, ())):
            uses += [Use(key, None)] * (ahead % len(values))
        elif block.name.endswith(family):
            uses.append(Use(key, item or block.item))
    return tuple(uses)


def base_of(blocks: Blocks, wanted: Wanted) -> Wanted:
    """What to place, if the block is made where it stands. Otherwise itself."""
    bases, _ = _made_from(wanted.block.name)
    if not bases or bases[0] not in blocks:
        return wanted
    base = blocks.named(bases[0])
    return Wanted(base, {k: v for k, v in wanted.properties.items() if k in base.properties})


@functools.lru_cache(1024)
def uses_after_placing(blocks: Blocks, placed: Wanted, wanted: Wanted) -> Uses:
    chosen = {
        key: value
        for key, value in placed.properties.items()
        if key in (*_CHOSEN, "shape") or (key == "type" and value != "double")
    }
    return uses_between(blocks, Wanted(placed.block, chosen).state(blocks), wanted) or ()


def is_source(wanted: Wanted) -> bool:
    """Of a cell with liquid: whether that is poured there, and does not flow there."""
    return wanted.properties.get("level", "0") == "0"


def along_tracks(rails: Mapping[BlockPos, Wanted]) -> Iterator[BlockPos]:
    """Each track from one end. A rail that is joined at both ends is bent by no later one."""

    def joined(cell: BlockPos) -> list[BlockPos]:
        shape = rails[cell].properties.get("shape")
        beside = map(cell.beside, rail_ends(shape) if shape else SIDES)
        return [at for each in beside for y in (0, 1, -1) if (at := each.offset(0, y, 0)) in rails]

    ahead, laid = sorted(rails, key=lambda cell: (len(joined(cell)), cell))[::-1], set()
    while ahead:
        if (cell := ahead.pop()) not in laid:
            laid.add(cell)
            yield cell
            ahead += joined(cell)


@functools.cache
def _made_from(name: str) -> tuple[list[str], str | None]:
    for pattern, bases, item in _MADE:
        if match := re.fullmatch(pattern, name):
            return match.expand(bases).split(), match.expand(item)
    return [], None


def _was_placed_otherwise(now: Mapping[str, str], wanted: Wanted) -> bool:
    return any(
        not _will_do(wanted.block, key, now[key], value)
        for key, value in wanted.properties.items()
        if now.get(key, value) != value
    )


def _will_do(block: Block, key: str, now: str, wanted: str) -> bool:
    if key == "facing" and block.name.endswith("_fence_gate"):
        return Face[now.upper()].opposite is Face[wanted.upper()]  # It was opened from behind.
    if key == "type" and block.name.endswith("_slab"):
        return wanted == "double"
    if key == "shape" and block.name.endswith("rail"):  # The next rail makes a curve or a slope.
        one, other = rail_ends(wanted)
        return one is not other.opposite or {*rail_ends(now)} == {one, other}
    return key not in _CHOSEN
