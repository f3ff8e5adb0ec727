"""Where to stand for an act, so that it comes out right and leaves us a way out."""

import math
from collections.abc import Callable, Iterator, Set
from itertools import islice

import attrs

from actors.builder.acts import Act, Acts, Click, Verb
from actors.builder.site import BuildSite
from actors.builder.walking import PILLAR_COST, Ground, How, Stop, explore, way_out
from actors.game import BlockPos, Face, Vec3
from actors.movement.leaning import LEEWAY, leaning_point
from actors.movement.search import layout
from actors.world.pose import Posture

PIT_CLIMB = 3
"""The tallest scaffold out of a pit that we can dig away again from its rim."""
_DRIFT = 0.17
"""How far from the middle of a cell the legs may leave us."""
_FARTHEST_DETOUR = 20
_PILLAR_ON_SITE = 3.0
_LEANING = 6.0
_OBSTRUCTED_PLACING, _OBSTRUCTED_DIGGING = 5 * PILLAR_COST, PILLAR_COST - 1
"""What we would pay, in steps, to have nothing between us and the face that we click."""
_WORTH_PLAIN, _WORTH_TURNED = 0.8, 2.5
"""And for each other block that a stance serves. One that must face some way has few stances."""
_MOST_EXTRA_STEPS = 8.0
_MOST_STOPS = 300

Misses = dict[tuple[BlockPos, int], set[BlockPos]]
"""By an act's cell and number of patches, where it has been found not to be in view from."""


@attrs.frozen
class Stance:
    stop: Stop
    lean: Vec3 | None = None
    """Where to sneak out to from there, over an edge."""


@attrs.frozen
class Stances:
    """It reads only snapshots, so it can run in a thread."""

    site: BuildSite
    ground: Ground
    reach: float
    spare_blocks: int
    may_scaffold: Callable[[BlockPos], bool]
    avoided: Set[BlockPos]
    needs_way_out: bool
    in_pit: bool
    climb: int
    """How many scaffolds the way out may take."""

    def nearest(self, start: Stop, acts: Acts, misses: Misses) -> Act:
        """The one that comes into view after the shortest walk. If none does soon, the first."""

        def moves(stop: Stop) -> Iterator[Stop]:
            yield from (s for s in self.ground.moves(stop) if s.cell not in self.avoided)
            yield from self._pillars(stop, acts[0])

        for stop in islice(explore(start, moves, lambda _: 0.0), _MOST_STOPS):
            for act in self._in_reach(stop, acts):
                missed = misses.setdefault((act.cell, len(act.patches)), set())
                if stop.cell not in missed and self._sees(stop, act):
                    return act
                missed.add(stop.cell)
        return acts[0]

    def _in_reach(self, stop: Stop, acts: Acts) -> list[Act]:
        eye = stop.cell.x, stop.floor + Posture.STANDING.eye_height - 0.5, stop.cell.z
        return [act for act in acts if math.dist(eye, act.cell) <= self.reach + 0.5]

    def _sees(self, stop: Stop, act: Act) -> bool:
        return (click := self._click(act, stop, None)) is not None and click.in_view

    def _gain(self, stop: Stop, others: Acts, least: float) -> float:
        """What it is worth to do `others` from there too. It stops counting short of `least`."""
        near = self._in_reach(stop, others)
        gain = sum(map(_worth, near))
        for act in near:
            if gain > least and not self._sees(stop, act):
                gain -= _worth(act)
        return gain

    def find(self, start: Stop, act: Act, others: Acts = ()) -> Stance | None:
        """We go a little farther for one that also serves many `others`."""
        others = [each for each in others if math.dist(each.cell, act.cell) < 2 * self.reach]
        extra = min(sum(map(_worth, others)), _MOST_EXTRA_STEPS)
        centre, shut_in = act.cell.centre, set[BlockPos]()
        farthest = math.dist(start.feet[::2], centre[::2]) + _FARTHEST_DETOUR
        penalty = _OBSTRUCTED_DIGGING if act.verb is Verb.DIG else _OBSTRUCTED_PLACING

        def estimate(stop: Stop) -> float:
            level = max(math.dist(stop.feet[::2], centre[::2]) - self.reach, 0.0)
            rise = max(centre.y - stop.floor - self.reach - 2, 0.0)
            return level + rise * PILLAR_COST

        def moves(stop: Stop) -> Iterator[Stop]:
            if math.dist(stop.feet[::2], centre[::2]) < farthest:
                yield from (s for s in self.ground.moves(stop) if s.cell not in self.avoided)
                yield from self._pillars(stop, act)

        best, least, dearest = None, math.inf, math.inf
        for stop in explore(start, moves, estimate):
            if stop.cost + estimate(stop) >= dearest:
                break
            eye = stop.feet.offset(0.0, Posture.STANDING.eye_height, 0.0)
            if eye.distance(centre) > self.reach + 1 or stop.cell in self.avoided:
                continue
            for lean in (None, *self._leans(stop, act)):
                cost = stop.cost + _LEANING * bool(lean)
                if cost < dearest and (click := self._click(act, stop, lean)):
                    cost += penalty * (not click.in_view)
                    net = cost - self._gain(stop, others, cost - least)
                    if net < least and self.is_safe(stop, act, shut_in):
                        best, least = Stance(stop, lean), net
                        dearest = min(dearest, cost + extra)
                    if click.in_view:
                        break
        return best

    def _click(self, act: Act, stop: Stop, lean: Vec3 | None) -> Click | None:
        if lean is None:
            return act.click(self.ground.terrain, stop.feet, self.reach, _DRIFT)
        return act.click(self.ground.terrain, lean, self.reach, LEEWAY, crouched=True)

    def _leans(self, stop: Stop, act: Act) -> Iterator[Vec3]:
        """Over each edge of our floor that is in line with a face to be clicked."""
        (x, y, z), ground = stop.cell, self.ground
        firm = stop.how is How.PILLAR or ground.profile(x, y - 1, z)[3] & layout.FLOOR
        if not firm or stop.floor != y:
            return
        for dx, _, dz in dict.fromkeys(patch.face.normal for patch in act.patches):
            in_line = act.cell.x == x + dx if dx else dz and act.cell.z == z + dz
            if in_line and ground.is_clear(x + dx, z + dz, y, y + 1.5, layout.ALL_WALLS):
                yield leaning_point(stop.feet, dx, dz)

    def _pillars(self, stop: Stop, act: Act) -> Iterator[Stop]:
        cell, depth = stop.cell, self.site.depth(stop.cell)
        highest = act.cell.y + 1 + (PIT_CLIMB if self.in_pit else 0)
        useful = depth > -2 or math.dist(cell[::2], act.cell[::2]) < self.reach
        if useful and cell.y <= highest and stop.pillars < self.spare_blocks:
            above = self.ground.pillar(stop, _PILLAR_ON_SITE if depth > 0 else 0.0)
            if above and above.cell not in self.avoided:
                at = above.cell.beside(Face.DOWN)
                if self.may_scaffold(at) and (self.in_pit or not self.site.is_reserved(at)):
                    yield above

    def is_safe(self, stop: Stop, act: Act, shut_in: set[BlockPos]) -> bool:
        """Whether we would still have a floor after `act`, and a way off the site."""
        if stop.cell in shut_in and not stop.pillars:
            return False
        ground = self.ground.after(stop, act.changes)
        for cell in (stop.cell, stop.cell.beside(Face.DOWN)):
            if (floor := ground.floor(*cell)) is not None:
                return not self.needs_way_out or bool(
                    way_out(ground, Stop(cell, floor), self.site.depth, shut_in, self.climb)
                )
        return False


def _worth(act: Act) -> float:
    is_turned = all(patch.placement.yaw is not None for patch in act.patches)
    return _WORTH_TURNED if act.patches and is_turned else _WORTH_PLAIN
