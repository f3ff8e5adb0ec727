import math
from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body, Skill
from actors.game import BlockPos, Face
from actors.hands import aim
from actors.hands.speed import uses_left
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.finding import remembered
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first, tools_to_dig
from actors.jobs.kinds.site import Site, SiteState
from actors.jobs.kinds.store import StoreJob
from actors.jobs.retry import Final
from actors.movement import Goal
from actors.obtain import ObtainRun, ObtainState
from actors.obtain.tunnel import Layout, Tunnel
from actors.obtain.tunnelling import TORCH_EVERY, dig_tunnel, foreseen_end
from actors.runtime import BodyError, Catching, Reason, trying_target
from actors.skills.travel import goto
from actors.world import World
from actors.world.light import FULL, light_at

MODES = ("corridor", "staircase", "staircase_up", "mine")
_HEADINGS = (Face.SOUTH, Face.WEST, Face.NORTH, Face.EAST)
"""By quarter turns of the yaw."""
_LONGEST, _LONGEST_BRANCH = 512, 64
_IRON_DEPTH, _LEAST_COVER, _BEDROCK = 16, 8, 5
_DIGS_PER_STEP, _MOST_TORCHES, _FILLERS = 3, 64, 16
_SHORTAGES = (Reason.NO_TOOL, Reason.NO_ITEM, Reason.FULL)
_MOST_TRIPS = 4
"""For supplies, with no step dug in between."""


@attrs.define
class State(SiteState):
    tunnel: Tunnel | None = None
    lacks: str | None = None
    """The reason why the digging last had to stop."""
    found: list[str] = attrs.Factory(list)
    """The kinds of item that its digging has dropped."""
    haul: dict[str, int] = attrs.Factory(dict)
    """What it has dug and we still carry."""
    stored: dict[str, int] = attrs.Factory(dict)
    inventory: ObtainState = attrs.Factory(ObtainState)
    """As `obtain` keeps it: what is rubble, and where we died."""


@attrs.frozen
class TunnelJob(JobKind[State]):
    name = "tunnel"
    state_type = State
    unit = "blocks"

    site: Site = attrs.Factory(Site)
    """Without one it begins where the bot stands, since home is no place to dig through."""
    mode: str = "corridor"
    direction: str | None = None
    """None is the way that the bot faces."""
    count: int | None = None
    depth: int | None = None
    radius: int = 8
    """The length of a mine's branches."""

    def __str__(self) -> str:
        heading = f" {self.direction}" if self.direction else ""
        return f"dig a {self.mode.replace('_', ' ')}{heading}{self.site}"

    async def prepare(self, view: JobView) -> Self:
        self.site.check(view.world)
        check_range("count", self._length, _LONGEST)
        check_range("radius", self.radius, _LONGEST_BRANCH)
        if self.mode not in MODES:
            raise _bad(f'"mode" must be one of {", ".join(MODES)}')
        if self.direction not in (None, *(face.name.lower() for face in _HEADINGS)):
            raise _bad('"direction" must be north, east, south or west')
        if self.depth is not None and self.mode == "corridor":
            raise _bad('a corridor is level; for a "depth", ask for a staircase or a mine')
        if self.depth is not None and self.count is not None and self.mode != "mine":
            raise _bad('a staircase takes "count" or "depth", not both')
        return self

    async def check(self, view: JobView) -> None:
        self._layout(view.world, await self._start(view))

    async def preview(self, view: JobView) -> Preview:
        layout = self._layout(view.world, await self._start(view))
        heading, stairs = layout.heading.name.lower(), abs(layout.depth - layout.start.y)
        steps = [f"dig {stairs} stairs {heading} from {layout.start} to y={layout.depth}"]
        steps = steps if stairs else []
        steps += [f"dig {layout.length} blocks {heading} to {layout.end}"] if layout.length else []
        if layout.branches:
            steps.append(f"dig {layout.branches} branches of {layout.branch} blocks from that")
        stores = await remembered(view, "chest", ours=True)
        steps.append("put the haul in our chests" if stores else "bring the haul back")
        obstacle = foreseen_end(view.world, layout)
        own = Preview(steps, shortages=[obstacle] if obstacle else [])
        return await gathering_first(view, _kit(view.world, layout.steps), own)

    async def run(self, job: JobContext[State]) -> str:
        state = job.state
        if state.tunnel is None:
            layout = self._layout(job.world, await self._start(job))
            state.tunnel, state.centre = Tunnel(layout, layout.start), layout.start
            await job.save()
        tunnel, trips = state.tunnel, Counter[int]()
        run = await fetch_after_death(job, state.inventory)
        while not tunnel.has_ended:
            await self._equip(job, tunnel)
            with Catching(*_SHORTAGES) as short:
                await _hauling(job, tunnel, partial(_dig, tunnel, run))
            state.lacks = short.error.reason if short.error else None
            trips[tunnel.steps] += 1
            if short.error and trips[tunnel.steps] > _MOST_TRIPS:
                raise short.error
        await self._bring_home(job, tunnel)
        if tunnel.obstacle:
            why, reason, hint = tunnel.obstacle
            tunnel.obstacle, tunnel.has_ended = None, False
            raise Final(f"it ends at {tunnel.tip}: {why}", reason=reason, hint=hint)
        job.report("done", tunnel.steps, tunnel.steps)
        where = "in our chests" if state.stored and not state.haul else "carried"
        return f"dug {tunnel.steps} blocks of tunnel, to {tunnel.tip}; the haul is {where}"

    @property
    def _length(self) -> int:
        return 16 if self.count is None else self.count

    async def _start(self, view: JobView) -> BlockPos:
        if self.site.is_given:
            return await self.site.locate(view)
        return view.parts.planner.standing().cell

    def _layout(self, world: World, start: BlockPos) -> Layout:
        """Raises `BodyError` if it would leave the world, or the user's limits."""
        facing = _HEADINGS[round(world.pose.yaw / 90) % 4]
        heading = Face[self.direction.upper()] if self.direction else facing
        is_outdoors = light_at(world.game, world.terrain, start).sky > FULL // 2
        depth, lowest = self.depth, world.terrain.min_y + _BEDROCK
        if self.mode == "corridor":
            layout = Layout(start, heading, start.y, self._length)
        elif self.mode == "mine":
            usual = max(min(_IRON_DEPTH, start.y - _LEAST_COVER), min(lowest, start.y))
            depth = (usual if is_outdoors else start.y) if depth is None else depth
            layout = Layout(start, heading, depth, self._length, self.radius)
        elif depth is not None:
            layout = Layout(start, heading, depth)
        elif self.mode == "staircase":
            layout = Layout(start, heading, start.y - self._length)
        else:
            layout = Layout(start, heading, start.y + self._length, to_surface=not is_outdoors)
        aim.check_may_build(world)
        for cell in (start, layout.end):
            aim.check_height(world, cell)
            goto.check_in_world(world, cell.centre)
            world.limits.check_distance(world.pose.position, cell.centre)
            world.limits.check_unprotected(cell, world.dimension)
        for cell in layout.last_branch_ends:
            world.limits.check_distance(world.pose.position, cell.centre)
        return layout

    async def _equip(self, job: JobContext[State], tunnel: Tunnel) -> None:
        state, world = job.state, job.world
        if state.lacks == Reason.FULL:
            await self._store(job)
            if world.slots.empty_slot() is None:
                state.lacks = None
                raise BodyError(
                    "the inventory is full of what is worth keeping, and no chest of ours has room",
                    reason=Reason.FULL,
                    hint="store or toss something",
                )
        if tunnel.tool:
            with Catching(Reason.UNOBTAINABLE, Reason.NOT_FOUND) as tried:
                await gather(job, {tunnel.tool: world.slots.totals()[tunnel.tool] + 1})
            tunnel.without += [tunnel.tool] if tried.error else []
            job.forget("obtain")
            tunnel.tool = None
        elif state.lacks == Reason.NO_ITEM and world.slots.totals()["torch"]:
            await gather(job, {"cobblestone": _FILLERS})
        is_out = not (world.slots.totals()["torch"] and uses_left(world, "pickaxe"))
        if is_out or not tunnel.steps:
            await gather(job, _kit(world, max(tunnel.layout.steps - tunnel.steps, 1)))
        state.lacks = None

    async def _bring_home(self, job: JobContext[State], tunnel: Tunnel) -> None:
        """Out the way we came, and on to our chests or our home."""
        start, home = tunnel.layout.start, await job.recall.home()
        if job.state.haul and await remembered(job, "chest", ours=True):
            await self._store(job)
            return
        if tunnel.tip.y > start.y and not home:
            return  # Stairs up are a way out.
        await _hauling(job, tunnel, partial(_walk_back, start))
        if home and home.centre.distance(start.centre) <= job.world.limits.max_action_distance:
            await job.act(lambda body: body.try_travel([Goal.near(home.centre, 2.0, 2.0, 2.0)]))

    async def _store(self, job: JobContext[State]) -> None:
        """What does not fit stays with us."""
        state, tunnel = job.state, job.state.tunnel
        if not tunnel or not await remembered(job, "chest", ours=True):
            return
        await _hauling(job, tunnel, partial(_walk_back, tunnel.layout.start))
        for name in list(state.haul):
            with trying_target(Reason.FULL, Reason.NOT_FOUND) as tried:
                await job.child("store", StoreJob(name), "storing the haul")
            job.forget("store")
            kept = min(state.haul[name], job.world.slots.totals()[name])
            state.stored = dict(Counter(state.stored) + Counter({name: state.haul[name] - kept}))
            state.haul = dict(+Counter(state.haul | {name: kept}))
            _tell(job, tunnel)
            if tried.error:
                job.result["notStored"] = tried.error.why
                return


async def _hauling(job: JobContext[State], tunnel: Tunnel, skill: Skill[None]) -> None:
    """Act, counting what we gain and lose of what the tunnel yields."""
    state, haul = job.state, Counter(job.state.haul)

    async def counted(body: Body) -> None:
        slots, had = body.world.slots, body.world.slots.totals()

        def gauge() -> None:
            state.found = sorted({*state.found, *body.progress.dropped})
            if body.world.slots is slots:  # After a respawn it is empty until the server says.
                now = slots.totals()
                state.haul = dict((haul + Counter({n: now[n] for n in state.found}) - had) & now)
            phase = "going home" if tunnel.has_ended else "digging"
            job.report(phase, tunnel.steps, max(tunnel.layout.steps, tunnel.steps))
            _tell(job, tunnel)

        with job.measuring(gauge):
            await skill(body)

    await job.act(counted)


async def _dig(tunnel: Tunnel, run: ObtainRun, body: Body) -> None:
    if not tunnel.steps:
        await _begin(body, tunnel)
    await dig_tunnel(body, tunnel, run)


async def _begin(body: Body, tunnel: Tunnel) -> None:
    """Beside the start, if that is no place to stand, as a remembered chest is not."""
    start = tunnel.layout.start
    if not await body.try_travel([Goal.near(start.centre._replace(y=start.y), 0.1, 0.4, 0.6)]):
        await body.travel([Goal.near(start.centre, 2.0, 3.0, 2.0)])
        tunnel.tip = here = body.planner.standing().cell
        depth = tunnel.layout.depth
        depth = here.y if depth == start.y else depth
        tunnel.layout = attrs.evolve(tunnel.layout, start=here, depth=depth)


async def _walk_back(start: BlockPos, body: Body) -> None:
    goals = [Goal.near(start.centre, 1.0)]
    if not await body.try_travel(goals, dig=False, place=False):
        await body.travel(goals)


def _kit(world: World, steps: int) -> dict[str, int]:
    if world.vitals.creative:
        return {}
    torches = min(math.ceil(steps / (TORCH_EVERY - 2)) + 1, _MOST_TORCHES)
    return {"torch": torches} | tools_to_dig(world, "pickaxe", _DIGS_PER_STEP * steps)


def _tell(job: JobContext[State], tunnel: Tunnel) -> None:
    told = {
        "end": str(tunnel.tip),
        "torches": tunnel.torches,
        "haul": dict(Counter(job.state.haul) + Counter(job.state.stored)),
        "stored": job.state.stored,
        "oresLeft": tunnel.ores_left,
        "branchesCutShort": tunnel.cut_short,
    }
    job.result.update({key: value for key, value in told.items() if value})


def _bad(why: str) -> BodyError:
    return BodyError(why, reason=Reason.BAD_ARGUMENT)
