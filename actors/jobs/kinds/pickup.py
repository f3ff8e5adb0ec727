"""Collecting the drops round a place."""

from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors import obtain
from actors.body import Body
from actors.game import BlockPos, Face
from actors.game.categories import loosely_meant
from actors.gate import UNASKED, check_pickup, whose_drop
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.areas import come_to
from actors.jobs.kinds.materials import fetch_after_death
from actors.jobs.kinds.site import Site, SiteState
from actors.jobs.kinds.storeroom import listed
from actors.runtime import Catching, Full, Reason, trying_target
from actors.skills.items.pickup import drops_near, pick_up
from actors.world import Entity, World
from actors.world.limits import Area
from actors.world.slots import totals_of

_FARTHEST = 48
_IN_SIGHT = 32.0
"""Servers show items only to players near them."""
_ROUNDS = 3
"""More may fall meanwhile, and from a farm they never stop."""
_SHOWING_SECONDS = 0.5
_DEAREST_WALK = 600.0
"""In ticks: enough to cross the largest area."""
_MOST_TOLD = 8
_NO_ROOM, _UNREACHABLE = "no room", "unreachable"


@attrs.define
class State(SiteState):
    chosen: list[str] = attrs.Factory(list)
    """The drops that we may take. After a restart we could no longer tell."""
    inventory: obtain.ObtainState = attrs.Factory(obtain.ObtainState)


@attrs.frozen
class PickupJob(JobKind[State]):
    name = "pickup"
    state_type = State
    unit = "items"
    means = ("radius",)

    site: Site = attrs.Factory(Site)
    """With none, where we stand."""
    item: str | None = None
    radius: int = 16

    def __str__(self) -> str:
        return f"pick up {self.item or 'drops'}{self.site}"

    async def prepare(self, view: JobView) -> Self:
        self.site.check(view.world)
        check_range("radius", self.radius, _FARTHEST)
        if self.item:
            loosely_meant(view.world.game, self.item)
        return self

    async def preview(self, view: JobView) -> Preview:
        world = view.world
        centre = await self._site(world).locate(view)
        if centre.centre.distance(world.pose.position) > _IN_SIGHT:
            return Preview([f"go to {centre}, and pick up what lies there"])
        drops = {drop: _obstacle(world, drop) for drop in self._drops(world, centre)}
        free = totals_of(drop.stack for drop, why in drops.items() if not why)
        left = _rows({drop: why for drop, why in drops.items() if why})
        steps = [f"pick up {count} {name}" for name, count in free.items()]
        return Preview(steps, notes=[f"we would leave {row}" for row in left])

    async def run(self, job: JobContext[State]) -> str:
        await fetch_after_death(job, job.state.inventory)
        centre = await self._site(job.world).settle(job)
        if centre.centre.distance(job.world.pose.position) > max(self.radius, _IN_SIGHT / 2):
            await come_to(job, Area.around([centre]))
        left = await job.act(partial(self._collect, job, centre))
        got, rows = job.result.get("pickedUp", {}), _rows(left)
        job.result.pop("leftLying", None)
        if rows:
            job.result["leftLying"] = rows
        if not got and _NO_ROOM in left.values():
            raise Full("the inventory has no room for any of it")
        job.report("done", job.done, job.done)
        stays = totals_of(drop.stack for drop in left)
        if not (got or stays):
            radius = self._within(job.world)
            return f"we see no {self.item or 'drops'} within {radius} blocks of {centre}"
        return f"picked up {listed(got) or 'nothing'}" + f"; left {listed(stays)}" * bool(stays)

    async def _collect(
        self, job: JobContext[State], centre: BlockPos, body: Body
    ) -> dict[Entity, str]:
        """Returns what still lies there, and why."""
        world, state, missed = body.world, job.state, dict[Entity, str]()
        await world.until(lambda: self._drops(world, centre), _SHOWING_SECONDS)
        earlier, had = Counter(job.result.get("pickedUp", {})), world.slots.owned()
        got, names = Counter[str](), set[str]()

        def wanted() -> list[Entity]:
            drops = self._drops(world, centre)
            for drop in drops:
                if str(drop.uuid) in state.chosen:
                    world.drops.adopt(drop)
            return [drop for drop in drops if drop not in missed and not _obstacle(world, drop)]

        def gauge() -> None:
            gained = world.slots.owned() - had
            got.update(Counter({name: gained[name] for name in names}) - got)
            job.result["pickedUp"] = dict(total := earlier + got)
            job.report("picking up", total.total(), 0)

        with job.measuring(gauge):
            for _ in range(_ROUNDS):
                drops = wanted()
                state.chosen = list({*state.chosen, *(str(drop.uuid) for drop in drops)})
                names.update(drop.stack.name for drop in drops if drop.stack)
                await job.save()
                while drops := [d for d in drops if world.entities.get(d.id) is d]:
                    drop = min(drops, key=lambda d: d.position.distance(world.pose.position))
                    drops.remove(drop)
                    with trying_target(Reason.FULL, Reason.PROTECTED) as tried:
                        if not _obstacle(world, drop):
                            await pick_up(body, drop, _DEAREST_WALK)
                    if tried.error:
                        missed[drop] = _UNREACHABLE
            await world.round_trip()
        return {
            drop: _obstacle(world, drop) or missed.get(drop, "it has only just fallen")
            for drop in self._drops(world, centre)
        }

    def _site(self, world: World) -> Site:
        return self.site if self.site.is_given else Site.at(world.pose.position.cell)

    def _within(self, world: World) -> int:
        return int(min(self.radius, world.limits.max_action_distance))

    def _drops(self, world: World, centre: BlockPos) -> list[Entity]:
        names = loosely_meant(world.game, self.item) if self.item else None
        drops = drops_near(world, centre.centre, self._within(world))
        return [d for d in drops if d.stack and (names is None or d.stack.name in names)]


def _obstacle(world: World, drop: Entity) -> str | None:
    cell = drop.position.cell
    names = world.terrain.block(cell).name, world.terrain.block(cell.beside(Face.DOWN)).name
    if "lava" in names or names[0].endswith("fire"):
        return "in lava" if "lava" in names else "in fire"
    with Catching(Reason.NOT_OURS, Reason.PROTECTED) as checked:
        check_pickup(world, drop, UNASKED)
    if checked.error:
        is_protected = checked.error.reason == Reason.PROTECTED
        return "protected" if is_protected else f"somebody's: {whose_drop(world, drop).why}"
    return None if drop.stack and world.slots.has_room_for(drop.stack) else _NO_ROOM


def _rows(left: dict[Entity, str]) -> list[str]:
    """One for each cause."""
    causes: dict[str, list[Entity]] = {}
    for drop, why in left.items():
        causes.setdefault(why, []).append(drop)
    return [
        f"{listed(totals_of(d.stack for d in drops))} near {drops[0].position.cell} ({why})"
        for why, drops in causes.items()
    ][:_MOST_TOLD]
