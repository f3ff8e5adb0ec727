"""What the bot and each of its facets use to reach the body."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import attrs
import trio

from actors.body import BodyParts, RunSkill, Skill, SkillRunner
from actors.connection import CommandSent, ConnectionState
from actors.events import EventLog
from actors.game import BlockPos, Item, Vec3
from actors.inventory import choose
from actors.runtime import TICK, BodyError, BodyLock, Disconnected, Priority, Reason
from actors.settings import Settings
from actors.skills.travel.ground import Destination, on_ground
from actors.watchdog import Watchdog
from actors.world import Progress, Terrain, World
from actors.world.dropping import DropRecord
from actors.world.journal import Work
from actors.world.limits import Area

Result = TypeVar("Result")
Point = Sequence[float]
"""x, y and z."""
Where = Sequence[float | None]
"""x, y and z, where a y of None means the ground."""

_SETTLING_SECONDS = 8.0

ACTING_FOR = ContextVar[Callable[[Skill[Any], Progress], Awaitable[Any]]]("acting for")
"""Set while a job calls the public API, whose actions are then the job's and not a call's."""


@attrs.frozen
class Whereabouts:
    """Which world this is."""

    key: str = ""
    names: frozenset[str] = frozenset()
    """Its key, and the others that have turned out to mean it."""
    doubted: Mapping[str, str] = attrs.Factory(dict)
    """The keys of the worlds that it may be, each with why we doubt that."""
    others: Mapping[str, str] = attrs.Factory(dict)
    """Those of every world that we know, each with why this would not be it."""


@attrs.define
class BotContext:
    settings: Settings
    events: EventLog
    body_lock: BodyLock
    watchdog: Watchdog
    connection: Callable[[], ConnectionState]
    send_command: Callable[[str, tuple[str, ...]], Awaitable[CommandSent]]
    """Through the gate, unpaced. It waits for a reply only if given the keys of one."""
    session_tasks: dict[str, Callable[[BodyParts], Awaitable[None]]] = attrs.Factory(dict)
    """By name. Each runs, supervised, from the spawn to the end of every stay."""
    arrivals: list[Callable[[World], Awaitable[None]]] = attrs.Factory(list)
    """Awaited in turn once the chunks around us are in, after a login or a respawn, before
    anything acts."""
    rejoined_at: float = -math.inf
    """When we last came back by ourselves, after losing the server."""
    whereabouts: Whereabouts = attrs.Factory(Whereabouts)
    """Which world we are in, or were in last."""
    remembered_surfaces: Callable[[World, Terrain, Area], Awaitable[set[tuple[int, int]]]] = (
        attrs.field(init=False)
    )
    """The memory's `Surfaces.fill_in`."""
    _skill_runner: SkillRunner | None = None
    _drops: DropRecord = attrs.Factory(DropRecord)

    @property
    def in_world(self) -> bool:
        return self._skill_runner is not None

    def inhabit(self, skill_runner: SkillRunner) -> None:
        self._skill_runner = skill_runner
        skill_runner.parts.world.keep_drops_in(self._drops)
        if self.connection().reconnecting:
            self.rejoined_at = trio.current_time()

    async def settled(self) -> World:
        """The world, once we know which it is. Raises `Disconnected` and `BodyError`."""
        deadline = trio.current_time() + _SETTLING_SECONDS
        while not (arrival := self.world.arrival).settled:
            if trio.current_time() > deadline:
                raise BodyError(
                    "the server has not yet sent the world around us", reason=Reason.NOT_SPAWNED
                )
            await arrival.changed.until(lambda: arrival.settled, TICK)
        return self.world

    def vacate(self) -> None:
        self._skill_runner = None

    @property
    def skill_runner(self) -> SkillRunner:
        """Raises `Disconnected`, as everything below does."""
        if self._skill_runner is None:
            state = self.connection()
            if state.reconnecting:
                raise Disconnected(
                    f"reconnecting after: {state.last_error}",
                    hint="wait, then check the bot's status",
                )
            cause = f" ({state.last_error})" if state.last_error else ""
            raise Disconnected(f"we are not in a world{cause}")
        return self._skill_runner

    @property
    def parts(self) -> BodyParts:
        return self.skill_runner.parts

    @property
    def world(self) -> World:
        return self.parts.world

    def item(self, name: str | None, *, to_use: bool = False) -> tuple[Item | None, str | None]:
        """What a call's name means, and the stack that it singles out. See `choose`."""
        if not name:
            return None, None
        choice = choose(self.world, name, to_use=to_use)
        return choice.item, choice.singled

    def target(self, point: Point) -> Vec3:
        """A place to act at. Raises `BodyError` if it is farther than the user allows."""
        target = point_of(point)
        self.settings.limits.check_distance(self.world.pose.position, target)
        return target

    def destination(self, goal: Where) -> Destination:
        """`target`, for a journey."""
        destination = destination_of(goal)
        self.target(on_ground(self.world, destination))
        return destination

    async def act(
        self,
        purpose: str,
        skill: Skill[Result],
        progress: Progress | None = None,
        priority: Priority = Priority.CALL,
    ) -> Result:
        """Wait for the body, then run `skill` with it."""
        if perform := ACTING_FOR.get(None):
            return cast(Result, await perform(skill, progress or Progress()))
        skill_runner, moves = self.skill_runner, self.world.arrival.moves
        async with self.body_lock.take(priority, purpose) as lease:
            request = RunSkill(skill, lease, progress or Progress(), self.settings.travel, moves)
            work = Work(purpose) if priority is Priority.CALL else None
            return await skill_runner.ask(attrs.evolve(request, work=work))


def point_of(point: Point) -> Vec3:
    if len(point) != 3 or None in point or not all(map(math.isfinite, point)):
        raise BodyError(
            f"a position is three finite numbers, not {point}", reason=Reason.BAD_ARGUMENT
        )
    return Vec3(*map(float, point))


def destination_of(goal: Where) -> Destination:
    is_column = len(goal) == 3 and goal[1] is None
    point = point_of(cast(Point, (goal[0], 0, goal[2]) if is_column else goal))
    return Destination(point.x, None if is_column else point.y, point.z)


def cell_of(point: Point) -> BlockPos:
    return point_of(point).cell
