"""Plans of layers as seen from above, a character for each cell."""

import re
from collections.abc import Mapping

import attrs
import numpy as np

from actors.builder.blueprint import BadBlueprint
from actors.builder.text.canvas import Canvas, Mix
from actors.builder.text.lines import Line, fault_at
from actors.game import BlockPos

AIR, LEAVE = ".", "~"
HEADING = re.compile(r"layers?(?: ?(\d{1,9})(?: ?- ?(\d{1,9}))?)?(?: ?[:(].*)?", re.I)


@attrs.define
class _Layer:
    line: int
    origin: BlockPos
    repeats: int
    rows: list[Line] = attrs.Factory(list)


class Layers:
    def __init__(self) -> None:
        self._layers: list[_Layer] = []
        self._next: int | None = None

    def begin(self, line: Line, origin: BlockPos, first: str | None, last: str | None) -> None:
        start = (self._next or 0) if first is None else int(first)
        if self._next not in (None, start):
            raise ValueError(f"layer {self._next} comes next, not {start}; go bottom to top")
        self._next = (start if last is None else int(last)) + 1
        if self._next <= start:
            raise ValueError(f"layers go bottom to top, not {first}-{last}")
        self._layers.append(_Layer(line.number, origin, self._next - start))

    def add(self, row: Line) -> None:
        if "=" in row.text or not self._layers:
            raise ValueError(
                f'{row.text[:40]!r} is not a legend line of one character ("S = stone"), a shape '
                '("box stone 0,0,0 4,0,4") or "layer", which starts the rows'
            )
        if " " in row.text:
            raise ValueError(
                f"the row {row.text[:40]!r} has a space; write {AIR} for air and {LEAVE} to leave "
                "a cell alone, and start comments with //"
            )
        self._layers[-1].rows.append(row)

    @property
    def first_line(self) -> int | None:
        return self._layers[0].line if self._layers else None

    def draw(self, canvas: Canvas, legend: Mapping[str, Mix], air: Mix) -> None:
        first = self._layers[0]
        low = first.origin
        if not first.rows:
            raise ValueError("this layer has no rows")
        width, length = len(first.rows[0].text), len(first.rows)
        height = sum(layer.repeats for layer in self._layers)
        canvas.cover(low, low.offset(width - 1, height - 1, length - 1))
        for layer in self._layers:
            if (rows := len(layer.rows)) != length:
                raise fault_at(layer.line, f"this layer has {rows} rows, the first {length}")
            for row in layer.rows:
                if (count := len(row.text)) != width:
                    raise fault_at(
                        row.number, f"this row has {count} characters, the first {width}"
                    )
            plan = "".join(row.text for row in layer.rows)
            codes = np.array(list(map(ord, plan))).reshape(length, width)
            for symbol in dict.fromkeys(plan):
                mix = legend.get(symbol) or legend.get(symbol.swapcase())
                if mix is None and symbol not in (AIR, LEAVE):
                    z, x = divmod(plan.index(symbol), width)
                    raise BadBlueprint(
                        f"line {layer.rows[z].number}, character {x + 1}: {symbol!r} is not in the "
                        f"legend, which has {' '.join(legend)[:120]} besides {AIR} (air) and "
                        f"{LEAVE} (leave alone)"
                    )
                if mix or symbol == AIR:
                    high = low.offset(width - 1, layer.repeats - 1, length - 1)
                    canvas.paint(low, high, mix or air, codes == ord(symbol))
            low = low.offset(0, layer.repeats, 0)
