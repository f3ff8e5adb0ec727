"""Taking our blocks back and putting back what they replaced, as a part of a job."""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import attrs

from actors.body import Body
from actors.builder import history, unframing
from actors.builder.blueprint import ORIGIN, Wanted, blueprint_of
from actors.builder.frames import frames_by_wall
from actors.builder.report import BuildReport, summarise
from actors.builder.restoration import FILLED, Restoration, drops_of, fitting, restoration
from actors.builder.site import BuildSite
from actors.builder.stored import from_bytes
from actors.game import BlockPos, Face
from actors.gate import whose_drop
from actors.hands.evidence import trying_cell
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.building import BuildState, building
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.kinds.restoring_commands import CommandRounds
from actors.recall.works import MOST_CHANGES, Change, Remembered
from actors.runtime import BodyError, Full, Reason, off_loop
from actors.skills.items import pickup, windows
from actors.skills.travel import goto
from actors.world import Entity, Terrain, World
from actors.world.claims import Claim, Maker
from actors.world.journal import Work
from actors.world.limits import Area

_AT_ONCE = 32
"""How far from the first cell the others may lie that are worked on with it."""
_SCATTER, _HEADROOM = 6, 3
_MOST_IDLE_ROUNDS = 6


@attrs.define
class RestoringState(BuildState):
    taken: int = 0
    put: int = 0
    loose: list[str] = attrs.Factory(list)
    """The items that may be lying about, until we have picked them up."""
    of_others: dict[str, int] | None = None
    """What we last carried that is somebody's."""


async def site_of(world: World, work: Remembered, *, replace: bool = False) -> BuildSite | None:
    """Of its blueprint, if it has one."""
    if work.blueprint is None or work.origin is None:
        return None
    blueprint = await off_loop(partial(from_bytes, world.game.blocks, work.blueprint))
    return BuildSite(world, blueprint, work.origin, replace)


async def hand_over(
    view: JobView, work: Remembered, new: BuildSite | None = None, origin: BlockPos | None = None
) -> dict[BlockPos, Change]:
    """See `history.handed_over`. It writes nothing. Raises `BodyError`."""
    stays = new is not None and origin == work.origin
    if work.size >= MOST_CHANGES and not stays:
        why = f"it has changed over {MOST_CHANGES:,} blocks, which is more than we remember"
        raise BodyError(why, reason=Reason.NOT_ALLOWED, hint="build air over it, with replace")
    changes, old = await view.recall.works.changes(work.key), await site_of(view.world, work)
    compare = partial(history.handed_over, view.world.terrain.frozen(), changes, old, new)
    return await off_loop(partial(compare, is_surveyed=work.is_surveyed, stays=stays))


async def frames_of(world: World, work: Remembered, new: BuildSite | None) -> list[Entity]:
    """Those that are to go. Only its blueprint tells them for ours, so they go before that does."""
    old = await site_of(world, work)
    return unframing.outdated(old, new) if old else []


async def take_frames(job: JobContext[Any], work: Remembered, new: BuildSite | None) -> None:
    with job.working_on(Work(work.title, work.key, restores=True)):
        for frame in await frames_of(job.world, work, new):
            await job.act(partial(unframing.take_down, frame=frame))


async def assess(
    world: World,
    changes: history.Changes,
    new: BuildSite | None = None,
    spared: Mapping[BlockPos, str] | None = None,
    reserved: Counter[str] | None = None,
    *,
    frames: Collection[Entity] = (),
    by_commands: bool = False,
) -> Restoration:
    """The `frames` are to go too. Raises `BodyError` if the user protects any of it."""
    seen = world.terrain.frozen(), world.claims.frozen()
    found = await off_loop(partial(history.differences, *seen, changes, new))
    walls = (wall for wall, frame in frames_by_wall(world) if frame not in frames)
    framed = {wall: "it holds up a frame that stays" for wall in walls if wall in found.standing}
    plan = restoration(
        world, found, {**framed, **(spared or {})}, reserved or Counter(), by_commands=by_commands
    )
    plan.returns += unframing.items_of(frames)
    for cell in (*plan.take, *plan.put, *plan.unloaded):
        world.check_may_change(cell)
    return plan


def check_tools(plan: Restoration) -> None:
    if lacking := _lacking_tools(plan):
        hint = 'add "gather":true to make it first; or obtain it, then call again'
        raise BodyError(f"we need {'; '.join(lacking)}", reason=Reason.NO_TOOL, hint=hint)


def _lacking_tools(plan: Restoration) -> list[str]:
    return [f"a {tool} or better, to get the {name} back" for tool, name in plan.tools.items()]


async def restoring_first(
    view: JobView, plan: Restoration, then: Preview, *, gathers: bool
) -> Preview:
    """The dry run of a job that will `restore`, and `then` do the rest."""

    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{count} {name}" for name, count in counts.most_common())

    needs = await _obtainable(view, plan.exact) if gathers else {}
    steps, notes = [], []
    if plan.take:
        gain = f", for {listed(plan.returns)}" if plan.returns else ""
        steps.append(f"take down {len(plan.take)} blocks{gain}")
    if plan.put:
        steps.append(
            f"put back {listed(Counter(needs) or plan.uses or Counter(blocks=len(plan.put)))}"
        )
    if plan.unloaded:
        steps.append(f"restore {len(plan.unloaded)} cells that are not loaded, if they need it")
    if plan.containers:
        notes.append("a container stays unless we find it empty")
    if plan.returns and len(fitting(view.world, plan.take)) < len(plan.take):
        notes.append("we cannot carry all that comes back, so the job will stop for room")
    mended = tuple(f"{name} comes back" for name in needs) + tuple(
        f"we have no {n} " for n in needs
    )
    lost = {cell: why for cell, why in plan.lost.items() if not why.startswith(mended)}
    notes += [line for causes in (plan.left, lost, plan.broken) for line in summarise(causes)]
    work = attrs.evolve(then, steps=[*steps, *then.steps], notes=[*notes, *then.notes])
    if not gathers:
        return attrs.evolve(work, shortages=[*_lacking_tools(plan), *work.shortages])
    return await gathering_first(
        view, dict.fromkeys(plan.tools, 1) | (Counter(needs) - plan.returns), work
    )


async def look_into(
    job: JobContext[Any], cells: Collection[BlockPos], *, on_foot: bool = False
) -> dict[BlockPos, str]:
    """Which of these containers must stay, and why. `on_foot`, of those that we can get to."""

    async def look(body: Body, cell: BlockPos) -> str | None:
        body = body.on_foot() if on_foot else body
        with trying_cell():
            async with windows.opened(body.naming(cell), cell, lambda _: True) as window:
                return FILLED if window.totals(window.inner) else None
        return None if on_foot else "we could not open it to see that it is empty, so it stays"

    return {cell: why for cell in cells if (why := await job.act(partial(look, cell=cell)))}


async def restore(
    job: JobContext[Any],
    work: Remembered,
    new: BuildSite | None = None,
    reserved: Counter[str] | None = None,
    *,
    gathers: bool,
) -> Restoration:
    """Restore the cells that are due, and forget them. Returns what is left.

    Raises `BodyError` if that is more than it meant to leave.
    """
    return await _Restoring(job, work, new, reserved or Counter(), gathers).run()


@attrs.define
class _Restoring:
    _job: JobContext[RestoringState]
    _work: Remembered
    _new: BuildSite | None
    _reserved: Counter[str]
    _gathers: bool
    _spared: dict[BlockPos, str] = attrs.Factory(dict)
    _failed: dict[BlockPos, str] = attrs.Factory(dict)
    _size: int = 0
    _tried: set[BlockPos] = attrs.Factory(set)
    """The containers that we went to look into before anything was taken down by commands."""

    async def run(self) -> Restoration:
        job, works, key = self._job, self._job.recall.works, self._work.key
        least, idle, may_gather, has_collected = None, 0, self._gathers, False
        while True:
            changes = await works.changes(key)
            due = [cell for cell, change in changes.items() if change.is_due]
            spared = self._spared | self._failed
            plan = await assess(
                job.world,
                changes,
                self._new,
                spared,
                self._reserved,
                by_commands=self._work.by_commands,
            )
            self._size = plan.size
            idle = 0 if least is None or plan.size < least else idle + 1
            least = plan.size if idle == 0 else least
            if plan.tools and self._gathers:
                await self._gather(dict.fromkeys(plan.tools, 1))
                plan.tools.clear()
            check_tools(plan)
            if due and not (has_collected or plan.take):
                await self._collect(due, plan)
                has_collected = True
            elif may_gather and not plan.take and (needs := await _obtainable(job, plan.exact)):
                await self._gather(needs)
                may_gather, least = False, None
            elif plan.size == 0 or idle > _MOST_IDLE_ROUNDS:
                break
            else:
                with job.working_on(Work(self._work.title, key, restores=True)):
                    await self._go_on(plan)
                has_collected &= not (plan.take or plan.unloaded)
        failed = {cell: why for cell, why in self._failed.items() if plan.left.pop(cell, None)}
        failed |= dict.fromkeys(
            (*plan.take, *plan.put, *plan.unloaded), "it does not stay restored"
        )
        job.result.update(plan.particulars())
        if failed:
            why = f"{len(failed)} cells are not restored; {'; '.join(summarise(failed))}"
            raise BodyError(why, reason=Reason.INCOMPLETE, hint="deal with those, and call again")
        in_use = {cell for cell in due if self._new and self._new.wanted(cell)}
        await works.settle(key, set(due) - in_use - plan.later, in_use - plan.later)
        return plan

    async def _gather(self, needs: Mapping[str, int]) -> None:
        """Without using up what is reserved."""
        await gather(self._job, Counter(needs) + (self._reserved & self._job.world.slots.totals()))

    async def _go_on(self, plan: Restoration) -> None:
        job, containers = self._job, plan.containers
        if self._work.by_commands and (plan.take or plan.put):
            await CommandRounds(job, self._new, self._spared, self._failed, self._tried).go_on(plan)
        elif plain := {cell: there for cell, there in plan.take.items() if cell not in containers}:
            await self._take(_near(max(plain, key=lambda cell: cell.y), plain))
        elif containers:
            self._failed.clear()  # One of them may be what was in the way.
            # Last, since what lay on a lid is gone by then. Each goes as soon as it is seen empty.
            for cell in containers:
                self._spared |= await look_into(job, [cell])
                if cell not in self._spared:
                    await self._take({cell: plan.take[cell]})
        elif put := {cell: was for cell, was in plan.put.items() if cell in plan.in_turn}:
            for cells in _in_order(job.world.terrain, put):
                await self._put(cells, plan)
        else:
            await job.act(partial(goto.come_in_sight_of, cell=plan.unloaded[0]))

    async def _take(self, standing: Mapping[BlockPos, Wanted]) -> None:
        job, world, state = self._job, self._job.world, self._job.state
        if not (cells := fitting(world, standing)):
            raise Full("we have no room for the materials", hint="store some things, then resume")
        state.loose = sorted(
            {*state.loose, *(item for item, _ in drops_of(world, standing).values())}
        )
        await job.save()
        # As scaffolds they may be dug, and whatever somebody puts in the place of one may not.
        ours = ((cell, Claim(standing[cell].block.name, Maker.SCAFFOLD)) for cell in cells)
        world.claims.set_claims(ours)
        await self._build(dict.fromkeys(cells, Wanted(world.game.blocks.named("air"))))

    async def _put(self, cells: Mapping[BlockPos, Wanted], plan: Restoration) -> None:
        await self._build(cells, as_ground=True)
        claims = self._job.world.claims
        exact = (cell for cell in cells if cell not in plan.lost and claims.is_ours(cell))
        claims.set_claims((cell, None) for cell in list(exact))

    async def _build(self, cells: Mapping[BlockPos, Wanted], **options: bool) -> None:
        job, state, world = self._job, self._job.state, self._job.world
        cleared, taken, put, size = state.cleared, state.taken, state.put, self._size

        def tell(report: BuildReport) -> None:
            state.cleared, state.of_others = cleared, dict(world.drops.of_others)
            state.taken, state.put = taken + report.cleared, put + report.placed
            self._size = max(size - report.right, 0)
            job.report("restoring", done := state.taken + state.put, done + self._size)
            job.result.update(takenDown=state.taken, putBack=state.put)

        report = await building(job, blueprint_of(cells), ORIGIN, tell, **options)
        for cell, why in (report.failed | report.skipped).items():
            # A plant may have nothing to grow on any more, and water nothing to hold it.
            block = cells[cell].block
            is_excused = block.liquid or (not block.air and block.hardness == 0)
            (self._spared if is_excused else self._failed)[cell] = why

    async def _collect(self, cells: Collection[BlockPos], plan: Restoration) -> None:
        """Before a hole is filled over them. After a restart we know ours only by name."""
        job, state = self._job, self._job.state
        area = Area.around(cells).grown(_SCATTER)
        names = {*state.loose, *plan.exact - job.world.slots.totals()}

        async def collect(body: Body) -> None:
            drops, here = body.world.drops, body.world.pose.position
            lying = [e for e in body.world.entities.of_kind("item") if e.position.cell in area]
            for drop in sorted(lying, key=lambda drop: drop.position.distance(here)):
                if drop.stack and drop.stack.name in names:
                    drops.adopt(drop)
                    if whose_drop(body.world, drop).is_free:
                        await pickup.pick_up_or_note(body, drop)

        with job.working_on(Work(self._work.title, self._work.key, restores=True)):
            await job.act(collect)
        state.loose = []


async def _obtainable(view: JobView, needs: Mapping[str, int]) -> dict[str, int]:
    return {
        name: count
        for name, count in ({} if view.world.vitals.creative else needs).items()
        if not (await gathering_first(view, {name: count}, Preview([]))).shortages
    }


def _near(first: BlockPos, cells: Mapping[BlockPos, Wanted]) -> dict[BlockPos, Wanted]:
    around = Area(first, first).grown(_AT_ONCE)
    return {cell: wanted for cell, wanted in cells.items() if cell._replace(y=first.y) in around}


def _in_order(terrain: Terrain, put: Mapping[BlockPos, Wanted]) -> list[dict[BlockPos, Wanted]]:
    """A tunnel is filled from its far end, a column at a time. What is open above comes last."""

    def is_covered(cell: BlockPos) -> bool:
        while cell in put:
            cell = cell.beside(Face.UP)
        over = (cell.offset(0, rise, 0) for rise in range(_HEADROOM))
        return any(
            terrain.blocks.is_cube[terrain.state(*at)]
            and not terrain.block(at).name.endswith("_leaves")
            for at in over
        )

    covered = [cell for cell, was in put.items() if was.other_half is None and is_covered(cell)]
    columns = itertools.groupby(covered, key=lambda cell: cell[::2])
    return [{cell: put[cell] for cell in cells} for _, cells in columns] or [
        _near(next(iter(put)), put)
    ]
