"""What the bot and each of its facets use to reach the body."""

import math
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import attrs
import trio

from actors.backend import Backend
from actors.connection import ConnectionState, Play
from actors.events import EventLog
from actors.game import BlockPos, Item, Vec3
from actors.runtime import BodyError, Disconnected, Lessor, Priority, Signal
from actors.settings import Settings
from actors.skills import Organs, Perform, Performer, Skill
from actors.watchdog import Watchdog
from actors.world import Progress, World
from actors.world.refusals import Refusals

Result = TypeVar("Result")
Point = Sequence[float]
"""x, y and z."""


@attrs.define
class Access:
    settings: Settings
    events: EventLog
    lessor: Lessor
    watchdog: Watchdog
    connection: Callable[[], ConnectionState]
    companions: dict[str, Callable[[Organs], Awaitable[None]]] = attrs.Factory(dict)
    """By name. Each runs, supervised, from the spawn to the end of every stay."""
    arrivals: list[Callable[[World], Awaitable[None]]] = attrs.Factory(list)
    """Awaited in turn once the chunks around us are in, before anything acts in that world."""
    rejoined_at: float = -math.inf
    """When we last came back by ourselves, after losing the server."""
    backend: Backend = attrs.Factory(Backend)
    _performer: Performer | None = None
    _refusals: dict[tuple[str, str], dict[str, Refusals]] = attrs.Factory(dict)
    """By server and back end, then by dimension."""
    _came_or_went: Signal = attrs.Factory(Signal)

    @property
    def in_world(self) -> bool:
        return self._performer is not None

    def inhabit(self, performer: Performer, play: Play) -> None:
        self._performer = performer
        state, world = self.connection(), performer.organs.world
        server, seed = str(state.target), play.join.place.hashed_seed
        self.backend.arrive(server, seed, world.pose.position, switched=play.switched)
        world.keep_refusals_in(self._refusals.setdefault((server, self.backend.name), {}))
        if state.reconnecting:
            self.rejoined_at = trio.current_time()
        self._came_or_went.fire()

    def vacate(self) -> None:
        if self._performer:
            self.backend.leave(self.world.pose.position)
        self._performer = None
        self._came_or_went.fire()

    async def until_in_world(self) -> None:
        await self._came_or_went.until(lambda: self.in_world, math.inf)

    @property
    def performer(self) -> Performer:
        """Raises `Disconnected`, as everything below does."""
        if self._performer is None:
            state = self.connection()
            if state.reconnecting:
                raise Disconnected(
                    f"reconnecting after: {state.last_error}", hint="wait, then see mc_status"
                )
            cause = f" ({state.last_error})" if state.last_error else ""
            raise Disconnected(f"we are not in a world{cause}")
        return self._performer

    @property
    def organs(self) -> Organs:
        return self.performer.organs

    @property
    def world(self) -> World:
        return self.organs.world

    def item(self, name: str | None) -> Item | None:
        return self.world.game.items.named(name) if name else None

    def target(self, point: Point) -> Vec3:
        """A place to act at. Raises `BodyError` if it is farther than the user allows."""
        target = point_of(point)
        self.settings.limits.check_distance(self.world.pose.position, target)
        return target

    async def act(
        self,
        purpose: str,
        skill: Skill[Result],
        progress: Progress | None = None,
        priority: Priority = Priority.CALL,
    ) -> Result:
        """Wait for the body, then run `skill` with it."""
        performer = self.performer
        async with self.lessor.take(priority, purpose) as lease:
            request = Perform(skill, lease, progress or Progress(), self.settings.travel)
            return await performer.ask(request)


def point_of(point: Point) -> Vec3:
    if len(point) != 3 or not all(map(math.isfinite, point)):
        raise BodyError(f"a position is three finite numbers, not {point}", reason="bad-argument")
    return Vec3(*map(float, point))


def cell_of(point: Point) -> BlockPos:
    return point_of(point).cell
