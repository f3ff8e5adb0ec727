"""Carrying out a text's lines. It stays data: all that it can do is draw, and only so much."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import attrs

from actors.builder.blueprint import ORIGIN, BadBlueprint, Blueprint, Wanted, with_both_halves
from actors.builder.grid import Grid
from actors.builder.substitutes import Substitutes
from actors.builder.text.canvas import Canvas, Effort, Mix
from actors.builder.text.layers import HEADING, Layers
from actors.builder.text.lines import Line, fault_at, read_lines
from actors.builder.text.materials import MATERIAL, mix_of
from actors.builder.text.shapes import SHAPES, Shape
from actors.builder.text.values import NAME, Parameter, filled_in, number, numbers
from actors.game import BlockPos, Blocks
from actors.game.names import canonical

_LEGEND = re.compile(r"""["']?(\S)["']? ?= ?(.*)""")
_SHAPE = re.compile(rf"(hollow[ _])?({'|'.join(SHAPES)})(?:[ _]roof)? (.*)")
_OPTION = re.compile(r" (radius|height|along|overhang|ends|holds) (?![,\s])")
_PLACE = re.compile(rf"({NAME}) (.+?)((?: turn \S+| mirror [xz])*)")
_LONGEST_STATEMENT = 2000
_LINE_COST = 256
"""In cells, so that lines which draw nothing cannot be repeated for ever either."""


def parse_text(
    blocks: Blocks,
    text: str,
    *,
    needs_end: bool = False,
    values: Mapping[str, str] | None = None,
    substitute: str | None = None,
) -> Blueprint:
    """Raises `BadBlueprint`. With `needs_end`, a text that lacks its last line counts as cut.

    `values` are for its parameters.
    """
    lines, effort = read_lines(text, needs_end), Effort()
    substitutes = Substitutes(blocks, substitute)
    drawing = _Drawing(substitutes, values or {}, effort, Canvas(effort))
    drawing.run(lines)
    if (grid := drawing.canvas.grid()) is None or not grid.indices.any():
        raise BadBlueprint("the blueprint is empty: it names no cell")
    return Blueprint(with_both_halves(grid), substitutes.report())


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise fault_at(line, str(error)) from None
    except BadBlueprint as error:
        if error.why.startswith("line "):
            raise
        raise BadBlueprint(f"line {line}: {error.why}", hint=error.hint) from None


@attrs.define
class _Drawing:
    """Of the whole text, or of some lines inside another. What those define ends with them."""

    substitutes: Substitutes
    given: Mapping[str, str]
    effort: Effort
    canvas: Canvas
    origin: BlockPos = ORIGIN
    legend: ChainMap[str, Mix] = attrs.Factory(ChainMap)
    values: ChainMap[str, int | str] = attrs.Factory(ChainMap)
    parts: ChainMap[str, Grid[Wanted]] = attrs.Factory(ChainMap)

    def run(self, lines: Sequence[Line]) -> None:
        """Layers go over shapes."""
        layers = Layers()
        for line in lines:
            with _at(line.number):
                self.effort.spend(len(line.text))
                self._read(line, layers)
        if layers.first_line:
            with _at(layers.first_line):
                air = mix_of(self.substitutes, "air")
                layers.draw(self.canvas, self.legend, air)

    def _read(self, line: Line, layers: Layers) -> None:
        word, _, rest = (text := line.text.lower()).partition(" ")
        if match := _LEGEND.fullmatch(line.text):
            mix = self._mix(filled_in(match[2].lower(), self.values), line.sign)
            if self.legend.maps[0].setdefault(match[1], mix) != mix:
                raise ValueError(f"{match[1]!r} is already {self.legend[match[1]]}")
        elif match := HEADING.fullmatch(text):
            layers.begin(line, self.origin, match[1], match[2])
        elif match := _SHAPE.fullmatch(text):
            self._draw(line, match[2], bool(match[1]), self._filled_in(match[3]))
        elif rest and (statement := _STATEMENTS.get(word)):
            statement(self, line, self._filled_in(rest))
        else:
            layers.add(line)

    def _filled_in(self, text: str) -> str:
        self.effort.spend(_LINE_COST)
        if len(text) > _LONGEST_STATEMENT:
            raise ValueError(f"this line is over {_LONGEST_STATEMENT} characters")
        return filled_in(text, self.values)

    def _mix(self, text: str, sign: tuple[str, ...] | None = None) -> Mix:
        self.effort.spend(_LINE_COST * (1 + text.count(",") + text.count("+")) // 4)
        return mix_of(self.substitutes, text, sign)

    def _material(self, line: Line, text: str) -> Mix:
        """A legend's character will do too. `text` is in lower case, and the line as typed."""
        if len(text) == 1 and canonical(text) not in self.substitutes.blocks:
            typed = next((word for word in line.text.split() if word.lower() == text), text)
            if mix := self.legend.get(typed) or self.legend.get(typed.swapcase()):
                return mix
        return self._mix(text, line.sign)

    def _point(self, text: str) -> BlockPos:
        if len(found := numbers(text, self.values)) != 3:
            raise ValueError(f"{text[:40]!r} is not a point like 4,0,2")
        return BlockPos(*found)

    def _draw(self, line: Line, kind: str, hollow: bool, text: str) -> None:
        (draw, words), match = SHAPES[kind], re.fullmatch(rf"({MATERIAL})( .*)", text)
        points, *rest = _OPTION.split(match[2] if match else "")
        options = dict(zip(rest[::2], rest[1::2], strict=True))
        holds = f" holds {options.pop('holds')}" if "holds" in options else ""
        if odd := (options.keys() | ({"hollow"} if hollow else set())) - set(words.split()):
            raise ValueError(f"{kind} does not go with {min(odd)!r}")
        found = numbers(points, self.values)
        if not match or len(found) != (3 if kind == "set" or "radius" in options else 6):
            like = "set torch 1,2,1" if kind == "set" else f"{kind} stone 0,0,0 4,0,4"
            raise ValueError(f'{line.text[:60]!r} is not a shape like "{like}"')
        if (along := options.get("along")) not in (None, "x", "y", "z"):
            raise ValueError(f"along takes x, y or z, not {options['along'][:20]!r}")
        a, b = self.origin.offset(*found[:3]), self.origin.offset(*found[-3:])
        if "radius" in options:
            a, b = self._around(a, kind, options)
        elif "height" in options:
            raise ValueError("height goes with radius; two corners give it already")
        mix = self._material(line, match[1] + holds)
        overhang = self._count("overhang", options.get("overhang", "0"), 0, 8)
        ends = self._material(line, options["ends"]) if "ends" in options else None
        shape = Shape(self.substitutes.blocks, mix, a, b, hollow, along, overhang, ends)
        for stroke in draw(shape):
            self.canvas.paint(*stroke)

    def _around(
        self, centre: BlockPos, kind: str, options: Mapping[str, str]
    ) -> tuple[BlockPos, BlockPos]:
        """The box about a sphere's centre, or about the middle of another shape's base."""
        radius = self._count("radius", options["radius"], 0, 255)
        a, b = centre.offset(-radius, -radius, -radius), centre.offset(radius, radius, radius)
        if kind == "sphere":
            return a, b
        usual = 1 if kind == "cylinder" else radius + 1
        height = self._count("height", options.get("height", str(usual)), 1, 512)
        base = getattr(centre, axis := options.get("along", "y"))
        return a._replace(**{axis: base}), b._replace(**{axis: base + height - 1})

    def _count(self, what: str, text: str, least: int, most: int) -> int:
        if not least <= (count := number(text, self.values)) <= most:
            raise ValueError(f"{what} is from {least} to {most}, not {count}")
        return count

    def _inside(self, canvas: Canvas, origin: BlockPos) -> "_Drawing":
        self.effort.spend(_LINE_COST)
        scopes = self.legend.new_child(), self.values.new_child(), self.parts.new_child()
        return _Drawing(self.substitutes, self.given, self.effort, canvas, origin, *scopes)

    def _apart(self, line: Line, origin: BlockPos) -> Grid[Wanted] | None:
        drawing = self._inside(Canvas(self.effort), origin)
        drawing.run(line.inner)
        return drawing.canvas.grid()

    def param(self, line: Line, text: str) -> None:
        parameter = Parameter.parse(text)
        self.values[parameter.name] = parameter.value(self.given.get(parameter.name))

    def let(self, line: Line, text: str) -> None:
        if (match := re.fullmatch(rf"({NAME}) ?= ?(.+)", text)) is None:
            raise ValueError(f'{line.text[:60]!r} is not like "let middle = width/2"')
        self.values[match[1]] = number(match[2], self.values)

    def move(self, line: Line, text: str) -> None:
        self.origin = self.origin.offset(*self._point(text))

    def only_if(self, line: Line, text: str) -> None:
        if number(text, self.values):
            self._inside(self.canvas, self.origin).run(line.inner)

    def repeat(self, line: Line, text: str) -> None:
        match = re.fullmatch(rf"(\S+)(?: times)?(?: by (.+?))?(?: as ({NAME}))?", text)
        if match is None or not (match[2] or match[3]):
            raise ValueError(f'{line.text[:60]!r} is not like "repeat 3 by 4,0,0"')
        step = self._point(match[2] or "0,0,0")
        for index in range(self._count("a repeat's count", match[1], 0, 512)):
            drawing = self._inside(self.canvas, self.origin.offset(*(index * n for n in step)))
            drawing.values.update({match[3]: index} if match[3] else {})
            drawing.run(line.inner)

    def mirror(self, line: Line, text: str) -> None:
        """What lies in the mirror's own plane stays as it was drawn."""
        match = re.fullmatch(r"([xz]) (?:between )?(.+)", text)
        if not match or len(sides := numbers(match[2], self.values)) not in (1, 2):
            like = '"mirror x at 4" or "mirror x between 0 and 9"'
            raise ValueError(f"{line.text[:60]!r} is not like {like}")
        if (grid := self._apart(line, self.origin)) is not None:
            axis = match[1]
            across = sides[0] + sides[-1] + 2 * getattr(self.origin, axis)
            low = grid.low._replace(**{axis: across - getattr(grid.high, axis)})
            self.canvas.paste(_mirrored(grid, axis).at(low))
            self.canvas.paste(grid)

    def part(self, line: Line, text: str) -> None:
        """It is drawn once, here, so it cannot place itself."""
        if not re.fullmatch(NAME, name := text.removesuffix(":")):
            raise ValueError(f"a part's name is one word, not {text[:40]!r}")
        if name in self.parts:
            raise ValueError(f"there is a part {name} already")
        if (grid := self._apart(line, ORIGIN)) is None:
            raise ValueError(f"the part {name} is empty")
        self.parts[name] = grid

    def place(self, line: Line, text: str) -> None:
        if (match := _PLACE.fullmatch(text)) is None:
            raise ValueError(f'{line.text[:60]!r} is not like "place arch 4,0,0 turn 90 mirror x"')
        if (grid := self.parts.get(match[1])) is None:
            known = ", ".join(self.parts)[:120] or "none"
            raise ValueError(f"no part {match[1]} is defined above; there are: {known}")
        for how, value in re.findall(r"(\S+) (\S+)", match[3]):
            self.effort.spend(_LINE_COST * len(grid.kinds))
            if how == "turn":
                grid = Blueprint(grid).rotated(number(value, self.values)).cells
            else:
                grid = _mirrored(grid, value)
        self.canvas.paste(grid.at(grid.low.offset(*self.origin).offset(*self._point(match[2]))))


_STATEMENTS = {
    "param": _Drawing.param,
    "let": _Drawing.let,
    "move": _Drawing.move,
    "if": _Drawing.only_if,
    "repeat": _Drawing.repeat,
    "mirror": _Drawing.mirror,
    "part": _Drawing.part,
    "place": _Drawing.place,
}


def _mirrored(grid: Grid[Wanted], axis: str) -> Grid[Wanted]:
    return grid.flipped(axis).mapped(lambda each: each.mirrored(axis))
