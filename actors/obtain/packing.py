"""What to take from the overworld on a trip, and when to come back for more."""

import math
from collections import Counter

from actors.game.groups import meals
from actors.gate.mobs import GOLD_ARMOUR
from actors.hands.speed import uses_left
from actors.movement.hazards import SCAFFOLDS
from actors.obtain.danger import is_a_fight
from actors.obtain.habitats import END, NETHER
from actors.obtain.methods.lure import PEARL, PEARLS_A_SHIELD
from actors.obtain.supplies import DIGGER
from actors.planning import TABLE, ItemPlan, Surroundings, WayIndex
from actors.skills.combat.tactics import TACTICS
from actors.world import World

_MEATS = {
    "cooked_beef": "beef",
    "cooked_porkchop": "porkchop",
    "cooked_mutton": "mutton",
    "cooked_chicken": "chicken",
}
ITEMS = ("logs", "shield", "golden_boots", "bow", "arrow", "cobblestone", "dirt", *_MEATS)
"""Before a trip, we also look out for the sources of these."""
_LOGS, _BLOCKS, _PORTIONS, _ARROWS = (3, 6), (24, 48), (8, 12), (16, 32)
"""The fewest that will do, and how many to get if we have fewer."""
_FOR_PICKAXES = {"stick": (24, 32), "cobblestone": (48, 64)}
"""A branch mine wears out a stone one every 65 blocks, and netherrack makes none."""
_FOR_THE_OUTER_END = {PEARL: 3, "water_bucket": 1, "iron_pickaxe": 3}
"""For the gateway, for the fall after a shulker's bullet, and to dig the stone for bridges."""
_DIGS, _DIGS_IN_A_PICKAXE = 180, 131
_IRON_GEAR = ("sword", "chestplate", "leggings", "helmet")
_STURDY = ("iron", "diamond", "netherite")
_STARVING = 8


def packing_list(
    world: World, ways: WayIndex, around: Surroundings, have: Counter[str], plan: ItemPlan
) -> dict[str, int]:
    """The totals to carry, the most pressing first. On peaceful, only what is close at hand."""
    game, is_peaceful, wanted = world.game, world.sky.is_peaceful, dict[str, int]()
    if world.vitals.creative:
        return wanted
    has_wood = not is_peaceful or not game.tagged("logs").isdisjoint(around.seen)
    has_stone = not is_peaceful or "stone" in around.seen or have["cobblestone"] >= _BLOCKS[0]
    if has_wood:
        wanted[TABLE] = 1
        if sum(have[name] for name in game.item_tags["logs"]) < _LOGS[0]:
            wanted["logs"] = _LOGS[1]
    if not is_peaceful:
        wanted |= _food(world, ways, around, have) | _gear(world, have, plan)
    if has_wood and has_stone and (short := _DIGS - uses_left(world, "pickaxe")) > 0:
        wanted[DIGGER] = have[DIGGER] + math.ceil(short / _DIGS_IN_A_PICKAXE)
    if (blocks := sum(have[name] for name in SCAFFOLDS)) < _BLOCKS[0]:
        # A ghast's fireball breaks dirt.
        block = "cobblestone" if has_wood and has_stone else "dirt"
        wanted[block] = have[block] + _BLOCKS[1] - blocks
    if any(step.way.habitat and step.way.habitat.is_outer for step in plan.steps):
        wanted |= _FOR_THE_OUTER_END
    abroad = (step.way.habitat for step in plan.steps if step.dimension == NETHER)
    if has_wood and has_stone and any(each and each.depth is not None for each in abroad):
        wanted |= {name: n for name, (fewest, n) in _FOR_PICKAXES.items() if have[name] < fewest}
    return wanted


def is_starving(world: World) -> bool:
    carried = world.slots.totals()
    is_hungry = world.vitals.food <= _STARVING and not world.sky.is_peaceful
    return is_hungry and not any(carried[name] for name in meals(world.game))


def _food(world: World, ways: WayIndex, around: Surroundings, have: Counter[str]) -> dict[str, int]:
    """The raw meat that we carry, and then that of the nearest animal."""
    portions = sum(have[name] for name in meals(world.game))
    if portions >= _PORTIONS[0]:
        return {}
    short, more = _PORTIONS[1] - portions, Counter[str]()
    for meal, raw in _MEATS.items():
        more[meal] = min(have[raw], short - more.total())

    def distance(meal: str) -> float:
        return min(around.seen.get(way.source or "", math.inf) for way in ways.to(_MEATS[meal]))

    if portions + more.total() < _PORTIONS[0]:
        more[min(_MEATS, key=distance)] += short - more.total()
    return {meal: have[meal] + count for meal, count in more.items() if count}


def _gear(world: World, have: Counter[str], plan: ItemPlan) -> dict[str, int]:
    pearls = sum(
        step.count for step in plan.steps if step.item == PEARL and step.way.source == "enderman"
    )
    wanted = {"shield": 1 + pearls // PEARLS_A_SHIELD}
    for piece in _IRON_GEAR:
        if not any(have[f"{material}_{piece}"] for material in _STURDY):
            wanted[f"iron_{piece}"] = 1
    if NETHER in plan.destinations and not any(have[name] for name in GOLD_ARMOUR):
        wanted[GOLD_ARMOUR[0]] = 1
    foes = (
        TACTICS.get(step.way.source or "") for step in plan.steps if is_a_fight(world, step.way)
    )
    if END in plan.destinations or any(tactics and tactics.flies for tactics in foes):
        wanted |= {"bow": 1} | ({"arrow": _ARROWS[1]} if have["arrow"] < _ARROWS[0] else {})
    return wanted
