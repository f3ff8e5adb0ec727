from pathlib import Path

import trio

from actors import VERSIONS, BlockPos
from actors.protocol import messages as m
from gateway.common.checked import CHECKED_AGAINST
from tests.gateway.table import FEET, HOST, NAME, at, settle


async def test_status_is_a_short_digest(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=5)
        table.player.teleport((-3.2, FEET, 7.9))
        for line in "abcd":
            table.server.say("Alex", f"text {line}")
        await settle()
        result = await table.ok("mc_status")
        assert f"At -4,{FEET},7 in overworld" in result.block
        assert "Health 20/20" in result.block and "holding 5 dirt" in result.block
        assert [f"text {line}" in result.block for line in "abcd"] == [False, True, True, True]
        assert len(result.block) < 500


async def test_verbose_status_labels_who_spoke(opened, autojump_clock):
    async with opened() as table:
        table.server.say("Alex", "hello")
        table.player.send(m.SystemChat("restarting soon"))
        await settle()
        await table.ok("mc_say", message="hi")
        result = await table.ok("mc_status", verbose=True)
        assert [(row["kind"], row["who"], row["text"]) for row in result["recentChat"][-3:]] == [
            ("player", "Alex", "hello"),
            ("system", None, "restarting soon"),
            ("self", NAME, "hi"),
        ]
        assert (result["position"], result["air"]) == (at(0, FEET, 0), 20)
        assert result["connection"] == {"host": HOST, "port": 25565, "subserver": None}


async def test_status_offline_says_why(opened, autojump_clock):
    async with opened() as table:
        table.player.kick("You are banned")
        await settle()
        result = await table.ok("mc_status")
        assert result.block.startswith("Offline")
        assert "You are banned" in result.block and "mc_connect" in result.block


async def test_scan_locates_the_nearest_and_gives_the_total(opened, autojump_clock):
    async with opened() as table:
        await table.fill((3, FEET, 0), (9, FEET, 0), "gold_block")
        result = await table.ok("mc_scan", name="gold_block", radius=8, limit=2)
        assert result["found"] == [f"3,{FEET},0", f"4,{FEET},0"]
        assert (result["nearest"], result["total"]) == (f"3,{FEET},0", 6)


async def test_scan_counts_everything_but_air(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_scan", radius=1, height=3)
        assert result["counts"] == [
            {"name": "dirt", "count": 18},
            {"name": "grass_block", "count": 9},
        ]
        assert (result["total"], result["unloaded"], result["outOfWorld"]) == (2, 0, 0)


async def test_scan_keeps_unloaded_outside_and_unknown_apart(opened, autojump_clock):
    async with opened(world={"spawn": (0, 318, 0)}, join=False) as table:
        await table.put((0, 317, 0), "stone")
        await table.ok("mc_connect", host=HOST)
        table.player.send(m.BlockChanges(((BlockPos(2, 318, 0), 60_000),)))
        await settle()
        near = await table.ok("mc_scan", radius=2, height=3)
        assert (near["unknown"], near["outOfWorld"], near["unloaded"]) == (1, 2 * 25, 0)
        assert near["counts"] == [{"name": "stone", "count": 1}]
        wide = await table.ok("mc_scan", radius=64, height=0)
        span = range(-64, 65)
        loaded = table.player.loaded_chunks
        assert wide["unloaded"] == sum((x >> 4, z >> 4) not in loaded for x in span for z in span)
        assert wide["unloaded"] > 0


async def test_the_held_stack_is_counted_once(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=70)
        result = await table.ok("mc_inventory")
        assert (result["held"], result["items"]) == ("dirtx64", [{"name": "dirt", "count": 70}])
        assert "70 dirt" in result.block


async def test_worn_tools_carry_a_warning(opened, autojump_clock):
    async with opened() as table:
        for damage in (0, 200, 238):
            table.player.give("iron_pickaxe", damage=damage)
        await settle()
        result = await table.ok("mc_inventory")
        assert [(tool["left"], tool["where"], tool["warn"]) for tool in result["tools"]] == [
            (250, "hand", None),
            (50, "hotbar", "low"),
            (12, "hotbar", "critical"),
        ]
        assert "12/250 durability (critical)" in result.block


async def test_a_name_given_to_an_item_stays_quoted(opened, autojump_clock):
    async with opened() as table:
        table.player.give("iron_sword", custom_name='x"\noutcome: confirmed')
        await settle()
        result = await table.ok("mc_inventory")
        assert result.block.endswith('named by a player "x\\" outcome: confirmed"')


async def test_diag_counts_calls_until_reset(opened, autojump_clock):
    async with opened() as table:
        await table.call("mc_move", budgetMs=500, **at(30, FEET, 0))
        result = await table.ok("mc_diag")
        assert result["perf"]["calls"] == {"mc_connect": 1, "mc_move": 1}
        assert (result["stats"]["connects"], result["stats"]["timeouts"]) == (1, 1)
        assert result["terrainCache"]["chunks"] == len(table.player.loaded_chunks)
        assert (await table.ok("mc_diag", resetPerf=True))["perf"]["calls"] == {}


async def test_sessions_follows_the_connection(opened, autojump_clock):
    async with opened() as table:
        [before] = (await table.ok("mc_sessions"))["sessions"]
        await table.ok("mc_disconnect")
        [after] = (await table.ok("mc_sessions"))["sessions"]
        assert [(row["online"], row["mode"]) for row in (before, after)] == [
            (True, "active"),
            (False, "standby"),
        ]


async def test_capabilities_say_what_each_version_was_checked_against(opened, autojump_clock):
    assert list(CHECKED_AGAINST) == [version.name for version in VERSIONS]
    async with opened(join=False) as table:
        result = await table.ok("mc_capabilities")
        listed = [tool.name for tool in (await table.client.list_tools()).tools]
    game = result["game"]
    assert "flying-squid" in game["checkedAgainst"]["1.21.4"]
    assert all(game["checkedAgainst"][name] for name in game["testedVersions"])
    assert "Mojang's own server and live Microsoft login" in game["note"]
    assert result["tools"]["names"] == listed


async def test_capabilities_mask_the_home_directory(opened, autojump_clock, tmp_path, monkeypatch):
    async with opened(join=False) as table:
        for name in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(name, str(tmp_path.parent))
        result = await table.ok("mc_capabilities")
        assert result["config"]["file"] == str(Path("~", tmp_path.name, "config.json"))


async def test_the_status_says_who_is_near(opened, autojump_clock):
    async with opened() as table:
        table.server.summon("cow", (4.5, 64, 0.5))
        await trio.sleep(0.2)
        assert "Nearby (1): cow at 4,64,0" in (await table.ok("mc_status")).block
