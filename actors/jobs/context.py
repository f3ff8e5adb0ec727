"""What a job is given: a view of the bot to prepare with, and a context to run in."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from typing import Any, Generic, NoReturn, TypeVar

import attrs
import cattrs
import trio
from cattrs.preconf.json import make_converter

from actors.auto.settings import Reflexes
from actors.body import BodyParts, RunSkill, Skill
from actors.connection.address import Address
from actors.context import BotContext
from actors.events import now_ms, quoted
from actors.game import BlockPos
from actors.jobs import dug_drops, refused
from actors.jobs.kind import JobKind, Preview, Spec, State
from actors.jobs.record import Checkpoint, JobRecord, JobStatus
from actors.jobs.steps import StepReader
from actors.jobs.venue import Here, Venue
from actors.recall import Recall
from actors.runtime import BodyError, Lease, Priority, Reason, Recovery
from actors.world import Progress, World
from actors.world.journal import Work
from actors.world.refusals import Refusals

Result = TypeVar("Result")

_LOOK_AGAIN_SECONDS = 3.0
_REJOINING_SECONDS = 600.0
"""How long others are given to come back after an outage."""
_CROSSING, _MOVING = _OWN_CHILDREN = "crossing", "moving"
"""The way back to the job's dimension, and the way to that of its place."""
_STATES = make_converter()


@attrs.define(eq=False)
class JobView:
    bot: BotContext
    recall: Recall
    kinds: Mapping[str, type[JobKind[Any]]]
    read_step: StepReader
    reflexes: Callable[[], Reflexes]
    """Their settings, as they are now."""
    proposals: dict[object, Any] = attrs.field(factory=dict, kw_only=True)
    """What dry runs chose, for the jobs that follow them. Each kind has its own keys."""

    @property
    def parts(self) -> BodyParts:
        """Raises `Disconnected`, as `world` does. Each login has new ones."""
        return self.bot.parts

    @property
    def world(self) -> World:
        return self.bot.world

    def kind(self, name: str, spec: Spec) -> JobKind[Any]:
        """The job that a name and a spec describe. Raises `BodyError`."""
        if name not in self.kinds:
            raise BodyError(
                f"there is no job {quoted(name, 40)}",
                reason=Reason.BAD_ARGUMENT,
                hint=f"the jobs are {', '.join(self.kinds)}",
            )
        return self.kinds[name].from_spec(spec)

    async def check(self, kind: JobKind[Any]) -> None:
        """`kind.check`, which can judge only the dimension that we are in."""
        if await kind.dimension_of(self) is None:
            await kind.check(self)

    async def preview(self, kind: JobKind[Any]) -> Preview:
        if (there := await kind.dimension_of(self)) is None:
            return await kind.preview(self)
        trip = await self.kind("goto", {"dimension": there}).preview(self)
        return attrs.evolve(trip, steps=[*trip.steps, str(kind)])

    def last_here(self) -> Here | None:
        """Where we are, or were. After a respawn it is the old world until that is settled."""
        bot, state = self.bot, self.bot.connection()
        if state.target is None or state.name is None:
            return None
        server, dimension = str(Address.of(state.target)), bot.in_world and bot.world.dimension
        return Here(
            Venue(server, state.name, dimension or "", bot.whereabouts.key), bot.whereabouts
        )

    def is_at(self, venue: Venue | None) -> bool:
        return self.bot.in_world and self.here().is_at(venue)

    def can_reach(self, venue: Venue | None) -> bool:
        """We are there, or in its world and know the portals to its dimension."""
        return self.is_at(venue) or (
            venue is not None
            and self.is_at(attrs.evolve(venue, dimension=""))
            and self.world.portals.lead_to(venue.dimension)
        )

    def here(self) -> Here:
        """Raises `Disconnected`."""
        dimension = self.world.dimension
        return self.last_here() or Here(Venue("", "", dimension), self.bot.whereabouts)


class Resting(Exception):
    def __init__(self, seconds: float, why: str) -> None:
        self.seconds, self.why = seconds, why


@attrs.define(eq=False)
class Turn:
    """One try at a job, until it ends, rests, fails or is interrupted. Its children share it."""

    record: JobRecord
    write: Callable[[], Awaitable[None]]
    wait_for_body: Callable[[], Awaitable[None]]
    start: Callable[[JobKind[Any]], Awaitable[JobRecord]]
    priority: Priority = Priority.JOB
    """A call's, while one is waiting for this as its own action."""
    lease: Lease | None = None
    began: float = attrs.Factory(trio.current_time)
    first_seen: tuple[Refusals, BlockPos] | None = None
    acts: list[Progress] = attrs.Factory(list)
    contexts: "list[JobContext[Any]]" = attrs.Factory(list)
    """The job's, then that of the child that it is running, and so on."""

    @property
    def progress(self) -> Progress:
        total = Progress()
        for act in self.acts:
            total.merge(act)
        return total

    def measure(self) -> None:
        """Bring the records up to date."""
        for context in reversed(self.contexts):
            context.measure()
        if self.first_seen and self.record.status.live:
            refused.note(self.record, self.first_seen[0], self.began, self.first_seen[1])


@attrs.define(eq=False)
class JobContext(JobView, Generic[State]):
    """What a job's `run` works with."""

    turn: Turn
    record: JobRecord
    follows_outage: bool
    """The last try lost the server, and may have missed the answers to its last actions."""
    _on_report: Callable[[str], None] = lambda phase: None
    state: State = attrs.field(init=False)
    """Change it in place. It is saved about once a second, and the next try gets it."""
    confirms: bool = attrs.field(default=True, init=False)
    """Clear it if the job ends with part of its work unseen."""
    work: Work | None = attrs.field(default=None, init=False)
    """Under which the blocks that it changes are remembered. Its children share it."""
    _gauge: Callable[[], None] | None = attrs.field(default=None, init=False)
    _crosses: bool = attrs.field(default=False, init=False)
    _asked: Spec = attrs.field(init=False)

    @classmethod
    def within(cls, view: JobView, *own: Any) -> "JobContext[Any]":
        shared = view.bot, view.recall, view.kinds, view.read_step, view.reflexes
        return cls(*shared, *own, proposals=view.proposals)

    async def run(self, kind: JobKind[State]) -> str:
        """Load the state, run `kind`, and keep the state however that ends."""
        self._crosses = kind.crosses
        if self.work is None and kind.is_one_work:
            self.work = Work(self.record.title, self.key)
        await self._come_to_work(kind)
        try:
            self.state = _STATES.structure(self.record.meta.state, kind.state_type)
        except cattrs.BaseValidationError as error:
            why = f"its saved state is malformed: {'; '.join(cattrs.transform_error(error))}"
            raise BodyError(why, reason=Reason.BROKEN_FILE, hint="start it afresh") from None
        self._asked = self.record.spec
        self.turn.contexts.append(self)
        try:
            return await kind.run(self)
        finally:
            self.measure()
            self.turn.contexts.remove(self)

    @property
    def dimension(self) -> str:
        """Where it was asked for, and so where its coordinates are."""
        return (self.record.venue and self.record.venue.dimension) or self.world.dimension

    @property
    def key(self) -> str:
        """Tells it from other jobs, even as a child or an action, which have no id."""
        return f"{self.record.kind} {self.record.started_at}"

    @contextmanager
    def working_on(self, work: Work | None) -> Iterator[None]:
        """Make that its `work` for a while."""
        earlier, self.work = self.work, work
        try:
            yield
        finally:
            self.work = earlier

    @property
    def result(self) -> dict[str, Any]:
        """Keys for the model, shown with the job however it ends. Keep them short."""
        return self.record.meta.result

    @property
    def done(self) -> int:
        """As last reported, by this try or an earlier one."""
        return self.record.progress.done

    @property
    def total(self) -> int:
        return self.record.progress.total

    def report(self, phase: str, done: int, total: int) -> None:
        """Say how far it is. A total of 0 means unknown. Getting further forgives failures."""
        record = self.record
        record.progress = attrs.evolve(record.progress, done=int(done), total=int(total))
        if record.status.live and not record.is_stepwise:
            record.phase = phase
            self._on_report(phase)

    @contextmanager
    def measuring(self, gauge: Callable[[], None]) -> Iterator[None]:
        """For a skill that does not report: `gauge` does, whenever someone wants to know."""
        self._gauge = gauge
        try:
            gauge()
            yield
        finally:
            self._gauge = None
            gauge()

    def measure(self) -> None:
        if self._gauge:
            self._gauge()
        if self.record.spec == self._asked or not self.kinds[self.record.kind].amending_restarts:
            self.record.meta.state |= _STATES.unstructure(self.state)
        if self.record is self.turn.record and self.bot.in_world:
            dug_drops.note(self.record, self.world, self.turn.began)

    async def save(self) -> None:
        """Write the state now, as before something that must not be done twice."""
        self.turn.measure()
        await self.turn.write()

    async def rest(self, seconds: float, why: str) -> NoReturn:
        """End this try and let other work run. `run` starts again after at least `seconds`."""
        await trio.lowlevel.checkpoint()
        raise Resting(seconds, why)

    # Children

    async def child(self, key: str, kind: JobKind[Any], doing: str | None = None) -> str:
        """Run another job inside this one, and return its summary.

        Its state is kept under `key`, and once it is done it returns at once, until `forget`.
        Its phase shows as ours, after `doing`. Its failures and rests pass through to us.
        """
        children = self.record.meta.children
        child = children.get(key)
        if child is None or child.kind != kind.name:
            child = children[key] = kind.new_record(self._venue_in(self.world.dimension))
        if child.status.live:
            # One that was not under way has missed nothing.
            missed = self.follows_outage and child.status is JobStatus.RUNNING
            child.spec, child.meta.venue = kind.spec(), child.venue or self.record.venue
            child.become(JobStatus.RUNNING)

            def on_report(phase: str) -> None:
                self.report(f"{doing or kind}: {phase}", self.done, self.total)

            self.report(doing or str(kind), self.done, self.total)
            context = self.within(self, self.turn, child, missed, on_report)
            context.work = self.work
            try:
                await context.check_world()
                summary = await context.run(kind)
            except Resting as rest:
                child.become(JobStatus.WAITING, rest.why)
                raise
            child.meta.confirmed = context.confirms
            child.become(JobStatus.DONE, summary)
            child.tidy()
        self.confirms &= child.meta.confirmed
        if key not in _OWN_CHILDREN and not self._crosses:
            await self.go_back()
        return child.meta.summary or ""

    def forget(self, key: str) -> JobRecord | None:
        """Drop a child, so that its key can be used again."""
        return self.record.meta.children.pop(key, None)

    # Dimensions

    async def go_back(self) -> None:
        """To the job's `dimension`, if we are in another."""
        if self.world.dimension != self.dimension:
            await self.child(_CROSSING, self.kind("goto", {"dimension": self.dimension}))
        self.forget(_CROSSING)

    def belong_in(self, dimension: str) -> None:
        """Make that the job's `dimension`. It must have kept no coordinates of the last."""
        self.record.meta.venue = self._venue_in(dimension)

    def _venue_in(self, dimension: str) -> Venue | None:
        return self.record.venue and attrs.evolve(self.record.venue, dimension=dimension)

    async def _come_to_work(self, kind: JobKind[State]) -> None:
        meta = self.record.meta
        if moving := meta.children.get(_MOVING):
            there = moving.spec["dimension"]
        else:
            there = None if meta.state else await kind.dimension_of(self)
        if there:
            await self.child(_MOVING, self.kind("goto", {"dimension": there}))
            self.belong_in(there)
            self.forget(_MOVING)
        if kind.crosses:
            return
        for key, child in list(meta.children.items()):
            # Or each interruption would bring us back from fetching something.
            if self.world.dimension != self.dimension and key != _CROSSING and self._roams(child):
                await self.child(key, self.kind(child.kind, child.spec))
        await self.go_back()

    def _roams(self, record: JobRecord) -> bool:
        if not record.status.live:
            return False
        children = record.meta.children.values()
        return self.kind(record.kind, record.spec).roams or any(map(self._roams, children))

    # Acting

    async def act(
        self,
        skill: Skill[Result],
        *,
        awaiting: str | None = None,
        may_change_dimension: bool = False,
    ) -> Result:
        """Wait for the body, then run `skill` with it. Let its `BodyError` through.

        The job rests instead if the server is to blame, or if the one whom it is `awaiting` has
        not yet come back after an outage. A change of dimension that the skill did not go for
        interrupts it, unless it `may_change_dimension`: the job then belongs where the skill ends.
        """
        try:
            return await self.perform(skill, Progress(), may_change_dimension=may_change_dimension)
        except BodyError as error:
            # These are the same whatever state the server is in.
            is_plain = error.recovery in (Recovery.GIVE_UP, Recovery.INTERRUPTED)
            if self.turn.priority is not Priority.JOB or is_plain or error.reason == Reason.DIED:
                raise
            world, away = self.world, trio.current_time() - self.bot.rejoined_at
            if world.answers_round_trips:
                await world.round_trip()  # A stall takes a moment to show.
            if world.is_held_up:
                why = "the server is frozen or stalled"
            elif awaiting and error.reason == Reason.NO_TARGET and away < _REJOINING_SECONDS:
                why = f"{awaiting} is not back since the server went away"
            else:
                raise
        return await self.rest(_LOOK_AGAIN_SECONDS, why)

    async def perform(
        self,
        skill: Skill[Result],
        progress: Progress,
        priority: Priority | None = None,
        *,
        may_change_dimension: bool = False,
    ) -> Result:
        """`act` with no excuses, and at another `priority` if given."""
        bot, turn, asked_in = self.bot, self.turn, self.world.dimension
        if (priority or turn.priority) is Priority.JOB:
            await turn.wait_for_body()
        async with bot.body_lock.take(priority or turn.priority, turn.record.title) as turn.lease:
            runner = bot.skill_runner
            await self.check_world()
            dimension = asked_in if self._crosses else self.dimension
            if self.world.dimension != dimension:
                raise BodyError(f"we are now {self.here().venue}", reason=Reason.RESPAWNED)
            world, rules = runner.parts.world, attrs.evolve(bot.settings.travel, longest_dig=inf)
            turn.first_seen = turn.first_seen or (world.refusals, world.pose.position.cell)
            if not any(act is progress for act in turn.acts):
                turn.acts.append(progress)
            request = RunSkill(skill, turn.lease, progress, rules, world.arrival.moves, dimension)
            try:
                if may_change_dimension:
                    self._move_to("")
                    await self.save()
                request = attrs.evolve(request, crosses=may_change_dimension, work=self.work)
                return await runner.ask(request)
            finally:
                if priority:  # Or it would count as a call, and the job would pause after it.
                    bot.body_lock.demote(turn.lease, Priority.JOB)
                if may_change_dimension and bot.in_world and bot.world is world:
                    self._move_to(world.dimension)
                position = world.pose.position.cell._asdict()
                turn.record.checkpoint = Checkpoint(now_ms(), position, turn.record.progress.done)
                if progress == Progress():
                    turn.acts = [act for act in turn.acts if act is not progress]

    async def check_world(self) -> None:
        """Raise `BodyError` unless we are where the job must be, or know the way there."""
        await self.bot.settled()
        here, venue = self.here(), self.turn.record.venue
        if venue and not self.can_reach(venue):
            raise BodyError(
                here.why_not(venue) or f"we are now {here.venue}", reason=Reason.RESPAWNED
            )
        for record in (self.turn.record, self.record):
            if record.venue and not record.venue.dimension:
                record.meta.venue = attrs.evolve(record.venue, dimension=here.venue.dimension)

    def _move_to(self, dimension: str) -> None:
        """For this job, and those that it is a child of."""
        for record in (self.record, *(context.record for context in self.turn.contexts)):
            record.meta.venue = record.venue and attrs.evolve(record.venue, dimension=dimension)
