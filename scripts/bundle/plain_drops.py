"""What a block's loot table gives an ordinary tool."""

from collections.abc import Iterator

from actors.game.names import without_namespace
from scripts.bundle.rows import Row


def _needs_special_tool(conditions: list[Row]) -> bool:
    return any(
        condition["condition"] == "minecraft:match_tool"
        or _needs_special_tool(condition.get("terms", []))
        for condition in conditions
    )


def _needs_ordinary_tool(condition: Row) -> bool:
    inverted = condition["condition"] == "minecraft:inverted"
    return inverted and _needs_special_tool([condition["term"]])


def _may_be_none(node: Row) -> bool:
    counts = [step["count"] for step in node.get("functions", []) if "count" in step]
    return any(isinstance(count, dict) and count.get("min", 0) < 1 for count in counts)


def _always_met(condition: Row) -> bool:
    """When an ordinary tool digs the block. Either half of a door or bed takes the other along."""
    kind = without_namespace(condition["condition"])
    if kind == "block_state_property":
        return set(condition["properties"]) <= {"half", "part"}
    return kind == "survives_explosion" or _needs_ordinary_tool(condition)


def _reached(alternatives: list[Row]) -> Iterator[Row]:
    """Those after one that is meant for ordinary tools are left for silk touch or shears."""
    for alternative in alternatives:
        yield alternative
        conditions = alternative.get("conditions", [])
        if conditions and all(map(_needs_ordinary_tool, conditions)):
            return


def _drops(node: Row) -> tuple[list[str], bool]:
    """What a loot node can give an ordinary tool, and whether it always gives something."""
    conditions = node.get("conditions", [])
    if _needs_special_tool(conditions):
        return [], False
    certain = all(map(_always_met, conditions)) and not _may_be_none(node)
    if node.get("type") == "minecraft:item":
        return [without_namespace(node["name"])], certain
    parts = (*node.get("pools", []), *node.get("entries", []), *_reached(node.get("children", [])))
    below = list(map(_drops, parts))
    names = dict.fromkeys(name for found, _ in below for name in found)
    return list(names), certain and any(sure for _, sure in below)


def drop_facts(loot_table: Row) -> Row:
    drops, sure = _drops(loot_table)
    return {"drops": drops, "sure_drop": sure}
