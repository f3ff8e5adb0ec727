"""What a tool does to a block, by the tool's rules and this game's tags."""

from collections.abc import Iterator

from actors.game.blocks import Block
from actors.game.components import ToolRule
from actors.game.gamedata import GameData
from actors.game.items import Item


def harvests(game: GameData, tool: Item | None, block: Block) -> bool:
    """Whether `block` drops anything when dug with `tool`. None is the bare hand."""
    verdicts = (rule.correct_for_drops for rule in _rules_for(game, tool, block))
    return not needs_tool(game, block) or next(
        (each for each in verdicts if each is not None), False
    )


def needs_tool(game: GameData, block: Block) -> bool:
    """Of a mod's blocks, we take it that those do which a pickaxe is for."""
    return block.name in game.tagged("mineable/pickaxe") if block.modded else block.needs_tool


def speed_on(game: GameData, tool: Item | None, block: Block) -> float:
    """How many times faster than a hand `tool` digs `block`, before enchantments."""
    speeds = (rule.speed for rule in _rules_for(game, tool, block))
    return next((each for each in speeds if each is not None), tool.default_speed if tool else 1.0)


def blocks_of(game: GameData, rule: ToolRule) -> frozenset[str]:
    if isinstance(rule.blocks, tuple):
        return frozenset(rule.blocks)
    return game.tagged(rule.blocks[1:]) if rule.blocks[0] == "#" else frozenset({rule.blocks})


def _rules_for(game: GameData, tool: Item | None, block: Block) -> Iterator[ToolRule]:
    name = (
        "stone" if block.name == "unknown" else block.name
    )  # The likeliest, and the most to lose.
    return (rule for rule in (tool.tool if tool else ()) if name in blocks_of(game, rule))
