"""Named, enchanted and custom stacks are used up only when singled out, and never worn out."""

import pytest
import trio

from actors import BodyError, Settings, game_data, open_bot
from actors.protocol.adapters.stacks import Patch
from tests.support.playing import FEET, GROUND, playing, virtual

LORE = {
    "1.20.1": {"display": {"Lore": ['{"text":"quest"}']}},
    "1.21.11": Patch({"lore": ["quest"]}),
}
EMPTY = {
    "1.20.1": {"BlockEntityTag": {"id": "minecraft:shulker_box"}},
    "1.21.11": Patch({"container": {"contents": []}}),
}


def named(game):
    return {s.custom_name: s.count for s in game.player.slots if s and s.custom_name}


@pytest.mark.parametrize("version", LORE)
@virtual
async def test_lore_makes_a_stack_precious_but_wear_and_emptiness_do_not(version):
    async with playing(version) as game:
        game.player.give("dirt", 2, extra=LORE[version])
        game.player.give("shulker_box", extra=EMPTY[version])
        game.player.give("iron_axe", damage=9)
        await game.give(dirt=3)
        assert game.world.slots.materials() == {"dirt": 3, "shulker_box": 1, "iron_axe": 1}
        assert await game.bot.toss("dirt", 5) == 3
        assert await game.bot.toss("slot 36", 5) == 2


@virtual
async def test_no_path_spends_a_named_stack_unless_it_is_singled_out():
    async with playing() as game:
        bot = game.bot
        for name in ("oak_log", "cobblestone", "golden_apple", "coal", "beef"):
            game.player.give(name, 2, custom_name=f"My {name}")
        await game.put((2, FEET, 2), "furnace")
        await game.put((2, GROUND, 0), "air")
        kept = named(game)
        for spend in (
            lambda: bot.workshop.craft("oak_planks"),
            lambda: bot.workshop.smelt("beef"),
            lambda: bot.place((0, FEET, 2), "cobblestone"),
            lambda: bot.use_block((0, GROUND, 2), "cobblestone"),
            lambda: bot.bridge((3, GROUND, 0)),
            lambda: bot.use_item("golden_apple"),
            lambda: bot.toss("coal"),
        ):
            with pytest.raises(BodyError) as caught:
                await spend()
            assert caught.value.reason == "no-item"
        assert named(game) == kept
        assert (await bot.jobs.preview("obtain", {"item": "oak_planks"})).steps[1:]
        await bot.place((0, FEET, 2), "my Cobblestone")
        assert named(game)["My cobblestone"] == 1


@virtual
async def test_an_id_singles_out_the_only_tool_of_its_kind():
    async with playing() as game:
        game.player.give("iron_axe", custom_name="Chopper")
        await game.give("iron_axe")
        assert await game.bot.toss("iron_axe", 2) == 1 and named(game)
        assert await game.bot.toss("iron_axe") == 1 and not named(game)


@virtual
async def test_a_valuable_tool_is_not_worn_out_by_a_fight_a_hoe_or_a_dig():
    async with playing() as game:
        items = game_data("1.21.11").items
        tools = ("diamond_sword", "diamond_hoe", "netherite_shovel")
        for name in tools:
            game.player.give(name, damage=items.named(name).max_damage - 1)
        game.server.summon("cow", (2.5, FEET, 0.5))
        await game.settle()
        await game.bot.attack("cow")
        await game.bot.collect("grass_block", 2)
        with pytest.raises(BodyError, match="too valuable"):
            await game.bot.use_block((-4, GROUND, -4), "diamond_hoe")
        assert all(game.player.count(name) for name in tools)


@virtual
async def test_leaving_the_block_mid_craft_drops_nothing():
    async with playing() as game:
        await game.give(oak_log=8)
        game.server.faults.lag = 0.2
        with trio.move_on_after(0.25):
            await game.bot.workshop.craft("oak_planks", 32)
        await game.bot.disconnect()
        await trio.sleep(1)
        assert not game.server.items


@pytest.mark.parametrize("way", ["cancelled", "elsewhere"])
@virtual
async def test_no_way_of_leaving_drops_the_grid(way):
    async with playing(view_distance=2) as game, trio.open_nursery() as nursery:
        server = game.server

        async def craft(bot):
            with pytest.raises(BodyError):
                await bot.workshop.craft("oak_planks", 32)

        with trio.CancelScope() as scope:
            async with open_bot("sim", settings=Settings("Alex"), dial=server.dial) as bot:
                alex = server.players["Alex"]
                alex.give("oak_log", 8)
                await game.settle()
                server.faults.lag = 0.2
                nursery.start_soon(craft, bot)
                for _ in range(500):
                    if alex.inventory.slots[36] is None:  # The logs are in the grid.
                        break
                    await trio.sleep(0.01)
                assert alex.inventory.slots[36] is None
                if way == "cancelled":
                    scope.cancel()
                    await trio.sleep_forever()
                await bot.connect("sim", subserver="other")
        await trio.sleep(1)
        assert not server.items and not game.player.count("oak_log")
        assert server.census() == {"oak_log": 8}


@pytest.mark.parametrize("name", ["compass", "nether_star", "lime_dye", "chest"])
@virtual
async def test_an_id_means_the_only_such_item_for_a_use_that_would_not_spend_it(name):
    async with playing() as game:
        game.player.give(name, custom_name="Game Menu")
        await game.give(dirt=1)
        await game.bot.equip("dirt")
        with pytest.raises(BodyError, match="no plain one"):
            await game.bot.toss(name, 1)
        with pytest.raises(BodyError, match=f"we used the {name}"):
            await game.bot.use_item(name)
        game.player.give(name, custom_name="Profile")
        await game.give(dirt=1)
        with pytest.raises(BodyError, match="no plain one"):
            await game.bot.use_item(name)


@pytest.mark.parametrize("name", ["ender_pearl", "blue_egg", "golden_apple", "map", "bucket"])
@virtual
async def test_an_id_never_means_a_named_item_that_a_use_would_spend(name):
    async with playing("1.21.11") as game:
        game.player.give(name, custom_name="Keepsake")
        await game.give(dirt=1)
        with pytest.raises(BodyError, match="no plain one"):
            await game.bot.use_item(name)
        assert named(game) == {"Keepsake": 1}
