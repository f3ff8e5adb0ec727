"""An argument is honoured, or refused by name."""

import itertools
import re
from collections import ChainMap

import pytest

from actors.protocol.messages import GameMode
from gateway.calls.dispatch import arguments_for
from gateway.common.arguments import BadArgument, parameters
from gateway.tools import TOOLS
from tests.gateway.table import FEET, STILL, at

TOOLS = {tool.name: tool for tool in TOOLS}
PLACE = at(3, FEET, 0)


@pytest.mark.parametrize(
    ("tool", "given", "blamed"),
    [
        ("mc_act", {"mode": "toss", "name": "dirt", **PLACE}, "x"),
        ("mc_act", {"mode": "toss", "name": "dirt", "who": "Alex"}, "who"),
        ("mc_act", {"mode": "place", "count": 3, **PLACE}, "count"),
        ("mc_act", {"mode": "look", "who": "Alex", **PLACE}, "who"),
        ("mc_act", {"name": "dirt", **PLACE}, "name"),
        ("mc_goal", {"action": "sleep", **PLACE}, "x"),
        ("mc_goal", {"action": "store", "item": "dirt", "count": 5}, "count"),
        ("mc_goal", {"action": "obtain", "item": "dirt", "radius": 5}, "radius"),
        ("mc_goal", {"action": "goto", "place": "home", **PLACE}, "place"),
        ("mc_move", {"mode": "jump", **PLACE}, "x"),
        ("mc_dig", {"count": 4, **PLACE}, "count"),
        ("mc_chest", {"action": "take", "all": True, "keep": "dirt"}, "keep"),
        ("mc_craft", {"name": "stick", "table": False, **PLACE}, "x"),
        ("mc_furnace", {"name": "beef", "takeOnly": True, "fuel": "coal"}, "fuel"),
        ("mc_give", {"clearAll": True, "slot": 9}, "slot"),
        ("mc_task", {"action": "done", "step": "a"}, "step"),
        ("mc_query", {"kind": "entities", **PLACE}, "x"),
        ("mc_scan", {"limit": 3}, "limit"),
        ("mc_observe", {"image": False, "width": 64}, "width"),
        ("mc_observe", {"image": False, "out": "a.png"}, "out"),
        ("mc_map", {"yTop": 3}, "yTop"),
        ("mc_map", {"out": "a.png"}, "out"),
        ("mc_map", {"mode": "cave", "depth": 1}, "depth"),
        ("mc_map", {"mode": "surface", "layer": 1}, "layer"),
        ("mc_map", {"mode": "column", "format": "image"}, "format"),
        ("mc_map", {"format": "image", "glyphStep": 1}, "glyphStep"),
        ("mc_knowledge", {"kind": "recipe", "query": "bed", "count": 2}, "count"),
        ("mc_knowledge", {"kind": "guides", "query": "bed", "version": "1.21"}, "version"),
        ("mc_kit_image", {"action": "info", "path": "a.png", "y": 4}, "y"),
        ("mc_kit_image", {"action": "save", "path": "a.png", "width": 4}, "width"),
        ("mc_kit_image", {"action": "save", "path": "a.png", "svgPath": "b.svg"}, "svgPath"),
        ("mc_kit_image", {"action": "grid", "paths": ["a.png"], "scale": 2}, "scale"),
    ],
)
def test_what_a_mode_would_ignore_is_refused(tool, given, blamed):
    with pytest.raises(BadArgument, match=f'(does not take|takes) .*"{blamed}".*(; it takes|both)'):
        arguments_for(TOOLS[tool], given, [], {})


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("mc_scan", {"name": "dirt", "limit": 3}),
        ("mc_observe", {"image": False, "distance": 8, "entities": False}),
        ("mc_map", {"mode": "auto", "layer": 1, "slab": 1, "yTop": 3, "yBottom": -3}),
        ("mc_map", {"format": "both", "glyphStep": 1, "scale": 2, "out": "a.png", "depth": 1}),
        ("mc_kit_image", {"action": "embed", "path": "a.png", "svg": "", "x": 1, "y": 4}),
        ("mc_kit_image", {"action": "grid", "paths": ["a.png"], "scale": 2, "out": "b.PNG"}),
    ],
)
def test_what_a_mode_uses_is_accepted(tool, given):
    notes = []
    arguments_for(TOOLS[tool], given, notes, {})
    assert not notes


@pytest.mark.parametrize("name", [name for name, tool in TOOLS.items() if tool.reads])
def test_every_mode_says_what_it_reads_and_each_argument_is_read_by_one(name):
    tool, read = TOOLS[name], {"y", "z"}
    declared = parameters(tool.arguments)
    base = {each.attribute: "a" for each in declared if each.required}
    choices = [
        [{each.attribute: value} for value in each.rules.choices or (False, True)]
        for each in declared
        if each.kind is bool or each.rules.choices
    ]
    if name == "mc_scan":  # Its mode is whether it has a name.
        choices.append([{}, {"name": "a"}])
    for combination in itertools.product(*choices):
        arguments = tool.arguments(**ChainMap(*combination, base))
        read |= set(re.split(r"[ |]+", tool.reads(arguments).keys.strip()))
    assert read == {"y", "z", *(each.key for each in declared)}


def test_a_default_spelt_out_is_accepted():
    given = {each.key: each.default for each in parameters(TOOLS["mc_act"].arguments)}
    given = {key: value for key, value in given.items() if value is not None}
    assert arguments_for(TOOLS["mc_act"], given | {"who": "", **PLACE}, [], {}).mode == "look"


async def test_a_sequence_is_refused_whole_and_a_dig_heeds_name_and_place(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.give(dirt=5)
        await table.put((3, FEET, 0), "sand")
        toss = {"op": "toss", "name": "dirt"}
        await table.fails("mc_sequence", "bad-argument", steps=[toss, toss | PLACE])
        await table.fails("mc_dig", "no-target", name="gravel", **PLACE)
        assert (table.player.count("dirt"), table.block(3, FEET, 0)) == (5, "sand")
        await table.ok("mc_dig", name="sand", **PLACE)


async def test_giving_destroys_nothing_while_a_slot_is_free(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        table.player.set_mode(GameMode.CREATIVE)
        table.player.give("iron_sword", custom_name="Sting")
        await table.give(torch=60)
        moved = await table.ok("mc_give", name="sand", slot=36)
        assert moved["note"].endswith("moved to slot 9")
        assert (table.player.slots[9].custom_name, table.player.slots[36].name) == ("Sting", "sand")
        for count in (3, 2):
            await table.ok("mc_give", name="torch", count=count)
        assert table.player.count("torch") == 65
