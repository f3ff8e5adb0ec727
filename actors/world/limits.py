"""What the user forbids the body."""

import math
import re
from collections.abc import Collection

import attrs

from actors.game import BlockPos, Vec3
from actors.runtime import BodyError, Reason
from actors.runtime.text import one_line

_NUMBER = r"\s*(-?\d{1,9})\s*"
_AREA = re.compile(r"\s*(?:([a-z_][\w:./-]*)[\s,]+)?" + r"[\s,]".join([_NUMBER] * 6), re.I)
_DIMENSIONS = ("overworld", "the_nether", "the_end")
_FAR = 1 << 40
_ASK_THE_USER = "only the user can lift this limit"


@attrs.frozen
class Area:
    """A box, corners included."""

    low: BlockPos
    high: BlockPos
    dimension: str | None = None
    """None is every dimension."""
    source: str = attrs.field(default="", eq=False, kw_only=True)
    """Where the user wrote it."""

    @classmethod
    def parse(cls, text: str) -> "Area":
        """From "x1,y1,z1,x2,y2,z2", with a dimension in front if need be. Raises ValueError."""
        match = _AREA.fullmatch(text.replace("，", ","))
        if match is None:
            raise ValueError(f'{text[:60]!r} is not "[dimension] x1,y1,z1,x2,y2,z2"')
        numbers = [int(number) for number in match.groups()[1:]]
        first, second = numbers[:3], numbers[3:]
        dimension = match[1] and match[1].lower().removeprefix("minecraft:")
        return cls(
            BlockPos(*map(min, first, second)), BlockPos(*map(max, first, second)), dimension
        )

    @classmethod
    def columns(cls, west: int, north: int, east: int, south: int) -> "Area":
        """From the bottom of the world to its top."""
        return cls(BlockPos(west, -_FAR, north), BlockPos(east, _FAR, south))

    @classmethod
    def around(cls, cells: Collection[BlockPos]) -> "Area":
        axes = list(zip(*cells, strict=True))
        return cls(BlockPos(*map(min, axes)), BlockPos(*map(max, axes)))

    @property
    def volume(self) -> int:
        return math.prod(high - low + 1 for low, high in zip(self.low, self.high, strict=True))

    def grown(self, blocks: int) -> "Area":
        """On all six sides."""
        return Area(
            self.low.offset(*[-blocks] * 3), self.high.offset(*[blocks] * 3), self.dimension
        )

    def shared_with(self, other: "Area") -> "Area | None":
        low, high = BlockPos(*map(max, self.low, other.low)), map(min, self.high, other.high)
        return Area(low, BlockPos(*high)) if low in self and low in other else None

    def outside(self) -> list["Area"]:
        """The columns to each side of it."""
        (west, _, north), (east, _, south), far = self.low, self.high, _FAR
        return [
            Area.columns(-far, -far, west - 1, far),
            Area.columns(east + 1, -far, far, far),
            Area.columns(west, -far, east, north - 1),
            Area.columns(west, south + 1, east, far),
        ]

    def inset(self, blocks: int) -> "Area":
        """Narrower on its four sides, down to its middle. Wider if `blocks` is negative."""
        x, z = (min(blocks, (self.high[axis] - self.low[axis]) // 2) for axis in (0, 2))
        return Area(self.low.offset(x, 0, z), self.high.offset(-x, 0, -z), self.dimension)

    def nearest(self, cell: BlockPos) -> BlockPos:
        """Of its cells."""
        return BlockPos(*map(min, map(max, cell, self.low), self.high))

    def __contains__(self, cell: BlockPos) -> bool:
        return all(a <= at <= b for a, at, b in zip(self.low, cell, self.high, strict=True))

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"


@attrs.frozen
class Limits:
    allow_drop_items: bool = True
    max_action_distance: float = math.inf
    """How far from us the target of an action or a goal may be."""
    max_plan_steps: int = 64
    """The most steps in the plan of a goal."""
    protected: tuple[Area, ...] = ()
    """Nothing there is changed, harmed or taken."""
    shared: tuple[Area, ...] = attrs.field(default=(), kw_only=True)
    """The chests, crops and animals there may be used as if they were ours."""
    staged: tuple[Area, ...] = attrs.field(default=(), kw_only=True)
    """What stands there was put up by our own commands, so it is nobody's building."""
    allow_pvp: bool = attrs.field(default=False, kw_only=True, alias="_allow_pvp")
    """Users set it as `Settings.allow_pvp`, and the bot copies it here."""
    allow_all_commands: bool = attrs.field(default=False, kw_only=True)
    """Whether a command may run others. The other limits hold all the same."""
    halted: str | None = attrs.field(default=None, kw_only=True)
    """Why we cannot tell what the user forbids. Until we can, nothing is changed."""

    def among(self, dimensions: Collection[str]) -> "Limits":
        """On a server with these dimensions: an area in any other would protect nothing."""
        known = dict.fromkeys((*_DIMENSIONS, *dimensions))
        for area in self.protected:
            if area.dimension and area.dimension not in known and not self.halted:
                why = (
                    f"{area.source or 'a protected area'}: this server has no dimension "
                    f'"{area.dimension}", only {one_line(", ".join(known), 200)}'
                )
                return attrs.evolve(self, halted=why)
        return self

    def check_not_halted(self) -> None:
        if self.halted:
            raise BodyError(
                f"nothing in the world is changed until this is mended: {self.halted}",
                reason=Reason.BROKEN_FILE,
                hint="ask the user to mend it, then try again",
            )

    def areas_in(self, dimension: str) -> list[Area]:
        return [area for area in self.protected if area.dimension in (None, dimension)]

    def protects(self, cell: BlockPos, dimension: str) -> bool:
        return any(cell in area for area in self.areas_in(dimension))

    def check_unprotected(self, cell: BlockPos, dimension: str, action: str = "") -> None:
        """With an `action`, the cell is one that it would change on the side."""
        self.check_not_halted()
        for area in self.areas_in(dimension):
            if cell in area:
                what = f"{action} would change {cell}, which" if action else cell
                raise BodyError(
                    f"{what} is in the protected area from {area}",
                    reason=Reason.PROTECTED,
                    hint=f"work elsewhere; {_ASK_THE_USER}",
                )

    def check_pvp(self, harm: str) -> None:
        if not self.allow_pvp:
            raise BodyError(
                f"{harm}, and harming players is switched off",
                reason=Reason.NOT_ALLOWED,
                hint="only the user can allow it, with ALLOW_PVP",
            )

    def check_may_drop(self) -> None:
        if not self.allow_drop_items:
            raise BodyError(
                "dropping items is turned off by ALLOW_DROP_ITEMS",
                reason=Reason.NOT_ALLOWED,
                hint=f"put them in a chest; {_ASK_THE_USER}",
            )

    def check_distance(self, here: Vec3, target: Vec3) -> None:
        if (distance := here.distance(target)) > self.max_action_distance:
            raise BodyError(
                f"{target.cell} is {distance:.0f} blocks away, and MAX_ACTION_DISTANCE is "
                f"{self.max_action_distance:g}",
                reason=Reason.NOT_ALLOWED,
                hint=f"choose a nearer target; {_ASK_THE_USER}",
            )

    def check_plan(self, steps: int) -> None:
        if steps > self.max_plan_steps:
            raise BodyError(
                f"the plan has {steps} steps, and MAX_PLAN_STEPS is {self.max_plan_steps}",
                reason=Reason.NOT_ALLOWED,
                hint=f"split it into smaller goals; {_ASK_THE_USER}",
            )
