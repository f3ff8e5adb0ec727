"""Signs, holograms, books, the screen and NPCs, as a model meets them."""

from uuid import UUID

import pytest
import trio

from actors import BlockPos, Stack
from actors.game.components import Book
from actors.game.menus import menu_names
from actors.protocol import messages as m
from tests.gateway.table import FEET, HOST, STILL, at, settle, write_config
from tests.support.showing import Plugin

ENDS = ["1.20.1", "1.21.4", "26.3"]
BAR = UUID(int=5)


def sign(table, cell, *lines, block="oak_sign", back=m.BLANK_SIDE, waxed=False):
    table.server.set_block(cell, block)
    front = (*lines, "", "", "", "")[:4]
    table.server.overworld.signs.put(m.SignText(BlockPos(*cell), front, back, waxed))


def plugin_of(table):
    return Plugin(table.server.game, table.player.send)


async def read(table, **arguments):
    await settle()
    return await table.ok("mc_query", kind="read", **arguments)


async def shown(table):
    await trio.sleep(1)
    return [row["text"] for row in (await table.ok("mc_events", kind="display"))["events"]]


@pytest.mark.parametrize("version", ENDS)
async def test_signs_and_holograms_are_read_nearest_first(opened, autojump_clock, version):
    async with opened(join=False, world={"version": version}) as table:
        sign(table, (-9, FEET, 2), "Rules", "", 'no "griefing"', back=("PS", "", "", ""))
        sign(table, (-9, FEET, 3))
        await table.ok("mc_connect", host=HOST)
        sign(table, (2, FEET + 2, 0), "Inn", block="oak_wall_hanging_sign", waxed=True)
        plugin = plugin_of(table)
        plugin.hologram((5.5, FEET + 1, 0.5), "Top", "Middle", "Bottom")
        plugin.spawn("text_display", (5.5, FEET + 1, 3.5), text="One\nTwo")
        plugin.spawn("armor_stand", (1.5, FEET, 4.5), custom_name="not shown", shared_flags=0x20)
        result = await read(table)
        assert [(each["kind"], each["lines"]) for each in result["writings"]] == [
            ("sign", ["Inn"]),
            ("hologram", ["Top", "Middle", "Bottom"]),
            ("hologram", ["One", "Two"]),
            ("sign", ["Rules", "", 'no "griefing"']),
        ]
        assert '"Rules" / "" / "no \\"griefing\\""; back: "PS"' in result["text"]
        block = await table.ok("mc_query", kind="block", **at(2, FEET + 2, 0))
        assert (block["sign"]["lines"], block["sign"]["waxed"]) == (["Inn"], True)
        assert (await read(table, **at(5, FEET + 1, 0)))["writings"][0]["lines"][0] == "Top"

        await table.put((2, FEET + 2, 0), "air")
        table.player.send(m.UnloadChunk(-1, 0))
        assert {each["kind"] for each in (await read(table))["writings"]} == {"hologram"}


@pytest.mark.parametrize("xray", [False, True])
async def test_a_sign_is_read_round_a_corner_but_not_in_rock(
    opened, autojump_clock, tmp_path, xray
):
    write_config(tmp_path, xray=xray)
    async with opened() as table:
        await table.fill((3, FEET, -3), (3, FEET + 4, 3), "stone")
        await table.fill((-8, FEET, -2), (-4, FEET + 4, 2), "stone")
        await table.fill((-7, FEET + 1, -1), (-5, FEET + 2, 1), "air")
        sign(table, (5, FEET, 0), "corner")
        sign(table, (-6, FEET + 1, 0), "vault")
        lines = [each["lines"] for each in (await read(table))["writings"]]
        assert lines == [["corner"], ["vault"]][: 1 + xray]
        for kind in ("read", "block"):
            result = await table.ok("mc_query", kind=kind, **at(-6, FEET + 1, 0))
            assert ("vault" in result.block) == xray


@pytest.mark.parametrize("version", ENDS)
async def test_the_screen_is_read_as_plugins_build_it(opened, autojump_clock, version):
    async with opened(world={"version": version}) as table:
        plugin = plugin_of(table)
        _, alex = plugin.player("Alex", (9, FEET, 9), version=4)
        plugin.player("Hidden", (9, FEET, 8), version=4, listed=False)
        for message in (
            m.Objective("side", "LOBBY"),
            m.ShowObjective(1, "side"),
            m.Team("a", prefix="Coins: ", suffix="120", members=("§0§r",)),
            m.Team("b", prefix="Map: ", members=("§1§r",)),
            m.Team("b", m.TeamMode.CHANGE, "Map: ", "Isle"),
            m.Score("§1§r", "side", 14),
            m.Score("§0§r", "side", 15),
            m.Score("#hidden", "side", 99),
            m.Team("vip", prefix="[VIP] ", members=("Tester",)),
            m.PlayerInfo((m.PlayerEntry(alex, display_name="Sir Alex"),)),
            m.TabList("Hello\nthere", "shop.example"),
            m.BossBar(BAR, "Raid", 1.0),
            m.BossBar(BAR, progress=0.5),
            m.Title("to the lobby", subtitle=True),
            m.Title("Welcome"),
            m.SystemChat("Mana 5", overlay=True, action_bar=True),
        ):
            plugin.send(message)
        result = await read(table)
        brief = {
            "title": ["Welcome", "to the lobby"],
            "actionBar": ["Mana 5"],
            "bossBars": ["Raid (50%)"],
            "sidebar": ["LOBBY", "Coins: 120", "Map: Isle"],
        }
        assert brief.items() <= result.items()
        assert result["tabList"] == ["Sir Alex", "[VIP] Tester"]
        assert (result["tabHeader"], result["tabFooter"]) == (["Hello", "there"], ["shop.example"])
        status = await table.ok("mc_status")
        assert status["screen"] == brief and 'bossBars from the server: "Raid' in status["text"]
        assert await shown(table) == [
            "boss bar: Raid",
            "title: Welcome / to the lobby",
            "action bar: Mana 5",
        ]
        plugin.send(m.BossBar(BAR))
        plugin.send(m.Objective("side", None))
        await trio.sleep(5)
        assert "screen" not in await table.ok("mc_status")


@pytest.mark.slow
@pytest.mark.parametrize(
    "frame",
    [
        lambda tick: f"Starting in {60 - tick // 20} second{'s' * (tick < 200)}",
        lambda tick: "Mana " + "|" * (tick % 9),
        lambda tick: ("welcome to our fine server " * 2)[tick % 27 :][:12],
        lambda tick: "".join(chr(97 + int(digit)) for digit in str(tick)),
    ],
)
async def test_a_countdown_or_an_animation_is_told_once(opened, autojump_clock, frame):
    async with opened() as table:
        table.player.send(m.BossBar(BAR, frame(0), 1.0))
        for tick in range(240):
            text = frame(tick)
            for message in (m.Title(text), m.SystemChat(text, True), m.BossBar(BAR, text)):
                table.player.send(message)
            await trio.sleep(0.05)
        events = await table.ok("mc_events")
        assert [row["kind"] for row in events["events"]].count("display") == 3
        assert "wake" not in events.block
        table.player.send(m.Title("Fight!"))
        assert "title: Fight!" in await shown(table)


async def test_slow_changes_are_rationed_and_the_last_is_not_lost(opened, autojump_clock):
    async with opened() as table:
        for letter in "abcdefghijkl":
            table.player.send(m.Title(letter))
            await trio.sleep(1)
        assert len(await shown(table)) == 5
        await trio.sleep(20)
        assert await shown(table) == ["title: l"]


async def test_the_password_is_read_nowhere(opened, autojump_clock):
    login = {"login_command": "/login hunter2", "host": HOST}
    async with opened(environment=login) as table:
        plugin = plugin_of(table)
        sign(table, (2, FEET, 0), "hunter2")
        plugin.spawn("cow", (3, FEET, 3), custom_name="hunter2")
        for message in (
            m.Title("hunter2"),
            m.BossBar(BAR, "hunter2", 1.0),
            m.TabList("hunter2", ""),
        ):
            plugin.send(message)
        blocks = [(await read(table)).block, (await table.ok("mc_status")).block]
        blocks.append(" ".join(await shown(table)))
        assert all("***" in block and "hunter2" not in block for block in blocks)


async def test_a_book_is_read_in_pieces_wherever_it_is(opened, autojump_clock):
    async with opened() as table:
        table.player.give("written_book", book=Book(("a\nb", *["x" * 1000] * 9), "Rules", "Ann"))
        first = await read(table, name="rules")
        assert (first["author"], first["total"], first["pages"][0]) == ("Ann", 10, "a\nb")
        assert 'page 1: "a" / "b"' in first["text"] and len(first["text"]) < 5200
        rest = await read(table, name="written_book", page=first["nextPage"] + 4)
        assert len(rest["pages"]) == 1 and "nextPage" not in rest

        table.player.send(m.OpenBook())
        await settle()
        table.player.slots[36] = None
        assert (await shown(table))[0].startswith("book: Rules / a b")
        assert (await read(table, name="book"))["title"] == "Rules"
        await table.fails("mc_query", "no-item", kind="read", name="dirt")


async def test_npcs_are_not_players_and_are_clicked_by_name(opened, autojump_clock):
    async with opened(world={"trace": True}, environment=STILL) as table:
        plugin = plugin_of(table)
        plugin.player("Alex", (0.5, FEET, -6.5), version=4)
        seller, _ = plugin.player("CIT-1a2b", (6.5, FEET, 0.5))
        plugin.send(m.Team("npcs", members=("CIT-1a2b",), names_shown=False))
        plugin.hologram((6.5, FEET + 1.8, 0.5), "✦ Food Shop ✦", "Right click")
        guide, uuid = plugin.player("Guide", (-4.5, FEET, 0.5), version=4)
        plugin.send(m.PlayersLeft((uuid,)))
        plugin.send(m.Team("t", prefix="[Tour] ", members=("Guide",)))
        double, _ = plugin.player("Alex", (0.5, FEET, 3.5), version=4, listed=False)
        smith = plugin.spawn("villager", (3.5, FEET, 5.5), custom_name="Tool Shop")
        crate = plugin.spawn("interaction", (-3.5, FEET, 5.5), width=1.0, height=1.0)
        plugin.spawn("text_display", (-3.5, FEET + 1.3, 5.5), text="每日宝箱")
        plugin.hologram((-8.5, FEET + 1, -8.5), "Only words")
        await settle()

        status = await table.ok("mc_status")
        assert status["players"] == ["Alex"]
        assert 'npc at 6,64,0 labelled "✦ Food Shop ✦ / Right click"' in status["nearby"]
        assert not any("armor_stand" in each for each in status["nearby"])
        assert (await table.ok("mc_query", kind="entities", who="npc"))["total"] == 3
        assert "players: Alex 7 " in (await table.ok("mc_query"))["text"]

        names = {"food shop": seller, "[Tour] Guide": guide, "npc Alex": double}
        for who, number in (names | {"tool": smith, "宝箱": crate}).items():
            await table.call("mc_act", mode="use", who=who)
            sent = [each.message for each in table.server.trace if each.direction == "in"]
            assert [each for each in sent if isinstance(each, m.Interact)][-1].entity_id == number
        assert (await table.ok("mc_act", mode="look", who="Alex"))["lookingAt"]["z"] == -6.5
        assert (await table.ok("mc_act", mode="toward", who="Guide"))["position"]["x"] < 0
        assert (
            "Tool Shop"
            in (await table.fails("mc_act", "bad-argument", mode="use", who="shop"))["why"]
        )
        await table.fails("mc_act", "no-target", mode="use", who="Only words")


@pytest.mark.parametrize("who", ["Owner", "player", "npc"])
async def test_nothing_is_delivered_to_a_name_that_only_floats(opened, autojump_clock, who):
    async with opened() as table:
        plugin = plugin_of(table)
        plugin.player("Owner", (3.5, FEET, 0.5))
        plugin.spawn("cow", (0.5, FEET, 3.5), custom_name="Owner")
        await table.give(diamond=1)
        for goal, more in (("deliver", {"item": "diamond"}), ("follow", {})):
            result = await table.call("mc_goal", action=goal, who=who, **more)
            assert result["reason"] in ("unknown-name", "no-target"), result


async def test_what_has_no_hitbox_blocks_nothing(opened, autojump_clock):
    async with opened() as table:
        plugin = plugin_of(table)
        plugin.hologram((2.5, FEET, 0.5), "a", "b", "c", "d", "e")
        for kind in ("text_display", "item_display", "marker"):
            plugin.spawn(kind, (2.5, FEET + 0.5, 0.5))
        plugin.spawn("armor_stand", (0.5, FEET, 2.5), shared_flags=0x20)
        await table.give(stone=2)
        assert (await table.ok("mc_query", kind="entities"))["total"] == 0
        assert (await table.ok("mc_query", kind="ray", **at(3, FEET, 0)))["hit"] == "block"
        await table.ok("mc_act", mode="place", name="stone", **at(2, FEET, 0))
        await table.fails("mc_act", "obstructed", mode="place", name="stone", **at(0, FEET, 2))


async def test_a_lecterns_book_is_read_from_its_window(opened, autojump_clock):
    async with opened() as table:
        game = table.server.game
        book = Stack(game.items.named("written_book"), book=Book(("Be kind",), "Law", "Ann"))
        table.player.send(m.OpenWindow(9, menu_names(game.version).index("lectern"), "Lectern"))
        table.player.send(m.WindowItems(9, 1, (book,), None))
        assert (await read(table, name="book"))["pages"] == ["Be kind"]
