import attrs

from actors.builder.restoration import Restoration
from actors.events import one_line, quoted
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds import commanding, restoring, unrecorded
from actors.recall.works import Remembered


@attrs.define
class State(restoring.RestoringState):
    key: str | None = None
    """Of what it undoes. Once that is forgotten, another is the latest."""
    title: str = ""


@attrs.frozen
class UndoJob(JobKind[State]):
    name = "undo"
    state_type = State
    unit = "blocks"
    means = ("gather",)
    is_one_work = False

    called: str | None = None
    """The name of a build. None is the last job or call that changed blocks."""
    gather: bool = False
    """Obtain the tools, and the very blocks that stood there."""
    mode: str | None = None
    """One of `commanding.MODES`. None is as it was built."""

    def __str__(self) -> str:
        return f"undo {one_line(self.called or 'the last change', 60)}"

    async def check(self, view: JobView) -> None:
        _, plan = await self._plan(view)
        if not self.gather:
            restoring.check_tools(plan)

    async def preview(self, view: JobView) -> Preview:
        work, plan = await self._plan(view)
        what = Preview([], dict(plan.uses), notes=[f"this undoes {_title(work)}"])
        what = commanding.foreseen(what) if work.by_commands else what
        return await restoring.restoring_first(view, plan, what, gathers=self.gather)

    async def run(self, job: JobContext[State]) -> str:
        works, state = job.recall.works, job.state
        if state.key is None:
            meant = await works.meant(self.called)
            state.key, state.title = meant.key, _title(meant)
            await job.save()
        left = ""
        if work := next((each for each in await works.here() if each.key == state.key), None):
            work = await self._in_mode(job, work)
            await unrecorded.catch_up(job, work)
            await restoring.take_frames(job, work, None)
            rows = await restoring.hand_over(job, work)
            work = attrs.evolve(work, blueprint=None, laid_by=job.key, is_surveyed=False)
            await works.lay(work, rows)
            left = (await restoring.restore(job, work, gathers=self.gather)).remark
        return f"undid {state.title}: {state.taken} blocks taken down, {state.put} put back{left}"

    async def _plan(self, view: JobView) -> tuple[Remembered, Restoration]:
        work, world = (
            await self._in_mode(view, await view.recall.works.meant(self.called)),
            view.world,
        )
        changes = await restoring.hand_over(view, work)
        frames = await restoring.frames_of(world, work, None)
        plan = await restoring.assess(world, changes, frames=frames, by_commands=work.by_commands)
        if work.by_commands:
            await commanding.checked_fills(world, plan.outcome(world))
        for cell in (*plan.take, *plan.put, *plan.unloaded):
            world.limits.check_distance(world.pose.position, cell.centre)
        return work, plan

    async def _in_mode(self, view: JobView, work: Remembered) -> Remembered:
        """Raises `BodyError` if we may not undo it so."""
        mode = self.mode or (commanding.BY_COMMANDS if work.by_commands else None)
        await commanding.check_mode(view, mode)
        return attrs.evolve(work, by_commands=mode == commanding.BY_COMMANDS)


def _title(work: Remembered) -> str:
    return quoted(work.name or work.title, 80)
