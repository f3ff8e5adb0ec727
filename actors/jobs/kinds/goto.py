from typing import Self

import attrs

from actors.body import Body
from actors.game import Vec3
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds.boatyard import BOATYARD
from actors.jobs.record import Outline
from actors.recall.api import HOME
from actors.recall.places import folded
from actors.runtime import BodyError, Reason
from actors.skills.travel import goto
from actors.skills.travel.ground import Destination, on_ground
from actors.world import World


@attrs.define
class State:
    distance: int | None = None
    """When it set out."""


@attrs.frozen
class GotoJob(JobKind[State]):
    name = "goto"
    state_type = State
    unit = "blocks"

    point: tuple[float, float | None, float] | None = None
    place: str | None = None
    """A remembered name, instead of a point."""

    def __str__(self) -> str:
        return f"go to {self._target if self.point else HOME}"

    @property
    def _target(self) -> Destination:
        if self.point is None:
            raise BodyError("goto needs a point or a place", reason=Reason.BAD_ARGUMENT)
        return Destination(*self.point)

    def outline(self) -> Outline:
        return Outline("reach", unit=self.unit)

    async def prepare(self, view: JobView) -> Self:
        is_home = self.point is None and folded(self.place or "") == HOME
        if is_home and await view.recall.home() is None:
            return self  # An earlier step of a plan may make it.
        return await self._located(view)

    async def check(self, view: JobView) -> None:
        await self._located(view)

    async def _located(self, view: JobView) -> Self:
        meant, world = self, view.world
        if self.point is None and self.place:
            x, y, z = await view.recall.locate(self.place)
            meant = attrs.evolve(self, point=(float(x), float(y), float(z)))
        goto.check_in_world(world, meant._target)
        world.limits.check_distance(world.pose.position, meant._end(world))
        return meant

    def _end(self, world: World) -> Vec3:
        is_exact = world.pose.flying and self._target.y is not None
        return self._target.at(0) if is_exact else on_ground(world, self._target)

    async def preview(self, view: JobView) -> Preview:
        meant, world = await self._located(view), view.world
        return Preview([f"{meant}, {meant._end(world).distance(world.pose.position):.0f} blocks"])

    async def run(self, job: JobContext[State]) -> str:
        world = job.world
        # The jobs ahead of it may have taken us elsewhere.
        is_new = job.state.distance is None or self.point is None
        meant = await self._located(job) if is_new else self

        def gauge() -> None:
            left = round(world.pose.position.distance(meant._end(world).standing_point))
            total = job.state.distance = job.state.distance or max(left, 1)
            job.report("travelling", max(total - left, 0), total)

        with job.measuring(gauge):
            await job.act(meant._travel)
        job.report("arrived", job.total, job.total)
        return f"arrived at {world.pose.position.cell}"

    async def _travel(self, body: Body) -> None:
        if body.world.pose.flying:
            await goto.fly_to(body, self._target)
        else:
            await goto.go_to(body, self._target, BOATYARD)
