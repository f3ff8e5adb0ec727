from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos, Stack, groups
from actors.gate import whose_station
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.finding import allowed, nearby, remembered
from actors.movement.hazards import SCAFFOLDS
from actors.recall.places import MOST_LISTED
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.items.boxes import fetch_left
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import boxes, container, stations
from actors.workshop.shelving import best_chest
from actors.world import World
from actors.world.portals import OVERWORLD

_FARTHEST = 64
_BLOCKS_KEPT = 64
_ONE_STOREROOM = 32
_KIT = ("torch", "arrow", "crafting_table", "totem_of_undying", "bucket", "_bed", "shulker_box")
_NO_MEAL = frozenset({"rotten_flesh", "spider_eye", "poisonous_potato", "pufferfish"})
_KINDS = ("chest", "barrel", "shulker_box")
_SHUNNED = ("ender_chest", "trapped_chest")


@attrs.frozen
class Putting:
    """What it takes to count a move whose answer an outage has lost."""

    chest: str
    spare: dict[str, int]
    had: dict[str, int]


@attrs.define
class State:
    used: list[str] = attrs.Factory(list)
    putting: Putting | None = None


@attrs.frozen
class StoreJob(JobKind[State]):
    name = "store"
    state_type = State
    unit = "items"
    means = ("radius",)

    item: str | None = None
    """Only this item or group, and all of it."""
    radius: int = 16
    """For chests in shared areas."""

    def __str__(self) -> str:
        return f"store {self.item or 'what we can spare'}"

    async def prepare(self, view: JobView) -> Self:
        check_range("radius", self.radius, _FARTHEST)
        return attrs.evolve(self, item=self.item and groups.name_meant(view.world.game, self.item))

    async def dimension_of(self, view: JobView) -> str | None:
        """The overworld, if the Nether has nowhere to put anything and we know a chest there."""
        world = view.world
        if not world.portals.lead_out_of_nether:
            return None
        is_at_hand = (
            world.slots.materials()["chest"] or self._box(world) or await self._chests(view)
        )
        is_due = self._spare(world) and not is_at_hand
        return OVERWORLD if is_due and await view.recall.may_store_in(OVERWORLD) else None

    async def preview(self, view: JobView) -> Preview:
        spare, chests = self._spare(view.world), await self._chests(view)
        homes, where = await _homes(view, spare, chests), "a chest that we put down"
        homeless = spare and not chests and view.world.slots.materials()["chest"] == 0
        if homeless and (box := self._box(view.world)):
            where, homeless = f"our {box.name}", False
        places = {name: f"the chest at {at}" for name, at in homes.items()}
        steps = [f"put {n} {name} in {places.get(name, where)}" for name, n in spare.items()]
        return Preview(steps, shortages=[(await self._lack(view)).why] if homeless else [])

    async def run(self, job: JobContext[State]) -> str:
        putting, job.state.putting = job.state.putting, None
        if putting and job.follows_outage:
            gone = Counter(putting.had) - job.world.slots.owned()
            _count(job, putting.chest, gone & Counter(putting.spare))
        await job.act(partial(self._store, job))
        chests = " and ".join(job.state.used)
        return f"stored {job.done} items at {chests}" if chests else "nothing is left to store"

    async def _store(self, job: JobContext[State], body: Body) -> None:
        world, tried = body.world, list[BlockPos]()
        await fetch_left(body)
        while spare := self._spare(world):
            job.report("storing", job.done, job.done + spare.total())
            chests = [c for c in await self._chests(job) if c not in tried]
            homes = await _homes(job, spare, chests)
            chest = next((c for c in chests if c in homes.values()), None)
            if chest is None and world.slots.materials()["chest"] == 0:
                if (box := self._box(world)) and await self._pack(job, body, box):
                    continue
                raise _no_chest(tried=True) if tried else await self._lack(job)
            chest = chest or await stations.put_down(body, world.game.items.named("chest"))
            elsewhere = [name for name, home in homes.items() if home != chest]
            with trying_target(Reason.UNCONFIRMED) as outcome:
                await come_in_sight_of(body, chest)
                spare = self._spare(world)
                spare = Counter({name: spare[name] for name in spare if name not in elsewhere})
                job.state.putting = Putting(str(chest), dict(spare), dict(world.slots.owned()))
                moved = await container.put(body, chest, spare)
                _count(job, str(chest), Counter(moved.items))
            if outcome.error or moved.no_room or not moved.items:
                tried += world.terrain.halves(chest)
            if outcome.error:
                job.result["skipped"] = outcome.error.why
            job.state.putting = None

    def _box(self, world: World) -> Stack | None:
        spare = self._spare(world)
        stacks = (s for _, s in world.slots.stacks() if s.name in spare and not s.is_precious)
        return next(iter(boxes.with_room(world, stacks)), None)

    async def _pack(self, job: JobContext[State], body: Body, box: Stack) -> bool:
        """Whether any of it went in."""
        world, where = body.world, f"our {box.name}"
        async with boxes.put_down(body, box) as at:
            spare = self._spare(world)
            job.state.putting = Putting(where, dict(spare), dict(world.slots.owned()))
            moved = await container.put(body, at, spare)
            _count(job, where, Counter(moved.items))
            job.state.putting = None
        return bool(moved.items)

    def _spare(self, world: World) -> Counter[str]:
        if not self.item:
            return spare_items(world)
        owned = world.slots.owned()
        return +Counter({name: owned[name] for name in groups.members(world.game, self.item)})

    async def _chests(self, view: JobView) -> list[BlockPos]:
        """Ours, then shared ones. We could take nothing back from a protected one."""
        world = view.world
        chests = await remembered(view, "chest", ours=True) + await self._near(view)
        shared = (share.area.low for share in world.claims.shares if share.what.endswith(_KINDS))
        chests += allowed(view, list(shared))
        usable = (c for c in dict.fromkeys(chests) if world.terrain.block(c).name not in _SHUNNED)
        return [c for c in usable if whose_station(world, c).is_free and not world.is_off_limits(c)]

    async def _near(self, view: JobView) -> list[BlockPos]:
        kinds = [name for name in container.containers(view.world) if name not in _SHUNNED]
        return await nearby(view, kinds, self.radius)

    async def _lack(self, view: JobView) -> BodyError:
        hint = "obtain a chest, and it will be put down; or put things in that one by its x,y,z"
        theirs = stations.refusal(view.world, await self._near(view), hint)
        return theirs or _no_chest(tried=False)


def spare_items(world: World) -> Counter[str]:
    """All of our own but tools, food, a little kit, and a stack to build with."""
    spare = Counter[str]()
    for _, stack in world.slots.stacks():
        food = stack.traits.is_food and stack.name not in _NO_MEAL
        if not (food or stack.is_precious or stack.is_gear or stack.name.endswith(_KIT)):
            spare[stack.name] += stack.count
    spare &= world.slots.owned()
    return spare - Counter({max(SCAFFOLDS, key=spare.__getitem__): _BLOCKS_KEPT})


async def _homes(view: JobView, spare: Counter[str], chests: list[BlockPos]) -> dict[str, BlockPos]:
    """The chest for each item, among the first and those that stand with it."""
    if not chests:
        return {}
    world, places = view.world, await view.recall.places("chest", limit=MOST_LISTED)
    seen = {at: place.contents for place in places for at in world.terrain.halves(place.position)}
    near = [at for at in chests if at.centre.distance(chests[0].centre) <= _ONE_STOREROOM]
    contents = [seen.get(at) for at in near]
    return {name: near[best_chest(world.game, name, contents)] for name in spare}


def _count(job: JobContext[State], chest: str, moved: Counter[str]) -> None:
    if moved:
        stored = Counter(job.result.get("stored", {})) + moved
        job.result["stored"] = dict(stored)
        job.state.used = sorted({*job.state.used, chest})
        job.report("storing", stored.total(), stored.total())


def _no_chest(*, tried: bool) -> BodyError:
    return BodyError(
        "every chest near is full or cannot be opened" if tried else "there is no chest near",
        reason=Reason.FULL if tried else Reason.NOT_FOUND,
        hint="obtain a chest, and it will be put down",
    )
