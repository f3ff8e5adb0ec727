"""Giving piglins gold, for whatever they throw back."""

from collections.abc import Iterator, Sequence
from functools import partial

import trio

from actors.body.body import Body
from actors.game import GameData
from actors.game.finds import finds_of
from actors.gate.mobs import GOLD_ARMOUR, gold_worn, is_hostile
from actors.inventory import slot_of
from actors.obtain import danger, habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import MOST_FAILURES, MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Tool, Way, marked, marked_totals, unmarked
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.items.pickup import pick_up_near
from actors.skills.items.use import use_entity
from actors.world import Entity, World

GOLD = "gold_ingot"
_SECONDS, _LONGEST_SECONDS = 8.0, 9.0
"""A piglin looks at the ingot for 6."""
_TOGETHER, _MOST_AT_ONCE, _THROWN = 10.0, 4, 6.0
_OFF_HAND = 1


class Barter(MobMethod):
    name = "barter"

    def ways(self, game: GameData) -> Iterator[Way]:
        odds = dict(finds_of(game.version)["gameplay/piglin_bartering"])
        # The other potions are water. The two that resist fire have the same weight.
        odds["potion"] = odds["splash_potion"]
        for item, average in odds.items():
            if average:
                yield Way(
                    self.name,
                    marked(item, "fire_resistance") if item.endswith("potion") else item,
                    _SECONDS,
                    yields=average,
                    consumes={frozenset({GOLD}): 1},
                    tools=(Tool(GOLD_ARMOUR[0], frozenset(GOLD_ARMOUR[1:])),),
                    source="piglin",
                    habitat=habitats.of_mobs(game)["piglin"],
                    describe=lambda s: f"barter about {s.times} {GOLD} for {s.count} {s.item}",
                )

    def suits(self, mob: Entity, step: Step) -> bool:
        return not (mob.is_baby or is_hostile(mob))

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """Not among brutes or hoglins."""
        mobs = super().targets(world, run, step)
        return (mob for mob in mobs if not danger.monsters_near(world, mob.position))

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Until we have the count, or no gold. Several piglins work at once."""
        world, step, failures = body.world, steps[0], 0
        goal = _carried(world, step.item) + step.count
        await _wear_gold(body)
        while _carried(world, step.item) < goal and world.slots.materials()[GOLD]:
            if (first := next(self.targets(world, run, step), None)) is None:
                return
            await make_room(body, run)
            with trying_target(Reason.UNCONFIRMED) as attempt:
                await self.take_from(body, run, step, first)
            failures = failures + 1 if attempt.error else 0
            if attempt.error and failures >= MOST_FAILURES:
                raise attempt.error

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        """One round, with it and those beside it."""
        world = body.world
        near = (
            m
            for m in self.targets(world, run, step)
            if m.position.distance(mob.position) < _TOGETHER
        )
        busy = []
        for piglin in list(near)[: min(_MOST_AT_ONCE, step.times)]:
            if world.slots.materials()[GOLD] and not _is_admiring(piglin):
                await body.hold(slot_of(world, world.game.items.named(GOLD)))
                await use_entity(body, piglin)
            busy += [piglin] if await world.until(partial(_is_admiring, piglin), 1.0) else []
        if not busy:
            raise BodyError("the piglin does not take our gold", reason=Reason.UNCONFIRMED)
        places, ends = [], trio.current_time() + world.pace.scaled(_LONGEST_SECONDS)
        while busy and trio.current_time() < ends:
            await body.motor.tick()
            for piglin in [each for each in busy if not _is_admiring(each)]:
                busy.remove(piglin)
                places.append(piglin.position)
                world.drops.expect_use(piglin.position)
        await world.round_trip()
        for place in places:
            await pick_up_near(body, place, _THROWN, {*run.state.needed, unmarked(step.item)[0]})


def _is_admiring(piglin: Entity) -> bool:
    return piglin.holding.get(_OFF_HAND) == GOLD


def _carried(world: World, item: str) -> int:
    return (world.slots.totals() + marked_totals(stack for _, stack in world.slots.stacks()))[item]


async def _wear_gold(body: Body) -> None:
    world = body.world
    piece = next((name for name in GOLD_ARMOUR if world.slots.totals()[name]), None)
    if piece and not gold_worn(world):
        await body.equip(world.game.items.named(piece))
