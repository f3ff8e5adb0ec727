"""A blueprint as the text that reads back as it."""

import itertools
import string

import numpy as np

from actors.builder.blueprint import BadBlueprint, Blueprint, Wanted
from actors.builder.text.layers import AIR, LEAVE
from actors.builder.text.lines import LONGEST_TEXT, quoted

_ASCII = (string.ascii_letters.swapcase() + string.digits + "#$%&*+-<>?@^_|").translate(
    str.maketrans("", "", "Ee")  # Or a row could spell "end" or "layer".
)
_IDEOGRAPHS = range(0x4E00, 0x9FA6)


def to_text(blueprint: Blueprint) -> str:
    """Its lowest north-west corner becomes the origin. Raises `BadBlueprint` if it is too large."""
    cells = blueprint.cells
    counted = sorted(cells.counts(), key=lambda pair: -pair[1])
    kinds = dict.fromkeys(kind for kind, _ in counted if _written(kind) != "air")
    spare = dict.fromkeys(itertools.chain(_ASCII, map(chr, _IDEOGRAPHS)))
    if len(kinds) > len(spare):
        raise _too_large()
    legend = {}
    for kind in kinds:
        initials = (word[0] for word in reversed(kind.block.name.split("_")))
        liked = (each for initial in initials for each in (initial.upper(), initial))
        legend[kind] = next(each for each in itertools.chain(liked, spare) if each in spare)
        del spare[legend[kind]]
    symbols = np.array([legend.get(kind, AIR) if kind else LEAVE for kind in cells.kinds])
    lines, y = [f"{symbol} = {_written(kind)}" for kind, symbol in legend.items()], 0
    plans = ("\n".join(map("".join, symbols[layer].tolist())) for layer in cells.indices)
    for plan, alike in itertools.groupby(plans):
        last = y + sum(1 for _ in alike) - 1
        lines += ["", f"layers {y}-{last}" if last > y else f"layer {y}", plan]
        y = last + 1
    if len(text := "\n".join([*lines, "end", ""])) > LONGEST_TEXT:
        raise _too_large()
    return text


def _too_large() -> BadBlueprint:
    return BadBlueprint("it is too large for a text", hint="save it as .schem or .litematic")


def _written(kind: Wanted) -> str:
    if frame := kind.frame:
        return f"{frame.item}[facing={frame.facing}]" + f" holds {frame.holds}" * bool(frame.holds)
    return f"{kind} text {' '.join(map(quoted, kind.text))}" if kind.text else str(kind)
