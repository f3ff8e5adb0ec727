"""Keeping a herd: a pen, a pair in it, their young, and what they give."""

from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.game.livestock import FOODS, MILKED, PAIR
from actors.gate import whose_mob
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds import fencing
from actors.jobs.kinds.materials import fetch_after_death, gather, gathering_first
from actors.jobs.kinds.obtain import ObtainJob
from actors.jobs.kinds.site import Site, SiteState, level_plot
from actors.movement import Goal
from actors.obtain import ObtainState, lacking
from actors.runtime import BodyError, Catching, Reason, trying_target
from actors.skills.animals import care, lure, pen
from actors.skills.combat import hunt
from actors.skills.items.pickup import pick_up_near
from actors.skills.travel import explore
from actors.world import Entity, World

_MODES = {"shear": ("sheep",), "milk": MILKED, "cull": tuple(FOODS)}
_LARGEST_HERD = 32
_PEN_WITHIN, _PEN_AT_A_POINT, _SEARCH_RADIUS, _IN_VIEW = 56, 16, 192, 12.0
_LEAST_DEPTH = 3.6
"""In a shallower pen, an animal that follows us stops in the gateway."""
_MOST_ROUNDS, _MOST_PASSED_OVER, _MOST_BARREN, _MOST_NIGHT_RESTS = 12, 8, 8, 12
_BIRTH_SECONDS, _COOLDOWN_SECONDS, _REST_SECONDS = 12.0, 300.0, 60.0


@attrs.define
class State(SiteState):
    needs: dict[str, int] = attrs.Factory(dict)
    """What is being gathered."""
    building: fencing.Fencing | None = None
    paddock: pen.Paddock | None = None
    to_fetch: int = 0
    search: explore.Search = attrs.Factory(explore.Search)
    passed_over: list[str] = attrs.Factory(list)
    """The UUIDs of those that would not come."""
    night_rests: int = 0
    barren: int = 0
    """Feedings in a row that brought no young."""
    size: int = 0
    """What the herd is to grow to, once that is settled."""
    born: int = 0
    is_grown: bool = False
    """The herd has reached its size."""
    gained: dict[str, int] = attrs.Factory(dict)
    inventory: ObtainState = attrs.Factory(ObtainState)
    """For going back to what a death made us drop."""


@attrs.frozen
class BreedJob(JobKind[State]):
    name = "breed"
    state_type = State
    unit = "animals"

    who: str
    count: int = 1
    site: Site = attrs.field(factory=Site)
    mode: str | None = None
    tend: bool = False

    def __str__(self) -> str:
        then = f" and {self.mode} them" if self.mode else ""
        return f"breed {self.size} {self.who}{then}{self.site}"

    @property
    def size(self) -> int:
        """Of the herd, young included. Unless a pair's wool or milk is all we want, it breeds."""
        is_pair_enough = self.mode and not (self.mode == "cull" and self.tend)
        return max(self.count, PAIR if is_pair_enough else PAIR + 1)

    def _goal(self, herd: list[Entity], state: State | None = None) -> int:
        """Asked only to breed, it adds one, however many followed us in or were there before."""
        if state and state.size:
            return state.size
        adds_one = self.count <= PAIR and not (self.mode or self.tend)
        return max(self.size, len(herd) + 1 if adds_one else 0)

    async def prepare(self, view: JobView) -> Self:
        check_range("count", self.count, _LARGEST_HERD)
        self.site.check(view.world)
        who = view.world.game.entities.named(self.who).name
        if self.mode is not None and self.mode not in _MODES:
            raise BodyError(
                f'"mode" must be one of {", ".join(_MODES)}', reason=Reason.BAD_ARGUMENT
            )
        if who not in (kinds := _MODES[self.mode or "cull"]):
            raise BodyError(
                f"we cannot {self.mode or 'breed'} a {who}, only a {' or '.join(kinds)}",
                reason=Reason.BAD_ARGUMENT,
            )
        return attrs.evolve(self, who=who)

    async def preview(self, view: JobView) -> Preview:
        world, paddock = view.world, await self._find_pen(view.world, await self.site.locate(view))
        herd = paddock.animals(world, self.who) if paddock else []
        fetched, side = self._to_fetch(herd), fencing.SIZE
        young = self._goal(herd) - len(herd) - fetched
        steps = {
            f"build a pen of {side} by {side}": paddock is None,
            f"lure {fetched} wild {self.who} into the pen": fetched > 0,
            f"breed {young} more {self.who}": young > 0,
            f"{self.mode} the grown ones{', keeping a pair' * (self.mode == 'cull')}": self.mode,
            "go on until stopped": self.tend,
        }
        needs = ({} if paddock else fencing.MATERIALS) | await self._needs(view, herd)
        return await gathering_first(view, needs, Preview([s for s, due in steps.items() if due]))

    async def run(self, job: JobContext[State]) -> str:
        state = job.state
        await fetch_after_death(job, state.inventory)
        for _ in range(_MOST_ROUNDS):
            # These two may have been cut off far from the pen.
            await gather(job, state.needs)
            state.needs = {}
            if state.to_fetch and state.paddock:
                await self._fetch(job, state.paddock)
            if (paddock := await self._pen(job)) and await self._work(job, paddock):
                herd = paddock.animals(job.world, self.who)
                gains = "".join(f", +{count} {name}" for name, count in state.gained.items())
                return (
                    f"{len(herd)} {self.who} are in the pen, whose gate at {paddock.gate} is shut; "
                    f"{state.born} born{gains}"
                )
        raise BodyError(
            f"we get no further with the {self.who} pen",
            reason=Reason.STUCK,
            hint="look for a gap in it, or give another place",
        )

    async def _pen(self, job: JobContext[State]) -> pen.Paddock | None:
        """Go to it. None if there is none yet, after a step towards having one."""
        state, known = job.state, job.state.building or job.state.paddock
        if known is None:
            centre = await self.site.settle(job)
            known = await self._find_pen(job.world, centre)
        if known:
            await job.act(partial(_come_to, known.gate))
            state.paddock = pen.paddock_behind(job.world, known.gate)
            if state.paddock:
                return state.paddock
        if state.building is None:
            if not _carries(job, fencing.MATERIALS):
                return None
            plot = await level_plot(job, await self.site.settle(job), fencing.SIZE)
            state.building = fencing.Fencing.on(job.world, plot)
        job.report("building the pen", job.done, self.size)
        if _carries(job, {"pickaxe": state.building.needs(job.world)["pickaxe"]}):
            await job.act(state.building.level)
            if _carries(job, state.building.needs(job.world)):
                with Catching(Reason.NO_ITEM):  # A route may have used some up.
                    await job.act(state.building.build)
        return None

    async def _find_pen(self, world: World, centre: BlockPos) -> pen.Paddock | None:
        """The one with most of this kind, or else an empty one."""

        def suits(paddock: pen.Paddock) -> bool:
            herd = paddock.animals(world, self.who)
            is_deep = paddock.back.centre.distance(paddock.gate.centre) >= _LEAST_DEPTH
            return len(herd) >= PAIR or (is_deep and bool(herd or not paddock.animals(world)))

        usual = _PEN_WITHIN if self.site.x is None else _PEN_AT_A_POINT
        radius = int(min(usual, world.limits.max_action_distance))
        pens = filter(suits, await pen.paddocks_near(world, centre, radius))
        return max(pens, key=lambda each: len(each.animals(world, self.who)), default=None)

    async def _work(self, job: JobContext[State], paddock: pen.Paddock) -> bool:
        """One round at the pen. True once all is done, and we are outside it."""
        state, herd = job.state, partial(paddock.animals, job.world, self.who)
        await job.act(partial(pen.set_gate, paddock=paddock, is_open=False))
        size = self._goal(herd(), state)
        state.size = size if len(_adults(herd())) >= PAIR else state.size
        job.report("tending", len(herd()), size)
        state.is_grown = len(herd()) >= size or (state.is_grown and self._ends_in_a_cull)
        needs = await self._needs(job, herd(), state)
        state.to_fetch = 0 if state.is_grown else self._to_fetch(herd())
        if not _carries(job, needs) or state.to_fetch:
            await job.act(partial(pen.leave, paddock=paddock))
            return False
        born = state.born
        await job.act(partial(self._visit, job, paddock))
        job.report("tending", len(herd()), size)
        job.result.update(animals=len(herd()), born=state.born, gate=paddock.gate._asdict())
        job.result.update({"gained": dict(state.gained)} if state.gained else {})
        if self._ends_in_a_cull and state.is_grown:
            if len(herd()) < PAIR:  # One slipped out with us.
                state.size, state.is_grown = PAIR, False
                return False
            if state.born and any(mob.is_baby for mob in herd()):
                await job.rest(_REST_SECONDS, "the young have yet to grow up")
            return True
        if state.is_grown and len(herd()) < size and not self.tend:
            return False  # One slipped out with us.
        if state.is_grown and not self.tend:
            return True
        if not state.is_grown and self._to_fetch(herd()):
            return False  # They would stray while we rest.
        if state.barren >= _MOST_BARREN:
            state.barren = 0
            raise BodyError(
                f"the {self.who} in the pen do not breed",
                reason=Reason.SERVER_REFUSED,
                hint="the server may limit how many there are",
            )
        is_resting = state.born > born and not state.is_grown
        why = "keeping the herd" if state.is_grown else "they are not ready to breed again"
        return await job.rest(_COOLDOWN_SECONDS if is_resting else _REST_SECONDS, why)

    @property
    def _ends_in_a_cull(self) -> bool:
        return self.mode == "cull" and not self.tend

    def _to_fetch(self, herd: list[Entity]) -> int:
        return max(min(PAIR - len(_adults(herd)), self._goal(herd) - len(herd)), 0)

    async def _needs(
        self, view: JobView, herd: list[Entity], state: State | None = None
    ) -> dict[str, int]:
        """All the food at once, since a field takes as long for two ears as for twenty."""
        needs = {"shears": int(self.mode == "shear")}
        needs["bucket"] = int(self.mode == "milk" and not (state and state.gained))
        if (short := self._goal(herd, state) - len(herd)) > 0 and not (state and state.is_grown):
            meals = max(PAIR * (short - self._to_fetch(herd)), 1)
            food = care.food_for(view.world, self.who) or await self._food_to_get(view)
            # While we are at it, one more brings back any that slips out.
            needs[food] = meals + (view.world.slots.totals()[food] < meals)
        return needs

    async def _food_to_get(self, view: JobView) -> str:
        first, *others = FOODS[self.who]
        for food in (first, *others) if others else ():
            if not (await ObtainJob(food, stays=True).preview(view)).shortages:
                return food
        return first

    async def _fetch(self, job: JobContext[State], paddock: pen.Paddock) -> None:
        state, world = job.state, job.world
        in_sight = partial(lure.wild_group, world, self.who, state.to_fetch, state.passed_over)
        if world.sky.night and state.night_rests < _MOST_NIGHT_RESTS and not in_sight():
            state.night_rests += 1
            await job.rest(_REST_SECONDS, f"we will look for a wild {self.who} by day")
        if food := care.food_for(world, self.who):
            await job.act(partial(self._lure, job, paddock, food))
        state.to_fetch = 0

    async def _lure(
        self, job: JobContext[State], paddock: pen.Paddock, food: str, body: Body
    ) -> None:
        state, world = job.state, body.world
        radius = int(min(_SEARCH_RADIUS, world.limits.max_action_distance))

        async def look() -> list[Entity] | None:
            return lure.wild_group(world, self.who, state.to_fetch, state.passed_over) or None

        job.report(f"looking for a wild {self.who}", job.done, self.size)
        group = await look() or await explore.explore(
            body, paddock.gate, radius, look, state.search
        )
        if not group:
            state.search, state.passed_over, state.to_fetch = explore.Search(), [], 0
            raise hunt.only_kept(world, [self.who]) or BodyError(
                f"we found no wild {self.who} to lure within {radius} blocks of the pen",
                reason=Reason.NOT_FOUND,
                hint="give a place where they live",
            )
        job.report(f"luring {len(group)} {self.who}", job.done, self.size)
        names = [str(mob.uuid) for mob in group]
        with trying_target() as tried:
            await lure.bring_in(body, group, food, paddock)
        if tried.error:
            await pen.hide_food(body)
            state.passed_over += names
            if len(state.passed_over) >= _MOST_PASSED_OVER:
                state.passed_over = []
                raise tried.error

    async def _visit(self, job: JobContext[State], paddock: pen.Paddock, body: Body) -> None:
        state, world = job.state, body.world
        if not state.is_grown:
            await self._feed(state, paddock, body)
            state.is_grown = len(paddock.animals(world, self.who)) >= state.size
        had = world.slots.totals()
        try:
            await self._harvest(state, paddock, body)
        finally:
            state.gained = dict(Counter(state.gained) + (world.slots.totals() - had))
        await pen.leave(body, paddock)

    async def _feed(self, state: State, paddock: pen.Paddock, body: Body) -> None:
        world, herd = body.world, partial(paddock.animals, body.world, self.who)
        await pen.enter(body, paddock)
        before, fed = herd(), 0
        meals = PAIR * min(state.size - len(before), len(_adults(before)) // PAIR)
        for mob in _adults(before):
            if fed < meals and (food := care.food_for(world, self.who)):
                fed += await care.feed(pen.on_foot(body), mob, food)

        def young() -> int:
            return sum(mob.is_baby and mob not in before for mob in herd())

        # One that would not eat may be in love already.
        await body.motor.until(lambda: young() >= max(fed // PAIR, 1), _BIRTH_SECONDS)
        state.born, state.barren = state.born + young(), 0 if young() else state.barren + 1

    async def _harvest(self, state: State, paddock: pen.Paddock, body: Body) -> None:
        world, inside = body.world, pen.on_foot(body)

        def adults() -> list[Entity]:
            grown = _adults(paddock.animals(world, self.who))
            return [mob for mob in grown if whose_mob(world, mob).is_free]

        for sheep in filter(care.wool_of, adults()) if self.mode == "shear" else ():
            await pen.enter(body, paddock)
            await care.shear(inside, sheep)
        while self.mode == "milk" and world.slots.totals()["bucket"] and adults():
            await pen.enter(body, paddock)
            await care.milk(inside, adults()[0])
        while self.mode == "cull" and state.is_grown and len(adults()) > PAIR:
            await hunt.pick_up_loot(inside, await hunt.run_down(body, adults()[0]))
        if any(e.type.name == "item" and paddock.holds(e.position, 0.0) for e in world.entities):
            await pen.enter(body, paddock)
            await pick_up_near(inside, paddock.back.centre, fencing.SIZE)


def _adults(herd: list[Entity]) -> list[Entity]:
    return [mob for mob in herd if not mob.is_baby]


def _carries(job: JobContext[State], needs: dict[str, int]) -> bool:
    """If not, the next round begins by gathering them."""
    needs = {name: int(count) for name, count in needs.items() if count > 0}
    job.state.needs = needs if lacking(job.world, needs) else {}
    return not job.state.needs


async def _come_to(gate: BlockPos, body: Body) -> None:
    """Near enough to be shown every animal there."""
    if gate.centre.distance(body.world.pose.position) > 2 * _IN_VIEW:
        await body.travel([Goal.near(gate.centre, _IN_VIEW, _IN_VIEW, _IN_VIEW)])
    await body.world.round_trip()
