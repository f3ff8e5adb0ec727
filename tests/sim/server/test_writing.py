"""Signs and books, by the rules in Paper's SignBlockEntity and packet listener."""

import pytest

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.sim.server.records import Rule
from tests.support.playing import FEET, playing, virtual


@virtual
async def test_a_sign_takes_no_text_without_its_editor():
    async with playing(legal=False) as game:
        cell = BlockPos(2, FEET, 0)
        await game.put(cell, "oak_sign")
        game.parts.hands._outbox.send(m.UpdateSign(cell, True, ("a", "", "", "")))
        await game.settle()
        assert [each.rule for each in game.server.violations] == [Rule.PLACE]
        assert game.server.overworld.signs.at(cell).front == ("", "", "", "")


@pytest.mark.parametrize(
    ("edits", "kick"),
    [([("a",), ("b",)], "Book edited too quickly!"), ([("麦" * 1000,) * 2], "Book too large!")],
)
@virtual
async def test_paper_kicks_for_books(edits, kick):
    async with playing(profile="paper") as game:
        await game.give("writable_book")
        for pages in edits:
            game.parts.hands._outbox.send(m.EditBook(0, pages))
        await game.settle()
        assert any(kick in event.text for event in game.bot.events.recent())
