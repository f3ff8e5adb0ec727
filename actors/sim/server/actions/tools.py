"""How fast a player digs a block, whether it will drop, and what that costs the tool."""

import math
from collections.abc import Iterator

from actors.game import Block, Feature
from actors.game.components import ToolRule
from actors.sim.server.blocks.collision import is_in_water
from actors.sim.server.player import components, equipment
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import HEAD
from actors.sim.server.player.player import Player

PENALTY = 5
_FATIGUE = (1.0, 0.3, 0.09, 0.0027, 0.00081)


def _rules_for(player: Player, block: Block) -> Iterator[ToolRule]:
    tags = player.server.game.block_tags
    for rule in components.tool_of(player.held).rules:
        listed = (rule.blocks,) if isinstance(rule.blocks, str) else rule.blocks
        if any(
            block.name in tags.get(n[1:], ()) if n[0] == "#" else block.name == n for n in listed
        ):
            yield rule


def yields_drops(player: Player, block: Block) -> bool:
    verdicts = (rule.correct_for_drops for rule in _rules_for(player, block))
    return not block.needs_tool or next((said for said in verdicts if said is not None), False)


def _enchantments(player: Player) -> tuple[int, int]:
    """Efficiency and aqua affinity. As attributes, they lag behind a change of equipment."""
    if player.server.game.version.has(Feature.MINING_ATTRIBUTES):
        return player.attributes.efficiency, player.attributes.aqua_affinity
    helmet = player.slots[HEAD]
    return enchantment_level(player.held, "efficiency"), enchantment_level(helmet, "aqua_affinity")


def progress_per_tick(player: Player, block: Block) -> float:
    """1 breaks the block."""
    if block.hardness <= 0:
        return math.inf if block.hardness == 0 else 0.0
    speeds = (rule.speed for rule in _rules_for(player, block) if rule.speed is not None)
    speed = next(speeds, components.tool_of(player.held).default_speed)
    efficiency, aqua_affinity = _enchantments(player)
    if speed > 1 and efficiency:
        speed += efficiency**2 + 1
    effect = player.effects.level
    speed *= 1 + 0.2 * max(effect("haste"), effect("conduit_power"))
    speed *= _FATIGUE[min(effect("mining_fatigue"), len(_FATIGUE) - 1)]
    submerged = is_in_water(player.level.world, player.eyes)
    if submerged and not aqua_affinity:
        speed /= PENALTY
    if not player.on_ground:
        speed /= PENALTY
    return speed / block.hardness / (30 if yields_drops(player, block) else 100)


def wear(player: Player, block: Block) -> None:
    tool = player.held
    if tool is None or "tool" in tool.components.removed:
        return
    if tool.components.tool:
        cost = tool.components.tool.wear if block.hardness else 0
    elif tool.name.endswith("_sword") or tool.name in ("trident", "mace"):
        cost = 2 if block.hardness else 0
    else:
        cost = int(tool.name == "shears" or bool(tool.item.tool and block.hardness))
    equipment.wear(player, player.inventory.held_slot, cost)
