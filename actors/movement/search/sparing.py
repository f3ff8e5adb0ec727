"""Keeping routes off what is somebody's, and off what we have built.

Judging every section that a search looks at would cost more than the search. So a route is planned
first and its digs and scaffolds are judged. Only if one is wrong is the land round it drawn into
the snapshot, for another search.
"""

import itertools

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Face
from actors.gate.blocks import Land, Section, section_of
from actors.gate.signs import Sign
from actors.movement.search.route import Ending, Route, Step
from actors.world import Terrain

_AROUND = tuple(itertools.product((-16, 0, 16), (-6, 0, 6), (-16, 0, 16)))
_WORKS = (Sign.MADE, Sign.WALL, Sign.ROW, Sign.JOINED, Sign.TIMBER)
_CLOSE = 12.0


def climbs_on_work(land: Land, route: Route) -> bool:
    """Whether it leaves a scaffold against somebody's wall or fence."""
    beside = (step.place.beside(face) for step in route.steps if step.place for face in Face)
    return any(land.sign(cell) in _WORKS for cell in beside)


class Sparing:
    def __init__(
        self, land: Land, snapshot: Terrain, untouchable: NDArray[np.uint16], *, walled_in: bool
    ) -> None:
        """`untouchable` has for each state one like it that cannot be dug or built in."""
        self._land, self._snapshot, self._untouchable = land, snapshot, untouchable
        self._walled_in = walled_in
        self._drawn: set[Section] = set()
        self._barred: BlockPos | None = None
        """What stood in the way of a route that reached its goal."""

    def approves(self, route: Route) -> bool:
        """If not, the snapshot is changed so that the next search does better."""
        if route.ending is Ending.NO_PATH:
            return True
        wrong = [cell for step in route.steps for cell in self._wrongs(step, self._walled_in)]
        if wrong and route.ending is Ending.GOAL:
            self._barred = self._barred or wrong[0]
        for section in {section_of(cell.offset(*by)) for cell in wrong for by in _AROUND}:
            self._draw(section)
        return not wrong

    def settled(self, route: Route, aim: BlockPos | None) -> Route:
        """As far as it is right. One that cannot get in does not dig its way nearer."""
        if route.ending is Ending.NO_PATH:
            return attrs.evolve(route, barred=self._barred)
        steps = tuple(
            itertools.takewhile(lambda step: not self._wrongs(step, self._walled_in), route.steps)
        )
        if steps != route.steps:
            route = attrs.evolve(route, steps=steps, ending=Ending.GAVE_UP, goal=None)
        elif route.ending is Ending.GAVE_UP:
            close = aim is not None and aim.centre.distance(steps[-1].point) < _CLOSE
            if aim is not None and close and not self._land.whose(aim).is_free:
                self._barred = self._barred or aim
            if self._barred and (close or aim is None):
                return attrs.evolve(route, ending=Ending.NO_PATH, barred=self._barred)
        if self._walled_in:
            steps = tuple(attrs.evolve(s, named=bool(self._wrongs(s, False))) for s in route.steps)
            return attrs.evolve(route, steps=steps)
        return route

    def _wrongs(self, step: Step, walled_in: bool) -> list[BlockPos]:
        return [cell for cell in step.changes if self._land.spares(cell, walled_in=walled_in)]

    def _draw(self, section: Section) -> None:
        snapshot, chunk = self._snapshot, section[::2]
        column, index = snapshot.column(chunk), section[1] - snapshot.min_y // 16
        if section in self._drawn or column is None or not 0 <= index < len(column):
            return
        self._drawn.add(section)
        spared = self._land.spared(section, walled_in=self._walled_in)
        if spared.any():
            states = np.where(spared, self._untouchable[column[index]], np.uint16(column[index]))
            snapshot.load(chunk, (*column[:index], states, *column[index + 1 :]))
