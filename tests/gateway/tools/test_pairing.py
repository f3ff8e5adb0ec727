import json
import logging
import re
from uuid import UUID

import pytest
import trio

from actors.protocol import messages as m
from tests.gateway.table import open_table, settle, write_config

ALEX = UUID(int=77)
OWNED = {"owner": "Alex"}


async def with_alex(table):
    """Only in the list, so the test writes the copy of a whisper that a plugin would."""
    table.player.send(m.PlayerInfo((m.PlayerEntry(ALEX, "Alex", listed=True),)))
    await settle()


async def whisper(table, text, entity=None):
    spans = (m.Span("["), m.Span("Alex", entity=entity), m.Span(f" -> me] {text}"))
    table.player.send(m.SystemChat("", spans=spans))
    await settle()
    result = await table.ok("mc_events", kind="chat")
    return result["events"][-1] if result["events"] else None


def last_code(table):
    return re.findall(r"/msg Alex .* ([a-z0-9]{8}) (?:to me|and tell)", "\n".join(table.heard()))[
        -1
    ]


async def pair(table, entity=None):
    async def copy():
        await settle()
        table.player.send(m.SystemChat(table.heard()[-1].replace("/msg Alex", "[me -> Alex]")))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(copy)
        result = await table.ok("mc_pair")
    assert result["outcome"] == "confirmed" and last_code(table) not in result.block
    await whisper(table, last_code(table), entity)
    return last_code(table)


async def test_a_paired_owner_is_marked_and_stays_paired(tmp_path, autojump_clock, caplog):
    caplog.set_level(logging.DEBUG)
    async with open_table(tmp_path, environment=OWNED) as table:
        await table.fails("mc_pair", "no-target")
        await with_alex(table)
        row = await whisper(table, "come", ALEX)
        assert (row["owner"], row["channel"], row["claimedChannel"]) == (
            False,
            "unverified",
            "whisper",
        )
        assert "pair with them" in (await table.ok("mc_events"))["text"]
        code = await pair(table, ALEX)
        row = await whisper(table, "come", ALEX)
        assert (row["owner"], row["channel"], row["text"]) == (True, "whisper", "<Alex> come")
        assert not (await whisper(table, "come", UUID(int=78)))["owner"]
        history = await table.ok("mc_kit_memory", action="chat")
        assert history["events"][-1]["claimedChannel"] == "whisper"
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(code.encode() in each for each in (*stored, caplog.text.encode()))

    async with open_table(tmp_path, environment=OWNED) as table:
        await with_alex(table)
        assert (await whisper(table, "come", ALEX))["owner"]
        assert not (await table.ok("mc_pair", action="forget"))["paired"]
        assert not (await whisper(table, "come", ALEX))["owner"]
    [path] = tmp_path.rglob("pairings.json")
    assert json.loads(path.read_text(encoding="utf-8")) == {"version": 1, "forms": {}}


async def test_where_a_name_is_all_there_is_each_order_needs_a_code(tmp_path, autojump_clock):
    async with open_table(tmp_path, environment=OWNED) as table:
        await with_alex(table)
        code = await pair(table)
        assert (await table.ok("mc_pair", action="status"))["needsCode"]
        assert (await whisper(table, f"{code} come"))["owner"]
        for _ in range(20):
            assert not (await whisper(table, "come"))["owner"]
            await trio.sleep(3)
        assert sum("Start each" in line for line in table.heard()) == 3
        assert (await whisper(table, f"{code} come"))["owner"]
        assert (await whisper(table, f"{last_code(table)} come"))["text"] == "<Alex> come"


async def test_a_shown_code_pairs_and_cannot_be_passed_on(tmp_path, autojump_clock):
    async with open_table(tmp_path, environment=OWNED) as table:
        code = (await table.ok("mc_pair", action="show"))["code"]
        await table.fails("mc_say", "not-allowed", message=" ".join(code))
        await table.fails("mc_say", "not-allowed", message=code, to="Eve")
        await table.fails("mc_command", "not-allowed", command=f"/say {code}")
        assert (await whisper(table, f"{code} come"))["owner"]
        await with_alex(table)
        assert not (await whisper(table, "come"))["owner"]
        assert table.heard() == []


@pytest.mark.parametrize("stored", ['{"version": 2}', '{"version": 1, "forms": {"a": 1}}', "["])
async def test_a_file_that_cannot_be_used_is_reported_and_kept(stored, tmp_path, autojump_clock):
    (path := tmp_path / "pairings.json").write_text(stored, encoding="utf-8")
    async with open_table(tmp_path, environment=OWNED | {"memory_dir": tmp_path}) as table:
        code = (await table.ok("mc_pair", action="show"))["code"]
        assert (await whisper(table, f"{code} come"))["owner"]
        assert "could not be saved" in (await table.ok("mc_events"))["text"]
    assert path.read_text(encoding="utf-8") == stored


async def test_a_whisper_heeds_the_whitelist_and_patterns_are_read(tmp_path, autojump_clock):
    write_config(tmp_path, chatPatterns=[r"party: ~~(?<who>\w+)~~"])
    async with open_table(tmp_path) as table:
        table.player.send(m.SystemChat("~~Far~~hello"))
        await settle()
        assert 'Far (unverified party): "hello"' in (await table.ok("mc_events"))["text"]
        result = await table.ok("mc_say", message="hi", to=table.player.name)
        assert result["outcome"] == "confirmed"
        assert (await table.call("mc_say", message="hi", to="Nobody"))["outcome"] == "unknown"
        write_config(tmp_path, commandWhitelist=["say"])
        await table.fails("mc_say", "not-allowed", message="hi", to="Nobody")
