"""Prismarine: diving at the guardians that stray from a monument, and healing out of their range.

The monument itself is left alone, since its elders' mining fatigue stops any pickaxe.
"""

import math
from collections.abc import Collection, Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import GameData
from actors.game.groups import meals
from actors.movement import Goal
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import MOST_FAILURES, Found, MobMethod, come_upon, finding_for
from actors.obtain.run import ObtainRun
from actors.planning import Step, Tool, Way
from actors.runtime import BodyError, Reason
from actors.skills.combat import hunt
from actors.skills.combat.diving import BEAM, DEEPEST, Diver, guardians_near, is_weak, surface_over
from actors.skills.items import use
from actors.skills.items.pickup import free_drops_near
from actors.skills.travel.explore import on_the_surface
from actors.world import Entity, World

_GUARDIAN, _DROPS = "guardian", ("prismarine_shard", "prismarine_crystals")
_GEAR = ("sword", "chestplate", "leggings", "helmet", "boots")
_SECONDS, _MEALS_A_KILL, _FILLING = 60.0, 2, 5
_CLEAR, _ADRIFT = BEAM + 8, 48.0
_FOR_COMPANY, _FOR_DEPTH = 16.0, 2.0
"""In blocks of swimming: for each other guardian in range, and for each block down."""
_RESTED, _HEALS_WITHIN, _HEALING_FOOD = 19.0, 6.0, 18
_LOOKOUT, _WATCH_SECONDS, _MOST_WATCHES = 36.0, 60.0, 10


@attrs.define
class _Vigil:
    watches: int = 0


class Dive(MobMethod):
    name = "dive"

    def ways(self, game: GameData) -> Iterator[Way]:
        tools = tuple(
            Tool(f"iron_{piece}", frozenset({f"diamond_{piece}", f"netherite_{piece}"}))
            for piece in _GEAR
        )
        food = frozenset(n for n in meals(game) if game.items.named(n).nutrition >= _FILLING)
        for found in (y for item in _DROPS for y in game.drops.from_mobs(item)):
            if found.source == _GUARDIAN:
                yield Way(
                    self.name,
                    found.item,
                    _SECONDS,
                    yields=found.average,
                    consumes={food: _MEALS_A_KILL},
                    tools=tools,
                    source=_GUARDIAN,
                    habitat=habitats.of_mobs(game)[_GUARDIAN],
                    describe=lambda step: f"dive at guardians for {step.count} {step.item}",
                )

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """Once at sea, we do not turn back for food while any is left."""
        if world.pose.in_water or world.vehicle:
            carried = world.slots.materials()
            if any(carried[name] for name in meals(world.game)):
                yield from (attrs.evolve(way, consumes={}) for way in self.ways(world.game))

    def in_sight(self, world: World, kinds: Collection[str]) -> Iterator[Entity]:
        return hunt.prey(world, kinds)

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """In open water and within a breath: first the near, the wounded and the lonely."""
        costs = {}
        for mob in super().targets(world, run, step):
            depth = (surface_over(world, mob.position) or math.inf) - mob.position.y
            if depth <= DEEPEST:
                company = len(guardians_near(world, mob.position, BEAM))
                costs[mob] = mob.position.distance(world.pose.position) + (mob.health or 0.0)
                costs[mob] += _FOR_COMPANY * company + _FOR_DEPTH * depth
        return iter(sorted(costs, key=costs.__getitem__))

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        """Watch from one side after another. They spawn and stray only at a middling distance."""
        world, vigil = body.world, run.state_of(self.name, _Vigil)
        while cell := await come_upon(body, run, step, found):
            while vigil.watches < _MOST_WATCHES:
                vigil.watches += 1
                x, z = (round(_LOOKOUT * turn(vigil.watches)) for turn in (math.cos, math.sin))

                def is_any() -> bool:
                    return any(self.targets(world, run, step))

                await body.travel_until(is_any, [on_the_surface(world, cell.offset(x, 0, z))])
                await world.until(is_any, _WATCH_SECONDS)
                if await found():
                    return
            vigil.watches = 0
            finding_for(world, run, step).spent.append(cell)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, step, failures = body.world, steps[0], 0
        goal = world.slots.totals()[step.item] + step.count
        run.state_of(self.name, _Vigil).watches = 0
        try:
            while world.slots.totals()[step.item] < goal and await _recover(body, run):
                drops = free_drops_near(world, world.pose.position, _ADRIFT)
                drops = [each for each in drops if each.stack and each.stack.name in _DROPS]
                afloat = (each for each in drops if surface_over(world, each.position))
                if not (prey := next(afloat, None) or next(self.targets(world, run, step), None)):
                    break
                before = prey.health, world.slots.totals()
                await self.take_from(body, run, step, prey)
                failures = failures + 1 if before == (prey.health, world.slots.totals()) else 0
                if failures >= 2 * MOST_FAILURES:
                    await _withdraw(body)
                    raise BodyError(
                        f"we cannot get at the {prey.type.name} at {prey.position.cell}",
                        reason=Reason.OUT_OF_REACH,
                        hint="go to another side of the monument, then ask again",
                    )
            await _withdraw(body)
        finally:
            body.lease.on_guard = False

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        """Or fetch a drop. A route takes us as far as that is safe."""
        world, pose = body.world, body.world.pose
        await make_room(body, run)

        def is_there() -> bool:
            is_near = mob.position.distance(pose.position) < _CLEAR
            return pose.in_water and bool(is_near or guardians_near(world, pose.position, _CLEAR))

        if not is_there():
            body.lease.on_guard = False
            above = mob.position._replace(y=surface_over(world, mob.position) or pose.position.y)
            await body.travel_until(is_there, [Goal.near(above, 4.0, 2.0, 2.0)])
        body.lease.on_guard = True
        diver = Diver(body)
        if await diver.chase(mob) and mob.living:
            await world.round_trip()
            for drop in free_drops_near(world, mob.position, 4.0):
                if drop.stack and drop.stack.name in _DROPS:
                    await diver.chase(drop)
        if mob.living or is_weak(world):
            await _withdraw(body)


async def _withdraw(body: Body) -> None:
    body.lease.on_guard = True
    await Diver(body).withdraw(_CLEAR)


async def _recover(body: Body, run: ObtainRun) -> bool:
    """Afloat, where no habit feeds us. False if there is nothing left to eat."""
    world, vitals = body.world, body.world.vitals
    while (health := vitals.health) < _RESTED or vitals.food < _HEALING_FOOD:
        run.tell(", once we have healed")
        if guardians_near(world, world.pose.position, BEAM + 2) or world.pose.submerged:
            await _withdraw(body)
        body.lease.on_guard = False
        carried = world.slots.materials()
        foods = [world.game.items.named(name) for name in meals(world.game) if carried[name]]
        if foods and vitals.food < use.FULL_FOOD:
            await use.use_item(body, max(foods, key=lambda food: food.nutrition), 0.0)
        elif vitals.food < _HEALING_FOOD:
            return False
        elif not await world.until(lambda: vitals.health != health, _HEALS_WITHIN):
            return not is_weak(world)
    run.tell()
    return True
