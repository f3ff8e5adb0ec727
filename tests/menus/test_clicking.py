import pytest
import trio

from actors import Area, BlockPos, Limits, Vec3
from actors.protocol import messages as m
from actors.sim.server.windows import opening
from actors.sim.server.windows.plugins import Cancelling, ScriptedMenu
from tests.menus.scripting import Plugin, refusal, stack
from tests.support.playing import FEET, playing, virtual

CHEST = BlockPos(2, FEET, 0)
LEFT_CLICK = 0, m.ClickMode.PICKUP


async def in_shop(game, **options):
    plugin = Plugin(game, **options)
    plugin.shop()
    await game.settle()
    assert (await game.bot.menu.show()).title == "Shop"
    return plugin


@pytest.mark.parametrize(
    ("version", "cancelling", "lag"),
    [
        ("1.20.1", Cancelling.PAPER, 0),
        ("1.21.1", Cancelling.SILENT, 0.3),
        ("26.3", Cancelling.MINESTOM, 0),
    ],
)
@virtual
async def test_a_click_is_sent_once_and_reports_only_what_the_server_did(version, cancelling, lag):
    async with playing(version) as game:
        game.server.faults.lag = lag
        plugin, menu = await in_shop(game, cancelling=cancelling), game.bot.menu
        clicked = await menu.click("diamond")
        assert (clicked.followed, clicked.chat) == (("chat", "items"), ("Sold",))
        assert (clicked.gained, clicked.lost, clicked.page) == ({"diamond": 1}, {}, None)
        assert (await refusal(menu.click(slot=15, button="shift-right"))).reason == "unconfirmed"
        assert plugin.clicks == [(11, *LEFT_CLICK), (15, 1, m.ClickMode.QUICK_MOVE)]
        assert game.bot.belongings().totals == {"diamond": 1} and plugin.is_open


@virtual
async def test_a_new_page_a_closing_a_teleport_and_another_server_are_reported():
    async with playing() as game:
        plugin, menu, player = Plugin(game), game.bot.menu, game.player

        def turn():
            opening.shut(player)
            game.server.schedule(8, plugin.shop)

        def warp():
            opening.shut(player)
            player.give_levels(2)
            game.server.schedule(10, lambda: player.teleport(Vec3(9.5, FEET, 9.5)))

        async def click(action):
            plugin.show("Games", {0: ("paper", "Go")}, {0: action})
            await game.settle()
            await menu.show()
            return await menu.click("go")

        turned = await click(turn)
        assert (turned.followed, turned.page.title) == (("page",), "Shop")
        assert (await menu.click("Diamond")).gained == {"diamond": 1}
        warped = await click(warp)
        assert warped.followed == ("closed", "experience", "teleport")
        assert (warped.levels, warped.position.cell) == (2, (9, FEET, 9))
        assert menu.why_gone.endswith("the server closed it")
        assert (await click(lambda: game.server.schedule(1, player.reconfigure))).followed == (
            "server",
        )
        assert (
            await refusal(click(lambda: game.server.schedule(1, lambda: game.player.kick("Bye"))))
        ).reason == "offline"


@pytest.mark.parametrize(
    "change",
    [
        lambda plugin: plugin.set(11, "diamond", "Diamond", "Price: 500"),
        lambda plugin: plugin.set(11, "dirt", "Dirt", "Price: 5"),
        lambda plugin: plugin.set(15, "bread", "Bread", "Price: 9"),
        lambda plugin: plugin.show("Sell", {11: ("diamond", "Diamond", "Price: 5")}),
    ],
)
@virtual
async def test_a_page_that_changed_underneath_is_not_clicked(change):
    async with playing() as game:
        plugin, menu = await in_shop(game), game.bot.menu
        change(plugin)
        await game.settle(3)
        for choice in ({"slot": 11}, {"label": "Diamond"}):
            assert (await refusal(menu.click(**choice))).reason == "changed"
        assert not plugin.clicks


@pytest.mark.parametrize(("line", "clicks"), [("{} playing", 1), ("Price: {}", 0)])
@virtual
async def test_a_counter_neither_stops_a_click_nor_confirms_it_unless_it_is_a_price(line, clicks):
    async with playing() as game, trio.open_nursery() as nursery:
        plugin = await in_shop(game)

        async def count():
            for number in range(1000):
                plugin.set(4, "red_bed", "BedWars", line.format(number))
                await trio.sleep(0.05)

        nursery.start_soon(count)
        await game.settle(5)
        await game.bot.menu.show()
        events = game.bot.events.last_seq
        await game.settle(3)
        error = await refusal(game.bot.menu.click("BedWars"))
        assert (error.reason, len(plugin.clicks)) == (("changed", "unconfirmed")[clicks], clicks)
        assert game.bot.events.last_seq == events
        nursery.cancel_scope.cancel()


@virtual
async def test_real_items_move_in_and_out_of_a_mods_machine():
    async with playing() as game:
        game.player.give("coal", 9, custom_name="Lucky")
        await game.give(coal=10, dirt=3)
        inside, menu = [None, None, stack(game.server, "iron_ingot", count=4)], game.bot.menu
        machine = ScriptedMenu(game.player, "Crusher", inside, menu=90)
        machine.open()
        game.player.send(m.WindowProperty(machine.id, 1, 40))
        await game.settle()
        page = await menu.show()
        assert (page.slots, page.properties) == (range(3), {1: 40})
        assert (await menu.click("coal", to=1, button="right")).lost == {"coal": 5}
        assert (await menu.click("dirt", button="shift")).lost == {"dirt": 3}
        assert (await refusal(menu.click("coal", to=0))).reason == "occupied"
        assert (await menu.click("iron ingot")).gained == {"iron_ingot": 4}
        assert [each and (each.name, each.count) for each in inside] == [
            *(("dirt", 3), ("coal", 5), None)
        ]
        assert (await refusal(menu.click(slot=30, button="shift"))).reason == "not-allowed"
        assert (await refusal(menu.click(slot=-999))).reason == "bad-argument"
        assert (await refusal(menu.click(slot=31))).reason == "unconfirmed"
        await menu.click("Lucky", to=2)
        assert inside[2].custom_name == "Lucky"
        assert game.player.cursor is None and not game.server.items


@virtual
async def test_a_mod_may_put_our_slots_first():
    async with playing(legal=False) as game:
        await game.give(coal=10)
        ours, ore = tuple(game.player.slots[9:45]), stack(game.server, "iron_ore")
        game.player.send(m.OpenWindow(7, 90, "Crusher"))
        game.player.send(m.WindowItems(7, 1, (*ours, None, ore)))
        await game.settle()
        page = await game.bot.menu.show()
        assert (page.slots, [each.slot for each in page.buttons]) == (range(36, 38), [37])
        assert game.world.slots[36].name == "coal" and game.bot.belongings().totals == {"coal": 10}


@virtual
async def test_nothing_is_dropped_from_a_full_inventory_or_by_a_cancelled_click():
    async with playing() as game:
        await game.put(CHEST, "chest")
        game.server.set_contents(CHEST, [stack(game.server, "apple", count=5)])
        await game.give(dirt=36 * 64)
        await game.bot.use_block(CHEST)
        assert (await refusal(game.bot.menu.click("apple"))).reason == "unconfirmed"
        assert game.player.cursor is None and game.player.window[0].count == 5
        ScriptedMenu(game.player, "Crusher", [stack(game.server, "apple")], menu=90).open()
        await game.settle()
        await game.bot.menu.show()
        assert (await refusal(game.bot.menu.click("apple"))).reason == "full"
        game.player.slots[20], game.server.faults.lag = None, 0.2
        await game.settle()
        with trio.move_on_after(0.1):
            await game.bot.menu.click("apple")
        await game.settle(1)
        assert (game.player.cursor, game.player.count("apple"), game.server.items) == (None, 1, [])


@pytest.mark.parametrize("in_cart", [False, True])
@virtual
async def test_nothing_is_taken_from_a_protected_area(in_cart):
    async with playing(settings={"limits": Limits(protected=(Area(CHEST, CHEST),))}) as game:
        apples = [stack(game.server, "apple", count=5), *[None] * 26]
        if in_cart:
            game.show("chest_minecart", (2.5, FEET, 0.5))

            def on_use(message):
                if isinstance(message, m.Interact):
                    ScriptedMenu(game.player, "Minecart", apples).open()

            game.server.faults.drop = on_use
            await game.settle()
            await game.bot.use_entity("chest_minecart")
        else:
            await game.put(CHEST, "chest")
            game.server.set_contents(CHEST, apples)
            await game.bot.use_block(CHEST)
        for button in ("left", "shift"):
            error = await refusal(game.bot.menu.click("apple", button=button))
            assert (error.reason, game.player.count("apple")) == ("protected", 0)


@virtual
async def test_a_merchants_offer_is_chosen_and_then_its_result_taken():
    async with playing() as game:
        await game.give(emerald=1)
        player, server, menu, inside = game.player, game.server, game.bot.menu, [None] * 3
        emerald, bread = stack(server, "emerald"), stack(server, "bread", count=6)
        window = ScriptedMenu(player, "Farmer", inside, menu="merchant")
        window.open()
        offers = m.Offer((stack(server, "wheat", count=20),), emerald), m.Offer((emerald,), bread)
        player.send(m.Offers(window.id, offers))

        def lay_out(message):
            if message == m.SelectOffer(1):
                player.slots[36], inside[:] = None, (emerald, None, bread)
            return isinstance(message, m.SelectOffer)

        server.faults.drop = lay_out
        await game.settle()
        labels = [(each.slot, each.label) for each in (await menu.show()).buttons]
        assert labels == [(39, "1 emerald for 20 wheat"), (40, "6 bread for 1 emerald")]
        player.slots[9] = stack(server, "emerald", "Heirloom")
        await game.settle()
        assert (await refusal(menu.click("bread"))).reason == "not-allowed"
        player.slots[9] = None
        await game.settle()
        assert (await menu.click("bread")).page.button(2).count == 6
        assert (await menu.click("bread")).gained == {"bread": 6}
