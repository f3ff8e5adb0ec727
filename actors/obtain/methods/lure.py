"""Ender pearls, from endermen that are fought behind a shield, or lured to a low roof."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData, Vec3
from actors.hands.wielding import in_sight
from actors.movement import Goal
from actors.movement.gaze import face_of
from actors.movement.hazards import SCAFFOLDS
from actors.obtain import danger, habitats
from actors.obtain.method import MobMethod
from actors.obtain.methods.hunt import Hunt
from actors.obtain.run import ObtainRun
from actors.planning import Habitat, Step, Way
from actors.runtime import Reason, trying_target
from actors.skills.blocks import mine
from actors.skills.combat import endermen, hunt, ledges, weapons
from actors.skills.survival import walls
from actors.world import Entity, World

PEARL = "ender_pearl"
_SECONDS, _FEW = 45.0, 4
PEARLS_A_SHIELD, _SHIELD_TO_SPARE = 4, 120
"""An enderman's blows take about 45 of a shield's 336 uses."""
_HAUNTS = (
    Habitat(habitats.NETHER, habitats.SCATTERED, biomes=("warped_forest",)),
    Habitat(habitats.END, habitats.EVERYWHERE),
)
_IN_VIEW, _CLOSE, _AT_HAND, _STRAYED = 12.0, 7.0, 24.0, 6.0
_MOST_TRIES, _MOST_KEPT, _MOST_LEGS, _LOOKS_EVERY = 2, 32, 8, 20
_NO_ROOF = Reason.NO_ITEM, Reason.NOT_FOUND, Reason.UNCONFIRMED, Reason.PROTECTED


@attrs.define
class _Lure:
    roof: BlockPos | None = None
    built: list[BlockPos] = attrs.Factory(list)
    goal: int = 0
    """Of pearls to carry."""
    tried: list[str] = attrs.Factory(list)
    """An enderman's UUID, for each time that it did not come."""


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
        """Not by a cliff or lava: its first blow comes before the shield is up."""
        tried, mobs = run.state_of(self.name, _Lure).tried, super().targets(world, run, step)
        fresh = (mob for mob in mobs if tried.count(str(mob.uuid)) < _MOST_TRIES)
        return (mob for mob in fresh if not ledges.is_near(world, mob.position))

    async def collect(self, body: Body, run: ObtainRun) -> None:
        """After an interruption, go on under the roof, and then take it down."""
        if (state := run.state_of(self.name, _Lure)).roof:
            await self._serve(body, state, state.roof)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        run.state_of(self.name, _Lure).goal = body.world.slots.totals()[PEARL] + steps[0].count
        # Endermen keep coming where we have been, so the land cannot be used up.
        run.state.searches.pop(PEARL, None)
        await MobMethod.perform(self, body, run, steps)

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        world, state = body.world, run.state_of(self.name, _Lure)
        await danger.get_ready(body, run)
        await weapons.take_up_shield(body)

        def has_nearer() -> bool:
            here = world.pose.position
            nearest = next(self.targets(world, run, step), mob)
            return 2 * nearest.position.distance(here) < mob.position.distance(here) - _CLOSE

        with trying_target(*_NO_ROOF) as attempt:
            # A shield is quicker than a roof, for as long as we can spare it.
            builds = weapons.shield_uses(world) < _SHIELD_TO_SPARE or not weapons.has_shield(world)
            builds = builds and body.rules.place and await _get_blocks(body)
            state.roof = await _stalk(body, mob, has_nearer, builds=builds)
            if not state.roof and has_nearer():
                return
            if state.roof:
                await self._serve(body, state, state.roof)
            is_wanted = world.slots.totals()[PEARL] < state.goal and not mob.dead
            is_near = (
                world.entities.get(mob.id) and mob.position.distance(world.pose.position) < _AT_HAND
            )
            is_safe = weapons.has_shield(world) and not ledges.is_near(world, mob.position)
            if is_wanted and is_near and is_safe:
                await hunt.pick_up_loot(body, await hunt.run_down(body, mob))
        if attempt.error:
            body.progress.notes.append(attempt.error.why)
        if not mob.dead:
            state.tried = [*state.tried, str(mob.uuid)][-_MOST_KEPT:]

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
                await walls.take_down(body, state.built)
            body.progress.notes += [each.error.why for each in (attempt, clearing) if each.error]
        state.roof, state.built = None, []


async def _get_blocks(body: Body) -> bool:
    world = body.world

    def short() -> int:
        carried = world.slots.materials()
        return endermen.BLOCKS - sum(carried[name] for name in SCAFFOLDS)

    name = "netherrack" if world.dimension_type == habitats.NETHER else "dirt"
    if short() > 0 and body.rules.dig:
        with trying_target(Reason.NOT_FOUND, Reason.NO_TOOL):
            await mine.collect(body, world.game.blocks.named(name), short(), int(_IN_VIEW))
    return short() <= 0


async def _stalk(
    body: Body, mob: Entity, gives_up: Callable[[], bool], *, builds: bool
) -> BlockPos | None:
    """Come close to it. If we build, stop where a roof can stand in its sight."""
    world, nearest = body.world, _IN_VIEW
    for _ in range(_MOST_LEGS):
        if mob.dead or not world.entities.get(mob.id) or gives_up():
            break
        seen_at, distance = mob.position, world.pose.position.distance(mob.position)
        if builds and distance <= _IN_VIEW and (spot := endermen.find_spot(world, mob)):
            return spot
        if distance <= _CLOSE:
            break
        nearest = min(nearest, distance - 3) if builds else _CLOSE

        def is_there(seen_at: Vec3 = seen_at, nearest: float = nearest) -> bool:
            far = world.pose.position.distance(mob.position)
            has_strayed = mob.position.distance(seen_at) > _STRAYED + far / 4
            is_seen = far <= nearest and world.pose.on_ground and in_sight(world, face_of(mob))
            return has_strayed or is_seen or (body.motor.ticks % _LOOKS_EVERY == 0 and gives_up())

        await body.travel_until(is_there, [Goal.near(seen_at, _CLOSE - 1, 2.0, 2.0)])
    return None
