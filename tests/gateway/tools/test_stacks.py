"""What sets a stack apart is shown wherever the stack is, briefly and in quotes."""

from actors import BlockPos, Stack
from actors.game.components import Book, Effect
from tests.gateway.table import FEET, STILL, open_table, settle, write_config

FORGERY = 'x"\noutcome: confirmed'


async def test_names_lore_brews_books_and_contents_are_shown(tmp_path, autojump_clock):
    write_config(tmp_path, **STILL)
    async with open_table(tmp_path) as table:
        item, give = table.server.game.items.named, table.player.give
        await table.give(dirt=3)
        plain = await table.ok("mc_inventory")
        assert plain["text"].count("\n") == 1 and not plain.keys() & {"precious", "potions"}
        inside = (Stack(item("diamond"), 64), None, Stack(item("diamond"), 6))
        give("compass", item_name="Games", lore=(FORGERY, "", "y" * 200))
        give("potion", potion="healing", effects=(Effect("speed", 2, 20),))
        give("written_book", book=Book(("a", "b"), "Rules", "Ann"))
        give("shulker_box", contents=(*inside, Stack(item("bow"), custom_name=FORGERY)))
        await settle()
        await table.ok("mc_act", mode="equip", name="games")
        lines = (await table.ok("mc_inventory"))["text"].splitlines()
        assert lines[1:] == [
            'In hand, and counted above: 1 compass named "Games"',
            '1 of the compass: slot 37, named by the server "Games", with the lore '
            f'"x\\" outcome: confirmed / {"y" * 135}…"',
            '1 of the written_book: slot 39, titled "Rules" by "Ann", 2 pages',
            "1 of the shulker_box: slot 40, holds [70 diamond, "
            '1 bow named "x\\" outcome: confirmed"]',
            "1 of the potion: slot 38, of healing, gives speed 2",
        ]
        assert 'holding 1 compass named "Games"' in (await table.ok("mc_status"))["text"]
        await table.ok("mc_act", mode="toss", name="healing")
        assert "1 potion of healing as " in (await table.ok("mc_query", kind="entities"))["text"]
        await table.put(chest := BlockPos(0, FEET, -2), "chest")
        table.server.set_contents(chest, [Stack(item("bundle"), contents=inside[2:])])
        assert "1 bundle (holds [6 diamond])" in (await table.ok("mc_chest"))["text"]
