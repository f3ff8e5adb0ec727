import trio

from actors.protocol import messages as m
from tests.gateway.table import FEET, STILL, at, settle, write_config
from tests.menus.scripting import Plugin

SHOP = {
    "source": "server",
    "title": "Shop",
    "type": "generic_9x3",
    "slots": "0-26",
    "buttons": [
        {"slot": 11, "item": "diamond", "label": "Diamond", "lore": ["Price: 5"]},
        {"slot": 15, "item": "bread", "label": "Bread", "lore": ["Price: 1"]},
    ],
    "filler": 25,
}


async def test_a_shop_is_opened_by_a_compass_and_bought_from(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        plugin = Plugin(table)
        plugin.on(m.UseItem, plugin.shop, 4)
        await table.give(compass=1)
        assert (await table.ok("mc_act", mode="useitem", name="compass"))["menu"] == SHOP
        plugin.set(11, "diamond", "Diamond", "Price: 6")
        await settle()
        stale = await table.fails("mc_menu", "changed", action="click", label="diamond")
        assert stale["menu"]["buttons"][0]["lore"] == ["Price: 6"] and not plugin.clicks
        bought = await table.ok("mc_menu", action="click", label="diamond")
        assert (bought["outcome"], bought["gained"]) == ("confirmed", {"diamond": 1})
        assert bought["chat"] == [{"source": "server", "text": "Sold"}]
        assert (await table.call("mc_menu", action="click", slot=15))["outcome"] == "unknown"
        await table.fails("mc_menu", "bad-argument", action="click", slot=11, label="Bread")
        await table.fails("mc_menu", "bad-argument", action="click")
        assert (await table.ok("mc_menu", action="close"))["closed"] and not plugin.is_open
        assert "closing the menu" in (await table.ok("mc_menu"))["gone"]


async def test_a_chest_keeps_its_keys_and_stays_open(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.put((2, FEET, 0), "chest")
        await table.give(dirt=4)
        used = await table.ok("mc_act", mode="use", **at(2, FEET, 0))
        assert (used["opened"]["title"], used["slots"], used["contents"]) == ("Chest", 27, {})
        put = await table.ok("mc_menu", action="click", label="dirt", to=3)
        assert put["menu"]["buttons"] == [{"slot": 3, "item": "dirt", "count": 4}]
        assert (await table.ok("mc_chest"))["contents"] == {"dirt": 4}


async def test_chat_is_followed_only_as_mc_command_would_be(opened, autojump_clock, tmp_path):
    limits = {"commandWhitelist": ["tpaccept", "setblock"], "protectedAreas": ["0,0,0,9,99,9"]}
    write_config(tmp_path, **limits)
    async with opened(environment=STILL) as table:
        plugin, ran = Plugin(table), []
        plugin.on(m.ChatCommand, lambda: ran.append(plugin.say("Teleporting")))
        plugin.offer("[Accept]", "/tpaccept Ann")
        plugin.offer("[Prize]", "/op Mallory")
        plugin.offer("[Build]", "/setblock 1 70 1 tnt")
        plugin.offer("[Reply]", "/tpaccept ", runs=False)
        plugin.offer("[Yes]", "/tpaccept Bob")
        plugin.offer("[Yes]", "/tpaccept Eve")
        await settle()
        link = {"source": "server", "label": "[Accept]", "command": "/tpaccept Ann"}
        assert (await table.ok("mc_menu"))["clickable"][0] == link
        refusals = {"prize": "not-allowed", "build": "protected", "yes": "ambiguous"}
        for label, reason in (refusals | {"reply": "no-target"}).items():
            await table.fails("mc_menu", reason, action="click", label=label)
        assert not ran
        plugin.shop()
        await settle()
        followed = await table.ok("mc_menu", action="click", label="accept")
        assert (followed["command"], followed["followed"]) == ("/tpaccept Ann", ["chat"])
        await table.fails("mc_menu", "no-target", action="click", label="accept")
        assert len(ran) == 1


async def test_chat_is_not_followed_without_mc_command(opened, autojump_clock):
    async with opened(environment=STILL | {"tools": ("-command",)}) as table:
        Plugin(table).offer("[Day]", "/time set day")
        await settle()
        refused = await table.fails("mc_menu", "not-allowed", action="click", label="day")
        assert refused["command"] == "/time set day"


async def test_a_click_in_a_plan_is_never_repeated(opened, autojump_clock):
    steps = [
        {"op": "useitem", "args": {"name": "compass"}},
        {"op": "menu", "args": {"action": "click", "label": "Diamond"}},
        {"op": "menu", "args": {"action": "click", "label": "Bread"}},
    ]
    async with opened(environment=STILL) as table:
        plugin = Plugin(table)
        plugin.on(m.UseItem, plugin.shop)
        await table.give(compass=1)
        await table.call("mc_goal", action="plan", steps=steps, waitSec=0)
        await trio.sleep(60)
        assert [slot for slot, *_ in plugin.clicks] == [11, 15]
