"""Enchanting to order.

A table's offers stay the same until something is enchanted. So we buy the cheapest offer for a
spare item, and grind it off again, until a hint shows what is wanted. Only then are its levels
earned: a level costs less the fewer we have.
"""

from collections.abc import Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import GameData, Stack
from actors.obtain import enchantments, library, orders
from actors.obtain.library import Library
from actors.obtain.method import Method
from actors.obtain.methods.earn import EXPERIENCE
from actors.obtain.orders import Order
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.runtime import BodyError, Reason
from actors.workshop import Offer, Site, grindstone
from actors.workshop.enchant import LAPIS, enchant
from actors.world import World

SILK_TOOLS = tuple(Order(tool, {"silk_touch": 1}) for tool in ("iron_pickaxe", "iron_shovel"))
"""Other methods' ways ask for these."""
_SPARE = "wooden_hoe"
_MOST_ROLLS, _MOST_BLOCKS = 100, 40
_LEVELS_IN_HAND = 3
"""Earned beyond what a re-roll needs, to save trips."""
_DEAREST, _LAPIS_AT_A_TIME = 3, 16
_SECONDS, _SECONDS_A_SHELF = 60.0, 600.0
"""The second stands for the re-rolls and levels that a plan cannot know of yet."""


@attrs.define
class State:
    library: Library = attrs.Factory(Library)
    level: int = 0
    """To earn before going on."""
    rolls: int = 0
    trial: str = ""
    """What our last roll made, as an order's name. Nothing else is ever ground."""


class Enchant(Method):
    name = "enchant"

    def ways(self, game: GameData) -> Iterator[Way]:
        for order in SILK_TOOLS:
            needs = Library().lacks(_shelves(order)) | {order.item: 1, _SPARE: 1}
            needs |= {
                LAPIS: _LAPIS_AT_A_TIME,
                EXPERIENCE: enchantments.points_for(_first_level(order)),
            }
            # Dearer than what `offers` has, which knows what we have built and earned.
            yield self._way(order, needs, 1000 * _SECONDS)

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        state = run.state_of(self.name, State)
        asked = [
            (order, max(count - sum(orders.totals(world, [name]).values()), 1))
            for name, count in run.state.wanted.items()
            for order in orders.stages([name])
            if not (order.trim or order.layers)
        ]
        surveys = dict[int, Library]()
        drops = (found for name in run.state.wanted for found in world.game.drops.from_blocks(name))
        is_silken = any(found.needs == "silk_touch" for found in drops)
        asked += [(tool, 1) for tool in SILK_TOOLS if is_silken or tool.name in run.state.needed]
        for order, count in asked:
            item = order.before.item
            if enchantments.why_no_table_gives(item, order.enchantments):
                continue
            if (shelves := _shelves(order)) not in surveys:
                surveys[shelves] = library.survey(world, run, state.library, shelves)
            needs = surveys[shelves].lacks(shelves)
            for name in (_SPARE, item):
                needs[name] = orders.to_plan_for(world, name, len(_usable(world, name, state)))
            needs[item] += count - 1
            if not world.vitals.creative:
                has_lapis = world.slots.materials()[LAPIS] >= _DEAREST
                needs[LAPIS] = _DEAREST if has_lapis else _LAPIS_AT_A_TIME
                level = state.level or _first_level(order)
                points = map(enchantments.points_for, (level, min(world.vitals.level, level)))
                needs[EXPERIENCE] = next(points) - next(points)
            # One batch makes them all, so that a plan builds one table.
            yield attrs.evolve(self._way(order, needs, _SECONDS), yields=count)

    def _way(self, order: Order, needs: dict[str, int], seconds: float) -> Way:
        shelves = _shelves(order)
        text = (
            f"at a table with {shelves} bookshelves: re-roll until it is offered, and earn the "
            f"levels that this takes (it will ask for about {enchantments.usual_level(shelves)})"
        )
        # The item is made last, so that the work does not wear it.
        in_order = sorted(needs, key=lambda name: (name == order.before.item, name == EXPERIENCE))
        return Way(
            self.name,
            order.name,
            seconds + shelves * _SECONDS_A_SHELF,
            consumes={frozenset({name}): needs[name] for name in in_order if needs[name]},
            detail=order,
            describe=lambda step: f"enchant {step.count} {order.name} {text}",
        )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, order, state = body.world, steps[0].way.detail, run.state_of(self.name, State)
        assert isinstance(order, Order)
        shelves = _shelves(order)
        for _ in range(_MOST_BLOCKS):
            at = state.library = library.survey(world, run, state.library, shelves)
            if at.table and at.grindstone and at.shelves >= shelves:
                if world.terrain.is_loaded(at.table):
                    while await _roll(body, order, state, Site(at.table), Site(at.grindstone)):
                        run.tell(f", roll {state.rolls}")
                    return
            elif any(world.slots.materials()[name] < n for name, n in at.lacks(shelves).items()):
                return
            state.library = await library.complete(body, run, at, shelves)


def _shelves(order: Order) -> int:
    return enchantments.shelves_for(order.before.item, order.enchantments)


def _first_level(order: Order) -> int:
    """About what the cheapest offer asks for. Until we have seen the offers, more may be wasted."""
    return enchantments.usual_level(_shelves(order)) // 3


def _usable(world: World, name: str, state: State) -> list[Stack]:
    """Plain ones, the least worn first. A tool that is half worn is not worth the levels."""

    def suits(stack: Stack) -> bool:
        is_worn = stack.item.is_tool and 2 * stack.damage > stack.traits.max_damage
        return not (stack.is_precious or is_worn) or _is_trial(stack, state)

    named = (stack for stack in orders.own_stacks(world) if stack.name == name)
    return sorted(filter(suits, named), key=lambda stack: stack.damage)


def _is_trial(stack: Stack, state: State) -> bool:
    return Order.of(stack).name == state.trial and not (stack.custom_name or stack.custom)


async def _roll(body: Body, order: Order, state: State, table: Site, stone: Site) -> bool:
    """Buy one offer. False once the order is met, or something must be fetched or earned."""
    world = body.world
    if trials := [stack for stack in orders.own_stacks(world) if _is_trial(stack, state)]:
        await grindstone.grind(body, [await orders.unworn(body, trials)], stone)
    state.trial = ""
    if state.rolls >= _MOST_ROLLS:
        state.rolls = 0
        raise BodyError(
            f"{_MOST_ROLLS} rolls of the enchanting table gave no {order.name}",
            reason=Reason.NOT_FOUND,
            hint="ask again to go on, or for fewer enchantments",
        )
    key = enchantments.rarest(order.enchantments)
    stack = await orders.unworn(body, _usable(world, order.before.item, state))
    offers = (await enchant(body, stack, None, table)).offers
    hinted = (o for o in offers if o and o.enchantment == key)
    offer = next((o for o in hinted if o.strength >= order.enchantments[key]), None)
    if is_reroll := offer is None:
        stack = await orders.unworn(body, _usable(world, _SPARE, state))
        offer = _cheapest((await enchant(body, stack, None, table)).offers)
    assert offer is not None
    if not world.vitals.creative:
        if world.vitals.level < offer.level:
            state.level = offer.level + _LEVELS_IN_HAND * is_reroll
            return False
        if world.slots.materials()[LAPIS] < offer.price:
            return False
    got = (await enchant(body, stack, offer.price - 1, table)).got
    assert got is not None
    if not is_reroll and order.is_met_by(got):
        state.rolls = state.level = 0
        return False
    state.rolls, state.level, state.trial = state.rolls + 1, 0, Order.of(got).name
    return True


def _cheapest(offers: Sequence[Offer | None]) -> Offer:
    if offer := next((each for each in offers if each and each.enchantment), None):
        return offer
    why = "this server's enchanting table shows no hints"
    raise BodyError(why, reason=Reason.RECIPE_DIFFERS, hint="choose among its offers yourself")
