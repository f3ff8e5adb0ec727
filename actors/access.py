"""What the bot and each of its facets use to reach the body."""

import math
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import attrs
import trio

from actors.connection import ConnectionState
from actors.events import EventLog
from actors.game import BlockPos, Item, Vec3
from actors.inventory import choose
from actors.runtime import TICK, BodyError, Disconnected, Lessor, Priority, Signal
from actors.settings import Settings
from actors.skills import Organs, Perform, Performer, Skill
from actors.tasks.task import Whereabouts
from actors.watchdog import Watchdog
from actors.world import Progress, World
from actors.world.dropping import DropRecord

Result = TypeVar("Result")
Point = Sequence[float]
"""x, y and z."""

_SETTLING_SECONDS = 8.0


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
    """Awaited in turn once the chunks around us are in, after a login or a respawn, before
    anything acts."""
    rejoined_at: float = -math.inf
    """When we last came back by ourselves, after losing the server."""
    whereabouts: Whereabouts = attrs.Factory(Whereabouts)
    """Which world we are in, or were in last."""
    _performer: Performer | None = None
    _drops: DropRecord = attrs.Factory(DropRecord)
    _came_or_went: Signal = attrs.Factory(Signal)

    @property
    def in_world(self) -> bool:
        return self._performer is not None

    def inhabit(self, performer: Performer) -> None:
        self._performer = performer
        performer.organs.world.keep_drops_in(self._drops)
        if self.connection().reconnecting:
            self.rejoined_at = trio.current_time()
        self._came_or_went.fire()

    async def settled(self) -> World:
        """The world, once we know which it is. Raises `Disconnected` and `BodyError`."""
        deadline = trio.current_time() + _SETTLING_SECONDS
        while not (arrival := self.world.arrival).settled:
            if trio.current_time() > deadline:
                raise BodyError(
                    "the server has not yet sent the world around us", reason="not-spawned"
                )
            await arrival.changed.until(lambda: arrival.settled, TICK)
        return self.world

    def vacate(self) -> None:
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

    def item(self, name: str | None) -> tuple[Item | None, str | None]:
        """What a call's name means, and the stack that it singles out. See `choose`."""
        if not name:
            return None, None
        choice = choose(self.world, name)
        return choice.item, choice.singled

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
        performer, moves = self.performer, self.world.arrival.moves
        async with self.lessor.take(priority, purpose) as lease:
            request = Perform(skill, lease, progress or Progress(), self.settings.travel, moves)
            return await performer.ask(request)


def point_of(point: Point) -> Vec3:
    if len(point) != 3 or not all(map(math.isfinite, point)):
        raise BodyError(f"a position is three finite numbers, not {point}", reason="bad-argument")
    return Vec3(*map(float, point))


def cell_of(point: Point) -> BlockPos:
    return point_of(point).cell
