"""Blueprints as text: a legend, layers from the bottom up, and shapes."""

import re
import unicodedata

import attrs

from actors.builder import blueprint
from actors.builder.blueprint import BadBlueprint, Blueprint, Wanted, check_size
from actors.game import BlockPos, Blocks

AIR, LEAVE = ".", "~"
LONGEST_TEXT = 1 << 20

_POINT = r"\s+\(?(-?\d{1,9})[\s,]+(-?\d{1,9})[\s,]+(-?\d{1,9})\)?"
_SHAPE_WORD = re.compile(r"(box|hollow[ _]box|line)\s", re.I)
_SHAPE = re.compile(
    rf"{_SHAPE_WORD.pattern}([^\s\[]+(?:\[[^\]]*\])?){_POINT}(?: to)?{_POINT}", re.I
)
_LAYER = re.compile(r"layers?(?: ?(\d{1,9})(?: ?- ?(\d{1,9}))?)?(?: ?[:(].*)?", re.I)
_LEGEND = re.compile(r"""["']?(\S)["']? ?= ?(.*)""")
_DECORATION = re.compile(r"```\w*|legend:?", re.I)
_MOST_DRAWN = 4 * blueprint.MOST_CELLS
"""Shapes may overlap, but not for ever."""

Row = tuple[int, str]
"""A line's number and text."""


@attrs.define
class _Layer:
    line: int
    repeats: int
    rows: list[Row] = attrs.Factory(list)


def parse_text(blocks: Blocks, text: str, *, needs_end: bool = False) -> Blueprint:
    """Raises `BadBlueprint`. With `needs_end`, a text that lacks its last line counts as cut."""
    if len(text) > LONGEST_TEXT:
        raise BadBlueprint(f"the blueprint is too large: it is over {LONGEST_TEXT:,} characters")
    lines = _lines(text)
    if lines and lines[-1][1].lower() == "end":
        lines.pop()
    elif needs_end and lines:
        raise _at(lines[-1][0], 'the file stops here with no "end" line, so it may have been cut')
    drawing = _Drawing(blocks)
    for number, line in lines:
        try:
            drawing.read(number, line)
        except ValueError as error:
            raise _at(number, str(error)) from None
    return drawing.finish()


def _lines(text: str) -> list[Row]:
    plain = unicodedata.normalize("NFKC", re.sub("[\ufeff\u200b]", "", text))
    lines = (" ".join(line.partition("//")[0].split()) for line in plain.splitlines())
    return [
        (n, line) for n, line in enumerate(lines, 1) if line and not _DECORATION.fullmatch(line)
    ]


class _Drawing:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._air = Wanted(blocks.named("air"))
        self._legend: dict[str, Wanted] = {}
        self._layers: list[_Layer] = []
        self._next_layer: int | None = None
        self._cells: dict[BlockPos, Wanted] = {}
        self._drawn = 0

    def read(self, number: int, line: str) -> None:
        if match := _LEGEND.fullmatch(line):
            self._define(match[1], blueprint.typed_state(self._blocks, match[2]))
        elif match := _LAYER.fullmatch(line):
            self._layers.append(_Layer(number, self._count_layers(match[1], match[2])))
        elif _SHAPE_WORD.match(line):
            self._draw(line)
        elif "=" in line or not self._layers:
            raise ValueError(
                f'{line[:40]!r} is not a legend line of one character ("S = stone"), a shape '
                '("box stone 0,0,0 4,0,4") or "layer", which starts the rows'
            )
        elif " " in line:
            raise ValueError(
                f"the row {line[:40]!r} has a space; write {AIR} for air and {LEAVE} to leave a "
                "cell alone, and start comments with //"
            )
        else:
            self._layers[-1].rows.append((number, line))

    def _define(self, symbol: str, wanted: Wanted) -> None:
        if self._legend.setdefault(symbol, wanted) != wanted:
            raise ValueError(f"{symbol!r} is already {self._legend[symbol]}")

    def _count_layers(self, first: str | None, last: str | None) -> int:
        start = (self._next_layer or 0) if first is None else int(first)
        if self._next_layer not in (None, start):
            raise ValueError(f"layer {self._next_layer} comes next, not {start}; go bottom to top")
        self._next_layer = (start if last is None else int(last)) + 1
        if self._next_layer <= start:
            raise ValueError(f"layers go bottom to top, not {first}-{last}")
        return self._next_layer - start

    def _draw(self, line: str) -> None:
        if (match := _SHAPE.fullmatch(line)) is None:
            raise ValueError(f'{line[:60]!r} is not a shape like "box stone 0,0,0 4,0,4"')
        kind, wanted = match[1].lower(), blueprint.typed_state(self._blocks, match[2])
        numbers = [int(number) for number in match.groups()[2:]]
        a, b = BlockPos(*numbers[:3]), BlockPos(*numbers[3:])
        for cell in blueprint.line(a, b) if kind == "line" else blueprint.box(a, b):
            hollow = kind.startswith("hollow") and not blueprint.is_on_shell(cell, a, b)
            self._cells[cell] = self._air if hollow else wanted
            self._drawn += 1
        if self._drawn > _MOST_DRAWN or len(self._cells) > blueprint.MOST_CELLS:
            raise ValueError(f"the blueprint is too large: over {blueprint.MOST_CELLS:,} cells")

    def finish(self) -> Blueprint:
        """Layers go over shapes."""
        corners = self._lay_out() if self._layers else ()
        blueprint.pair_halves(self._cells)
        return blueprint.blueprint_of(self._cells, *corners)

    def _lay_out(self) -> tuple[BlockPos, BlockPos]:
        first = self._layers[0]
        if not first.rows:
            raise _at(first.line, "this layer has no rows")
        height = sum(layer.repeats for layer in self._layers)
        size, y = BlockPos(len(first.rows[0][1]), height, len(first.rows)), 0
        check_size(size)
        for layer in self._layers:
            if len(layer.rows) != size.z:
                raise _at(layer.line, f"this layer has {len(layer.rows)} rows, the first {size.z}")
            for z, (number, row) in enumerate(layer.rows):
                if len(row) != size.x:
                    raise _at(number, f"this row has {len(row)} characters, the first {size.x}")
                for x, symbol in enumerate(row):
                    if (wanted := self._meaning(symbol, number, x + 1)) is not None:
                        for level in range(y, y + layer.repeats):
                            self._cells[BlockPos(x, level, z)] = wanted
            y += layer.repeats
        return BlockPos(0, 0, 0), size.offset(-1, -1, -1)

    def _meaning(self, symbol: str, line: int, column: int) -> Wanted | None:
        wanted = self._legend.get(symbol) or self._legend.get(symbol.swapcase())
        if wanted is not None or symbol == LEAVE:
            return wanted
        if symbol == AIR:
            return self._air
        raise BadBlueprint(
            f"line {line}, character {column}: {symbol!r} is not in the legend, which has "
            f"{' '.join(self._legend)[:120]} besides {AIR} (air) and {LEAVE} (leave alone)"
        )


def _at(line: int, cause: str) -> BadBlueprint:
    return BadBlueprint(f"line {line}: {cause}")
