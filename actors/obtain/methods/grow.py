"""Growing what is not to be found: crops, cane, trees and mushrooms."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import attrs

from actors.body.body import Body
from actors.farming import tending
from actors.farming.field import Field
from actors.farming.ground import SEARCHED, Ground
from actors.farming.plants import Form, Plant, plants_of
from actors.game import BlockPos, GameData
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import Found, Method
from actors.obtain.run import ObtainRun
from actors.obtain.waiting import Waiting
from actors.planning import Habitat, Step, Tool, Wait, Way
from actors.planning.way import OVERWORLD
from actors.runtime import BodyError, Catching, Reason, off_loop
from actors.skills.travel.explore import Search, explore
from actors.world import World
from actors.world.limits import Area
from actors.world.search import find_blocks

_HANDLING = 8.0
"""Seconds of work for each item, which alone is more than a wild one in sight takes."""
_USUAL_FIELD, _SEEDS_GATHERED, _FEWEST = 6, 16, 3
_SPARE = 1.5
"""Plants ripen unevenly, so a few more than are needed end the wait sooner."""
_LEGS_TO_DOUBT = 4
_WATER_WITHIN = 128
_SHORTEST_WAIT, _LONGEST_WAIT, _SHARE_OF_THE_WAIT = 10.0, 60.0, 0.1
"""Each look costs a plan, so they grow rarer."""


@attrs.define
class State:
    fields: dict[str, Field] = attrs.Factory(dict)
    """By plant."""
    found: list[str] | None = None
    """The plants whose fields were there before this job."""
    dry: bool = False
    """We have searched for water in vain."""
    search: Search = attrs.Factory(Search)
    waited: float = 0.0


class Grow(Method):
    name = "grow"

    def ways(self, game: GameData) -> Iterator[Way]:
        """Those with a seed of another name, which a plan can set out to get."""
        for plant in _harvests(game):
            if plant.form is Form.CROP and plant.seed != plant.item:
                yield attrs.evolve(
                    _way(game, plant, plant.seconds / _USUAL_FIELD, Wait.AHEAD),
                    consumes={frozenset({plant.seed}): 1},
                    at_once=_SEEDS_GATHERED,
                    habitat=Habitat(OVERWORLD, habitats.COMMON),
                )

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """For what is growing, and for what can be multiplied from what we carry."""
        state, meals = self._state(world, run), _meals(world, run)
        carried = world.slots.materials()
        for plant in _harvests(world.game):
            field, seeds = state.fields.get(plant.block), plant.seeds_in(carried)
            plants = min(seeds + (_standing(world, field) if field else 0), plant.most)
            is_fed = 0 < plant.meals <= meals
            if plants < plant.side**2 or (plant.form is Form.FLOWER and not is_fed):
                continue
            searches = run.state.searches
            legs = sum(searches[name].legs for name in {plant.item, plant.seed} & {*searches})
            if plant.block == "wheat" and not (field or is_fed or legs) and seeds < _SEEDS_GATHERED:
                continue  # More seed is quicker to gather than to grow.
            # The harvest is sown again, so on average twice as many are growing.
            waiting = plant.seconds / (plant.yields * plants * (1 if plant.grows_wild else 2))
            # The longer a search finds none, the less it is worth going on with.
            waiting /= 1 + legs / _LEGS_TO_DOUBT
            is_ready = (is_fed and plant.form is not Form.STEM) or (field and field.ripe(world))
            wait = Wait.BEGUN if field and not is_ready else Wait.AHEAD
            way = _way(world.game, plant, 0 if is_ready else waiting, wait)
            if field and (not field.soil or not field.bare(world)):
                way = attrs.evolve(way, tools=())
            elif not field and plant.bed and not carried[plant.bed]:
                way = attrs.evolve(way, consumes={frozenset({plant.bed}): 1}, at_once=plants)
            if plant.is_tilled and not field:
                way = attrs.evolve(way, habitat=Habitat(OVERWORLD, habitats.COMMON))
            yield way

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        """Ground is taken to be near, until `can_begin` has looked for it."""
        return {way.source: 0.0 for way in ways if way.source}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return await self._field(world, run, step) is not None

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        """For water. With none to be found, crops grow on dry farmland, at a third of the pace."""
        state, world = self._state(body.world, run), body.world
        if state.dry:
            raise BodyError(
                f"we found no soil to grow {step.item} on",
                reason=Reason.NOT_FOUND,
                hint="go to open grassland by water, then ask again",
            )

        async def look() -> bool | None:
            return await found() or None

        radius = int(min(_WATER_WITHIN, world.limits.max_action_distance))
        is_found = None
        with Catching(Reason.NOT_FOUND):  # The leash may end it.
            is_found = await explore(body, run.origin(world), radius, look, state.search)
        state.dry = not is_found

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Sow, and return so that other steps are done meanwhile. Called again, it waits."""
        world, step, state = body.world, steps[0], self._state(body.world, run)
        if (field := await self._field(world, run, step)) is None:
            return
        plant, goal = step.way.detail, world.slots.totals()[step.item] + step.count
        assert isinstance(plant, Plant)
        is_ours = plant.block not in (state.found or ())
        state.fields[plant.block] = field
        await tending.come_to(body, field)
        standing = field.sown(world)
        if plant.grows_wild and len(standing) < field.last_sown:
            goal = 0  # It has grown while we were away.

        def lacking() -> int:
            return goal - world.slots.totals()[step.item]

        while lacking() > 0 and not _has_grown_wild(world, field, standing):
            await make_room(body, run)
            roots = field.sown(world) if is_ours and plant.form in _UPROOTED else []
            if field.ripe(world):
                await tending.reap(body, field, lambda: lacking() <= 0)
                continue
            if len(roots) >= lacking():
                await tending.each_of(body, field, roots[: lacking()], partial(tending.cut, body))
                break
            wanted = _plots_for(world, run, plant, lacking() - len(roots))
            await tending.sow(body, field, wanted - len(field.sown(world)))
            standing = field.sown(world)
            if _meals(world, run) and await tending.feed(body, field, 1):
                continue
            if not standing or step.way.wait is Wait.AHEAD or plant.form is Form.FLOWER:
                break
            await world.wait_out()
            seconds = min(max(state.waited * _SHARE_OF_THE_WAIT, _SHORTEST_WAIT), _LONGEST_WAIT)
            state.waited, field.last_sown = state.waited + seconds, len(standing)
            field.note_wait(world, seconds)
            raise Waiting(seconds, f"{len(standing)} {plant.block} at {standing[0]} are growing")
        field.last_sown = len(field.sown(world))
        if not field.last_sown:
            del state.fields[plant.block]
            state.found = [name for name in state.found or () if name != plant.block]
        elif plant.grows_wild:
            field.plots = field.sown(world)

    def _state(self, world: World, run: ObtainRun) -> State:
        state = run.state_of(self.name, State)
        if state.found is None:
            here, claims = world.pose.position.cell, world.claims
            near = claims.within(Area(here, here).grown(SEARCHED))
            placed = {claim.block for _, claim in near}
            farmed = [plant for plant in plants_of(world.game).values() if plant.is_farmed]
            likely = (plant for plant in farmed if claims.shares or plant.block in placed)
            fields = filter(None, (Ground(world, here).standing(plant) for plant in likely))
            state.fields = {field.crop: field for field in fields}
            state.found = list(state.fields)
        return state

    async def _field(self, world: World, run: ObtainRun, step: Step) -> Field | None:
        plant, state = step.way.detail, self._state(world, run)
        assert isinstance(plant, Plant)
        if field := state.fields.get(plant.block):
            return field
        ground, wanted = (
            Ground(world, world.pose.position.cell),
            _plots_for(world, run, plant, step.count),
        )
        if plant.bed:
            wanted = min(wanted, max(world.slots.materials()[plant.bed], plant.side))
        half = min(max(math.ceil(math.sqrt(wanted / 2)), 2), 5) if plant.is_tilled else 10
        needs_no_water = state.dry or _meals(world, run) >= plant.meals * step.count / plant.yields

        def choose() -> Field | None:
            if not plant.water:
                return ground.spots(plant, wanted)
            if (shore := ground.shore(plant, half, dense=False)) or not plant.is_tilled:
                return shore
            return ground.spots(plant, wanted) if needs_no_water else None

        field = await off_loop(choose)
        return field if field and run.allows(world, field.plots[0]) else None


_UPROOTED = (Form.STALK, Form.FLOWER)
"""What is left of these at the end counts towards the harvest."""


def _harvests(game: GameData) -> list[Plant]:
    """One ripe potato plant in 50 also gives a poisonous one."""
    plants = plants_of(game)
    return [
        *plants.values(),
        attrs.evolve(plants["potatoes"], item="poisonous_potato", yields=0.02),
    ]


def _way(game: GameData, plant: Plant, waiting: float, wait: Wait) -> Way:
    return Way(
        Grow.name,
        plant.item,
        (_HANDLING + waiting) * plant.yields,
        yields=plant.yields,
        tools=(Tool("wooden_hoe", game.item_tags["hoes"]),) if plant.is_tilled else (),
        source=f"{'bank' if plant.water else 'place'} to grow {plant.item}",
        detail=plant,
        describe=_describe,
        wait=wait,
        is_own_seed=plant.seeds_in(Counter([plant.item])) > 0,
    )


def _describe(step: Step) -> str:
    plant = step.way.detail
    assert isinstance(plant, Plant)
    seeds = f"{step.uses[plant.seed]} {plant.seed}" if step.uses[plant.seed] else plant.seed
    pace = f"about {plant.seconds / 60:.0f} minutes a harvest"
    is_ready = step.way.seconds <= _HANDLING * plant.yields
    return f"grow {step.count} {step.item} from {seeds}" + ("" if is_ready else f" ({pace})")


def _meals(world: World, run: ObtainRun) -> int:
    """What the plan has no other use for."""
    return 0 if {"bone", "bone_meal"} & {*run.state.needed} else tending.meals_at_hand(world)


def _standing(world: World, field: Field) -> int:
    """Out of sight, it is taken to be as good as it was."""
    is_seen = world.terrain.is_loaded(field.plots[0])
    return len(field.sown(world)) if is_seen else field.last_sown


def _plots_for(world: World, run: ObtainRun, plant: Plant, count: int) -> int:
    needed = math.ceil(count / plant.yields)
    if not 0 < plant.meals * needed <= _meals(world, run) or plant.form is Form.STEM:
        needed = max(math.ceil(needed * _SPARE), _FEWEST)
    elif plant.form is not Form.CROP:
        needed = 1
    group = plant.side**2
    return min(math.ceil(needed / group) * group, plant.most)


def _has_grown_wild(world: World, field: Field, standing: list[BlockPos]) -> bool:
    """Whether there is a tree, a huge mushroom or a new small one to be mined."""
    plant = field.plant(world)
    if plant.grows_wild and field.sown(world) != standing:
        return True
    return plant.form is Form.MUSHROOM and any(
        other not in field.plots
        for cell in standing
        for other in find_blocks(
            world.terrain, [plant.block], cell, radius=4, height=2, limit=8
        ).positions
    )
