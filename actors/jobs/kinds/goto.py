from typing import Self

import attrs

from actors.body import Body
from actors.game import Vec3
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.record import Outline
from actors.runtime import BodyError, Reason
from actors.skills.travel import goto


@attrs.define
class State:
    distance: int | None = None
    """When it set out."""


@attrs.frozen
class GotoJob(JobKind[State]):
    name = "goto"
    state_type = State
    unit = "blocks"

    point: tuple[float, float, float] | None = None
    place: str | None = None
    """A remembered name, instead of a point."""

    def __str__(self) -> str:
        return f"go to {self._target.cell}"

    @property
    def _target(self) -> Vec3:
        if self.point is None:
            raise BodyError("goto needs a point or a place", reason=Reason.BAD_ARGUMENT)
        return Vec3(*self.point)

    def outline(self) -> Outline:
        return Outline("reach", unit=self.unit)

    async def prepare(self, view: JobView) -> Self:
        meant, world = self, view.world
        if self.point is None and self.place:
            x, y, z = await view.recall.locate(self.place)
            meant = attrs.evolve(self, point=(float(x), float(y), float(z)))
        goto.check_in_world(world, meant._target)
        world.limits.check_distance(world.pose.position, meant._target)
        return meant

    async def preview(self, view: JobView) -> Preview:
        return Preview([f"{self}, {self._target.distance(view.world.pose.position):.0f} blocks"])

    async def run(self, job: JobContext[State]) -> str:
        world, target = job.world, self._target.standing_point
        if job.state.distance is None:
            # The jobs ahead of it may have taken us elsewhere.
            world.limits.check_distance(world.pose.position, self._target)

        def gauge() -> None:
            left = round(world.pose.position.distance(target))
            total = job.state.distance = job.state.distance or max(left, 1)
            job.report("travelling", max(total - left, 0), total)

        with job.measuring(gauge):
            await job.act(self._travel)
        job.report("arrived", job.total, job.total)
        return f"arrived at {world.pose.position.cell}"

    async def _travel(self, body: Body) -> None:
        go = goto.fly_to if body.world.pose.flying else goto.walk_to
        await go(body, self._target)
