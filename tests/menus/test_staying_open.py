import pytest
import trio

from actors import ConnectionSettings, EventKind, Stack, Vec3
from actors.protocol import messages as m
from tests.auto.reflexive import reflexive
from tests.menus.scripting import Plugin, refusal
from tests.support import showing
from tests.support.playing import FEET, GROUND, playing, virtual

OPENERS = {
    m.UseItem: lambda bot: bot.use_item("compass"),
    m.UseItemOn: lambda bot: bot.use_block((2, GROUND, 0)),
    m.Interact: lambda bot: bot.use_entity("villager"),
    m.ChatCommand: lambda bot: bot.command("/shop"),
}


def menu_events(game):
    return [
        each.text for each in game.bot.events.recent([EventKind.LIFECYCLE]) if each.topic == "menu"
    ]


@pytest.mark.parametrize("kind", OPENERS)
@virtual
async def test_a_menu_that_opens_late_and_fills_later_belongs_to_the_call(kind):
    async with playing() as game:
        plugin = Plugin(game)
        game.show("villager", (0.5, FEET, 2.5))
        await game.give("compass")

        def open_it():
            plugin.show("Games", {})
            plugin.stacks[:] = [None] * 27
            game.server.schedule(6, lambda: plugin.set(4, "red_bed", "BedWars"))

        plugin.on(kind, open_it, 10)
        await OPENERS[kind](game.bot)
        assert [each.label for each in game.bot.menu.seen.buttons] == ["BedWars"]
        await game.settle(5)
        assert plugin.is_open and not menu_events(game)


@virtual
async def test_a_menu_that_nobody_asked_for_is_an_event_but_a_flood_is_not():
    async with playing() as game:
        plugin = Plugin(game)
        plugin.shop()
        await game.settle(1)
        assert menu_events(game) == [
            'the server opened the menu "Shop": "Diamond" ("Price: 5"), "Bread" ("Price: 1")'
        ]
        assert (await game.bot.menu.click("Diamond")).gained == {"diamond": 1}
        for number in range(200):
            plugin.show(f"Spam {number}", {})
            await trio.sleep(0.05)
        assert len(menu_events(game)) <= 3


@virtual
async def test_habits_leave_it_open_until_we_starve():
    async with reflexive() as game:
        plugin = Plugin(game)
        plugin.shop()
        game.player.food = 12
        await game.give("iron_helmet", "bread")
        await game.settle(20)
        assert plugin.is_open and game.player.count("bread") == 1
        game.player.food = 5
        await game.settle(3)
        assert game.player.food == 10 and game.bot.menu.why_gone.endswith('for "eating"')


@pytest.mark.parametrize(
    "work",
    [
        lambda bot: bot.walk_to((6, FEET, 0)),
        lambda bot: bot.break_block((1, GROUND, 0)),
        lambda bot: bot.look((5, FEET, 5)),
        lambda bot: bot.jump(),
        lambda bot: bot.equip("dirt"),
    ],
)
@virtual
async def test_the_body_closes_it_first_and_the_next_click_says_why(work):
    async with playing(trace=True) as game:
        plugin = Plugin(game)
        plugin.shop()
        plugin.offer("Diamond", "/buy")
        await game.give("dirt")
        await game.bot.menu.show()
        game.server.trace.clear()
        await work(game.bot)
        await game.settle()
        acts = game.sent(m.CloseWindow, m.Keys, m.PlayerAction)
        assert isinstance(acts[0], m.CloseWindow) and not plugin.is_open
        error = await refusal(game.bot.menu.click("Diamond"))
        assert error.reason == "gone" and '"Shop" is gone: we closed it for' in error.why


@virtual
async def test_a_job_waits_while_a_menu_is_read_but_not_for_ever():
    async with playing() as game:
        plugin, bot = Plugin(game), game.bot
        plugin.on(m.ChatCommand, plugin.shop)
        await bot.jobs.start("goto", {"point": (200, FEET, 0)})
        await game.settle(2)
        await bot.command("/shop")
        await game.settle(15)
        assert (await bot.menu.click("Diamond")).gained and game.player.position.x < 15
        await game.settle(35)
        assert not plugin.is_open and game.player.position.x > 20
        await bot.command("/shop")
        await bot.menu.close()
        x = game.player.position.x
        await game.settle(6)
        assert game.player.position.x > x + 5


@virtual
async def test_a_job_that_is_started_does_not_wait():
    async with playing() as game:
        await game.put((0, FEET, 2), "chest")
        await game.bot.use_block((0, FEET, 2))
        await game.bot.jobs.start("goto", {"point": (200, FEET, 0)})
        await game.settle(6)
        assert game.player.position.x > 5


@virtual
async def test_a_password_stays_hidden_and_what_the_server_said_to_a_use_is_told():
    async with playing() as game:
        plugin = Plugin(game)
        secret = ConnectionSettings(login_command="/login hunter22")
        game.bot.menu._watcher._redact = secret.redact
        plugin.show("hunter22", {0: ("paper", "§ahunter22", "is\nhunter22")})
        await game.give("stick")
        page = await game.bot.menu.show()
        assert (page.title, page.buttons[0].label) == ("***", "***")
        assert page.buttons[0].lore == ("is ***",)
        plugin.on(m.UseItem, lambda: plugin.say("Not here"))
        assert (await refusal(game.bot.use_item())).why.endswith('the server said "Not here"')


@pytest.mark.parametrize(("deed", "reason"), [("reconfigure", "unconfirmed"), ("cut", "offline")])
@virtual
async def test_an_npc_that_sends_us_to_another_server_has_not_failed(deed, reason):
    async with playing() as game:
        game.show("villager", (0.5, FEET, 2.5))
        Plugin(game).on(m.Interact, getattr(game.player, deed), 4)
        await game.settle()
        assert (await refusal(game.bot.use_entity("villager"))).reason == reason


@virtual
async def test_an_npc_that_teleports_us_has_had_an_effect():
    async with playing() as game:
        game.show("villager", (0.5, FEET, 2.5))
        Plugin(game).on(m.Interact, lambda: game.player.teleport(Vec3(20.5, FEET, 0.5)), 4)
        await game.settle()
        assert (await game.bot.use_entity("villager")).effects == ("we were teleported",)


@virtual
async def test_a_pairing_code_is_hidden_in_a_menu():
    async with playing(settings={"owner": "Alex"}) as game:
        Plugin(game).show("Mail", {0: ("paper", await game.bot.pairing.show_code())})
        await game.settle()
        assert (await game.bot.menu.show()).buttons[0].label == "***"


@virtual
async def test_an_npc_that_only_speaks_has_answered_but_a_cow_has_not():
    async with playing() as game:
        plugin = Plugin(game)
        showing.Plugin(game.server.game, game.player.send).player("Guide", (2.5, FEET, 0.5))
        game.show("cow", (0.5, FEET, 2.5))
        lines = "[Guide -> You]: Hello", "[MVP+] Far: hi", "Go north"
        plugin.on(m.Interact, lambda: [plugin.say(line) for line in lines], 4)
        await game.settle()
        used = await game.bot.use_entity("ɢᴜɪᴅᴇ")
        assert (used.effects, used.chat) == (("the server spoke",), ("<Guide> Hello", "Go north"))
        assert (await refusal(game.bot.use_entity("cow"))).reason == "unconfirmed"


@virtual
async def test_what_lies_in_a_grid_keeps_its_room_and_a_drop_is_told():
    async with playing() as game:
        await game.put((0, FEET, 2), "crafting_table")
        await game.give(oak_log=64, dirt=35 * 64)
        await game.bot.use_block((0, FEET, 2))
        await game.bot.menu.click("oak_log", to=1)
        error = await refusal(game.bot.menu.click(slot=0))
        assert error.reason == "full" and "would stay" in error.why
        await game.give("stone")
        assert (await refusal(game.bot.menu.close())).reason == "full"
        await game.bot.jump()
        assert [text[-16:] for text in menu_events(game)] == ["rest at our feet"]


@virtual
async def test_a_drop_that_could_take_a_grids_room_closes_the_menu_first():
    async with playing() as game:
        menu, stone = game.bot.menu, Stack(game.server.game.items.named("stone"))
        await game.put((0, FEET, 2), "crafting_table")
        await game.give(oak_log=64, dirt=35 * 64)
        await game.bot.use_block((0, FEET, 2))
        await menu.click("oak_log", to=1)
        game.server.drop(stone, (7.5, FEET, 0.5))
        await game.settle(1)
        assert menu.why_gone is None
        game.server.drop(stone, (0.5, FEET, 0.5))
        await game.settle(2)
        assert game.player.count("oak_log") == 64 and not game.player.count("stone")
        assert "a drop nearby" in menu.why_gone
        assert ["picking up the stone" in text for text in menu_events(game)] == [True]

        await game.bot.use_block((0, FEET, 2))
        error = await refusal(menu.click("oak_log", to=1))
        assert error.reason == "full" and "the stone that lies near" in error.why
