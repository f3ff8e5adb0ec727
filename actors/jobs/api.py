"""`bot.jobs`: work that goes on between calls."""

import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import attrs
import trio

from actors.connection.address import Address
from actors.context import BotContext
from actors.inventory import CloseWindow
from actors.jobs import tool_plan
from actors.jobs.clerk import Clerk
from actors.jobs.kind import JobKind, Preview, objective_of
from actors.jobs.ledger import Ledger
from actors.jobs.record import Here, Home, JobRecord, JobStatus
from actors.jobs.scene import Scene
from actors.jobs.scheduler import Scheduler
from actors.jobs.tool_plan import StepRunner
from actors.jobs.view import Job, view_of
from actors.recall import Recall
from actors.runtime import BodyError, Busy, Reason
from actors.watchdog import Cause
from actors.world import Progress

Spec = Mapping[str, Any]


class Jobs:
    """Jobs run one at a time, yield to actions, and outlast a death, a drop and the process.

    Where `job_id` may be None, that means the running job, else the live one changed last.
    An unknown id raises `BodyError`. So does ending, noting or planning a job if that cannot be
    saved, though it then holds until the process ends.
    """

    def __init__(self, context: BotContext, recall: Recall) -> None:
        self._context, self._recall, settings = context, recall, context.settings
        self._scene = Scene(
            context.body_lock,
            lambda: context.skill_runner,
            lambda: self._last_here() if context.in_world else None,
            context.settled,
            lambda: recall,
            lambda: attrs.evolve(context.settings.travel, longest_dig=math.inf),
            lambda: context.rejoined_at,
        )
        path = settings.memory_dir / "tasks.json" if settings.memory_dir else None
        self._ledger = Ledger(path, lambda text: context.watchdog.trigger(Cause.NOTICE, text))
        self._runner = Scheduler(self._ledger, self._scene, context.watchdog)
        self._clerk = Clerk(self._ledger, self._runner, self._here)
        self._opening = trio.Lock()

    async def run(self) -> None:
        """As long as the bot lives."""
        await self._runner.run()

    # Starting

    async def start(self, kind: str, spec: Spec) -> Job:
        """Queue a goal, or return the live job that has this very goal, resumed if it was blocked.

        A live job that differs only in its means, such as a build's `replace`, takes the new ones.
        Raises `BodyError` or `UnknownName` for one that cannot start.
        """
        goal = await self._prepared(kind, spec)
        async with self._opening:
            task = await self._clerk.twin_of(kind, goal)
            if task is None:
                await goal.check(self._scene)
                task = self._clerk.new(kind, goal)
                await self._ledger.add(task)
        await self._runner.schedule()
        return self._view(task)

    async def preview(self, kind: str, spec: Spec) -> Preview:
        """What `start` would do, without doing it."""
        return await (await self._prepared(kind, spec)).preview(self._scene)

    async def attempt(
        self, kind: str, spec: Spec, seconds: float, progress: Progress, *, record: bool = False
    ) -> Job:
        """Do it now, as an action, and let what is left after `seconds` go on as the job.

        Until then a failure ends it, and so does cancelling. It enters the ledger only if it goes
        on, or with `record`. A live job with this goal is moved to the front and waited for.
        """
        deadline, runner = trio.current_time() + seconds, self._runner
        goal = await self._prepared(kind, spec)
        async with self._opening:
            earlier = await self._clerk.twin_of(kind, goal)
            task, joined = earlier or self._clerk.new(kind, goal), earlier is not None
            if joined:
                runner.desk(task).rank = trio.current_time()
                runner.stir()
            else:
                await runner.attend(task)
        before = runner.deeds(task) if joined else None
        try:
            if record and not joined:
                await self._ledger.add(task)
            with trio.move_on_at(deadline):
                await runner.changed.until(lambda: self._has_stopped(task, joined=joined))
            if not joined and task.status.live:
                if task.id is None:
                    await self._ledger.add(task)
                runner.detach(task)
        except trio.Cancelled:
            if not joined and task.status.live:
                with trio.CancelScope(shield=True):
                    await self._end(task, JobStatus.CANCELLED, "its call was cancelled")
                    await self._synced(task)
            raise
        finally:
            progress.merge(runner.deeds(task), before)
        job = self._view(task)
        return attrs.evolve(job, error=runner.desk(task).error or job.error)

    # Looking

    @property
    def current(self) -> Job | None:
        """The one that is running."""
        recorded = [task for task in self._runner.active if task.id]
        return self._view(recorded[-1]) if recorded else None

    @property
    def problems(self) -> Sequence[str]:
        """With the ledger's file."""
        return self._ledger.problems

    @property
    def unsaved(self) -> Sequence[str]:
        """Those of the `problems` for which no job would outlast the process."""
        return self._ledger.unsaved

    async def all(self) -> Sequence[Job]:
        """Newest first, those that have ended included."""
        await self._ledger.sync()
        return [self._view(task) for task in reversed(self._ledger.tasks)]

    async def get(self, job_id: str | None = None) -> Job:
        return self._view(await self._clerk.find(job_id))

    async def wait(self, job_id: str | None = None, seconds: float = math.inf) -> Job:
        """Until it ends or is blocked, or for `seconds`. Cancelling leaves it running."""
        task = await self._clerk.find(job_id)
        await self._runner.changed.until(lambda: self._has_stopped(task), seconds)
        return self._view(task)

    # Steering

    async def resume(self, job_id: str | None = None, *, force: bool = False) -> Job:
        """Forgive its failures and queue it. One that names no server takes the present one.

        If we doubt that this is its world, this says that it is. With `force` it says so even of
        one that looks different.
        """
        task = await self._clerk.find_live(job_id)
        await self._context.settled()
        here, home = self._here(), task.home
        is_stray = home and here.suits(home) and not here.is_world_of(home)
        if home and is_stray and (force or here.may_be_world_of(home)):
            await self._recall.same_world(home.key)
        if task.status is JobStatus.RUNNING and task.home is not None:
            self._clerk.settle_here(task)
        else:
            self._clerk.revive(task)
        await self._runner.schedule()
        return await self._synced(task)

    async def cancel(self, job_id: str | None = None, why: str | None = None) -> Job:
        """Returns once it has let go of the body."""
        task = await self._clerk.find_live(job_id)
        await self._end(task, JobStatus.CANCELLED, why)
        return await self._saved(task)

    async def finish(self, job_id: str | None = None, why: str | None = None) -> Job:
        """Declare it done, whatever the server says."""
        summary = f"marked as done{f': {why}' if why else ''}"
        task = await self._clerk.find_live(job_id)
        if job_id is None and sum(each.status.live for each in self._ledger.tasks) > 1:
            raise _unnamed("several jobs are unfinished", task)
        await self._end(task, JobStatus.DONE, summary)
        return await self._saved(task)

    async def stop(self, why: str) -> Sequence[Job]:
        """Cancel every job that would run by itself for this player on this server."""
        await self._ledger.sync()
        here, runner = self._last_here(), self._runner
        queued = [
            task
            for task in self._ledger.tasks
            if here and (home := task.home) and home.player == here.home.player
            if here.is_world_of(home) or str(Address.read(home.server)) == here.home.server
            if task.status is not JobStatus.BLOCKED
        ]
        tasks = [task for task in dict.fromkeys(runner.active + queued) if task.status.live]
        for task in tasks:
            task.become(JobStatus.CANCELLED, why)
        for task in tasks:
            await runner.halt(task)
        recorded = [task for task in tasks if task.id]
        await (self._ledger.save() if recorded else self._ledger.sync())
        return list(map(self._view, recorded))

    async def halt(self, why: str) -> Sequence[Job]:
        """`stop`, and also interrupt every action and close any window."""
        context = self._context
        try:
            return await self.stop(why)
        finally:
            await context.body_lock.evict(why)
            if context.in_world and context.world.slots.open:
                await context.act(why, lambda body: body.inventory.ask(CloseWindow(body.lease)))

    async def forget(self, job_id: str | None = None) -> Job:
        """Remove it from the ledger, cancelling it first if need be."""
        task = await self._clerk.find(job_id)
        if task.status.live:
            await self._end(task, JobStatus.CANCELLED, "forgotten")
        self._ledger.tasks = [each for each in self._ledger.tasks if each is not task]
        return await self._saved(task)

    async def note(self, job_id: str | None, text: str) -> Job:
        task = await self._clerk.find(job_id)
        task.note(text)
        return await self._saved(task)

    def held_off(self) -> AbstractContextManager[None]:
        """Keep jobs from taking the body between the actions of the block."""
        return self._runner.held_off()

    # Plans

    async def plan(self, job_id: str | None, steps: Sequence[Spec]) -> Job:
        """Replace its steps, each {id, op, args}. While any is left, only `advance` moves it on."""
        task = await self._clerk.find_live(job_id)
        if job_id is None:
            raise _unnamed("a plan replaces the goal of a job", task)
        self._context.settings.limits.check_plan(len(steps))
        tool_plan.replace(task, steps)
        await self._runner.halt(task)
        return await self._saved(task)

    async def planned(self) -> str | None:
        """The id of the live job with steps that was changed last."""
        await self._ledger.sync()
        tasks = [task for task in reversed(self._ledger.tasks) if task.status.live and task.steps]
        last = max(tasks, key=lambda task: task.record.get("updatedAt") or 0, default=None)
        return last.id if last else None

    async def mark(
        self, job_id: str | None, step: str | None, status: str, note: str | None = None
    ) -> Job:
        """Set a step, or the current one, to one of `STEP_STATES`."""
        task = await self._clerk.find_live(job_id or await self.planned())
        tool_plan.mark(task, step, status, note)
        return await self._saved(task)

    async def advance(self, job_id: str | None, run: StepRunner, limit: int) -> Job:
        """Run up to `limit` steps of its plan. Raises the `BodyError` of one that fails."""
        task = await self._clerk.find_live(job_id or await self.planned())
        desk = self._runner.desk(task)
        if desk.advancing:
            raise Busy(f"another call is running the steps of {task.id}")
        desk.advancing = True
        try:
            if not await self._ledger.claim(task):
                raise Busy(f"another process is running {task.id}")
            self._clerk.settle_here(task)
            task.become(JobStatus.RUNNING)
            await tool_plan.advance(task, run, self._follow, limit)
        finally:
            desk.advancing = False
            if task.status is JobStatus.RUNNING:
                task.become(JobStatus.WAITING)
        return await self._synced(task)

    async def _follow(self, job_id: str) -> None:
        job = await self.wait(job_id)
        if job.status is not JobStatus.DONE:
            raise job.error or BodyError(f"{job.id} was {job.status}", reason=Reason.CANCELLED)

    async def _prepared(self, kind: str, spec: Spec) -> JobKind:
        goal = objective_of(kind, spec)
        await self._context.settled()
        return await goal.prepare(self._scene)

    async def _end(self, task: JobRecord, status: JobStatus, why: str | None) -> None:
        task.become(status, why)
        await self._runner.halt(task)

    async def _saved(self, task: JobRecord) -> Job:
        self._runner.stir()
        await self._ledger.save()
        return self._view(task)

    async def _synced(self, task: JobRecord) -> Job:
        self._runner.stir()
        await self._ledger.sync()
        return self._view(task)

    def _has_stopped(self, task: JobRecord, *, joined: bool = True) -> bool:
        idle = task not in self._runner.active
        return idle and (not joined or not task.status.live or task.status is JobStatus.BLOCKED)

    def _view(self, task: JobRecord) -> Job:
        desk = self._runner.desk(task)
        if desk.shift:
            desk.shift.measure()
        return view_of(task, self._runner.obstacle(task), self._runner.deeds(task), desk.wake_seq)

    def _last_here(self) -> Here | None:
        """It stays known after the connection has ended."""
        context, state = self._context, self._context.connection()
        if state.target is None or state.name is None:
            return None
        dimension = context.world.dimension if context.in_world else ""
        home = Home(str(Address.of(state.target)), state.name, dimension, context.whereabouts.key)
        return Here(home, context.whereabouts)

    def _here(self) -> Here:
        """Raises `Disconnected`."""
        dimension = self._context.world.dimension
        return self._last_here() or Here(Home("", "", dimension), self._context.whereabouts)


def _unnamed(why: str, current: JobRecord) -> BodyError:
    return BodyError(
        f'{why}, so "taskId" must say which; the current one is {current.id} ({current.goal})',
        reason=Reason.BAD_ARGUMENT,
        hint="mc_task lists them; mc_sequence runs steps without a job",
    )
