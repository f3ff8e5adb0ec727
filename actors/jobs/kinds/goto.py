from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Vec3
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.boatyard import BOATYARD
from actors.jobs.kinds.crossing import reach, reaching_first
from actors.jobs.record import Outline
from actors.recall.api import HOME
from actors.recall.places import folded
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason
from actors.skills.travel import dimensions, goto, island, portals, shortcut
from actors.skills.travel.ground import Destination, on_ground
from actors.world import World
from actors.world.portals import END, NETHER, OVERWORLD, scaled

_MOST_SHORTCUTS = 2
"""A death may end one, and a portal may come out elsewhere than we thought."""


@attrs.define
class State:
    distance: int | None = None
    """When it set out, in the dimension of its end."""
    shortcuts: int = 0
    """How many it has begun through the Nether."""


@attrs.frozen
class GotoJob(JobKind[State]):
    name = "goto"
    state_type = State
    unit = "blocks"
    crosses = True

    point: tuple[float, float | None, float] | None = None
    place: str | None = None
    """A remembered name, instead of a point."""
    dimension: str | None = None
    """That of the point or the place. With neither, it ends beside the portal there."""

    @property
    def roams(self) -> bool:
        return self.dimension is not None

    def __str__(self) -> str:
        is_usual = self.place and self.dimension == OVERWORLD
        ends = [self._target if self.point else self.place, None if is_usual else self.dimension]
        return f"go to {' in '.join(str(each) for each in ends if each) or HOME}"

    @property
    def _target(self) -> Destination:
        if self.point is None:
            raise BodyError(
                "goto needs a point, a place or a dimension", reason=Reason.BAD_ARGUMENT
            )
        return Destination(*self.point)

    def outline(self) -> Outline:
        return Outline("reach", unit=self.unit)

    async def prepare(self, view: JobView) -> Self:
        meant = self
        if self.dimension is not None:
            meant = attrs.evolve(self, dimension=dimensions.named(self.dimension))
        is_home = self.point is None and folded(self.place or "") == HOME
        if is_home and not (await view.recall.home() or await view.recall.elsewhere(HOME)):
            return meant  # An earlier step of a plan may make it.
        return await meant._located(view, view.world.dimension)

    async def check(self, view: JobView) -> None:
        await self._located(view, view.world.dimension)

    async def _located(self, view: JobView, asked_in: str) -> Self:
        """What is in another dimension is judged once we are there."""
        meant, world = self, view.world
        if self.point is None and self.place and self.dimension in (None, world.dimension):
            far = None if self.dimension else await view.recall.elsewhere(self.place)
            dimension, (x, y, z) = far or (world.dimension, await view.recall.locate(self.place))
            meant = attrs.evolve(self, point=(float(x), float(y), float(z)), dimension=dimension)
        if (there := meant.dimension or asked_in) != world.dimension:
            dimensions.check_joined(world, there)
            if meant.point:
                goto.check_within_edge(meant._target.at(0))
        elif meant.point or not meant.dimension:
            goto.check_in_world(world, meant._target)
            world.limits.check_distance(world.pose.position, meant._end(world))
        return meant

    def _end(self, world: World) -> Vec3:
        is_exact = world.pose.flying and self._target.y is not None
        return self._target.at(0) if is_exact else on_ground(world, self._target)

    def _near(self, world: World) -> BlockPos | None:
        return self._target.at(world.pose.position.y).cell if self.point else None

    async def preview(self, view: JobView) -> Preview:
        meant, world = await self._located(view, view.world.dimension), view.world
        if meant.dimension and meant.dimension != world.dimension:
            onward = Preview([str(meant)] if meant.point or meant.place else [])
            await dimensions.look(world)
            onward = attrs.evolve(onward, notes=_warnings(world, meant.dimension))
            return await reaching_first(view, meant.dimension, onward, meant._near(world))
        if meant.point is None:
            return Preview([f"stay in {world.dimension}"])
        end = meant._end(world)
        is_cut = view.bot.settings.travel.via_nether and await shortcut.pays(world, end.cell)
        way = f"{end.distance(world.pose.position):.0f} blocks" + ", through the Nether" * is_cut
        return Preview([f"{meant}, {way}"])

    async def run(self, job: JobContext[State]) -> str:
        world = job.world
        # The jobs ahead of it may have taken us elsewhere.
        is_new = job.state.distance is None or self.point is None
        meant = await self._located(job, job.dimension) if is_new else self
        there = meant.dimension or job.dimension
        if (
            there == OVERWORLD
            and job.bot.settings.travel.via_nether
            and (end := meant._near(world))
        ):
            await _cut_short(job, end)
        if there != world.dimension:
            await dimensions.look(world)
            job.result.update(("warning", each) for each in _warnings(world, there))
            await reach(job, there, meant._near(world))
            meant = await meant._located(job, there)

        def gauge() -> None:
            if world.dimension == there:
                left = round(world.pose.position.distance(meant._end(world).standing_point))
                total = job.state.distance = job.state.distance or max(left, 1)
                job.report("travelling", max(total - left, 0), total)

        if meant.point is None:
            await job.act(portals.step_out)
        else:
            with job.measuring(gauge):
                await job.act(meant._travel)
        job.report("arrived", job.total, job.total)
        crossed = there != job.dimension or meant.point is None
        return f"arrived at {world.pose.position.cell}" + f" in {there}" * crossed

    async def _travel(self, body: Body) -> None:
        if body.world.pose.flying:
            await goto.fly_to(body, self._target)
        else:
            await goto.go_to(body, self._target, BOATYARD)


async def _cut_short(job: JobContext[State], end: BlockPos) -> None:
    """It leaves us in the Nether, to go on by the best portal. If the way is barred, we walk."""
    world, state = job.world, job.state
    with Catching(Reason.NOT_FOUND, Reason.PROTECTED, Reason.INCOMPLETE, *NO_ROUTE):
        if state.shortcuts < _MOST_SHORTCUTS and await shortcut.pays(world, end):
            await reach(job, NETHER, scaled(end, NETHER))
            state.shortcuts += 1
        if world.dimension == NETHER:
            await job.act(partial(shortcut.make_way_out, goal=end))


def _warnings(world: World, dimension: str) -> list[str]:
    is_trap = dimension == END and not island.is_known_open(world)
    return ["there is no way back from the End while the dragon lives"] * is_trap
