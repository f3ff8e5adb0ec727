"""mc_auto and auto.json."""

import json
import shutil

import attrs
import pytest
import trio

from actors import Reflexes, Settings, open_bot
from gateway.settings.auto import KEYS, read_auto
from gateway.tools.admin.config import KEYS as WATCH_KEYS
from tests.gateway.table import FEET, HOST, NORMAL, write_config
from tests.support.needs import ROOT, shared


@pytest.fixture
def file(tmp_path):
    (tmp_path / ".mcp-mc-agent").mkdir()
    return tmp_path / ".mcp-mc-agent" / "auto.json"


def reflexes(table):
    return table.gateway.session.bot.reflexes


def test_every_reflex_has_a_documented_key():
    fields = set(attrs.fields_dict(Reflexes)) - {"auto_eat_at"}
    assert {parameter.attribute for parameter in KEYS.values()} == fields
    page = (ROOT / "docs/reference/configuration.md").read_text(encoding="utf-8")
    assert [key for key in [*KEYS, *WATCH_KEYS] if f"`{key}`" not in page] == []


async def test_an_existing_file_opens_whole(opened, autojump_clock, file):
    shutil.copy(shared("contract/samples/workspace/.mcp-mc-agent/auto.json"), file)
    before = file.read_bytes()
    async with opened(join=False) as table:
        assert (reflexes(table).pickup, reflexes(table).idle_wake_sec) == (False, 60)
        result = await table.ok("mc_auto")
        added = {"leash": None, "wakeAtDusk": False, "wakeAtDawn": False, "atNight": "hut"}
        assert result["config"] == json.loads(before) | {"onThreat": "defend"} | added
        assert "notes" not in result and file.read_bytes() == before


async def test_nothing_is_written_until_something_is_set(opened, autojump_clock, tmp_path):
    async with opened() as table:
        await table.ok("mc_auto")
        assert (await table.ok("mc_auto", action="wake"))["wakeups"].startswith("[notice] idle")
        result = await table.ok("mc_auto", action="set", patch={"pickUp": False})
        assert "did you mean pickup" in result.block
        await table.fails("mc_auto", "bad-argument", action="set", patch={"avoid": 0, "pickup": []})
        assert reflexes(table) == Reflexes() and not list(tmp_path.rglob("auto.json"))
        await table.ok("mc_auto", action="off")
    async with opened(join=False) as table:
        assert reflexes(table) == Reflexes(enabled=False)


async def test_a_change_keeps_other_keys_and_other_writers_work(opened, autojump_clock, file):
    async with opened(join=False) as table:
        file.write_text('{"theirs": {"a": [1]}, "avoid": "否"}', encoding="utf-8")
        patch = {"idleWakeSec": 1, "followDistance": "99", "pickup": "Off", "standing": "x" * 300}
        result = await table.ok("mc_auto", action="set", patch=patch)
        saved = json.loads(file.read_text(encoding="utf-8"))
        assert len(saved.pop("standing")) == 240 and len(result["notes"]) == 3
        ours = {"version": 1, "idleWakeSec": 5, "followDistance": 10, "pickup": False}
        assert saved == {"theirs": {"a": [1]}, "avoid": "否"} | ours
        assert (reflexes(table).avoid, reflexes(table).follow_distance) == (False, 10)


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ('{\n"pickup": false\n"avoid": false}', "auto.json, line 3"),
        ("[]", "must hold a JSON object"),
        ('{"version": 2}', "version 2 is newer"),
        ('{"version": "two"}', "must be a number"),
    ],
)
async def test_a_broken_or_newer_file_is_never_rewritten(
    opened, autojump_clock, file, text, saying
):
    file.write_text(text)
    async with opened(join=False) as table:
        assert saying in (await table.ok("mc_diag"))["notes"][0]
        result = await table.fails("mc_auto", "unwritable-file", action="off")
        assert result.block.count(saying) == 1 and "not saved" in result.block
        assert not (await table.ok("mc_auto"))["saved"]
        assert file.read_text() == text and not reflexes(table).enabled


async def test_the_body_can_be_stopped_where_nothing_can_be_written(
    opened, autojump_clock, tmp_path
):
    (tmp_path / ".mcp-mc-agent").write_text("not a folder")
    async with opened(join=False) as table:
        result = await table.fails("mc_auto", "unwritable-file", action="off")
        assert "cannot write" in result.block and not reflexes(table).enabled


@pytest.mark.parametrize(
    ("document", "values", "saying"),
    [
        *(({"avoid": no}, {"avoid": False}, "") for no in ("false", "0", "no", " OFF", "关", 0)),
        ({"avoid": "yes", "follow": "", "pickup": None}, {"avoid": True, "follow": None}, ""),
        ({"avoid": "flase", "pickup": False}, {"pickup": False}, '"avoid" must be true or false'),
        ({"idleWakeMaxPerHour": 0}, {"idleWakeMaxPerHour": 1}, "clamped from 0 to 1"),
        ({"standing": "👨\u200d💻\nfarm"}, {"standing": "👨\u200d💻\nfarm"}, ""),
        ({"idleWakeSec": float("nan")}, {}, '"idleWakeSec" must be a finite number'),
        ({"idle_wake": False}, {}, 'did you mean "idleWake"'),
        ({"onThreat": "run"}, {}, "one of wake, flee, defend"),
    ],
)
def test_values_as_people_write_them(file, document, values, saying):
    file.write_text(json.dumps(document))
    read, faults, remarks = read_auto(file)
    assert bool(remarks) == saying.startswith("clamped")
    problems = faults + remarks
    assert read == values and len(problems) == bool(saying) and saying in "".join(problems)


async def test_the_config_gives_the_default_answer_to_threats(opened, autojump_clock, tmp_path):
    write_config(tmp_path, onThreat="flee", autoEatAt=7)
    async with opened(world=NORMAL) as table:
        assert (reflexes(table).on_threat, reflexes(table).auto_eat_at) == ("flee", 7)
        result = await table.ok("mc_auto", action="set", patch={"onThreat": "wake"})
        assert (result["config"]["onThreat"], result["defaults"]["onThreat"]) == ("wake", "flee")
        table.server.sky.time_of_day = 15000
        table.server.summon("zombie", (7.5, FEET, 0.5))
        result = await table.ok("mc_events", kind="chat", waitSec=5)
        assert "[threat] a zombie" in result["wakeups"]
        assert (await table.ok("mc_status"))["doing"] is None


async def test_no_call_overrides_the_users_switch(opened, autojump_clock, file):
    file.write_text('{"enabled": true, "follow": "Alex"}')
    async with opened(join=False, environment={"auto": False}) as table:
        await table.fails("mc_auto", "not-allowed", action="on")
        await table.fails("mc_auto", "not-allowed", action="set", patch={"enabled": "yes"})
        assert "MCP_MC_AGENT_AUTO" in (await table.ok("mc_auto", action="stay")).block
        assert reflexes(table) == Reflexes(enabled=False)


async def test_following_lasts_until_told_to_stay(opened, autojump_clock):
    leader = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with opened() as table, open_bot(HOST, settings=leader, dial=table.server.dial) as alex:
        assert "not on the server" in (await table.ok("mc_auto", action="follow", who="Bo")).block
        await table.ok("mc_auto", action="set", patch={"quietAfterToolMs": 500})
        for action, arguments, goal in (("follow", {"who": "Alex"}, 12), ("stay", {}, 24)):
            await table.ok("mc_auto", action=action, **arguments)
            await alex.walk_to((goal, FEET, 0))
            await trio.sleep(2)
            assert 7 < table.player.position.x < 13
