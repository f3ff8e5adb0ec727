from typing import Self

import attrs

from actors.body import Body
from actors.game import Vec3
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, Preview
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Reason
from actors.skills.travel import goto


@attrs.frozen
class GotoJob(JobKind):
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

    def outline(self) -> Json:
        return super().outline() | {"type": "reach"}

    async def prepare(self, scene: Scene) -> Self:
        goal, world = self, scene.world
        if self.point is None and self.place:
            x, y, z = await scene.memory().locate(self.place)
            goal = attrs.evolve(self, point=(float(x), float(y), float(z)))
        goto.check_in_world(world, goal._target)
        world.limits.check_distance(world.pose.position, goal._target)
        return goal

    async def preview(self, scene: Scene) -> Preview:
        return Preview([f"{self}, {self._target.distance(scene.world.pose.position):.0f} blocks"])

    async def run(self, shift: JobContext) -> str:
        world, target = shift.world, self._target.standing_point
        if "distance" not in shift.memo:
            # The jobs ahead of it may have taken us elsewhere.
            world.limits.check_distance(world.pose.position, self._target)

        def gauge() -> None:
            left = round(world.pose.position.distance(target))
            total = shift.memo.setdefault("distance", max(left, 1))
            shift.report("travelling", max(total - left, 0), total)

        with shift.measuring(gauge):
            await shift.act(self._travel)
        shift.report("arrived", shift.memo["distance"], shift.memo["distance"])
        return f"arrived at {world.pose.position.cell}"

    async def _travel(self, body: Body) -> None:
        go = goto.fly_to if body.world.pose.flying else goto.walk_to
        await go(body, self._target)


GOAL = GotoJob
