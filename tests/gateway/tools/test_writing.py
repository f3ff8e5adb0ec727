"""mc_act write, and the editors that other actions open."""

import attrs
import pytest

from actors import BlockPos
from actors.game.components import Book
from actors.protocol import messages as m
from actors.sim.server.net import play
from tests.gateway.table import FEET, at, settle, write_config
from tests.gateway.tools.test_reading import ENDS, sign

CELL = (6, FEET, 0)
WRITE = {"mode": "write", **at(*CELL)}


def text_of(table):
    return table.server.overworld.signs.at(BlockPos(*CELL))


@pytest.mark.parametrize("profile", ["vanilla", "anticheat"])
@pytest.mark.parametrize("version", ENDS)
async def test_a_sign_is_placed_and_written_on_each_side(opened, autojump_clock, version, profile):
    async with opened(world={"version": version, "profile": profile}) as table:
        await table.fails("mc_act", "no-item", **WRITE, lines=["a"])
        await table.give(birch_sign=2)
        result = await table.ok("mc_act", **WRITE, lines=["Wheat 麦", "W" * 16])
        assert (result["side"], result["placed"], result["clipped"]) == ("front", True, [2])
        await table.ok("mc_move", **at(10, FEET, 0))
        result = await table.ok("mc_act", **WRITE, lines=["", "behind"])
        assert (result["side"], result["placed"]) == ("back", False)
        assert text_of(table).front == ("Wheat 麦", "W" * 16, "", "")
        assert text_of(table).back == ("", "behind", "", "") == tuple(result["lines"])


async def test_an_editor_that_we_did_not_want_is_closed_and_erases_nothing(opened, autojump_clock):
    async with opened(world={"trace": True}) as table:
        sign(table, CELL, "Mine", back=("too", "", "", ""))
        await table.give(oak_sign=1, stone=1)
        before = text_of(table)
        await table.ok("mc_act", mode="use", **at(*CELL))
        await table.ok("mc_act", mode="place", name="oak_sign", **at(4, FEET, 2))
        await table.ok("mc_act", mode="place", name="stone", **at(6, FEET + 1, 0))
        await settle()
        closed = [each for each in table.server.trace if isinstance(each.message, m.UpdateSign)]
        assert len(closed) == 2 and not table.server.overworld.signs.editors
        assert text_of(table) == before


async def test_a_sign_that_may_not_be_written_stays(opened, autojump_clock, tmp_path):
    write_config(tmp_path, protectedAreas=["overworld -9,0,-9,-3,99,9"])
    async with opened() as table:
        sign(table, CELL, "Mine", waxed=True)
        sign(table, (-4, FEET, 0), "Base")
        await settle()
        assert "waxed" in (await table.fails("mc_act", "not-allowed", **WRITE, lines=["a"]))["why"]
        await table.fails("mc_act", "protected", mode="write", **at(-4, FEET, 0), lines=["a"])
        await table.fails("mc_act", "occupied", mode="write", **at(1, FEET - 1, 0), lines=["a"])
        for lines in (["a"] * 5, ["x" * 81], ["§4red"], ["a\nb"], ["a\x7fb"], ["a\u202eb"]):
            await table.fails("mc_act", "bad-argument", **WRITE, lines=lines)


async def test_only_what_the_server_shows_is_reported(opened, autojump_clock, monkeypatch):
    def censor(player, message):
        if message.lines[0] != "ignored":
            update(player, attrs.evolve(message, lines=("****", "", "", "")))

    update = play.HANDLERS[m.UpdateSign]
    muted = {m.UpdateSign: censor, m.EditBook: lambda *_: None}
    monkeypatch.setattr(play, "HANDLERS", {**play.HANDLERS, **muted})
    async with opened() as table:
        sign(table, CELL, "old")
        await table.give(writable_book=1)
        await table.fails("mc_act", "server-refused", **WRITE, lines=["ignored"])
        assert (await table.ok("mc_act", **WRITE, lines=["darn"]))["lines"][0] == "****"
        assert (await table.call("mc_act", mode="write", lines=["a"]))["outcome"] == "unknown"


@pytest.mark.parametrize("version", ENDS)
async def test_a_book_keeps_its_pages_and_is_signed(opened, autojump_clock, version):
    async with opened(world={"version": version, "profile": "paper"}) as table:
        table.player.give("writable_book", book=Book(("§lold",)))
        await settle()
        result = await table.ok("mc_act", mode="write", lines=["one\ntwo", "三"])
        assert (result["pages"], result["keptPages"], result["signed"]) == (3, 1, False)
        assert table.player.held.book == Book(("§lold", "one\ntwo", "三"))
        for wrong in (["a"] * 98, ["x" * 1024], ["麦" * 1000] * 3, ["§k"], []):
            await table.fails("mc_act", "bad-argument", mode="write", lines=wrong)
        await table.fails("mc_act", "bad-argument", mode="write", title="t" * 16)
        await table.ok("mc_act", mode="write", lines=["new"], force=True)
        assert (await table.ok("mc_act", mode="write", title="Diary"))["signed"]
        assert table.player.held.book == Book(("new",), "Diary", "Tester")
        await table.fails("mc_act", "no-item", mode="write", lines=["more"])
