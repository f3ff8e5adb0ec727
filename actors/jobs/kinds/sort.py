"""Sorting our chests by kind, with more chests if they are too few."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Self

import attrs

from actors import obtain
from actors.body import Body
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, Spec, check_range
from actors.jobs.kinds import storeroom
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first
from actors.jobs.kinds.site import Site, SiteState
from actors.jobs.kinds.store import spare_items
from actors.jobs.retry import Final
from actors.obtain.free_slots import make_room
from actors.recall.api import HOME
from actors.runtime import BodyError, Catching, Full, Reason, trying_target
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import shelving
from actors.workshop.shelving import Chest, Things, by_name, things_of
from actors.workshop.sorting import Load, Porter, Slots, carried_things, is_tidy
from actors.world import World
from actors.world.portals import OVERWORLD
from actors.world.slots import CARRIED

_FARTHEST = 32
_SLOTS_TO_CRAFT = 4
_SEARCH_FOR_WOOD = 96
"""For chests that only keep the kinds apart."""
_MOST_SURPRISES = 8
_NOT_TO_BE_HAD = (Reason.NOT_FOUND, Reason.UNOBTAINABLE, Reason.FULL, Reason.NO_ROOM)
_BARRED = (Reason.PROTECTED, Reason.WRONG_MODE, Reason.NOT_ALLOWED)


@attrs.define
class State(SiteState):
    load: Load = attrs.Factory(Load)
    to_add: int | None = None
    """The chests still to be placed, once we have looked into those that there are."""
    has_room: bool = True
    """They would hold everything without those."""
    placed: list[BlockPos] = attrs.Factory(list)
    inventory: obtain.ObtainState = attrs.Factory(obtain.ObtainState)


@attrs.frozen
class SortJob(JobKind[State]):
    name = "sort"
    state_type = State
    unit = "chests"
    means = ("radius", "put_back")

    site: Site = attrs.Factory(Site)
    radius: int = 16
    put_back: bool = False
    """Only put back what a cancelled one had taken out."""

    def __str__(self) -> str:
        return "put back what we took out to sort" if self.put_back else f"sort chests{self.site}"

    @classmethod
    def after_cancel(cls, spec: Spec, state: Spec) -> Self | None:
        owes = state.get("load", {}).get("taken") and not spec.get("put_back")
        return cls.from_spec({**spec, "put_back": True}) if owes else None

    async def prepare(self, view: JobView) -> Self:
        self.site.check(view.world)
        check_range("radius", self.radius, _FARTHEST)
        return self

    async def dimension_of(self, view: JobView) -> str | None:
        """With no site: that of our home, if we have neither one nor chests in the Nether."""
        if self.site.is_given:
            return await super().dimension_of(view)
        world = view.world
        if not world.portals.lead_out_of_nether or await storeroom.chests_near(
            view, world.pose.position.cell, self.radius
        ):
            return None
        home = await view.recall.elsewhere(HOME)
        return OVERWORLD if home and home[0] == OVERWORLD else None

    async def preview(self, view: JobView) -> Preview:
        world, centre = view.world, await self.site.locate(view)
        places = await storeroom.chests_near(view, centre, self.radius)
        chests = {at: storeroom.as_remembered(world, at, held) for at, held in places.items()}
        spare = _spare(world)
        _, more = await storeroom.to_add(view, centre, chests, spare)
        names = {at: f"the chest at {at}" for at in chests}
        for number in range(more):
            chests[at := BlockPos(number, -(2**20), 0)] = Chest(shelving.CHEST_SLOTS, Things())
            names[at] = "a new chest"
        spare = shelving.fitting(chests, spare, Things())
        steps = [f"place {more} chests near {centre}"] if more else []
        steps += [f"put away {storeroom.listed(by_name(spare))}"] if spare else []
        for at, things in shelving.sorted_layout(world.game, chests, spare).items():
            kinds = storeroom.kinds_in(world, things)
            steps += [f"keep {', '.join(kinds)} in {names[at]}"] if kinds else []
        unseen = sum(held is None for held in places.values())
        notes = [f"we have not looked into {unseen} of the chests, so this may change"]
        work = Preview(steps, {"chest": more} if more else {}, notes=notes if unseen else [])
        whole = await gathering_first(view, {"chest": more}, work)
        if places:  # Those will do, if no more can be had.
            return attrs.evolve(whole, shortages=(), notes=[*whole.notes, *whole.shortages])
        return whole

    async def run(self, job: JobContext[State]) -> str:
        state, last_death = job.state, job.state.inventory.last_death
        await fetch_after_death(job, state.inventory)
        gone = await job.act(partial(_recount, state.load))
        if gone and last_death != state.inventory.last_death:
            job.result["lost"] = dict(Counter(job.result.get("lost", {})) + by_name(gone))
        centre = await self.site.settle(job)
        job.result.pop("skipped", None)
        work = await self._work(job, centre)
        if self.put_back:
            await job.act(work.unload)
            work.check_unloaded()
            return "what we had taken out is in the chests again" + _losses(job)
        if state.to_add is None:
            await job.act(work.survey)
            least, state.to_add = await storeroom.to_add(job, centre, work.chests, work.giving)
            state.has_room = not least
        if state.to_add:
            if _free_slots(job.world) < _SLOTS_TO_CRAFT:
                await job.act(work.unload)
            await self._add_chests(job, centre)
            work = await self._work(job, centre)
        await job.act(work.survey)
        await job.act(work.sort)
        return work.verdict()

    async def _work(self, job: JobContext[State], centre: BlockPos) -> "_Work":
        state = job.state
        places = await storeroom.chests_near(job, centre, self.radius, state.placed)
        spare = Things() if self.put_back else _spare(job.world)
        return _Work(job, Porter(state.load, job.save, state.load.things + spare), places)

    async def _add_chests(self, job: JobContext[State], centre: BlockPos) -> None:
        """If that cannot be done, the chests that there are must do."""
        state = job.state
        with Catching(*_NOT_TO_BE_HAD, *_BARRED) as barred, trying_target() as tried:
            await _get_chests(job)
            while state.to_add:
                job.report("placing chests", job.done, job.total)
                near = await storeroom.chests_near(job, centre, self.radius, state.placed)
                state.placed.append(await storeroom.place_chest(job, centre, list(near)))
                state.to_add -= 1
                job.result["placed"] = len(state.placed)
        if error := barred.error or tried.error:
            if not await storeroom.chests_near(job, centre, self.radius, state.placed):
                raise error
            job.result["tooFewChests"], state.to_add = error.why, 0


@attrs.define
class _Work:
    """One try's knowledge of the chests."""

    job: JobContext[State]
    porter: Porter
    places: dict[BlockPos, Mapping[str, int] | None]
    seen: dict[BlockPos, Slots] = attrs.Factory(dict)
    layout: dict[BlockPos, Things] = attrs.Factory(dict)
    chests: dict[BlockPos, Chest] = attrs.Factory(dict)
    surprises: int = 0
    error: BodyError | None = None

    @property
    def giving(self) -> Things:
        return self.porter.giving

    async def survey(self, body: Body) -> None:
        while unseen := [at for at in self.places if at not in self.seen]:
            self.job.report("looking into the chests", self.job.done, len(self.places))
            await self._visit(body, min(unseen, key=partial(_distance, body)), things_of)

    async def unload(self, body: Body) -> None:
        """Wherever there is room, though with its kind if that can be."""
        tried = set[BlockPos]()
        while self.giving and (cells := [at for at in self.places if at not in tried]):
            item = next(iter(self.giving)).name
            at = cells[shelving.best_chest(body.world.game, item, [self.places[c] for c in cells])]
            tried.add(at)
            await self._visit(body, at, lambda slots: things_of(slots) + self.giving)

    async def sort(self, body: Body) -> None:
        self._plan()
        in_vain = set[BlockPos]()
        while at := self._next(body, in_vain):
            before = self.seen[at]
            await self._visit(body, at, partial(self._target, at), tidy=True)
            if at not in self.seen:
                self._plan()
            in_vain = in_vain | {at} if self.seen.get(at) == before else set()
        self.porter.giving = self.porter.load.things
        await self.unload(body)

    def _plan(self) -> None:
        fits = shelving.fitting(self.chests, self.giving, self.porter.load.things)
        self.layout = shelving.sorted_layout(self.job.world.game, self.chests, fits)

    def _target(self, at: BlockPos, slots: Slots) -> Things:
        if Chest(len(slots), things_of(slots)) != self.chests[at]:
            self._note(at, slots)
            self.surprises += 1
            if self.surprises > _MOST_SURPRISES:
                raise BodyError(
                    f"what the chest at {at} holds keeps changing", reason=Reason.CHANGED
                )
            self._plan()
        return self.layout[at]

    def _unsorted(self) -> list[BlockPos]:
        game = self.job.world.game
        return [
            at
            for at, chest in self.chests.items()
            if chest.things != self.layout[at] or not is_tidy(game, self.seen[at])
        ]

    def _next(self, body: Body, in_vain: set[BlockPos]) -> BlockPos | None:
        """Where the most stacks can change hands, else the nearest that is untidy."""
        unsorted, free = self._unsorted(), _free_slots(body.world)
        self.job.report("sorting", len(self.chests) - len(unsorted), len(self.chests))
        worth = {}
        for at in unsorted:
            inside, target = self.chests[at].things, self.layout[at]
            gives = shelving.slots_for((target - inside) & self.giving)
            takes = min(shelving.slots_for(inside - target), free + gives)
            if at not in in_vain and (gives or takes or inside == target):
                worth[at] = gives + takes, -_distance(body, at)
        return max(worth, key=worth.__getitem__, default=None)

    async def _visit(
        self, body: Body, at: BlockPos, target: Callable[[Slots], Things], *, tidy: bool = False
    ) -> None:
        """One that fails is left out from then on."""
        with trying_target() as tried:
            await come_in_sight_of(body, at)
            self._note(at, await self.porter.visit(body, at, target, tidy=tidy))
        if tried.error:
            self.error, load = tried.error, self.porter.load
            spare = self.giving - load.things
            await _recount(load, body)
            self.porter.giving = (spare + load.things) & carried_things(body.world)
            self.job.result.setdefault("skipped", []).append(tried.error.why)
            for known in (self.places, self.seen, self.chests):
                known.pop(at, None)
        carrying = by_name(self.porter.load.things)
        self.job.result["carrying"] = dict(carrying)
        if not carrying:
            del self.job.result["carrying"]

    def _note(self, at: BlockPos, slots: Slots) -> None:
        self.seen[at], self.chests[at] = slots, Chest(len(slots), things_of(slots))

    def check_unloaded(self) -> None:
        if load := by_name(self.porter.load.things):
            raise Final(
                f"no chest that we can open has room for the {storeroom.listed(load)} that we "
                "took out",
                reason=Reason.FULL,
                hint="make room in one, or share another",
            )
        self.job.result.pop("carrying", None)

    def verdict(self) -> str:
        job, world = self.job, self.job.world
        kinds = {at: storeroom.kinds_in(world, chest.things) for at, chest in self.chests.items()}
        job.result["chests"] = [
            {"at": str(at), "kinds": kinds[at], "freeSlots": list(slots).count(None)}
            for at, slots in self.seen.items()
        ]
        self.check_unloaded()
        if not self.chests:
            job.state.to_add = None
            raise self.error or BodyError("our chests are gone", reason=Reason.GONE)
        if unsorted := self._unsorted():
            if not _free_slots(world):
                raise Full("we need one free slot to carry things from chest to chest")
            why = f"the chest at {unsorted[0]} is not sorted yet"
            raise BodyError(why, reason=Reason.INCOMPLETE)
        job.result.pop("notStored", None)
        if spare := by_name(_spare(world)):
            job.result["notStored"] = dict(spare)
        holds = [f"{at} has {', '.join(each) or 'nothing'}" for at, each in kinds.items()]
        skipped = len(job.result.get("skipped", ()))
        but = f", except {skipped} that we could not work" if skipped else ""
        return f"the chests are sorted{but}{_losses(job)}: {'; '.join(holds)}"


async def _get_chests(job: JobContext[State]) -> None:
    """Only if there is no other way to store things does it throw rubble away to craft."""
    state, world = job.state, job.world
    needs = {"chest": state.to_add or 0}
    if state.has_room:
        with world.leash.shortened(_SEARCH_FOR_WOOD):
            return await gather(job, needs)
    with Catching(Reason.FULL):
        return await gather(job, needs)
    kept = obtain.ObtainState(carried=dict(world.slots.totals() - spare_items(world)))
    run = obtain.ObtainRun(job.recall, kept, lambda *_: None)
    await job.act(lambda body: make_room(body, run, _SLOTS_TO_CRAFT))
    return await gather(job, needs)


async def _recount(load: Load, body: Body) -> Things:
    await body.close_window()  # This waits for the answers to any clicks that were cut off.
    return load.recount(body.world)


def _spare(world: World) -> Things:
    """What `store` would put away."""
    left, spare = spare_items(world), Things()
    stacks = (stack for _, stack in world.slots.stacks(CARRIED) if not stack.is_precious)
    for thing, count in things_of(stacks).items():
        spare[thing] = min(count, left[thing.name])
        left[thing.name] -= spare[thing]
    return +spare


def _losses(job: JobContext[State]) -> str:
    lost = job.result.get("lost")
    return f", but a death lost {storeroom.listed(lost)}" if lost else ""


def _free_slots(world: World) -> int:
    return sum(world.slots[slot] is None for slot in CARRIED)


def _distance(body: Body, cell: BlockPos) -> float:
    return cell.centre.distance(body.world.pose.position)
