from functools import partial
from typing import NoReturn, Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Vec3
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind
from actors.runtime import Catching, Reason
from actors.skills.travel import goto, players
from actors.world import Entity
from actors.world.search import find_entity

_DISTANCE = 3.0
_SLACK = 1.5
_STRIDE = 4.0
"""Counting smaller moves would rewrite the ledger while someone fidgets."""


@attrs.define
class State:
    seen: BlockPos | None = None


@attrs.frozen
class FollowJob(JobKind[State]):
    name = "follow"
    state_type = State
    unit = "blocks"
    endless = True

    who: str

    def __str__(self) -> str:
        return f"follow {self.who}"

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        leader = find_entity(world, self.who)
        world.limits.check_distance(world.pose.position, leader.position)
        return attrs.evolve(self, who=world.entities.name_of(leader))

    async def run(self, job: JobContext[State]) -> NoReturn:
        while True:
            await job.act(partial(self._follow, job), awaiting=self.who)

    async def _follow(self, job: JobContext[State], body: Body) -> None:
        """Until they are out of sight."""
        world, seen = body.world, job.state.seen
        leader = await players.seek(body, self.who, Vec3(*seen) if seen else None)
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
            await goto.keep_up(body, leader, _DISTANCE)
    await body.look_at(leader.eye)
    await body.motor.tick()
