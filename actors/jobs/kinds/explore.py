from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, UnknownName
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, check_range
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.travel import explore, players
from actors.world import World
from actors.world.leash import Leashed
from actors.world.search import find_blocks

_FARTHEST = 2048
_SIGHT = 64


@attrs.define
class State(explore.Search):
    centre: BlockPos | None = None


@attrs.frozen
class ExploreJob(JobKind[State]):
    name = "explore"
    state_type = State
    unit = "legs"
    means = ("radius",)
    amending_restarts = True

    radius: int = 128
    find: str | None = None
    """A block or a mob."""

    def __str__(self) -> str:
        return f"explore {self.radius} blocks" + (f" for {self.find}" if self.find else "")

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        check_range("radius", self.radius, _FARTHEST)
        here = world.pose.position
        world.limits.check_distance(here, here.offset(self.radius, 0, 0))
        return attrs.evolve(self, find=self.find and _block_or_mob(world, self.find))

    async def run(self, job: JobContext[State]) -> str:
        centre = job.state.centre = job.state.centre or job.world.pose.position.cell
        legs = explore.legs_within(self.radius)
        try:
            with job.measuring(lambda: job.report("exploring", job.state.legs, legs)):
                cell = await job.act(partial(self._search, job, centre))
        except Leashed:
            leash = job.world.leash.around(centre)
            if self.find:
                raise leash.stop(f"we saw no {self.find}") from None
            job.report("exploring", legs, legs)
            return leash.stop("explored only").why
        if cell:
            job.result["found"] = cell._asdict()
            return f"found {self.find} at {cell}"
        missed = job.state.missed
        but = f", though {missed} of {legs} stops could not be reached" if missed else ""
        if self.find:
            raise BodyError(
                f"we saw no {self.find} within {self.radius} blocks of {centre}{but}",
                reason=Reason.NOT_FOUND,
                hint="explore a larger radius, or from somewhere else",
            )
        return f"explored {self.radius} blocks around {centre}{but}"

    async def _search(
        self, job: JobContext[State], centre: BlockPos, body: Body
    ) -> BlockPos | None:
        look = partial(self._look, body.world)
        return await explore.explore(body, centre, self.radius, look, job.state)

    async def _look(self, world: World) -> BlockPos | None:
        if self.find is None:
            return None
        if self.find not in world.game.blocks:
            mob = players.in_sight(world, self.find)
            return mob.position.cell if mob and mob.position.cell in world.border.inside else None
        kinds = [
            name for name in (self.find, f"deepslate_{self.find}") if name in world.game.blocks
        ]
        veil, here = await world.vision.look(), world.pose.position.cell
        beyond = world.border.beyond
        found = await off_loop(
            lambda: find_blocks(
                veil.terrain.without(kinds, beyond),
                kinds,
                here,
                radius=_SIGHT,
                height=_SIGHT,
                limit=1,
                among=veil.among(kinds),
            )
        )
        return next(iter(found.positions), None)


def _block_or_mob(world: World, name: str) -> str:
    try:
        return world.game.blocks.named(name).name
    except UnknownName as no_block:
        try:
            return world.game.entities.named(name).name
        except UnknownName as no_mob:
            raise UnknownName("block or mob", name, no_block.near + no_mob.near) from None
