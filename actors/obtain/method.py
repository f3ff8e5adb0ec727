"""What a method of getting items is, and the parts that methods share."""

import abc
import math
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate import Land
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.obtain import outdoors, prospecting, sighting
from actors.obtain.free_slots import make_room
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Step, Way
from actors.planning.way import OVERWORLD
from actors.runtime import BodyError, Catching, Reason, trying_target
from actors.skills.combat import hunt
from actors.skills.items.pickup import free_drops_near, pick_up_or_note
from actors.skills.travel import gateways, void
from actors.skills.travel.explore import Search, explore
from actors.skills.travel.scout import LONGEST, Scouting, scout
from actors.skills.travel.structures import Finding, known, search_land, search_structure, sight
from actors.world import Entity, Terrain, World
from actors.world.biomes import square_of
from actors.world.leash import Leashed

Found = Callable[[], Awaitable[bool]]
"""Looks and plans again, and says whether that plan can begin."""

MOST_FAILURES = 5
_SEARCH_RADIUS = 320
_DROPS_WITHIN = 8.0


class Method(abc.ABC):
    """One kind of way. All bots share one instance, so it keeps its state in `run.state_of`."""

    name: ClassVar[str]
    """A verb, which is also the `method` of its ways."""

    @abc.abstractmethod
    def ways(self, game: GameData) -> Iterable[Way]: ...

    @abc.abstractmethod
    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Do some or all of the plan's leading steps. What is left is planned again."""

    def offers(self, world: World, run: ObtainRun) -> Iterable[Way]:
        """Further ways that only this world has, such as a villager's trades."""
        return ()

    async def collect(self, body: Body, run: ObtainRun) -> None:  # noqa: B027 (optional)
        """Before each plan, take in what earlier steps left to finish."""

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        """How far away each of their sources is, if it is near."""
        return {}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        """Whether `step` can do without a search."""
        return True

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        """Walk outwards until something is `found`. Raises `BodyError` if nothing is."""
        if await set_out(body, run, step):
            return
        world, state, centre = body.world, run.state, run.origin(body.world)
        radius = int(min(_SEARCH_RADIUS, world.limits.max_action_distance))
        biomes = biomes_for(step)
        if step.way.habitat and step.way.habitat.structure:
            await _search_structure(body, run, step, found)
            return

        def can_steer() -> bool:
            return bool(biomes) and world.terrain.biomes_seen.is_varied

        async def look() -> bool | None:
            return can_steer() or await found() or None

        search, leash = state.searches.setdefault(step.item, Search()), world.leash.around(centre)
        if can_steer():
            scouting = state.scouting.setdefault(step.item, Scouting())
            allows = partial(run.allows, world)
            if await scout(body, biomes, allows, found, scouting, search):
                return
            is_whole = scouting.walked < LONGEST
            is_leashed = is_whole and leash.length < world.limits.max_action_distance
            where = f"in {scouting.walked} blocks of walking from {centre}"
            where = f"as far from {centre} as we can and may go" if is_whole else where
        else:
            with Catching(Reason.NOT_FOUND) as leashed:
                if await explore(body, centre, radius, look, search):
                    return
            if leashed.error and not isinstance(leashed.error, Leashed):
                raise leashed.error
            is_leashed, where = bool(leashed.error), f"within {radius} blocks of {centre}"
        spared = state.spared.get(step.item)
        # Asked again, it sets out from wherever we are by then.
        state.searches, state.scouting, state.spared, state.origin = {}, {}, {}, None
        if spared:
            raise BodyError(spared, reason=Reason.NOT_OURS, hint=Land.ADVICE)
        if is_leashed:
            raise leash.stop(f"we found no {step.way.source}")
        elsewhere = " or ".join(biomes[:3]) or "another biome"
        raise BodyError(
            f"we found no {step.way.source} {where}",
            reason=Reason.NOT_FOUND,
            hint=f"go to {elsewhere}, then ask again",
        )


class BlockMethod(Method):
    """A method whose sources are wild blocks."""

    def suits(self, terrain: Terrain, cell: BlockPos, step: Step) -> bool:
        """Whether a block of the right name will do. It is called in a thread."""
        return True

    async def targets(self, world: World, run: ObtainRun, step: Step) -> list[BlockPos]:
        """The few in sight that suit and that we may take, the quickest to reach first."""
        return await sighting.targets_for(world, run, step, self.suits)

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        return await sighting.nearest_blocks(world, ways)

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return bool(await self.targets(world, run, step))

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        """Where we remember some; else at the depth of its habitat; else over the surface."""
        world, habitat = body.world, step.way.habitat
        if step.way.tools:
            await outdoors.step_outside(body)
        for cell in [place.position for place in await run.recall.places(block=step.sources)]:
            is_known = world.terrain.is_loaded(cell) or cell in run.state.shunned
            if run.allows(world, cell) and not is_known:
                goal = Goal.near(cell.centre, 16.0, 512.0, 512.0)
                with shunning(body, run, cell):
                    await body.travel_until(partial(world.terrain.is_loaded, cell), [goal])
                return
        if habitat is None or habitat.depth is None:
            await super().search(body, run, step, found)
            return

        async def is_there() -> bool:
            here = world.pose.position.cell
            names = world.terrain.biomes_seen.squares.get(square_of(here), ())
            return any(name in habitat.biomes for name in names)

        is_far = habitat.biomes and step.item not in run.state.legs and not await is_there()
        if is_far and world.terrain.biomes_seen.is_varied:

            async def look() -> bool:
                return await is_there() or await found()

            await super().search(body, run, step, look)
        else:
            await prospecting.prospect(body, step, habitat.depth, run)


class MobMethod(Method):
    """A method whose sources are grown mobs, wild or ours."""

    def in_sight(self, world: World, kinds: Collection[str]) -> Iterator[Entity]:
        return hunt.free_mobs(world, kinds)

    def suits(self, mob: Entity, step: Step) -> bool:
        return True

    @abc.abstractmethod
    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        """Do one batch. Raises `BodyError`."""

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """Those in sight that suit and that we may take, nearest first."""
        mobs = self.in_sight(world, step.sources)
        return (m for m in mobs if run.allows(world, m.position.cell) and self.suits(m, step))

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Take from one mob after another, until we have gained the count or see no more."""
        world, step, tried, failures = body.world, steps[0], set[int](), 0
        goal = world.slots.totals()[step.item] + step.count
        await pick_up_lying(body, run, [step.item], goal)
        while world.slots.totals()[step.item] < goal:
            mob = next((m for m in self.targets(world, run, step) if m.id not in tried), None)
            if mob is None:
                return
            tried.add(mob.id)
            await make_room(body, run)
            with trying_target(Reason.UNCONFIRMED) as attempt:
                await self.take_from(body, run, step, mob)
            if attempt.error and (failures := failures + 1) >= MOST_FAILURES:
                raise attempt.error

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        kinds = sorted({way.source for way in ways if way.source})
        mobs = (next(self.in_sight(world, [kind]), None) for kind in kinds)
        return {mob.type.name: mob.position.distance(world.pose.position) for mob in mobs if mob}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return next(self.targets(world, run, step), None) is not None

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        kept: BodyError | None = None

        async def look() -> bool:
            nonlocal kept
            kept = kept or hunt.only_kept(body.world, step.sources)
            return await found()

        with Catching(Reason.NOT_FOUND) as searched:
            await super().search(body, run, step, look)
        if searched.error:
            raise kept or searched.error


def finding_for(world: World, run: ObtainRun, step: Step) -> Finding:
    finding = run.state_of(f"{_structure_of(step)} with {step.item}", Finding)
    finding.centre = finding.centre or run.origin(world)
    return finding


async def come_upon(body: Body, run: ObtainRun, step: Step, found: Found) -> BlockPos | None:
    """A block of the step's structure. None if something is `found` first, or night falls."""
    world, name, finding = body.world, _structure_of(step), finding_for(body.world, run, step)

    async def look() -> BlockPos | bool | None:
        cell = await sight(world, name, finding.spent) or known(world, name, finding.spent)
        return cell or await found() or None

    with world.leash.shortened(world.limits.max_action_distance):
        seen = await look() or await search_land(body, name, look, finding)
    return seen if isinstance(seen, BlockPos) else None


async def _search_structure(body: Body, run: ObtainRun, step: Step, found: Found) -> None:
    world = body.world
    if world.dimension == OVERWORLD and not await come_upon(body, run, step, found):
        return

    async def look() -> bool | None:
        return await found() or None

    finding = finding_for(world, run, step)
    finding.tour.outdoors_first = step.way.source == "blaze"  # Its spawners are off the bridges.
    with world.leash.shortened(world.limits.max_action_distance):
        await search_structure(body, _structure_of(step), look, finding)


def _structure_of(step: Step) -> str:
    assert step.way.habitat and step.way.habitat.structure
    return step.way.habitat.structure


def biomes_for(step: Step) -> tuple[str, ...]:
    """Those of all its sources. None if one of them is found just anywhere."""
    lists = [way.habitat.biomes for way in (step.way, *step.alike) if way.habitat]
    return tuple(dict.fromkeys(name for each in lists for name in each)) if all(lists) else ()


async def set_out(body: Body, run: ObtainRun, step: Step) -> bool:
    """Whether the step took a gateway first. The search then begins where that came out."""
    world, habitat = body.world, step.way.habitat
    if not (habitat and habitat.is_outer):
        return False
    if void.is_outer(world) and void.is_outer(world, run.origin(world)):
        return False
    await gateways.go_out(body)
    run.state.origin = None
    return True


@contextmanager
def shunning(body: Body, run: ObtainRun, *cells: BlockPos) -> Iterator[Catching]:
    """If another target may do, or the server did not answer, note why and give these cells up."""
    with trying_target(Reason.UNCONFIRMED) as attempt:
        yield attempt
    if attempt.error:
        add_to(run.state.shunned, *cells)
        body.progress.notes.append(attempt.error.why)


async def pick_up_lying(
    body: Body, run: ObtainRun, items: Collection[str], enough: float = math.inf
) -> None:
    """What an interrupted step left, or fell where we did not expect it."""
    world = body.world
    for drop in free_drops_near(world, world.pose.position, _DROPS_WITHIN):
        name = drop.stack.name if drop.stack and not drop.thrown_by_us else ""
        is_given_up = name in SCAFFOLDS and drop.position.cell in run.state.shunned
        if name in items and world.slots.totals()[name] < enough and not is_given_up:
            await make_room(body, run)
            await pick_up_or_note(body, drop)
            if name in SCAFFOLDS and world.entities.get(drop.id) is drop:
                add_to(run.state.shunned, drop.position.cell)
