"""What the dragon job carries for each stage, and what it throws away."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from types import MappingProxyType

from actors import obtain
from actors.game.daytime import BEDTIME, NIGHT
from actors.game.groups import meals
from actors.gate.mobs import GOLD_ARMOUR
from actors.hands.speed import uses_left
from actors.movement.hazards import SCAFFOLDS
from actors.skills.combat.weapons import is_armed
from actors.skills.travel.end_portals import eyes_wanted
from actors.world import World
from actors.world.portals import NETHER, OVERWORLD
from actors.world.slots import CARRIED

Kit = Mapping[str, tuple[int, int]]
"""Of each item or group, the fewest that will do, and how many to get."""

_ONE = 1, 1
GEAR = (
    *("iron_pickaxe", "iron_sword", "shield", "water_bucket"),
    *("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots"),
)
MEALS, BLOCKS = 16, 64
_ALWAYS: Kit = dict.fromkeys((*GEAR, "crafting_table"), _ONE) | {
    "food": (10, MEALS),
    "logs": (4, 6),
}
_FOR_THE_NETHER: Kit = {"food": (26, 36)}
_GOLD_IN_BOOTS = 4
_FOR_ENDERMEN: Kit = {"shield": (3, 5), "iron_sword": (2, 2)}
"""Thirteen pearls wear out a sword and three shields, and blazes and hoglins one more."""
_FOR_CASTING: Kit = {"flint_and_steel": _ONE, "bucket": _ONE}
_FRAME = 10
TO_STAY_IN_THE_NETHER: Mapping[str, int] = MappingProxyType(
    {"sword": 1, "chestplate": 1, "food": 1}
)
_TOOLS, _FIRST_IRON = ("pickaxe", "sword", "axe"), ("shield", "iron_chestplate")
_OF_IRON = ("iron_", "shield", "bucket", "flint_and_steel")
_MEATS = ("beef", "porkchop", "mutton", "chicken")
_EATEN_MEANWHILE, _FURNACES = 3, 6
_LOGS = 34
"""For shields, pickaxes and fuel, since no tree grows in the mine."""
_BETTER = ("diamond_", "netherite_")
_FEWEST_DIGS, _PICKAXES, _STONE_IN_A_PICKAXE, _LAST_STONE = 100, 2, 3, 32
_FEWEST_FREE_SLOTS, _FREE_SLOTS, _SCAFFOLDS_KEPT = 5, 9, 2
JUNK = (
    "*_sapling *_seeds leaf_litter rotten_flesh spider_eye bone gunpowder leather egg *_wool "
    "raw_copper redstone lapis_lazuli *sand sandstone calcite clay_ball snowball *_dripstone "
    "dripstone_block soul_soil magma_* nether_bricks nether_brick_* gold_nugget *_fungus "
    "*_roots *_vines *_wart_block *stone_bricks iron_bars wooden_* golden_sword gravel"
)


def kit_for(world: World) -> Kit:
    """Gear that is outdone by what we carry is left out."""
    carried, kit = obtain.carried(world), dict(_ALWAYS)
    if lacking := obtain.lacking(world, makings(world)):
        kit |= _FOR_THE_NETHER
        kit |= {"golden_boots": _ONE} if _has_gold_for_boots(world) else {}
        kit |= _FOR_ENDERMEN if "ender_pearl" in lacking else {}
        has_frame = world.portals.between(OVERWORLD, NETHER) or carried["obsidian"] >= _FRAME
        kit |= {} if has_frame else _FOR_CASTING
    outdone = {name for name in kit for b in _BETTER if carried[b + name.partition("_")[2]]}
    return {name: counts for name, counts in kit.items() if name not in outdone}


def _has_gold_for_boots(world: World) -> bool:
    carried = world.slots.totals()
    return carried["gold_ingot"] + carried["raw_gold"] >= _GOLD_IN_BOOTS


def gold_to_look_for(world: World) -> dict[str, int]:
    """Not part of the kit: a search can take ten minutes, and the Nether has it lying open."""
    is_needed = obtain.lacking(world, makings(world)) and not _has_gold_armour(world)
    return {"raw_gold": _GOLD_IN_BOOTS} if is_needed and not _has_gold_for_boots(world) else {}


def _has_gold_armour(world: World) -> bool:
    """Or needs none, since peaceful has no piglins."""
    owned = obtain.carried(world)
    return world.sky.is_peaceful or any(owned[name] for name in GOLD_ARMOUR)


def rounds(world: World) -> dict[str, dict[str, int]]:
    """The kit, a part at a time. One plan would mine all the iron first, hungry and unarmoured.

    In the dark we only cook the meat that we have, and hunt the rest once we are in armour.
    """
    kit, carried = to_get(kit_for(world), ()), world.slots.totals()
    kit["bucket"] = kit.get("bucket", 0) + len(obtain.lacking(world, {"water_bucket": 1}))
    cooked, furnaces = sum(carried[name] for name in meals(world.game)), {"furnace": _FURNACES}
    food = kit["food"] + _EATEN_MEANWHILE * (not cooked)
    if _is_dark(world):
        food = min(food, cooked + sum(carried[name] for name in _MEATS))
    return {
        "tools": {f"stone_{tool}": 1 for tool in _TOOLS if obtain.lacking(world, {tool: 1})},
        "wood": {"logs": _LOGS},
        "food": furnaces | {"food": food} if food else {},
        "armour": furnaces | {name: 1 for name in _FIRST_IRON if name in kit},
        "iron": {name: count for name, count in kit.items() if count and name.startswith(_OF_IRON)},
        "water": {"water_bucket": 1},
    }


def is_exposed(world: World) -> bool:
    return bool(obtain.lacking(world, {"shield": 1, "chestplate": 1}))


def is_helpless(world: World) -> bool:
    return _is_dark(world) and not is_armed(world)


def _is_dark(world: World) -> bool:
    """In a night that has monsters and an end."""
    sky = world.sky
    is_night = sky.time_of_day in range(BEDTIME, NIGHT.stop) and sky.is_advancing
    return is_night and not (sky.is_peaceful or world.vitals.creative)


def to_get(kit: Kit, stocked: Collection[str]) -> dict[str, int]:
    """What was `stocked` once may run down to its fewest, or each meal would begin a hunt."""
    counts = {name: fewest if name in stocked else full for name, (fewest, full) in kit.items()}
    return {name: count for name, count in counts.items() if count}


def makings(world: World) -> dict[str, int]:
    """The rods and pearls to carry, for the eyes that we lack."""
    carried = obtain.carried(world)
    eyes = eyes_wanted(world) - carried["ender_eye"]
    counts = {"blaze_rod": math.ceil((eyes - carried["blaze_powder"]) / 2), "ender_pearl": eyes}
    return {name: count for name, count in counts.items() if count > 0}


def for_nether_routes(world: World) -> dict[str, int]:
    """Pickaxes, blocks and gold to wear, once they run low. Only what can be had on the spot."""
    carried, needs = world.slots.totals(), dict[str, int]()
    has_wood = not obtain.lacking(world, {"logs": 1 if carried["crafting_table"] else 2})
    stone = max(carried[name] for name in world.game.item_tags["stone_tool_materials"])
    is_last_chance = _STONE_IN_A_PICKAXE <= stone <= _LAST_STONE  # Bridges will take the rest.
    if has_wood and uses_left(world, "pickaxe") < _FEWEST_DIGS * (1 + 2 * is_last_chance):
        count = min(stone // _STONE_IN_A_PICKAXE, _PICKAXES)
        name = "stone_pickaxe" if count else "wooden_pickaxe"
        needs[name] = carried[name] + (count or _PICKAXES)
    if needs or uses_left(world, "pickaxe"):
        needs |= blocks_up_to(world, _rock_at_hand(world), BLOCKS // 4)
        if has_wood and not _has_gold_armour(world):
            needs["golden_boots"] = 1
    return needs


def _rock_at_hand(world: World) -> str:
    """In the deltas, the nearest netherrack may be a long climb away."""
    here, blocks = world.pose.position.cell, world.game.blocks
    ids = blocks.block_ids[world.terrain.region(here.offset(-16, -4, -16), here.offset(16, 4, 16))]
    return max(("netherrack", "basalt"), key=lambda name: (ids == blocks.named(name).id).sum())


def blocks_up_to(world: World, name: str, fewest: int, full: int = BLOCKS) -> dict[str, int]:
    carried = world.slots.totals()
    blocks = sum(carried[each] for each in SCAFFOLDS)
    return {name: carried[name] + full - blocks} if blocks < fewest else {}


def junk(world: World, brought: Collection[str], needed: Collection[str]) -> dict[str, int]:
    """What to throw away if slots run short. Each `obtain` clears out only its own rubble."""
    free = sum(world.slots[slot] is None for slot in CARRIED)
    if free >= _FEWEST_FREE_SLOTS or not world.limits.allow_drop_items:
        return {}
    carried = world.slots.materials()
    spare = Counter({n: count for n, count in carried.items() if n not in (*brought, *needed)})
    kept = sorted(SCAFFOLDS, key=lambda name: (name != "cobblestone", -carried[name]))
    spare -= Counter(dict.fromkeys(kept[:_SCAFFOLDS_KEPT], BLOCKS))
    patterns = (*JUNK.split(), *SCAFFOLDS)
    if not (carried["stone_pickaxe"] or carried["iron_pickaxe"]):
        del spare["wooden_pickaxe"]
    names = [name for name in spare if any(fnmatchcase(name, each) for each in patterns)]
    return {name: spare[name] for name in names[: _FREE_SLOTS - free]}
