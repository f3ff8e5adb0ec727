"""Blaze rods: waiting by a fortress's spawner, and cutting the blazes down as they come."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

import attrs
import numpy as np
import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData, Vec3
from actors.game.groups import meals
from actors.gate import may_strike
from actors.hands.wielding import can_touch, in_sight
from actors.movement import Goal
from actors.obtain import danger, habitats
from actors.obtain.free_slots import make_room
from actors.obtain.methods.hunt import Hunt
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Step, Way
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, off_loop, trying_target
from actors.skills.combat import ledges
from actors.skills.combat.fighter import Fighter, fighting
from actors.skills.combat.tactics import tactics_for
from actors.skills.combat.weapons import has_shield
from actors.skills.items import use
from actors.skills.items.pickup import free_drops_near, goal_for
from actors.world import Entity, Terrain, World, glimpses
from actors.world.limits import Area
from actors.world.search import find_blocks

ROD, BLAZE, _FLOOR = "blaze_rod", "blaze", "nether_bricks"
_SECONDS = 15.0
_SIGHT, _AT_CAMP, _OUT_OF_RANGE = 128, 12.0, 18
"""A spawner works while a player is within 16."""
_RETREATS_AT, _RETREATS_BURNING_AT, _RESTED, _HEALING_FOOD = 11.0, 14.0, 19.0, 18
_SHOT_FROM, _STRUCK_FROM, _BESIDE, _BLAZE_HEALTH = 24.0, 8.0, 3.0, 20.0
"""The first two are as far as the reflexes heed a monster."""
_LULL_TICKS, _LONGEST_WAIT_TICKS, _MEAL_EVERY_TICKS = 20, 80, 40
_FIT, _TO_EAT = 18.0, 5.5
_DEAREST_CHASE, _DEAREST_WALK, _MOST_COVERS = 200.0, 400.0, 12
_BARREN_SECONDS, _PASSED_OVER_SECONDS, _HEALS_WITHIN_SECONDS = 120.0, 4.0, 8.0
_WITHDRAWS_WITHIN_SECONDS = 45.0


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
        """One behind the walls is not worth a walk that may pass a spawner."""
        return (mob for mob in super().targets(world, run, step) if in_sight(world, mob.eye))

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
                await _withdraw(body, state.spawner)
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
                if state.resting or _is_weak(world):
                    state.resting = True
                    await _rest(body, run, spawner)
                    state.resting = False
                await make_room(body, run)
                await _Watch(body, run, spawner, goal).keep()
            await _withdraw(body, spawner)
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
            fighter.distracted = lambda: _is_weak(world) or self._is_pressed()
            while world.slots.totals()[ROD] < self._goal and not _is_weak(world):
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
        if len(_blazes_at_hand(world)) > 1 and await self._step_out(fighter):
            return False
        fighter.dearest = _DEAREST_CHASE if world.vitals.health >= _FIT else _DEAREST_CHASE / 4
        is_clear = all(mob.position.distance(world.pose.position) > _TO_EAT for mob in foes)
        if is_clear and _is_hungry(world) and body.motor.ticks % _MEAL_EVERY_TICKS < _LULL_TICKS:
            foes = []  # Or we would never heal while any blaze is in sight.
        self._calm_ticks = 0 if foes else self._calm_ticks + 1
        # Off guard, the reflexes run from what we cannot fight. In a lull they feed and dress us.
        if foes:
            body.lease.on_guard = not any(tactics_for(mob).overwhelming for mob in foes)
            stand = None if tactics_for(foes[0]).shoots else world.pose.position
            self._waited_ticks = (
                0 if can_touch(world, foes[0]) else self._waited_ticks + bool(stand)
            )
            if self._waited_ticks < _LONGEST_WAIT_TICKS:  # Or it cannot get at us.
                with Catching(*NO_ROUTE):
                    return await fighter.step(foes[0], stand)
            self._passed_over[foes[0]], self._waited_ticks = trio.current_time(), 0
        else:
            is_lull = self._calm_ticks < _LULL_TICKS or _is_hungry(world)
            body.lease.on_guard = not is_lull
            if await fighter.ward_off_fire():
                return False
            await fighter.lower_shield()
            await self._move(is_lull)
        await fighter.stand_easy(None)
        return False

    async def _step_out(self, fighter: Fighter) -> bool:
        """Several that spawn round us would all strike, but none follows. False if we cannot."""
        body, world = self._body, self._world
        body.lease.on_guard = True
        await fighter.lower_shield()
        goal = Goal.away_from(self._spawner.centre, self._distance() + _STRUCK_FROM)
        with Catching(*NO_ROUTE) as walk:
            await body.on_foot(max_cost=_DEAREST_WALK).travel_until(
                lambda: not danger.monsters_near(world, world.pose.position, _BESIDE + 1), [goal]
            )
        return walk.error is None

    async def _move(self, is_lull: bool) -> None:
        """To a rod, or else to the spawner's side."""
        world, is_far = self._world, self._distance() > _SHOT_FROM
        if rod := self._rod():
            with Catching(*NO_ROUTE) as walk:
                goal = goal_for(world, rod, closely=True)
                if await self._walk(goal, _DEAREST_WALK, lambda: not world.entities.get(rod.id)):
                    self._passed_over[rod] = trio.current_time()
            if walk.error:  # It lies in a fire, or over the edge.
                self._passed_over[rod] = math.inf
        elif self._distance() > _BESIDE and not is_lull:
            self._body.lease.on_guard = not is_far
            with Catching(*NO_ROUTE) as walk:
                goal = Goal.near(self._spawner.centre, _BESIDE - 1, 1.0, 1.0)
                await self._walk(goal, math.inf, lambda: is_far and self._distance() < _SHOT_FROM)
            if walk.error and self._distance() > _AT_CAMP:
                self._give_up(walk.error.why)
            elif walk.error:
                await self._body.motor.until(self._foes, _PASSED_OVER_SECONDS)

    async def _walk(self, goal: Goal, dearest: float, enough: Callable[[], object]) -> Goal | None:
        travel = self._body.travel_until
        return await travel(
            lambda: self._foes() or _is_weak(self._world) or enough(), [goal], max_cost=dearest
        )

    def _foes(self) -> list[Entity]:
        """What is in reach first, then what is wounded and near, then the nearest."""
        world, here = self._world, self._world.pose.position

        def matters(mob: Entity) -> bool:
            near = _SHOT_FROM if tactics_for(mob).shoots else _STRUCK_FROM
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
        if _is_hungry(world) and self._body.motor.ticks % _MEAL_EVERY_TICKS == 0:
            return True
        near = danger.monsters_near(world, world.pose.position, _BESIDE + 2)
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
    return [at for at in found.positions if terrain.block(at.offset(0, -1, 0)).name == _FLOOR]


async def _spawner(world: World, run: ObtainRun) -> BlockPos | None:
    cells = (cell for cell in await _spawners(world) if cell not in run.state.shunned)
    return next((at for at in cells if run.allows(world, at) and not world.is_off_limits(at)), None)


def _blazes_at_hand(world: World) -> list[Entity]:
    near = danger.monsters_near(world, world.pose.position, _BESIDE)
    return [mob for mob in near if mob.type.name == BLAZE and in_sight(world, mob.eye)]


def _is_weak(world: World) -> bool:
    vitals = world.vitals
    is_ebbing = vitals.burning or "wither" in vitals.effects
    return vitals.health <= (_RETREATS_BURNING_AT if is_ebbing else _RETREATS_AT)


def _is_hungry(world: World) -> bool:
    vitals = world.vitals
    return vitals.food < _HEALING_FOOD and vitals.health < _RESTED and _has_food(world)


def _has_food(world: World) -> bool:
    carried = world.slots.totals()
    return any(carried[name] for name in meals(world.game))


async def _rest(body: Body, run: ObtainRun, spawner: BlockPos) -> None:
    """Under cover, where the reflexes feed us. Raises `BodyError` if we cannot heal."""
    world, vitals = body.world, body.world.vitals
    run.tell(", once we have healed")
    await _eat_first(body)
    await _withdraw(body, spawner)
    body.lease.on_guard = False
    healed_at, patience = trio.current_time(), world.pace.scaled(_HEALS_WITHIN_SECONDS)
    async with fighting(body) as fighter:
        while (health := vitals.health) < _RESTED and trio.current_time() - healed_at < patience:
            if not await fighter.ward_off_fire():
                await fighter.stand_easy(None)
            healed_at = trio.current_time() if vitals.health > health else healed_at
    run.tell()
    if vitals.health <= _RETREATS_BURNING_AT and not _has_food(world):
        raise BodyError(
            f"our health is {vitals.health:.0f} and we have no food, so blazes would kill us",
            reason=Reason.DANGEROUS,
            hint="get food, then ask again",
        )


async def _eat_first(body: Body) -> None:
    """A full stomach heals as fast as fire burns, and the way to cover is long."""
    world, carried = body.world, body.world.slots.materials()
    foods = [world.game.items.named(name) for name in meals(world.game) if carried[name]]
    is_clear = not danger.monsters_near(world, world.pose.position, _BESIDE)
    if foods and is_clear and _is_weak(world) and world.vitals.food < use.FULL_FOOD:
        with trying_target(Reason.UNCONFIRMED):
            await use.use_item(body, max(foods, key=lambda item: item.saturation), 0.0)


async def _withdraw(body: Body, spawner: BlockPos) -> None:
    """To where the spawner stops, and no blaze sees us."""
    world = body.world
    blazes = [mob for mob in world.entities.mobs if mob.type.name == BLAZE and not mob.dead]
    eyes = [mob.eye for mob in blazes if in_sight(world, mob.eye)]
    if not eyes and world.pose.position.distance(spawner.centre) >= _OUT_OF_RANGE - 1:
        return
    body.lease.on_guard = True
    look = partial(_covers, world.terrain.frozen(), spawner, world.pose.position, eyes)
    goals = [Goal.near(at, 0.0) for at in await off_loop(look)]
    with trio.move_on_after(world.pace.scaled(_WITHDRAWS_WITHIN_SECONDS)):
        cells = [mob.position.cell for mob in blazes]
        arms = tuple(Area(at.offset(-2, -1, -2), at.offset(2, 2, 2)) for at in cells)
        for walker in (body.on_foot(avoid=arms), body.on_foot()) if goals else ():
            if await _fight_through(walker, goals, _DEAREST_WALK):
                break
        else:
            await _fight_through(body, [Goal.away_from(spawner.centre, _OUT_OF_RANGE)], math.inf)


async def _fight_through(body: Body, goals: list[Goal], dearest: float) -> bool:
    """Cut down what is in reach, unless it is a crowd, and block shots. False with no way."""
    world = body.world

    def in_reach() -> Entity | None:
        near = danger.monsters_near(world, world.pose.position, _STRUCK_FROM)
        crowd = blazes if len(blazes := _blazes_at_hand(world)) > 1 else []
        foes = (mob for mob in near if not (tactics_for(mob).overwhelming or mob in crowd))
        return next((mob for mob in foes if can_touch(world, mob) and may_strike(world, mob)), None)

    async with fighting(body) as fighter:

        def is_pressed() -> bool:
            can_block = has_shield(world) and fighter.is_shot_at() and not _blazes_at_hand(world)
            return bool(in_reach()) or can_block

        with Catching(*NO_ROUTE):
            while True:
                if foe := in_reach():
                    await fighter.step(foe, world.pose.position)
                elif not (is_pressed() and await fighter.ward_off_shot()):
                    await fighter.lower_shield()
                    if await body.travel_until(is_pressed, goals, max_cost=dearest):
                        return True
    return False


def _covers(terrain: Terrain, spawner: BlockPos, here: Vec3, eyes: list[Vec3]) -> list[Vec3]:
    """Places on the fortress's floor."""
    reach, blocks = _OUT_OF_RANGE + 10, terrain.blocks
    low = spawner.offset(-reach, -10, -reach)
    states = terrain.region(low, spawner.offset(reach, 6, reach))
    air = blocks.is_air[states]
    floors = np.argwhere((states[:-2] == blocks.state(_FLOOR)) & air[1:-1] & air[2:])
    feet = floors[:, (2, 0, 1)] + np.add(low, (0.5, 1.0, 0.5))
    feet = feet[np.linalg.norm(feet - spawner.centre, axis=1) >= _OUT_OF_RANGE]
    for eye in (spawner.centre.offset(0.0, 1.0, 0.0), *eyes):
        feet = np.delete(
            feet, glimpses.in_sight(terrain, eye, feet + np.array([0, 1.6, 0])), axis=0
        )
    return sorted((Vec3(*at) for at in feet.tolist()), key=here.distance)[: 3 * _MOST_COVERS : 3]
