"""Arguments that a model gives under the name that another tool has for them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from gateway.calls.tool import Tool
from gateway.common.arguments import parameters

_ITEM_AS_NAME = ("item", "name")
_MEANT = MappingProxyType(
    dict.fromkeys(("mc_chest", "mc_craft", "mc_furnace", "mc_give"), _ITEM_AS_NAME)
    | dict.fromkeys(("mc_build", "mc_dig", "mc_scan"), ("block", "name"))
    | {
        "mc_goal": ("name", "item"),
        "mc_knowledge": ("name", "query"),
        "mc_query": ("action", "kind"),
        "mc_say": ("text", "message"),
    }
)
_MODES_WITH_ONE_ITEM = ("bridge", "equip", "place", "toss", "use", "useitem")
"""At a station, "item" and "name" are two things."""


def understood(tool: Tool[Any], given: Mapping[str, object]) -> Mapping[str, object]:
    """`given` under the tool's own names. One that is given already is never overridden."""
    if tool.name != "mc_act":
        return _renamed(given, *_MEANT[tool.name]) if tool.name in _MEANT else given
    [modes] = (each.rules.choices for each in parameters(tool.arguments) if each.key == "mode")
    if _word(given.get("action")) in modes:
        given = _renamed(given, "action", "mode")
    if _word(given.get("mode")) in _MODES_WITH_ONE_ITEM:
        given = _renamed(given, *_ITEM_AS_NAME)
    return given


def _renamed(given: Mapping[str, object], typed: str, meant: str) -> Mapping[str, object]:
    if typed not in given or meant in given:
        return given
    return {meant if key == typed else key: value for key, value in given.items()}


def _word(value: object) -> str:
    return value.strip().lower() if isinstance(value, str) else ""
