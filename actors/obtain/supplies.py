"""What a long job needs besides its plan: a pickaxe to travel with, and provisions."""

from collections import Counter

from actors.game.secrets import is_ore
from actors.hands.speed import is_worn
from actors.obtain.danger import has_monsters
from actors.obtain.run import ObtainRun
from actors.planning import ItemPlan, Step, Surroundings, WayIndex
from actors.skills.combat.hunt import prey
from actors.world import World

DIGGER, _SWORD = "stone_pickaxe", "stone_sword"
_MEALS = ("cooked_beef", "cooked_porkchop", "cooked_mutton", "cooked_chicken")
ITEMS = ("stick", *_MEALS)
"""Whatever is wanted, we also look out for the sources of these."""
_SPARE_STICKS, _PORTIONS, _FOOD_POINTS = 20, 3, 12
_FEWEST_STICKS = 12
"""With more, fetching the rest is not worth a climb."""
_CLOSE_BY = 32.0
_SLOW_PICKAXES = ("wooden_pickaxe", "golden_pickaxe")
_WORTH_A_DIGGER = 24


def provisions(
    world: World, run: ObtainRun, ways: WayIndex, around: Surroundings
) -> dict[str, int]:
    """What to take underground, as far as it can be had close by."""
    carried, logs, wanted = world.slots.totals(), world.game.tagged("logs"), dict[str, int]()
    by_trees = any(far <= _CLOSE_BY and name in logs for name, far in around.seen.items())
    if has_monsters(world, run):
        armed = any(name.endswith("_sword") for name in carried)
        if not armed and (by_trees or carried["stick"]):
            wanted[_SWORD] = 1
        wanted |= _meal(world, ways, carried)
    # Pickaxes wear out where no tree grows.
    short = by_trees and carried["stick"] < _FEWEST_STICKS
    return wanted | ({"stick": _SPARE_STICKS} if short else {})


def _meal(world: World, ways: WayIndex, carried: Counter[str]) -> dict[str, int]:
    items, recipes, here = world.game.items, world.game.recipes, world.pose.position
    raws = {meal: min(way.ingredient) for meal in _MEALS for way in recipes.cooking_into(meal)[:1]}
    fed = sum(
        items.by_name[n].nutrition * carried[n]
        for n in carried.keys() - raws.values()
        if n in items
    )
    if fed >= _FOOD_POINTS:
        return {}
    for meal, raw in sorted(raws.items(), key=lambda pair: -carried[pair[1]]):
        kinds = [way.source for way in ways.to(raw) if way.source]
        grazing = any(abs(mob.position.y - here.y) <= 8 for mob in prey(world, kinds, _CLOSE_BY))
        if grazing or carried[raw]:
            return {meal: carried[meal] + max(carried[raw], _PORTIONS * grazing)}
    return {}


def takes_tunnels(world: World, step: Step) -> bool:
    way = step.way
    if not (way.source and any(tool.weakest.endswith("_pickaxe") for tool in way.tools)):
        return False
    far_down = ((way.habitat and way.habitat.depth) or 0) < 0 < world.pose.position.y
    return is_ore(way.source) or far_down or step.count > _WORTH_A_DIGGER


def has_digger(world: World, step: Step) -> bool:
    """False if `step` takes tunnels, and we could make a better pickaxe for them here and now."""
    pickaxes = [stack for _, stack in world.slots.stacks() if stack.name.endswith("_pickaxe")]
    if any(stack.name not in _SLOW_PICKAXES and not is_worn(stack) for stack in pickaxes):
        return True
    carried = world.slots.totals()
    stone = sum(carried[name] for name in world.game.item_tags["stone_tool_materials"])
    able = stone >= 3 and carried["stick"] >= 2 and carried["crafting_table"]
    return not (able and takes_tunnels(world, step))


def unfit_tools(world: World, plan: ItemPlan) -> Counter[str]:
    """Our Silk Touch tools, if the plan digs for something that they would not give."""
    stacks = [s for _, s in world.slots.stacks() if not s.is_about_to_break]
    silken = Counter(stack.name for stack in stacks if "silk_touch" in stack.enchantments)
    spoilt = any(
        found.needs == "silk_touch" and found.item != step.item
        for step in plan.steps
        if silken and step.way.source
        for found in world.game.drops.of_block(step.way.source)
    )
    return silken if spoilt else Counter()
