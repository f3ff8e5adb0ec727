from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Vec3
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.record import Outline
from actors.protocol import messages as m
from actors.runtime import BodyError, Catching, Reason, trying_target
from actors.skills.combat import hunt
from actors.skills.combat.tactics import TACTICS
from actors.skills.combat.weapons import has_shield, is_armed
from actors.skills.travel import explore
from actors.world import Entity, World

_SEARCH_RADIUS = 128
_MOST_ESCAPES = 3
_KEPT_STRUCK = 16


@attrs.define
class Search(explore.Search):
    centre: BlockPos = attrs.field(kw_only=True)


@attrs.define
class State:
    struck: list[str] = attrs.Factory(list)
    """The UUIDs of the mobs whose deaths would be our kills."""
    spoils: list[Vec3] = attrs.Factory(list)
    search: Search | None = None
    origin: BlockPos | None = None


@attrs.frozen
class HuntJob(JobKind[State]):
    name = "hunt"
    state_type = State
    unit = "kills"

    who: str
    count: int = 1

    def __str__(self) -> str:
        return f"hunt {self.count} {self.who}"

    def outline(self) -> Outline:
        return Outline("kill", self.who, self.count, self.unit)

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        check_range("count", self.count)
        players = {name.lower() for name in world.entities.players.values()}
        kind = None if self.who.lower() in players else world.game.entities.named(self.who)
        if kind is None or kind.name == "player" or "health" not in kind.metadata:
            raise BodyError(
                "only mobs can be hunted",
                reason=Reason.NOT_ALLOWED,
                hint="name a mob; a player can be attacked, if ALLOW_PVP is set",
            )
        if kind.name == "ender_dragon":
            why = "the dragon is not hunted as other mobs are"
            raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint="start the dragon job")
        return attrs.evolve(self, who=kind.name)

    async def preview(self, view: JobView) -> Preview:
        return await gathering_first(view, self._gear(view.world), Preview([str(self)]))

    def _gear(self, world: World) -> dict[str, int]:
        """A fight that cannot be run from is begun only with the means to win it."""
        tactics = TACTICS.get(self.who)
        if not (tactics and tactics.relentless) or world.vitals.creative:
            return {}
        return {"sword": int(not is_armed(world)), "shield": int(not has_shield(world))}

    async def run(self, job: JobContext[State]) -> str:
        await gather(job, self._gear(job.world) if job.done < self.count else {})
        # Out here, it also counts what a reflex kills while we wait for the body.
        with job.world.listening(partial(self._count_kills, job, job.world)):
            await job.act(partial(self._hunt, job))
        return f"killed {job.done} {self.who}"

    def _count_kills(self, job: JobContext[State], world: World, message: m.Message) -> None:
        if isinstance(message, m.Damage) and message.attacker_id == world.entity_id:
            mob = world.entities.get(message.entity_id)
        elif isinstance(message, m.EntityStatus | m.EntityData):
            mob = world.entities.get(message.id)
        else:
            return
        if mob is None or mob.type.name != self.who:
            return
        state, name = job.state, str(mob.uuid)
        if isinstance(message, m.Damage) and name not in state.struck:
            state.struck = [*state.struck, name][-_KEPT_STRUCK:]
        if mob.dead and name in state.struck:
            state.struck.remove(name)
            state.spoils.append(mob.position)
            state.search = None
            job.report("picking up", job.done + 1, self.count)

    async def _hunt(self, job: JobContext[State], body: Body) -> None:
        escaped, spoils = set[int](), job.state.spoils
        while True:
            while spoils:
                await hunt.pick_up_loot(body, spoils[0])
                del spoils[0]
            if job.done >= self.count:
                return
            mob = await self._find(job, body, escaped)
            job.report("chasing", job.done, self.count)
            with trying_target() as tried:
                await hunt.run_down(body, mob)
            if tried.error:
                escaped.add(mob.id)
                if len(escaped) >= _MOST_ESCAPES:
                    raise tried.error

    async def _find(self, job: JobContext[State], body: Body, escaped: set[int]) -> Entity:
        world, farthest = body.world, body.world.limits.max_action_distance
        search = job.state.search = job.state.search or Search(centre=world.pose.position.cell)
        centre, radius = search.centre, int(min(_SEARCH_RADIUS, farthest))

        origin = job.state.origin = job.state.origin or centre
        leash = world.leash.around(origin)
        kept: BodyError | None = None

        async def look() -> Entity | None:
            nonlocal kept
            near = (m for m in hunt.prey(world, [self.who]) if m.id not in escaped)
            near = (m for m in near if leash.allows(m.position.cell))
            mob = next((m for m in near if m.position.distance(centre.centre) <= farthest), None)
            if mob is None and kept is None:
                kept = hunt.only_kept(world, [self.who])
            return mob

        job.report("searching", job.done, self.count)
        with Catching(Reason.NOT_FOUND) as leashed:
            if mob := await explore.explore(body, centre, radius, look, search, origin):
                return mob
        job.state.search = job.state.origin = None
        none = f"we found no {'more ' if job.done else ''}{self.who}"
        if leashed.error and not kept:
            raise leash.stop(none)
        raise kept or BodyError(
            f"{none} within {radius} blocks",
            reason=Reason.NOT_FOUND,
            hint="go somewhere else, then ask again",
        )
