from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Vec3
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Spec
from actors.runtime import BodyError, Catching, Reason
from actors.skills.travel import goto, trailing
from actors.world import Entity
from actors.world.search import find_entity

_DISTANCE, _BESIDE = 3.0, 2.0
_SLACK = 1.5
_STRIDE = 4.0
"""Counting smaller moves would rewrite the ledger while someone fidgets."""


@attrs.define
class State:
    seen: BlockPos | None = None
    trail: trailing.Trail = attrs.Factory(trailing.Trail)


@attrs.frozen
class FollowJob(JobKind[State]):
    name = "follow"
    state_type = State
    unit = "blocks"
    endless = True
    crosses = True

    who: str
    mode: str | None = None
    """With "once", it ends beside them."""
    seen: tuple[int, int, int] | None = attrs.field(default=None, eq=False)
    """Where they were when we were asked."""
    seen_in: str | None = attrs.field(default=None, eq=False, kw_only=True)
    """In which dimension. A plan may have left it since."""

    @classmethod
    def never_ends(cls, spec: Spec) -> bool:
        return not spec.get("mode")

    def __str__(self) -> str:
        return f"go to {self.who}" if self.mode else f"follow {self.who}"

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        if self.mode not in (None, "once"):
            raise BodyError('"mode" must be once, or left out', reason=Reason.BAD_ARGUMENT)
        leader = find_entity(world, self.who)
        world.limits.check_distance(world.pose.position, leader.position)
        who = world.entities.name_of(leader)
        return attrs.evolve(self, who=who, seen=leader.position.cell, seen_in=world.dimension)

    async def run(self, job: JobContext[State]) -> str:
        if self.mode:
            await job.act(partial(self._come, job), awaiting=self.who)
            return f"we are beside {self.who}"
        while True:
            await job.act(partial(self._follow, job), awaiting=self.who)

    async def _seek(self, job: JobContext[State], body: Body) -> Entity:
        seen = job.state.seen or self.seen
        point, seen_in = Vec3(*seen) if seen else None, self.seen_in or job.dimension
        leader = await trailing.seek(body, self.who, point, job.state.trail, seen_in)
        job.state.seen = leader.position.cell
        return leader

    async def _come(self, job: JobContext[State], body: Body) -> None:
        job.report(f"going to {self.who}", 0, 0)
        leader = await self._seek(job, body)
        try:
            await goto.keep_up(body, leader, _BESIDE)
        finally:
            job.state.seen = leader.position.cell
        await body.look_at(leader.eye)

    async def _follow(self, job: JobContext[State], body: Body) -> None:
        """Until they are out of sight."""
        world, leader = body.world, await self._seek(job, body)
        counted_at = world.pose.position

        def gauge() -> None:
            nonlocal counted_at
            job.state.seen = leader.position.cell
            walked = world.pose.position.distance(counted_at)
            if walked >= _STRIDE:
                counted_at = world.pose.position
            job.report("following", job.done + (round(walked) if walked >= _STRIDE else 0), 0)

        with job.measuring(gauge):
            while world.entities.get(leader.id) is leader and not leader.dead:
                world.limits.check_distance(world.pose.position, leader.position)
                await _stay_with(body, leader)


async def _stay_with(body: Body, leader: Entity) -> None:
    if leader.position.distance(body.world.pose.position) > _DISTANCE + _SLACK:
        with Catching(Reason.NO_TARGET):
            await goto.keep_up(body, leader, _DISTANCE, rides=True)
    await body.look_at(leader.eye)
    await body.motor.tick()
