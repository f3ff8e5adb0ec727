"""Blaze rods: waiting near a fortress's spawner, and cutting the blazes down as they come."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

import attrs
import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate import may_strike
from actors.hands.wielding import can_touch, in_sight
from actors.movement import Goal
from actors.obtain import danger, habitats, retreat
from actors.obtain.free_slots import make_room
from actors.obtain.methods.hunt import Hunt
from actors.obtain.retreat import BESIDE, BLAZE, DEAREST_WALK, FLOOR, STRIKES, STRUCK_FROM
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Step, Way
from actors.runtime import NO_ROUTE, Catching, off_loop
from actors.skills.combat import ledges
from actors.skills.combat.fighter import Fighter, fighting
from actors.skills.combat.tactics import tactics_for
from actors.skills.combat.weapons import has_shield
from actors.skills.combat.windups import is_under_fire
from actors.skills.items.pickup import free_drops_near, goal_for
from actors.world import Entity, World
from actors.world.search import find_blocks

ROD = "blaze_rod"
_SECONDS = 15.0
_SIGHT, _AT_CAMP, _SHOT_FROM, _BLAZE_HEALTH = 128, 12.0, 24.0, 20.0
_LULL_TICKS, _LONGEST_WAIT_TICKS, _MEAL_EVERY_TICKS = 20, 80, 40
_FIT, _TO_EAT, _WAITS_AT = 18.0, 5.5, 6.0
_DEAREST_CHASE, _DEAREST_STEP = 200.0, 70.0
_BARREN_SECONDS, _PASSED_OVER_SECONDS = 120.0, 4.0


@attrs.define
class _Camp:
    resting: bool = False
    spawner: BlockPos | None = None
    """Where we have waited, and not yet withdrawn from."""
    goal: int = 0


class Camp(Hunt):
    name = "camp"

    def ways(self, game: GameData) -> Iterator[Way]:
        yield Way(
            self.name,
            ROD,
            _SECONDS,
            yields=game.drops.from_mobs(ROD)[0].average,
            source=BLAZE,
            habitat=habitats.of_mobs(game)[BLAZE],
            describe=lambda step: f"hunt blaze for {step.count} {ROD}",
        )

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """One behind the walls is not worth a walk that may pass a spawner.

        Nor is one across a gap worth a bridge built under its fire.
        """
        seen = (mob for mob in super().targets(world, run, step) if in_sight(world, mob.eye))
        return (mob for mob in seen if not ledges.is_between(world, mob))

    async def nearest(self, world: World, ways: Sequence[Way]) -> dict[str, float]:
        far = [world.pose.position.distance(cell.centre) for cell in await _spawners(world)]
        return {**await super().nearest(world, ways), **({BLAZE: far[0]} if far else {})}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return bool(await _spawner(world, run)) or await super().can_begin(world, run, step)

    async def collect(self, body: Body, run: ObtainRun) -> None:
        """A meal or a fight may have come between the last rod and our leaving."""
        state = run.state_of(self.name, _Camp)
        if state.spawner and body.world.slots.totals()[ROD] >= state.goal:
            try:
                await retreat.withdraw(body, state.spawner)
            finally:
                body.lease.on_guard = False
            state.spawner = None

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, state = body.world, run.state_of(self.name, _Camp)
        if (spawner := await _spawner(world, run)) is None:
            await super().perform(body, run, steps)
            return
        goal = world.slots.totals()[ROD] + steps[0].count
        state.spawner, state.goal = spawner, goal
        try:
            while world.slots.totals()[ROD] < goal and spawner not in run.state.shunned:
                if state.resting or retreat.is_weak(world):
                    state.resting = True
                    await retreat.rest(body, run, spawner)
                    state.resting = False
                await make_room(body, run)
                await _Watch(body, run, spawner, goal).keep()
            await retreat.withdraw(body, spawner)
            state.spawner = None
        finally:
            body.lease.on_guard = False


class _Watch:
    """While it lasts we fight for ourselves, so that no reflex takes us from the spawner."""

    def __init__(self, body: Body, run: ObtainRun, spawner: BlockPos, goal: int) -> None:
        self._body, self._world, self._run = body, body.world, run
        self._spawner, self._goal = spawner, goal
        self._calm_ticks = self._waited_ticks = 0
        self._passed_over = WeakKeyDictionary[Entity, float]()

    async def keep(self) -> None:
        """Until we have enough or need a rest. A spawner that gives nothing is given up."""
        world, struck_at = self._world, trio.current_time()
        async with fighting(self._body) as fighter:
            fighter.distracted = lambda: retreat.is_weak(world) or self._is_pressed()
            while world.slots.totals()[ROD] < self._goal and not retreat.is_weak(world):
                was_far = self._distance() > _SHOT_FROM
                if await self._beat(fighter) or was_far:
                    struck_at = trio.current_time()
                if trio.current_time() - struck_at > world.pace.scaled(_BARREN_SECONDS):
                    self._give_up(f"no blaze comes from the spawner at {self._spawner}")
                if self._spawner in self._run.state.shunned:
                    return

    async def _beat(self, fighter: Fighter) -> bool:
        """True if it was a blow."""
        body, world, foes = self._body, self._world, self._foes()
        if self._is_hemmed_in(fighter) and await self._step_out(fighter):
            return False
        fighter.dearest = _DEAREST_CHASE if world.vitals.health >= _FIT else _DEAREST_CHASE / 4
        is_clear = all(mob.position.distance(world.pose.position) > _TO_EAT for mob in foes)
        if (
            is_clear
            and retreat.is_hungry(world)
            and not is_under_fire(world)
            and body.motor.ticks % _MEAL_EVERY_TICKS < _LULL_TICKS
        ):
            foes = []  # Or we would never heal while any blaze is in sight.
        self._calm_ticks = 0 if foes else self._calm_ticks + 1
        # Off guard, the reflexes run or dig in. In a lull they feed and dress us.
        if foes:
            tactics = map(tactics_for, foes)
            body.lease.on_guard = not any(each.overwhelming or each.wide for each in tactics)
            stand = None if tactics_for(foes[0]).shoots else world.pose.position
            self._waited_ticks = (
                0 if can_touch(world, foes[0]) else self._waited_ticks + bool(stand)
            )
            if self._waited_ticks < _LONGEST_WAIT_TICKS:  # Or it cannot get at us.
                with Catching(*NO_ROUTE):
                    return await fighter.step(foes[0], stand)
            self._passed_over[foes[0]], self._waited_ticks = trio.current_time(), 0
        else:
            is_lull = self._calm_ticks < _LULL_TICKS or retreat.is_hungry(world)
            body.lease.on_guard = not is_lull
            if await fighter.ward_off_fire():
                return False
            await fighter.lower_shield()
            await self._move(is_lull)
        await fighter.stand_easy(None)
        return False

    def _is_hemmed_in(self, fighter: Fighter) -> bool:
        """A blow that is ready, or a volley to block, comes before turning our back."""
        world, blazes = self._world, retreat.blazes_at_hand(self._world)
        is_charged = self._body.hands.wielder.seconds_to_charge <= 0
        may_strike_first = is_charged and any(can_touch(world, mob) for mob in self._foes()[:1])
        return len(blazes) > 1 and not (may_strike_first or self._must_block(fighter))

    def _must_block(self, fighter: Fighter) -> bool:
        is_struck = danger.monsters_near(self._world, self._world.pose.position, STRIKES)
        return has_shield(self._world) and not is_struck and bool(fighter.windups.fire())

    async def _step_out(self, fighter: Fighter) -> bool:
        """Several that spawn round us would all strike, but none follows. False if we cannot."""
        body, world = self._body, self._world
        body.lease.on_guard = True
        await fighter.lower_shield()
        goal = Goal.away_from(self._spawner.centre, self._distance() + STRUCK_FROM)

        def enough() -> bool:
            is_clear = not danger.monsters_near(world, world.pose.position, BESIDE + 1)
            may_turn = any(retreat.can_beat_off(body, mob) for mob in retreat.blazes_at_hand(world))
            return is_clear or may_turn or retreat.is_weak(world) or self._must_block(fighter)

        with Catching(*NO_ROUTE) as walk:
            await body.on_foot(max_cost=DEAREST_WALK).travel_until(enough, [goal])
        return walk.error is None

    async def _move(self, is_lull: bool) -> None:
        """To a rod, to the spawner if a blaze hides there, or just beyond where they spawn."""
        world, is_far = self._world, self._distance() > _SHOT_FROM
        hiding = danger.monsters_near(world, self._spawner.centre, BESIDE + 1)
        near = BESIDE if any(mob.type.name == BLAZE for mob in hiding) else _WAITS_AT + 2
        if rod := self._rod():
            with Catching(*NO_ROUTE) as walk:
                goal = goal_for(world, rod, closely=True)
                if await self._walk(goal, DEAREST_WALK, lambda: not world.entities.get(rod.id)):
                    self._passed_over[rod] = trio.current_time()
            if walk.error:  # It lies in a fire, or over the edge.
                self._passed_over[rod] = math.inf
        elif near > BESIDE and self._distance() < _WAITS_AT - 1 and not is_lull:
            with Catching(*NO_ROUTE) as walk:
                await self._walk(
                    Goal.away_from(self._spawner.centre, _WAITS_AT), _DEAREST_STEP, bool
                )
            if walk.error:
                await self._body.motor.until(self._foes, _PASSED_OVER_SECONDS)
        elif self._distance() > near and not is_lull:
            self._body.lease.on_guard = not is_far
            with Catching(*NO_ROUTE) as walk:
                goal = Goal.near(self._spawner.centre, BESIDE - 1, 1.0, 1.0)
                await self._walk(
                    goal, math.inf, lambda: self._distance() < (_SHOT_FROM if is_far else near)
                )
            if walk.error and self._distance() > _AT_CAMP:
                self._give_up(walk.error.why)
            elif walk.error:
                await self._body.motor.until(self._foes, _PASSED_OVER_SECONDS)

    async def _walk(self, goal: Goal, dearest: float, enough: Callable[[], object]) -> Goal | None:
        travel = self._body.travel_until
        return await travel(
            lambda: self._foes() or retreat.is_weak(self._world) or enough(),
            [goal],
            max_cost=dearest,
        )

    def _foes(self) -> list[Entity]:
        """What is in reach first, then what is wounded and near, then the nearest."""
        world, here = self._world, self._world.pose.position

        def matters(mob: Entity) -> bool:
            near = _SHOT_FROM if tactics_for(mob).shoots else STRUCK_FROM
            is_near = mob.position.distance(here) < near and in_sight(world, mob.eye)
            is_left = self._is_passed_over(mob) or (
                is_near and ledges.is_at_one(world, mob.position)
            )
            is_open = can_touch(world, mob) or not is_left
            return is_near and is_open and not tactics_for(mob).aloof and may_strike(world, mob)

        def order(mob: Entity) -> tuple[bool, float]:
            health = _BLAZE_HEALTH if mob.health is None else mob.health
            return not can_touch(world, mob), mob.position.distance(here) + health / 4

        return sorted(filter(matters, danger.monsters_near(world, here, _SHOT_FROM)), key=order)

    def _is_pressed(self) -> bool:
        """A chase is broken off for a meal, or for one that is in reach."""
        world = self._world
        if retreat.is_hungry(world) and self._body.motor.ticks % _MEAL_EVERY_TICKS == 0:
            return True
        near = danger.monsters_near(world, world.pose.position, BESIDE + 2)
        return bool(near) and any(can_touch(world, mob) for mob in self._foes()[:1])

    def _rod(self) -> Entity | None:
        drops = free_drops_near(self._world, self._spawner.centre, _SHOT_FROM)
        rods = (drop for drop in drops if drop.stack and drop.stack.name == ROD)
        return next((rod for rod in rods if not self._is_passed_over(rod)), None)

    def _is_passed_over(self, thing: Entity) -> bool:
        since = self._passed_over.get(thing, -math.inf)
        return trio.current_time() - since < self._world.pace.scaled(_PASSED_OVER_SECONDS)

    def _distance(self) -> float:
        return self._world.pose.position.distance(self._spawner.centre)

    def _give_up(self, why: str) -> None:
        add_to(self._run.state.shunned, self._spawner)
        self._body.progress.notes.append(why)


async def _spawners(world: World) -> list[BlockPos]:
    """A fortress's that we have seen, nearest first."""
    if world.dimension_type != habitats.NETHER:
        return []
    terrain, here = world.terrain.frozen(), world.pose.position.cell
    find = partial(find_blocks, terrain, ["spawner"], here, radius=_SIGHT, height=_SIGHT, limit=8)
    found = await off_loop(partial(find, among=world.vision.veil.among(["spawner"])))
    return [at for at in found.positions if terrain.block(at.offset(0, -1, 0)).name == FLOOR]


async def _spawner(world: World, run: ObtainRun) -> BlockPos | None:
    cells = (cell for cell in await _spawners(world) if cell not in run.state.shunned)
    return next((at for at in cells if run.allows(world, at) and not world.is_off_limits(at)), None)
