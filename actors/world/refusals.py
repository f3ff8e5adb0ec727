"""Where the server has refused our digs and placements, or put us back.

A server never says how far its protection reaches, so we guess. One refusal stands for its block
alone. A second nearby stands for the land around it, and each further one just outside a guess
doubles it. Being put back stands for a wall across our way, which widens likewise. A guess only
sets the order in which places are tried, and forbids nothing.
"""

import enum
from collections.abc import Iterator

import attrs
import trio

from actors.game import BlockPos
from actors.runtime.text import quoted
from actors.world.limits import Area

KEPT_SECONDS = 600.0
_MOST_KEPT = 64
_NEARBY = 16
_FIRST_GUESS, _WIDEST_GUESS = 8, 64
_FIRST_WALL, _WIDEST_WALL = 3, 32
_SPAWN_PROTECTION = 16
"""The default of `spawn-protection` in server.properties."""
_LONGEST_NOTICE = 120


class Barred(enum.StrEnum):
    CHANGES = "changes"
    CROSSING_X = "crossing-x"
    """Going east or west."""
    CROSSING_Z = "crossing-z"


@attrs.define(eq=False)
class Refusal:
    barred: Barred
    cell: BlockPos
    radius: int
    at: float
    """On Trio's clock."""
    notice: str | None = None
    """What the server showed above the hotbar, in its own words."""

    def area(self, halvings: int = 0) -> Area:
        (x, _, z), radius = self.cell, self.radius >> halvings
        if not radius:
            return Area(self.cell, self.cell)
        along_x = 0 if self.barred is Barred.CROSSING_X else radius
        along_z = 0 if self.barred is Barred.CROSSING_Z else radius
        return Area.columns(x - along_x, z - along_z, x + along_x, z + along_z)

    def __str__(self) -> str:
        if self.barred is not Barred.CHANGES:
            return f"the server put us back at {self.cell}"
        where = "around" if self.radius else "at"
        return f"the server refused us {where} {self.cell}{saying(self.notice)}"


def saying(notice: str | None) -> str:
    return f", saying {quoted(notice, _LONGEST_NOTICE)}" if notice else ""


class Refusals:
    """Of one dimension of one server. It outlasts a login."""

    def __init__(self) -> None:
        self._kept: list[Refusal] = []
        self.count = 0
        """How many digs, placements and blows it has ever refused."""

    def __iter__(self) -> Iterator[Refusal]:
        """Oldest first."""
        if self._kept:
            oldest = trio.current_time() - KEPT_SECONDS
            self._kept = [refusal for refusal in self._kept if refusal.at > oldest]
        return iter(self._kept)

    def areas(self, halvings: int = 0) -> list[Area]:
        """Where digging and placing will likely be refused."""
        return [each.area(halvings) for each in self if each.barred is Barred.CHANGES]

    def walls(self) -> list[Area]:
        """Where we will likely be put back."""
        return [each.area() for each in self if each.barred is not Barred.CHANGES]

    def covers(self, cell: BlockPos) -> bool:
        return any(cell in area for area in self.areas())

    def narrowing(self) -> Iterator[list[Area]]:
        """`areas`, then ever smaller ones, and at last none: for when nothing lies outside them."""
        last = None
        for halvings in range(_WIDEST_GUESS.bit_length() + 1):
            if (areas := self.areas(halvings)) and areas != last:
                yield (last := areas)
        yield []

    def note(self, cell: BlockPos, notice: str | None = None) -> None:
        """The server has refused us at `cell`."""
        others = [each for each in self if each.barred is Barred.CHANGES]
        if around := [each.radius for each in others if each.radius and cell in each.area()]:
            radius = max(min(around) // 2, _FIRST_GUESS)
        else:
            radius = _widened([each for each in others if each.cell != cell], cell, _FIRST_GUESS)
        self.add(Refusal(Barred.CHANGES, cell, radius, trio.current_time(), notice))

    def note_spawn_protection(self, cell: BlockPos, spawn: BlockPos, notice: str) -> None:
        """It is a square around the spawn, wider than the default if `cell` lies beyond that."""
        distance = _apart(cell, spawn)
        radius = _SPAWN_PROTECTION if distance <= _SPAWN_PROTECTION else 2 * distance
        self.add(Refusal(Barred.CHANGES, spawn, radius, trio.current_time(), notice))

    def note_setback(self, start: BlockPos, cell: BlockPos) -> None:
        """The server keeps putting us back to `start` when we go on to `cell`."""
        walls = [each for each in self if each.barred is not Barred.CHANGES]
        dx, dz = abs(cell.x - start.x), abs(cell.z - start.z)
        if dx == dz:
            # On a diagonal, either could be meant: go by the line that the last one lies on.
            near = [each.cell for each in walls if _is_near(each, cell)]
            across_x = not near or abs(near[-1].x - cell.x) <= abs(near[-1].z - cell.z)
        else:
            across_x = dx > dz
        barred = Barred.CROSSING_X if across_x else Barred.CROSSING_Z
        radius = min(_widened(walls, cell, _FIRST_WALL) or _FIRST_WALL, _WIDEST_WALL)
        self.add(Refusal(barred, cell, radius, trio.current_time()))

    def note_success(self, cell: BlockPos) -> None:
        """The server has let us change `cell`, so no guess reaches that far."""
        for each in self:
            if each.barred is Barred.CHANGES and cell in each.area():
                each.radius = _apart(cell, each.cell) - 1
        self._kept = [each for each in self._kept if each.radius >= 0]

    def add(self, refusal: Refusal) -> None:
        others = [e for e in self if (e.barred, e.cell) != (refusal.barred, refusal.cell)]
        self._kept = [*others, refusal][-_MOST_KEPT:]
        self.count += refusal.barred is Barred.CHANGES


def _apart(a: BlockPos, b: BlockPos) -> int:
    return max(abs(a.x - b.x), abs(a.z - b.z))


def _is_near(refusal: Refusal, cell: BlockPos) -> bool:
    return _apart(refusal.cell, cell) <= 2 * refusal.radius + _NEARBY


def _widened(earlier: list[Refusal], cell: BlockPos, least: int) -> int:
    """0 if none of them is near."""
    near = [max(2 * each.radius, least) for each in earlier if _is_near(each, cell)]
    return min(max(near, default=0), _WIDEST_GUESS)
