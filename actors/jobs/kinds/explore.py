from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, UnknownName
from actors.game.biomes import biomes_meant, dimension_of, spoken
from actors.game.names import near_matches
from actors.game.structures import STRUCTURES, structure_meant
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds import searches
from actors.jobs.kinds.crossing import reach, reaching_first
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.travel import dimensions, explore, players
from actors.skills.travel.structures import Finding
from actors.world import World
from actors.world.leash import Leashed
from actors.world.search import find_blocks

_FARTHEST, _USUAL = 2048, 128
_SIGHT = 64
_BIOME = " biome"


@attrs.frozen
class ExploreJob(JobKind[Finding]):
    name = "explore"
    state_type = Finding
    unit = "legs"
    means = ("radius",)
    amending_restarts = True
    crosses = True

    radius: int | None = None
    """By default 128, or as far as a structure or a biome takes."""
    find: str | None = None
    """A block, a mob, a structure, or a biome followed by " biome"."""

    @property
    def roams(self) -> bool:
        return self.find in STRUCTURES or self._is_biome

    def __str__(self) -> str:
        far = f" {self._radius} blocks" if self.radius or self.find not in STRUCTURES else ""
        return f"explore{far}" + (f" for {self.find}" if self.find else "")

    @property
    def _is_biome(self) -> bool:
        return bool(self.find and self.find.endswith(_BIOME))

    @property
    def _radius(self) -> int:
        return self.radius or (_FARTHEST if self._is_biome else _USUAL)

    def _biomes(self, world: World) -> list[str]:
        return biomes_meant(self.find or "", world.terrain.biome_names) if self._is_biome else []

    def _dimension(self, world: World) -> str | None:
        """Where what we look for is, if that is not wherever we are asked."""
        if self.find and self.find in STRUCTURES:
            return STRUCTURES[self.find].dimension
        there = next(map(dimension_of, self._biomes(world)), None)
        return None if there == world.dimension_type != world.dimension else there

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        meant = attrs.evolve(self, find=self.find and _meant(world, self.find))
        if there := meant._dimension(world):
            dimensions.check_joined(world, there)
        elif meant.radius is None:
            meant = attrs.evolve(meant, radius=meant._radius)
        if meant.radius is not None:
            check_range("radius", meant.radius, _FARTHEST)
            here = world.pose.position
            world.limits.check_distance(here, here.offset(meant.radius, 0, 0))
        return meant

    async def preview(self, view: JobView) -> Preview:
        if self.find and self.find in STRUCTURES:
            return await searches.preview_structure(view, self.find, self.radius)
        there = self._dimension(view.world) or view.world.dimension
        return await reaching_first(view, there, Preview([str(self)]))

    async def run(self, job: JobContext[Finding]) -> str:
        if self.find and self.find in STRUCTURES:
            found = await searches.find_structure(job, self.find, job.state, self.radius)
            job.result["found"] = found._asdict()
            return f"found a {self.find} at {found} in {job.world.dimension}"
        await reach(job, self._dimension(job.world) or job.dimension)
        centre = job.state.centre = job.state.centre or job.world.pose.position.cell
        legs = 0 if self._is_biome else explore.legs_within(self._radius)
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
                f"we saw no {self.find} within {self._radius} blocks of {centre}{but}",
                reason=Reason.NOT_FOUND,
                hint="explore a larger radius, or from somewhere else",
            )
        return f"explored {self._radius} blocks around {centre}{but}"

    async def _search(
        self, job: JobContext[Finding], centre: BlockPos, body: Body
    ) -> BlockPos | None:
        if biomes := self._biomes(body.world):
            radius = int(min(self._radius, body.world.limits.max_action_distance))
            return await searches.find_biome(body, biomes, centre, radius, job.state)
        look = partial(self._look, body.world)
        return await explore.explore(body, centre, self._radius, look, job.state)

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


def _meant(world: World, typed: str) -> str:
    """A block or a mob comes before a biome with that word in its name, such as "ice"."""
    if structure := structure_meant(typed):
        return structure.name
    near, biomes = list[str](), world.terrain.biome_names
    for kinds in (world.game.blocks, world.game.entities):
        try:
            return kinds.named(typed).name
        except UnknownName as unknown:
            near += unknown.near
    if biomes_meant(typed, biomes):
        return spoken(typed) + _BIOME
    places = near_matches(spoken(typed), [*STRUCTURES, *biomes])
    kind = f"block, mob, biome or structure ({', '.join(STRUCTURES)})"
    raise UnknownName(kind, typed, (*places, *near))
