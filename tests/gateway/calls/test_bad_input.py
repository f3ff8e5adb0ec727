import math

import pytest
import trio

from actors.protocol.messages import GameMode
from gateway.common.arguments import parameters
from gateway.common.values import Patch
from gateway.tools import TOOLS
from gateway.tools.actions.act import MODES
from gateway.tools.connection import lan
from tests.gateway.table import FEET, at

WRONG = {
    "number": [None, True, "twelve", "", "NaN", "1e999", "1_0", 1e300, 10**400, -1e12, [1], {}],
    "boolean": [None, 1, "yes", "", [], {}],
    "string": [None, 5, True, ["a"], {}, "x" * 300_000],
    "object": [None, "a", [], {"key": None}, {"key": [1]}, {"key": 1e300}],
    "array": [None, 5, True, [None], [[]]],
}
NOTHING_THERE = ("offline", "no-target", "no-item")
ALL_LISTED = {"instances": True, "owner": "Alex"}
EVERY_TOOL = pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    async def hear_nothing(seconds):
        await trio.sleep(seconds)
        return []

    monkeypatch.setattr(lan, "listen_for_lan", hear_nothing)


def required(tool):
    """A good value for each argument that must be given."""
    return {
        each.key: 0 if each.json_type == "number" else (*each.rules.choices, "a")[0]
        for each in parameters(tool.arguments)
        if each.required
    }


@EVERY_TOOL
async def test_each_wrong_value_is_an_error_that_names_its_field(opened, autojump_clock, tool):
    async with opened(join=False, environment=ALL_LISTED) as table:
        for parameter in parameters(tool.arguments):
            if parameter.kind is object:
                continue
            wrong = WRONG[parameter.json_type] + [2.5] * (parameter.kind is int)
            if parameter.kind == Patch:
                wrong = [None, "a", [], dict.fromkeys(map(str, range(101)), 1)]
            if parameter.rules.true_means:
                wrong.remove(True)
            others = at(0, 0, 0) if parameter.key in ("y", "z", "execute") else {}
            others |= required(tool)
            for value in wrong + ["nonsense"] * bool(parameter.rules.choices):
                arguments = others | {parameter.key: value}
                result = await table.fails(tool.name, "bad-argument", **arguments)
                assert result["why"].startswith(f'"{parameter.key}" '), value
                assert len(result.block) < 500
            # The SDK's client would send these as null; other clients send them as they are.
            for value in (math.nan, math.inf, -math.inf):
                reply = await table.gateway.call(tool.name, others | {parameter.key: value})
                assert reply.is_error and reply.fields["why"].startswith(f'"{parameter.key}" ')
        await table.ok("mc_status")
        assert table.dialled == []


@pytest.mark.parametrize("join", [False, True])
async def test_no_arguments_at_all_crash_nothing(opened, autojump_clock, join):
    calls = [(tool.name, {}) for tool in TOOLS] + [("mc_act", {"mode": m}) for m in MODES]
    calls += [("mc_accounts", {"action": action}) for action in ("search", "use", "refresh")]
    async with opened(join=join, environment=ALL_LISTED) as table:
        for name, arguments in calls:
            result = await table.call(name, **arguments)
            if "why" in result:
                assert result["reason"] in NOTHING_THERE or " missing" in result["why"], result
            if join:
                await table.ok("mc_connect", host="sim")


async def test_hostile_strings_crash_nothing(opened, autojump_clock):
    strings = ["\x00", "\ud800", "../..", "%s{0}", "\n" * 99, "x" * 4000, "１２", "minecraft:"]
    small = {"mc_observe": {"width": 32, "distance": 8}, "mc_photo": {"width": 64, "radius": 2}}
    calls = [
        (tool.name, {each.key: text} | small.get(tool.name, {}))
        for tool in TOOLS
        for each in parameters(tool.arguments)
        if each.kind is str
        for text in strings
    ]
    calls += [("mc_act", {"mode": m, "name": s, "who": s}) for m in MODES for s in strings]
    async with opened(world={"mode": GameMode.CREATIVE}, environment={"host": "sim"}) as table:
        for name, arguments in calls:
            reply = await table.gateway.call(name, arguments)
            assert reply.fields.get("reason") != "crashed", (name, arguments, reply)
            assert len(reply.text.encode()) < 10_000
            if not table.gateway.session.bot.connection.online:
                await table.ok("mc_connect")


@pytest.mark.parametrize("tool", ["mc_move", "mc_dig", "mc_act", "mc_reachable", "mc_find_path"])
async def test_partial_coordinates_are_refused(opened, autojump_clock, tool):
    async with opened(join=False) as table:
        result = await table.fails(tool, "bad-argument", x=1, y=0, name="dirt")
        assert result["why"].startswith('"z" is missing')


async def test_unknown_names_come_with_their_field_and_near_matches(opened, autojump_clock):
    async with opened(world={"mode": GameMode.CREATIVE}) as table:
        for tool, arguments in [
            ("mc_scan", {}),
            ("mc_dig", {}),
            ("mc_give", {}),
            ("mc_act", {"mode": "place", **at(2, FEET, 0)}),
            ("mc_act", {"mode": "equip"}),
            ("mc_act", {"mode": "toss"}),
            ("mc_act", {"mode": "useitem"}),
            ("mc_act", {"mode": "use", **at(2, FEET, 0)}),
            ("mc_act", {"mode": "bridge", **at(2, FEET - 1, 0)}),
        ]:
            result = await table.fails(tool, "unknown-name", name="oak_lgo", **arguments)
            assert result["why"].startswith('"name"') and "mean oak_log" in result["why"]
        for mode in ("look", "toward", "attack", "use"):
            result = await table.fails("mc_act", "unknown-name", mode=mode, who="zombi")
            assert result["why"].startswith('"who"') and "zombie" in result["why"]


@pytest.mark.parametrize(
    ("tool", "arguments", "saying"),
    [
        ("mc_mov", {}, "did you mean mc_move"),
        ("mc_act", {"mode": "brake"}, "did you mean break"),
        ("mc_move", {"mode": "run"}, "one of walk, fly, jump, swim"),
        ("mc_move", at(4e7, 0, 0), '"x" must be from -30000000 to 30000000'),
        ("mc_connect", {"host": "sim", "port": 70000}, '"port" must be from 1 to 65535'),
        ("mc_connect", {"host": "sim", "version": "1.8"}, "unsupported game version"),
        ("mc_connect", {"host": "sim", "account": "DeepSeak"}, "DeepSeek"),
        ("mc_connect", {"button": "Yes"}, "no dialog"),
        ("mc_ping", {"address": "http://sim"}, "is a URL"),
    ],
)
async def test_the_error_says_what_was_wrong(opened, autojump_clock, tool, arguments, saying):
    async with opened(join=False) as table:
        result = await table.call(tool, **arguments)
        assert result["outcome"] == "failed" and saying in result["why"] + result["hint"]
        assert table.dialled == []


async def test_numbers_and_booleans_may_come_as_strings(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_scan", radius=" 12 ", height="2.0", name="")
        assert (result["radius"], result["height"], "notes" in result) == (12, 2, False)
        assert "text" not in await table.ok("mc_status", verbose="true")
        assert "text" in await table.ok("mc_status", verbose="false")


async def test_clamps_and_likely_typos_are_noted_and_so_are_other_extras(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_scan", radius=500, hieght=9, explanation="to look around")
        assert (result["radius"], result["height"]) == (64, 4)
        assert result["notes"] == [
            '"hieght" was ignored; did you mean "height"?',
            'ignored "explanation"; the arguments are name, radius, height, limit',
            '"radius" was clamped from 500 to 64',
        ]
