"""How fast a block breaks, and with what."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import Block, Feature, Stack
from actors.game.floats import f32
from actors.game.tools import blocks_of, harvests, speed_on
from actors.world import World
from actors.world.slots import CARRIED, HEAD

_WITH_RIGHT_TOOL, _WITHOUT_RIGHT_TOOL = 30, 100
_FATIGUE = (0.3, 0.09, 0.0027, 0.00081)
_PENALTY = 5.0
_FASTEST = 1e9
_LAST_USES = 12
_MULTIPLIED = (
    *("_ore", "amethyst_cluster", "glowstone", "sea_lantern", "melon", "gravel"),
    *("wheat", "carrots", "potatoes", "beetroots", "nether_wart"),
)
_TIERS = ("wooden", "stone", "iron", "diamond")


@attrs.frozen
class ToolChoice:
    """What is in `slot`, judged against one block."""

    slot: int
    stack: Stack | None
    speed: float
    harvests: bool


def judge(world: World, block: Block, slot: int) -> ToolChoice:
    stack = world.slots[slot]
    tool = stack.traits if stack else None
    speed = _enchanted(speed_on(world.game, tool, block), stack)
    return ToolChoice(slot, stack, speed, harvests(world.game, tool, block))


def _enchanted(speed: float, stack: Stack | None) -> float:
    return speed + _efficiency(stack) if speed > 1.0 else speed


def _efficiency(stack: Stack | None) -> int:
    level = stack.enchantments.get("efficiency", 0) if stack else 0
    return level * level + 1 if level else 0


def server_knows_tool(world: World) -> bool:
    """Vanilla gives us the held tool's Efficiency, as an attribute, only on its next tick."""
    if not world.game.version.has(Feature.MINING_ATTRIBUTES):
        return True
    held = world.slots.held
    stated = world.vitals.attributes.get("mining_efficiency")
    bonus = sum(m.amount for m in stated.modifiers if "efficiency" in m.id) if stated else 0.0
    return bonus == _efficiency(held)


def held_tool(world: World, block: Block) -> ToolChoice:
    """As the server has it. Some never grant Efficiency."""
    tool = judge(world, block, world.slots.held_slot)
    if tool.speed > 1.0 and not server_knows_tool(world):
        return attrs.evolve(tool, speed=tool.speed - _efficiency(tool.stack))
    return tool


def tool_slots(world: World) -> list[int]:
    """One slot for each way of digging: every tool, and the handiest slot that holds none."""
    slots = world.slots
    ordered = list(dict.fromkeys((slots.held_slot, *CARRIED)))
    tools = [slot for slot, stack in slots.stacks(ordered) if stack.traits.is_tool]
    tools = [slot for slot, stack in slots.stacks(tools) if not slots.is_only_anothers(stack)]
    if world.vitals.creative:
        tools = [slot for slot, stack in slots.stacks(tools) if stack.traits.breaks_in_creative]
    else:
        tools = [slot for slot, stack in slots.stacks(tools) if not stack.is_about_to_break]
    bare = [slot for slot in ordered if (stack := slots[slot]) is None or not stack.traits.is_tool]
    # A call that names no item uses what we are left holding.
    bare.sort(
        key=lambda slot: bool(
            (s := slots[slot]) and (s.is_precious or s.is_about_to_break or s.item.modded)
        )
    )
    return bare[:1] + tools or ordered[:1]


def drops_with(world: World, block: Block, tool: ToolChoice) -> set[str]:
    """What the block can drop when dug with it."""
    yields, stack = world.modded.yields(block), tool.stack
    is_shears = stack is not None and stack.name == "shears"
    silk = stack is not None and "silk_touch" in stack.enchantments
    for needs, has in (("shears", is_shears), ("silk_touch", silk), (None, True)):
        if has and tool.harvests and (items := {y.item for y in yields if y.needs == needs}):
            return items
    return set()


def can_get(world: World, block: Block, item: str) -> bool:
    return item in drops_with(world, block, best_tool(world, block, wanted=item))


def best_tool(world: World, block: Block, wanted: str | None = None) -> ToolChoice:
    """One that yields the drop, then the fastest; a tool is not worn out for no gain.

    If a drop is `wanted`, as an ore's always is, one that gives it comes first, then Fortune.
    The last uses of our last tool of a kind are kept for what nothing else harvests.
    """
    tools = [judge(world, block, slot) for slot in tool_slots(world)]
    if world.vitals.creative:
        return tools[0]
    if wanted is None and block.name.endswith("_ore"):
        wanted = next(iter(block.drops), None)
    if wanted and (giving := [t for t in tools if wanted in drops_with(world, block, t)]):
        luckiest = max(_luck(block, tool, wanted) for tool in giving)
        tools = [tool for tool in giving if _luck(block, tool, wanted) == luckiest]
    if not block.hardness:
        return tools[0]
    sound = {tool.stack.name for tool in tools if tool.stack and not is_worn(tool.stack)}

    def merit(tool: ToolChoice) -> tuple[bool, bool, float, int]:
        stack = tool.stack
        if stack and is_worn(stack) and stack.name not in sound:
            return tool.harvests, False, -tool.speed, stack.damage
        return tool.harvests, True, tool.speed, stack.damage if stack and tool.speed > 1 else 0

    return max(tools, key=merit)


def _luck(block: Block, tool: ToolChoice, wanted: str) -> int:
    """Fortune multiplies the drops of ores and some plants, and turns gravel into flint."""
    level = tool.stack.enchantments.get("fortune", 0) if tool.stack else 0
    if wanted == "gravel":
        return -level
    return level if block.name.endswith(_MULTIPLIED) else 0


def is_worn(stack: Stack) -> bool:
    return 0 < stack.traits.max_damage <= stack.damage + _LAST_USES


def weakest_tool_for(world: World, block: Block) -> str:
    """The name of the cheapest item that makes `block` drop."""
    names = [f"{tier}_{kind}" for tier in _TIERS for kind in ("pickaxe", "shovel", "sword")]
    tools = map(world.game.items.named, (*names, "shears"))
    return next((tool.name for tool in tools if harvests(world.game, tool, block)), "proper tool")


def progress_per_tick(
    world: World, block: Block, tool: ToolChoice, *, ideal: bool = False
) -> float:
    """The share of the block dug this tick; `ideal` is as if standing on dry ground."""
    vitals, pose = world.vitals, world.pose
    if block.hardness < 0:
        return 0.0
    if vitals.creative or not block.hardness:
        return 1.0
    speed = min(tool.speed, _FASTEST)
    haste = max(vitals.effects.get("haste", 0), vitals.effects.get("conduit_power", 0))
    speed = f32(speed * f32(1.0 + f32(haste * f32(0.2))))
    if fatigue := vitals.effects.get("mining_fatigue", 0):
        speed = f32(speed * f32(_FATIGUE[min(fatigue, len(_FATIGUE)) - 1]))
    speed = f32(speed * vitals.attribute("block_break_speed", 1.0))
    helmet = world.slots[HEAD]
    if not ideal and pose.submerged and not (helmet and "aqua_affinity" in helmet.enchantments):
        speed = f32(speed / _PENALTY)
    if not ideal and not pose.on_ground:
        speed = f32(speed / _PENALTY)
    divisor = _WITH_RIGHT_TOOL if tool.harvests else _WITHOUT_RIGHT_TOOL
    return f32(f32(speed / f32(block.hardness)) / divisor)


def ticks_to_dig(world: World, block: Block, tool: ToolChoice, *, ideal: bool = False) -> float:
    """Zero for a block that breaks at a touch, infinite for one that never does."""
    progress = progress_per_tick(world, block, tool, ideal=ideal)
    if progress >= 1.0:
        return 0
    return math.ceil(1.0 / progress - 1e-4) if progress > 0 else math.inf


def estimate_all(world: World) -> NDArray[np.float32]:
    """For each block id, about how many ticks our best tool takes on dry ground."""
    blocks = world.game.blocks
    hardness = np.array([block.hardness for block in blocks], np.float32)
    needs_tool = np.array([block.needs_tool for block in blocks])
    best = np.full(len(hardness), np.inf, np.float32)
    for slot in tool_slots(world):
        stack = world.slots[slot]
        usual = _enchanted(stack.traits.default_speed, stack) if stack else 1.0
        speed, drops = np.full_like(best, usual), ~needs_tool
        for rule in reversed(stack.traits.tool if stack else ()):
            ids = [
                blocks.by_name[name].id
                for name in blocks_of(world.game, rule)
                if name in blocks and not blocks.by_name[name].modded
            ]
            if rule.speed is not None:
                speed[ids] = min(_enchanted(rule.speed, stack), _FASTEST)
            if rule.correct_for_drops is not None:
                drops[ids] = rule.correct_for_drops | ~needs_tool[ids]
        divisor = np.where(drops, _WITH_RIGHT_TOOL, _WITHOUT_RIGHT_TOOL)
        speed = np.maximum(speed, 1 / _FASTEST)
        np.minimum(best, 0 if world.vitals.creative else hardness * divisor / speed, out=best)
    return np.where(hardness < 0, np.float32(np.inf), best)


def uses_left(world: World, tool: str) -> int:
    """In all that we carry of a kind, such as "pickaxe"."""
    stacks = (stack for _, stack in world.slots.stacks() if f"_{stack.name}".endswith(f"_{tool}"))
    return sum(
        stack.traits.max_damage - stack.damage if stack.traits.max_damage else 10**6
        for stack in stacks
        if not stack.is_about_to_break
    )
