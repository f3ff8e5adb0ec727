"""The portals that we know, and where each has taken us."""

from __future__ import annotations

import itertools
import math
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

import attrs

from actors.game import BlockPos, Face
from actors.protocol import messages as m
from actors.world.claims import Claim, Maker
from actors.world.part import WorldPart
from actors.world.terrain import Terrain

if TYPE_CHECKING:
    from actors.world.mirror import World

OVERWORLD, NETHER, END = DIMENSIONS = "overworld", "the_nether", "the_end"
NETHER_PORTAL, END_PORTAL = "nether_portal", "end_portal"
SCALE = 8
_SEARCH_RADIUS = {OVERWORLD: 128, NETHER: 16}
"""How far from the scaled position a server looks for a portal before it makes one."""
_LARGEST = 21 * 21


@attrs.frozen
class Portal:
    dimension: str
    cell: BlockPos
    """Its lowest corner, inside the frame."""
    block: str = NETHER_PORTAL
    ours: bool = False
    """We built it. Nothing tells a far end that the server has just made from somebody's."""
    far: BlockPos | None = None
    """Where it last took us."""
    front: Face | None = None
    """The side that we build it from, until it is lit."""

    @property
    def key(self) -> tuple[str, BlockPos]:
        return self.dimension, self.cell

    @property
    def leads_to(self) -> str:
        if self.dimension != OVERWORLD:
            return OVERWORLD
        return NETHER if self.block == NETHER_PORTAL else END


def hops(start: str, goal: str) -> list[tuple[str, str]]:
    """Each crossing on the way. All go by the overworld."""
    stops = dict.fromkeys((start, OVERWORLD, goal)) if start != goal else ()
    return list(itertools.pairwise(stops))


def scaled(cell: BlockPos, into: str) -> BlockPos:
    """The matching place, from the overworld into the Nether or back."""
    factor = 1 / SCALE if into == NETHER else SCALE
    return BlockPos(math.floor(cell.x * factor), cell.y, math.floor(cell.z * factor))


def sheet_at(terrain: Terrain, cell: BlockPos) -> list[BlockPos]:
    """The blocks of the portal that has one in `cell`, the lowest corner first."""
    name = terrain.block(cell).name
    found = [cell] if name in (NETHER_PORTAL, END_PORTAL) else []
    for each in found:
        if len(found) < _LARGEST:
            around = map(each.beside, Face)
            found += [at for at in around if terrain.block(at).name == name and at not in found]
    return sorted(found)


async def _none() -> Iterable[Portal]:
    return ()


class Portals(WorldPart):
    """It notes every crossing by itself, meant or not."""

    handles = ()

    def __init__(self, world: World) -> None:
        self._world, self._dimension = world, world.dimension
        self.used: dict[tuple[str, BlockPos], Portal] = {}
        """Those that we have built or been through, the latest last. They outlast the process."""
        self.seen: list[Portal] = []
        """As of the last look."""
        self.remembered: Callable[[], Awaitable[Iterable[Portal]]] = _none
        """Reads those that the memory of places holds."""
        self.is_crossing = False
        self._save: Callable[[Portal, bool], None] = lambda portal, is_kept: None
        self._died_in_nether = False
        self._left_by: Portal | None = None
        self._entering: Portal | None = None
        """Pumpkin may unload its chunk before it says that we have left."""

    def apply(self, message: m.Message) -> None:
        """Only a respawn concerns it."""

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> Self:
        """While the world still has the terrain that we are leaving."""
        has_crossed = new_dimension and not self._world.vitals.dead
        self._left_by = (self._inside or self._entering) if has_crossed else None
        self._died_in_nether |= self._world.vitals.dead and self._dimension == NETHER
        self._dimension = place.dimension
        return self

    def keep_in(
        self, used: dict[tuple[str, BlockPos], Portal], save: Callable[[Portal, bool], None]
    ) -> None:
        """On each arrival, once we know which world this is."""
        if used is not self.used:
            self.used, self.seen = used, []
        self._save, left, self._left_by = save, self._left_by, None
        if left and left.leads_to == self._world.dimension:
            self._note_crossing(left)

    @contextmanager
    def crossing(self, cell: BlockPos | None = None) -> Iterator[None]:
        """A change of dimension meanwhile is meant, and does not end the skill."""
        sheet = sheet_at(self._world.terrain, cell) if cell else []
        self.is_crossing, self._entering = True, self.known_as(sheet[0]) if sheet else None
        try:
            yield
        finally:
            self.is_crossing, self._entering = False, None

    def sheet_around_us(self) -> list[BlockPos]:
        terrain, box = self._world.terrain, self._world.pose.box.grown(0.05, 0.05, 0.05)
        return next(filter(None, (sheet_at(terrain, cell) for cell in box.cells())), [])

    def known_as(self, corner: BlockPos) -> Portal:
        """The one in sight with that lowest corner."""
        found = Portal(self._dimension, corner, self._world.terrain.block(corner).name)
        return self.used.get(found.key, found)

    def note(self, portal: Portal) -> None:
        self.used.pop(portal.key, None)
        self.used[portal.key] = portal
        self._save(portal, True)

    def forget(self, portal: Portal) -> None:
        self.seen = [each for each in self.seen if each.key != portal.key]
        if self.used.pop(portal.key, None):
            self._save(portal, False)

    def between(self, start: str, goal: str) -> list[Portal]:
        """The finished ones that lead straight there."""
        known = {each.key: each for each in (*self.seen, *self.used.values())}.values()
        return [p for p in known if (p.dimension, p.leads_to) == (start, goal) and not p.front]

    def lead_to(self, dimension: str) -> bool:
        """Whether we know a way there, or may make one.

        Where a portal has taken us, we look for one back. After a death in the Nether we make one.
        """
        here, entered = self._world.dimension, {p.leads_to for p in self.used.values() if p.far}
        return {here, dimension} <= set(DIMENSIONS) and all(
            self.between(start, goal)
            or (start != OVERWORLD and start in entered)
            or (goal == NETHER and self._died_in_nether)
            for start, goal in hops(here, dimension)
        )

    @property
    def lead_out_of_nether(self) -> bool:
        return self._world.dimension == NETHER and self.lead_to(OVERWORLD)

    def exit_of(self, portal: Portal) -> BlockPos | None:
        """Where a Nether portal comes out, or None if the server may have to make that end."""
        there = portal.leads_to
        ends = [each.cell for each in self.between(there, portal.dimension)]
        if portal.far in ends:
            return portal.far
        aim, radius = scaled(portal.cell, there), _SEARCH_RADIUS[there]
        near = [at for at in ends if max(abs(at.x - aim.x), abs(at.z - aim.z)) <= radius]
        return min(near, key=lambda at: math.dist(at, aim), default=None)

    @property
    def _inside(self) -> Portal | None:
        return self.known_as(sheet[0]) if (sheet := self.sheet_around_us()) else None

    def _note_crossing(self, left: Portal) -> None:
        world, far = self._world, self._inside
        self.note(attrs.evolve(left, far=far.cell if far else world.pose.position.cell))
        if far is None or far.block != NETHER_PORTAL:
            return
        self.note(far)
        claim = Claim("obsidian", Maker.US if far.ours else Maker.OTHER)
        frame = {cell.beside(face) for cell in self.sheet_around_us() for face in Face}
        world.claims.set_claims(
            (cell, claim)
            for cell in sorted(frame)
            if world.terrain.block(cell).name == "obsidian" and not world.claims.at(cell)
        )
