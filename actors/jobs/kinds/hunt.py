from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Vec3
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, check_range
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.skills.combat import hunt
from actors.skills.travel import explore
from actors.world import Entity, World

_SEARCH_RADIUS = 128
_MOST_ESCAPES = 3
_KEPT_STRUCK = 16


@attrs.frozen
class HuntJob(JobKind):
    unit = "kills"

    who: str
    count: int = 1

    def __str__(self) -> str:
        return f"hunt {self.count} {self.who}"

    def outline(self) -> Json:
        return super().outline() | {"type": "kill", "item": self.who, "count": self.count}

    async def prepare(self, scene: Scene) -> Self:
        world = scene.world
        check_range("count", self.count)
        players = {name.lower() for name in world.entities.players.values()}
        kind = None if self.who.lower() in players else world.game.entities.named(self.who)
        if kind is None or kind.name == "player" or "health" not in kind.metadata:
            raise BodyError(
                "only mobs can be hunted",
                reason=Reason.NOT_ALLOWED,
                hint="name a mob; mc_act attack fights a player, if ALLOW_PVP is set",
            )
        return attrs.evolve(self, who=kind.name)

    async def run(self, shift: JobContext) -> str:
        # Out here, it also counts what a reflex kills while we wait for the body.
        with shift.world.listening(partial(self._count_kills, shift, shift.world)):
            await shift.act(partial(self._hunt, shift))
        return f"killed {shift.done} {self.who}"

    def _count_kills(self, shift: JobContext, world: World, message: m.Message) -> None:
        if isinstance(message, m.Damage) and message.attacker_id == world.entity_id:
            mob = world.entities.get(message.entity_id)
        elif isinstance(message, m.EntityStatus | m.EntityData):
            mob = world.entities.get(message.id)
        else:
            return
        if mob is None or mob.type.name != self.who:
            return
        memo, name = shift.memo, str(mob.uuid)
        if isinstance(message, m.Damage) and name not in memo.get("struck", ()):
            memo["struck"] = [*memo.get("struck", ()), name][-_KEPT_STRUCK:]
        if mob.dead and name in memo.get("struck", ()):
            memo["struck"].remove(name)
            memo.setdefault("spoils", []).append(list(mob.position))
            memo.pop("search", None)
            shift.report("picking up", shift.done + 1, self.count)

    async def _hunt(self, shift: JobContext, body: Body) -> None:
        escaped, spoils = set[int](), shift.memo.setdefault("spoils", [])
        while True:
            while spoils:
                await hunt.take_spoils(body, Vec3(*spoils[0]))
                del spoils[0]
            if shift.done >= self.count:
                return
            mob = await self._find(shift, body, escaped)
            shift.report("chasing", shift.done, self.count)
            try:
                await hunt.run_down(body, mob)
            except BodyError as error:
                escaped.add(mob.id)
                if error.reason not in hunt.ESCAPED or len(escaped) >= _MOST_ESCAPES:
                    raise

    async def _find(self, shift: JobContext, body: Body, escaped: set[int]) -> Entity:
        world, farthest = body.world, body.world.limits.max_action_distance
        search = shift.memo.setdefault("search", {"centre": list(world.pose.position.cell)})
        centre, radius = BlockPos(*search["centre"]), int(min(_SEARCH_RADIUS, farthest))

        kept: BodyError | None = None

        async def look() -> Entity | None:
            nonlocal kept
            near = (m for m in hunt.prey(world, [self.who]) if m.id not in escaped)
            mob = next((m for m in near if m.position.distance(centre.centre) <= farthest), None)
            if mob is None and kept is None:
                kept = hunt.only_kept(world, [self.who])
            return mob

        shift.report("searching", shift.done, self.count)
        if mob := await explore.explore(body, centre, radius, look, search):
            return mob
        shift.memo.pop("search", None)
        raise kept or BodyError(
            f"we found no {'more ' if shift.done else ''}{self.who} within {radius} blocks",
            reason=Reason.NOT_FOUND,
            hint="mc_goal goto somewhere else",
        )


GOAL = HuntJob
