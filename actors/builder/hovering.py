"""Building in flight: where to hover for an act, and the way there through the air."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise, product

import attrs

from actors.body.body import Body
from actors.builder.acts import Act, Click, Verb
from actors.builder.site import BuildSite
from actors.builder.walking import How, Stop, explore
from actors.game import BlockPos, Face, Vec3
from actors.movement.flight import fly_along, fly_to
from actors.runtime import NO_ROUTE, Catching, off_loop
from actors.world import Terrain

_HOVER = 0.7
"""Above the bottom of a cell. That clears a fence, and leaves leeway in three free cells."""
_DRIFT, _SHUFFLE = 0.2, 0.03
_FARTHEST_DETOUR = 12
_OBSTRUCTED, _LOW = 30.0, 2.0
"""What we would pay, in cells flown, for a clear view, and to be above the layer in hand."""
_TRIES = 3
_SETTLING_SECONDS = 2.0


@attrs.frozen
class _Air:
    """It reads only snapshots, so it can run in a thread."""

    terrain: Terrain
    changes: Mapping[BlockPos, int] = attrs.Factory(dict)

    def _state(self, cell: BlockPos) -> int:
        return self.changes[cell] if cell in self.changes else self.terrain.state(*cell)

    def is_free(self, cell: BlockPos) -> bool:
        blocks, state = self.terrain.blocks, self._state(cell)
        block = blocks.of_state(state)
        return block.air or (block.replaceable and not (block.liquid or blocks.collision(state)))

    def height(self, cell: BlockPos) -> float | None:
        """Of our feet in this cell, if we fit: on its floor, or else hovering."""
        if not (self.is_free(cell) and self.is_free(cell.offset(0, 1, 0))):
            return None
        if self.terrain.blocks.is_cube[self._state(cell.offset(0, -1, 0))]:
            return float(cell.y)
        return cell.y + _HOVER if self.is_free(cell.offset(0, 2, 0)) else None

    def moves(self, stop: Stop) -> Iterator[Stop]:
        here = self.height(stop.cell)
        for face in Face if here is not None else [Face.UP]:
            if (there := self.height(cell := stop.cell.beside(face))) is None:
                continue
            overhead = (at.offset(0, 2, 0) for at in (cell, stop.cell))
            if there == here or cell.y != stop.cell.y or all(map(self.is_free, overhead)):
                yield stop.then(cell, there, How.WALK, 1.0)

    def has_ground(self, cell: BlockPos) -> bool:
        """Whether a drop from here ends on a block or in water."""
        column = (cell._replace(y=y) for y in range(cell.y, self.terrain.min_y - 1, -1))
        end = next((at for at in column if not self.is_free(at)), None)
        return end is not None and not self.terrain.blocks.is_lava[self._state(end)]


class Flier:
    def __init__(self, body: Body, site: BuildSite) -> None:
        self._body = body
        self._world = body.world
        self._site = site
        self._avoided: set[BlockPos] = set()
        self.has_flown = False
        """Since we were last on foot, so that there may be no way off the site but by air."""

    @property
    def is_able(self) -> bool:
        return self._world.vitals.creative and self._world.vitals.may_fly

    @property
    def _here(self) -> Stop:
        position = self._world.pose.position
        return Stop(position.cell, position.y)

    def click_from_here(self, act: Act, *, in_view: bool) -> Click | None:
        """None unless `act` can be done from here without shutting us in."""
        world = self._world
        click = act.click(world.terrain, world.pose.position, world.vitals.reach, _SHUFFLE)
        if click is None or (in_view and not click.in_view):
            return None
        return click if self._is_safe(world.terrain, self._here, act, set()) else None

    async def fly_for(self, act: Act) -> bool:
        """To where it can be done. False if the air leads to no such place."""
        for _ in range(_TRIES):
            terrain, here = self._world.terrain.frozen(), self._here
            if (stop := await off_loop(partial(self._find, terrain, here, act))) is None:
                return False
            if await self._follow(stop) and self.click_from_here(act, in_view=False):
                return True
            self._avoided.add(stop.cell)
        return False

    async def approach(self, point: Vec3) -> bool:
        """False if the way is shut."""
        body, self.has_flown = self._body, True
        with Catching(*NO_ROUTE) as tried:
            await fly_to(body.world, body.motor, point, body.lease)
        return tried.error is None

    async def leave(self) -> None:
        """To above the ground beside the site, if there is any."""
        air, depth, here = _Air(self._world.terrain.frozen()), self._site.depth, self._here

        def find() -> Stop | None:
            stops = explore(here, air.moves, lambda stop: 2 * max(depth(stop.cell), 0))
            return next((s for s in stops if depth(s.cell) <= 0 and air.has_ground(s.cell)), None)

        if (stop := await off_loop(find)) and stop.previous:
            await self._follow(stop)

    def come_down(self) -> None:
        """At once, even after a cancel. Over the void or lava we go on hovering."""
        if self.has_flown and _Air(self._world.terrain).has_ground(self._here.cell):
            self._body.motor.stop_flying()
        self.has_flown = False
        self._avoided.clear()

    def _find(self, terrain: Terrain, start: Stop, act: Act) -> Stop | None:
        air, reach, shut_in = _Air(terrain), self._world.vitals.reach, set[BlockPos]()

        def beyond_reach(stop: Stop) -> float:
            return max(math.dist(stop.cell.offset(0, 1, 0), act.cell) - reach - 1, 0.0)

        def moves(stop: Stop) -> Iterator[Stop]:
            if beyond_reach(stop) < beyond_reach(start) + _FARTHEST_DETOUR:
                yield from air.moves(stop)

        best, least = None, math.inf
        for stop in explore(start, moves, lambda stop: 2 * beyond_reach(stop)):
            if stop.cost >= least:
                break
            cost = stop.cost + _LOW * (stop.cell.y <= act.cell.y)
            if cost >= least or beyond_reach(stop) or stop.cell in self._avoided:
                continue
            if stop.previous and (click := act.click(terrain, stop.feet, reach - _DRIFT, _DRIFT)):
                cost += _OBSTRUCTED * (not click.in_view)
                if cost < least and self._is_safe(terrain, stop, act, shut_in):
                    best, least = stop, cost
        return best

    def _is_safe(self, terrain: Terrain, stop: Stop, act: Act, shut_in: set[BlockPos]) -> bool:
        """Whether we would stay where we are after `act`, and could fly off the site."""
        if act.verb is Verb.DIG:
            return act.cell[::2] != stop.cell[::2] or act.cell.y > stop.cell.y
        if stop.cell in shut_in:
            return False
        site, tried = self._site, []

        def to_go(stop: Stop) -> float:
            return 2 * max(min(site.depth(stop.cell), site.high.y + 1 - stop.cell.y), 0)

        for each in explore(Stop(stop.cell, stop.floor), _Air(terrain, act.changes).moves, to_go):
            if not to_go(each):
                return True
            tried.append(each.cell)
        shut_in.update(tried)
        return False

    async def _follow(self, end: Stop) -> bool:
        body, pose, self.has_flown = self._body, self._world.pose, True
        air = _Air(self._world.terrain)
        with Catching(*NO_ROUTE) as tried:
            corners = _corners([stop.feet for stop in end.way()], air.is_free)
            await fly_along(body.world, body.motor, corners, body.lease)

        def is_still() -> bool:
            x, y, z = pose.velocity
            return math.hypot(x, y * pose.flying, z) < _SHUFFLE / 2

        await body.motor.until(is_still, _SETTLING_SECONDS)
        return tried.error is None


def _corners(way: list[Vec3], is_free: Callable[[BlockPos], bool]) -> list[Vec3]:
    """Without the points that can be cut, since the whole box between two others is free."""

    def is_open(a: Vec3, b: Vec3) -> bool:
        low, high = Vec3(*map(min, a, b)).cell, Vec3(*map(max, a, b)).offset(0.0, 1.8, 0.0).cell
        spans = (range(first, last + 1) for first, last in zip(low, high, strict=True))
        return all(is_free(BlockPos(*cell)) for cell in product(*spans))

    kept = way[:1]
    for point, following in pairwise(way[1:]):
        if not is_open(kept[-1], following):
            kept.append(point)
    return [*kept, way[-1]]
