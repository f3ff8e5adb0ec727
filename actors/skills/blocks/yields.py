"""What collecting a block is for: which item, with which tool, at what ripeness."""

from collections.abc import Mapping

from actors.game import Block
from actors.game.drops import Yield
from actors.hands.speed import can_get, judge, weakest_tool_for
from actors.runtime import BodyError, Reason
from actors.world import World

_USUALLY = 0.5
_MEANS = {"shears": "shears", "silk_touch": "Silk Touch"}


def products(world: World, block: Block) -> list[str]:
    """Its usual drop, then what shears or Silk Touch make of it. Seeds and luck are by the way."""
    yields = _yields(world, block)
    usual = [found for found in yields if not found.needs and found.average >= _USUALLY]
    usual.sort(key=lambda found: (found.item.endswith("_seeds"), -found.average))
    return list(dict.fromkeys(y.item for y in (*usual[:1], *(y for y in yields if y.needs))))


def carried(world: World, block: Block) -> int:
    owned = world.slots.owned()
    return sum(owned[name] for name in products(world, block))


def wanted_of(world: World, block: Block) -> str:
    """The first of its `products` that we have a tool for. Raises `BodyError` if none."""
    names = products(world, block)
    if item := next((name for name in names if can_get(world, block, name)), None):
        return item
    raise _no_tool(world, block)


def ripe_states(world: World, block: Block, item: str) -> list[Mapping[str, str]]:
    """The block is worth digging if it has all the properties of one of these."""
    states = [found.state for found in _yields(world, block) if found.item == item]
    oldest = max(int(state.get("age", 0)) for state in states)
    return [state for state in states if int(state.get("age", oldest)) == oldest]


def _yields(world: World, block: Block) -> tuple[Yield, ...]:
    return world.modded.yields(block)


def _no_tool(world: World, block: Block) -> BodyError:
    yields = _yields(world, block)
    means = sorted({_MEANS[found.needs] for found in yields if found.needs})
    hint = "a plain break removes a block without its drop"
    if not products(world, block):
        why = f"{block.name} has no drop to count on"
        return BodyError(why, reason=Reason.NO_DROP, hint=hint)
    if any(not found.needs and found.average >= _USUALLY for found in yields):
        why = f"{block.name} drops nothing without at least a {weakest_tool_for(world, block)}"
    else:
        why = f"{block.name} is destroyed unless it is dug with {' or '.join(means)}"
        if block.drops:
            hint = f"a job to obtain {block.drops[0]} digs it for that; {hint}"
    for slot, stack in world.slots.stacks():
        if stack.is_about_to_break and judge(world, block, slot).speed > 1:
            why += f"; our {stack.name} is about to break, and too valuable for that"
            break
    return BodyError(why, reason=Reason.NO_TOOL, hint=f"obtain that tool; {hint}")
