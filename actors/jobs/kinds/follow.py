from functools import partial
from typing import NoReturn, Self

import attrs

from actors.body import Body
from actors.game import Vec3
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Reason
from actors.skills.travel import goto, players
from actors.world import Entity
from actors.world.search import find_entity

_DISTANCE = 3.0
_SLACK = 1.5
_STRIDE = 4.0
"""Counting smaller moves would rewrite the ledger while someone fidgets."""


@attrs.frozen
class FollowJob(JobKind):
    unit = "blocks"
    endless = True

    who: str

    def __str__(self) -> str:
        return f"follow {self.who}"

    async def prepare(self, scene: Scene) -> Self:
        world = scene.world
        leader = find_entity(world, self.who)
        world.limits.check_distance(world.pose.position, leader.position)
        return attrs.evolve(self, who=world.entities.name_of(leader))

    async def run(self, shift: JobContext) -> NoReturn:
        while True:
            await shift.act(partial(self._follow, shift), awaiting=self.who)

    async def _follow(self, shift: JobContext, body: Body) -> None:
        """Until they are out of sight."""
        world, seen = body.world, shift.memo.get("seen")
        leader = await players.seek(body, self.who, Vec3(*seen) if seen else None)
        counted_at = world.pose.position

        def gauge() -> None:
            nonlocal counted_at
            shift.memo["seen"] = list(leader.position.cell)
            walked = world.pose.position.distance(counted_at)
            if walked >= _STRIDE:
                counted_at = world.pose.position
            shift.report("following", shift.done + (round(walked) if walked >= _STRIDE else 0), 0)

        with shift.measuring(gauge):
            while world.entities.get(leader.id) is leader and not leader.dead:
                world.limits.check_distance(world.pose.position, leader.position)
                await _stay_with(body, leader)


async def _stay_with(body: Body, leader: Entity) -> None:
    if leader.position.distance(body.world.pose.position) > _DISTANCE + _SLACK:
        try:
            await goto.keep_up(body, leader, _DISTANCE)
        except BodyError as error:
            if error.reason != Reason.NO_TARGET:
                raise
    await body.motor.look_at(leader.eye, body.lease)
    await body.motor.tick()


GOAL = FollowJob
