"""Whether the tools that we carry will do: a pickaxe to travel with, and those of a plan."""

from collections import Counter
from collections.abc import Container

from actors.game import GameData, Stack
from actors.game.secrets import is_ore
from actors.game.tools import harvests, speed_on
from actors.hands.speed import can_get, is_worn
from actors.obtain.habitats import NETHER
from actors.planning import ItemPlan, Step, Tool
from actors.world import World

DIGGER = "stone_pickaxe"
_WOODEN = 2.0
"""How fast such a pickaxe digs."""
_WORTH_A_DIGGER = 24


def digger(game: GameData) -> Tool:
    """For a way whose source lies deep, and takes no pickaxe itself."""
    return Tool(DIGGER, game.item_tags["pickaxes"] - {"wooden_pickaxe", "golden_pickaxe"})


def takes_tunnels(world: World, step: Step) -> bool:
    way = step.way
    if not (way.source and any(tool.weakest.endswith("_pickaxe") for tool in way.tools)):
        return False
    far_down = ((way.habitat and way.habitat.depth) or 0) < 0 < world.pose.position.y
    return is_ore(way.source) or far_down or step.count > _WORTH_A_DIGGER


def can_harvest(world: World, step: Step) -> bool:
    if (block := world.game.blocks.by_name.get(step.sources[0])) is None:
        return True
    return not step.way.tools or block.liquid or can_get(world, block, step.item)


def has_digger(world: World, step: Step) -> bool:
    """False if `step` takes tunnels, and we could make a better pickaxe for them here and now."""
    game, rock = world.game, world.game.blocks.named("stone")
    for _, stack in world.slots.stacks():
        quick = harvests(game, stack.traits, rock) and speed_on(game, stack.traits, rock) > _WOODEN
        if quick and stack.name != "golden_pickaxe" and not is_worn(stack):
            return True
    carried = world.slots.totals()
    stone = sum(carried[name] for name in world.game.item_tags["stone_tool_materials"])
    able = stone >= 3 and carried["crafting_table"]
    if world.dimension_type == NETHER and step.way.source:  # No walk there does without one.
        wood = sum(carried[name] for name in (*game.tagged("logs"), *game.tagged("planks")))
        return not (able and (carried["stick"] >= 2 or wood >= 2))
    return not (able and carried["stick"] >= 2 and takes_tunnels(world, step))


def unfit_tools(world: World, plan: ItemPlan) -> Counter[str]:
    """Those that the plan counts on by name, and that Silk Touch or their own rules spoil."""
    stacks = [s for _, s in world.slots.stacks() if not s.is_about_to_break]
    silken = Counter(stack.name for stack in stacks if "silk_touch" in stack.enchantments)
    spoilt = any(
        found.needs == "silk_touch" and found.item != step.item
        for step in plan.steps
        if silken and step.way.source
        for found in world.game.drops.of_block(step.way.source)
    )
    blunt = Counter(
        stack.name
        for stack in stacks
        if stack.components.tool or "tool" in stack.components.removed
        if not _serves_as(world, plan, stack, stack.name)
    )
    return blunt | silken if spoilt else blunt


def stand_ins(world: World, plan: ItemPlan, wanted: Container[str]) -> Counter[str]:
    """The plan's tools whose work a stack with rules of its own can do."""
    own = [s for _, s in world.slots.stacks() if s.components.tool and not s.is_about_to_break]
    own = [stack for stack in own if "silk_touch" not in stack.enchantments]
    tools = {tool.weakest for step in plan.steps for tool in step.way.tools if tool.others}
    served = (name for name in tools if any(_serves_as(world, plan, s, name) for s in own))
    return Counter(name for name in served if name not in wanted)


def _serves_as(world: World, plan: ItemPlan, stack: Stack, name: str) -> bool:
    """Whether it harvests every block for which the plan would take the tool of that `name`."""
    blocks = world.game.blocks.by_name
    return all(
        harvests(world.game, stack.traits, blocks[step.sources[0]])
        for step in plan.steps
        for tool in step.way.tools
        if name in (tool.weakest, *tool.others) and step.way.source in blocks
    )
