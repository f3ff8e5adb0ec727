"""Ender pearls, from endermen that are lured to our shield or to a low roof."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import attrs
import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate.mobs import is_hostile
from actors.movement.hazards import SCAFFOLDS
from actors.obtain import danger, habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import Found, pick_up_lying
from actors.obtain.methods.hunt import Hunt
from actors.obtain.run import ObtainRun
from actors.planning import Habitat, Step, Way
from actors.runtime import NO_ROUTE, Catching, Reason, trying_target
from actors.skills.blocks import mine
from actors.skills.combat import endermen, weapons
from actors.skills.survival import walls
from actors.skills.travel import caverns
from actors.skills.travel.scout import WAY_BACK, Scouting, way_out
from actors.world import Entity, World
from actors.world.biomes import SQUARE, Square, middle_of, square_of

PEARL = "ender_pearl"
_SECONDS, _FEW = 45.0, 4
PEARLS_A_SHIELD, _SHIELD_TO_SPARE = 4, 200
"""An enderman's blows take about 45 of a shield's 336 uses."""
_FOREST, _FEWEST_SQUARES = "warped_forest", 4
_HAUNTS = (
    Habitat(habitats.NETHER, habitats.SCATTERED, biomes=(_FOREST,)),
    Habitat(habitats.END, habitats.EVERYWHERE),
)
_QUARRY, _A_STEP, _AT_HAND, _ON_THE_BEAT = 12, 1.0, 24.0, 16.0
_FOREIGN, _VISITED, _LATELY = 16.0, 10.0, 3
"""In blocks of walking: for each square near a place that is no forest, or that we just left."""
_MOST_TRIES, _MOST_KEPT, _PLENTY, _MOST_WATCHED = 4, 64, 4, 12
_LULL_SECONDS = 2.0
_NO_ROOF = Reason.NO_ITEM, Reason.NOT_FOUND, Reason.UNCONFIRMED, Reason.PROTECTED


@attrs.define
class _Lure:
    roof: BlockPos | None = None
    built: list[BlockPos] = attrs.Factory(list)
    goal: int = 0
    """Of pearls to carry."""
    tried: list[str] = attrs.Factory(list)
    """An enderman's UUID, for each walk to it in vain, and twice if it did not come."""
    beat: Square | None = None
    """The part of a forest that we are walking to."""
    walked: list[Square] = attrs.Factory(list)


class Lure(Hunt):
    name = "lure"

    def ways(self, game: GameData) -> Iterator[Way]:
        """A night brings few endermen, so for many pearls the overworld is the last resort."""
        yield from (self._way(game, habitat) for habitat in _HAUNTS)
        yield attrs.evolve(self._way(game, habitats.of_mobs(game)["enderman"]), luck=True)

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        if run.state.wanted.get(PEARL, 0) + run.state.wanted.get("ender_eye", 0) <= _FEW:
            yield self._way(world.game, habitats.of_mobs(world.game)["enderman"])

    def _way(self, game: GameData, habitat: Habitat) -> Way:
        return Way(
            self.name,
            PEARL,
            _SECONDS,
            yields=game.drops.from_mobs(PEARL)[0].average,
            source="enderman",
            habitat=habitat,
            describe=lambda step: f"hunt enderman for {step.count} {PEARL}",
        )

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """One that is angry and has not come is stuck, and often on a ledge."""
        tried, mobs = run.state_of(self.name, _Lure).tried, super().targets(world, run, step)
        mobs = (mob for mob in mobs if not is_hostile(mob))
        return (mob for mob in mobs if tried.count(str(mob.uuid)) < _MOST_TRIES)

    async def collect(self, body: Body, run: ObtainRun) -> None:
        """After an interruption, go on under the roof, and take it down. Leave no angry ones."""
        if (state := run.state_of(self.name, _Lure)).roof:
            await self._serve(body, state, state.roof)
        if endermen.is_beset(body.world):
            await _hide(body, run)

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        beat = _next_beat(world, run, run.state_of(self.name, _Lure))
        return beat is not None or await super().can_begin(world, run, step)

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        scouting = run.state.scouting.setdefault(PEARL, Scouting())
        scouting.looked = sorted({*scouting.looked, *forests(body.world)[1]})
        await super().search(body, run, step, found)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Until a pearl or a walk gives the plan something new."""
        world, state = body.world, run.state_of(self.name, _Lure)
        state.goal = world.slots.totals()[PEARL] + steps[0].count
        before = world.slots.totals()[PEARL], world.pose.position.cell.chunk
        for _ in range(_MOST_WATCHED):
            await pick_up_lying(body, run, [PEARL], state.goal)
            is_same = before == (world.slots.totals()[PEARL], world.pose.position.cell.chunk)
            if not (is_same and await self.can_begin(world, run, steps[0])):
                return
            await make_room(body, run)
            await danger.heal(body, run)
            await self._take_one(body, run, steps[0], state)

    async def _take_one(self, body: Body, run: ObtainRun, step: Step, state: _Lure) -> None:
        """Or go a stretch of the way to one."""
        world = body.world
        await weapons.take_up_shield(body)
        if endermen.is_beset(world):
            # As we move off they teleport after us, and can be fought.
            if not (await _hide(body, run) or await _walk_on(body, run, state)):
                await trio.sleep(_LULL_SECONDS)
            return
        mobs, mob = list(islice(self.targets(world, run, step), _MOST_WATCHED)), None
        is_astray = world.terrain.biome_at(world.pose.position.cell) != _FOREST
        if is_astray and len(mobs) < _PLENTY and (state.beat or _next_beat(world, run, state)):
            mobs = []  # One that got stuck would follow us, over bridges and past lava.
        with trying_target(*_NO_ROOF) as attempt:
            # A shield is quicker than a roof, for as long as we can spare it.
            builds = weapons.shield_uses(world) < _SHIELD_TO_SPARE or not weapons.has_shield(world)
            builds = builds and body.rules.place and await _get_blocks(body)
            # In the Nether, a few strays are not worth a climb.
            goes_far = len(mobs) >= _PLENTY or world.dimension_type != habitats.NETHER
            goes_far = goes_far or _is_deep_in_a_forest(world)
            start = world.pose.position
            if mob := await endermen.come_in_view(body, mobs, roofed=builds, goes_far=goes_far):
                await self._bring(body, state, mob, builds=builds)
            elif world.pose.position.distance(start) < _A_STEP:
                await _walk_on(body, run, state)
        if attempt.error:
            body.progress.notes.append(attempt.error.why)
        if mob and mob.dead:
            # Endermen keep coming where we have been, so the land cannot be used up.
            run.state.searches.pop(PEARL, None)
            run.state.scouting.pop(PEARL, None)
            state.walked = state.walked[-_LATELY:]
        else:
            state.tried += [str(each.uuid) for each in ([mob, mob] if mob else mobs[:1])]
            del state.tried[:-_MOST_KEPT]

    async def _bring(self, body: Body, state: _Lure, mob: Entity, *, builds: bool) -> None:
        is_late = endermen.angry(body.world) and weapons.has_shield(body.world)
        state.roof = endermen.find_spot(body.world, mob) if builds and not is_late else None
        if state.roof:
            await self._serve(body, state, state.roof)
        elif weapons.has_shield(body.world):
            await endermen.fight_in_the_open(body, mob)

    async def _serve(self, body: Body, state: _Lure, spot: BlockPos) -> None:
        world = body.world

        def enough() -> bool:
            return world.slots.totals()[PEARL] >= state.goal

        if world.pose.position.distance(spot.centre) < _AT_HAND:
            with trying_target(*_NO_ROOF) as attempt:
                if not enough():
                    await endermen.build_roof(body, spot, state.built)
                    await endermen.lure(body, spot, enough)
            with trying_target(*_NO_ROOF) as clearing:
                # In the Nether it stays, like a bridge, unless we need its blocks.
                if world.dimension_type != habitats.NETHER or _blocks(world) < endermen.BLOCKS:
                    await walls.take_down(body, state.built)
            body.progress.notes += [each.error.why for each in (attempt, clearing) if each.error]
        state.roof, state.built = None, []


def _blocks(world: World) -> int:
    carried = world.slots.materials()
    return sum(carried[name] for name in SCAFFOLDS)


async def _get_blocks(body: Body) -> bool:
    world = body.world

    def short() -> int:
        return endermen.BLOCKS - _blocks(world)

    name = "netherrack" if world.dimension_type == habitats.NETHER else "dirt"
    if short() > 0 and body.rules.dig:
        with trying_target(Reason.NOT_FOUND, Reason.NO_TOOL):
            await mine.collect(body, world.game.blocks.named(name), short(), _QUARRY)
    return short() <= 0


async def _hide(body: Body, run: ObtainRun) -> bool:
    run.tell(", once the angry endermen are calm")
    is_hidden = False
    with trying_target(*_NO_ROOF):
        is_hidden = await endermen.hide(body)
    run.tell()
    return is_hidden


async def _walk_on(body: Body, run: ObtainRun, state: _Lure) -> bool:
    """A stretch to or through the forest. False if we know none."""
    if (beat := state.beat or _next_beat(body.world, run, state)) is None:
        return False
    state.beat = beat
    with Catching(*NO_ROUTE):
        if not await caverns.stride(body, middle_of(beat), _ON_THE_BEAT):
            return True
    state.beat, state.walked = None, [*state.walked, beat]
    return True


def forests(world: World) -> tuple[set[Square], set[Square]]:
    """The squares of forest, and those of them in patches too small to be worth a walk."""
    known = world.terrain.biomes_seen.squares
    forest = {at for at, (biome, _) in known.items() if biome == _FOREST}

    def may_span(x: int, z: int) -> int:
        around = ((x + east, z + south) for east in (-1, 0, 1) for south in (-1, 0, 1))
        return sum(at in forest or at not in known for at in around)

    return forest, {at for at in forest if may_span(*at) < _FEWEST_SQUARES}


def _is_deep_in_a_forest(world: World) -> bool:
    (x, z), forest = square_of(world.pose.position.cell), forests(world)[0]
    return all((x + east, z + south) in forest for east in (-1, 0, 1) for south in (-1, 0, 1))


def _next_beat(world: World, run: ObtainRun, state: _Lure) -> Square | None:
    """A part of a known forest. Deep inside, no other monsters fill the server's cap."""
    known, here = world.terrain.biomes_seen.squares, world.pose.position.cell
    (forest, patches), portal = forests(world), way_out(world)

    def cost(at: Square) -> float:
        around = [(at[0] + x, at[1] + z) for x in range(-2, 3) for z in range(-2, 3)]
        foreign = sum((each not in forest) / (1 + (each not in known)) for each in around)
        visits = sum(each in around for each in state.walked[-_LATELY:])
        back = WAY_BACK * math.dist(middle_of(at)[::2], portal[::2]) if portal else 0.0
        return (
            math.dist(middle_of(at)[::2], here[::2]) + back + _FOREIGN * foreign + _VISITED * visits
        )

    fresh = (at for at in sorted(forest - patches) if at not in state.walked)
    allowed = (at for at in fresh if run.allows(world, middle_of(at)._replace(y=here.y)))
    far = (at for at in allowed if math.dist(middle_of(at)[::2], here[::2]) > SQUARE)
    return min(far, key=cost, default=None)
