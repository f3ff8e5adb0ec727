"""The block table: Minestom's facts, in minecraft-data's order where it has the version."""

import itertools
import re
from collections.abc import Iterator

from actors.game.names import without_namespace
from scripts.bundle.plain_drops import drop_facts
from scripts.bundle.rows import RENAMED, Row, Shape, lookup

_COPIED = {
    "hardness": "hardness",
    "friction": "friction",
    "speedFactor": "speed_factor",
    "jumpFactor": "jump_factor",
    "air": "air",
    "liquid": "liquid",
    "replaceable": "replaceable",
}


def _boxes(text: str, shift: float) -> Shape:
    found = re.findall(r"AABB\[(.*?)\] -> \[(.*?)\]", text)
    return tuple(
        tuple(
            float(number) + (0.0 if axis % 3 == 1 else shift)
            for axis, number in enumerate(f"{low},{high}".split(","))
        )
        for low, high in found
    )


def _offset(facts: Row) -> float:
    """Shapes were recorded at 0,0,0, where those that shift do so by their whole negative limit."""
    limit: float = facts.get("maxHorizontalOffset", 0.0)
    boxes = _boxes(facts["shape"], limit)
    return limit if boxes and boxes[0][0] + boxes[0][3] == 1.0 else 0.0


def _states(name: str, facts: Row) -> Iterator[Row]:
    properties = facts.get("properties", {})
    first = min(state["stateId"] for state in facts["states"].values())
    for index, values in enumerate(itertools.product(*properties.values())):
        key = ",".join(map("=".join, zip(properties, values, strict=True)))
        state = facts["states"][f"[{key}]"]
        if state["stateId"] != first + index:
            raise ValueError(f"the states of {name} are not in the order of its properties")
        yield facts | state


def block_table(facts: Row, newest: Row, loot: Row, listed: list[Row] | None) -> Row:
    shapes: dict[Shape, int] = {}
    rows, next_state = [], 0
    for entry in listed or [{"name": name} for name in facts]:
        name = entry["name"]
        block, latest = lookup(facts, name), lookup(newest, name)
        states, offset = list(_states(name, block)), _offset(block)
        default = block["defaultStateId"] - states[0]["stateId"]
        if entry.get("defaultState", block["defaultStateId"]) != next_state + default:
            raise ValueError(f"the two sources number the states of {name} differently")
        next_state += len(states)
        item = without_namespace(block.get("correspondingItem", ""))
        optional = {
            "properties": block.get("properties"),
            "needs_tool": block.get("requiresTool", "harvestTools" in entry),
            "falls": latest.get("gravity"),
            "has_entity": "blockEntity" in latest,
            "item": name if item == RENAMED.get(name) else item,
            **drop_facts(loot.get(name, {})),
            "max_offset": offset,
        }
        row = {"name": name, "default": default} | {k: v for k, v in optional.items() if v}
        row |= {ours: block[theirs] for theirs, ours in _COPIED.items() if theirs in block}
        for ours, theirs in (("collision", "collisionShape"), ("outline", "shape")):
            ids = [shapes.setdefault(_boxes(s[theirs], offset), len(shapes)) for s in states]
            row[ours] = ids if len(set(ids)) > 1 else ids[:1]
        rows.append(row)
    return {"blocks": rows, "shapes": list(shapes)}
