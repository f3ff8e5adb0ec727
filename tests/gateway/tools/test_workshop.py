import pytest
import trio

from actors import BlockPos, Stack
from tests.gateway.table import FEET, STILL, at, open_table, settle
from tests.support.recipes import made, shapeless
from tests.workshop.workbench import carried, counted

HERE, THERE = BlockPos(2, FEET, 0), BlockPos(-3, FEET, 0)


def workshop(tmp_path, **options):
    return open_table(tmp_path, environment=STILL, **options)


def stock(table, cell, **counts):
    items = table.server.game.items
    table.server.set_contents(cell, [Stack(items.named(n), c) for n, c in counts.items()])


def one(table, name):
    [stack] = [each for each in table.player.slots if each and each.name == name]
    return stack


# Crafting


@pytest.mark.parametrize("lag", [0, 0.3])
async def test_logs_become_a_pickaxe_in_one_call(tmp_path, autojump_clock, lag):
    async with workshop(tmp_path) as table:
        await table.give(cherry_log=3)
        plan = await table.ok("mc_craft", name="pickaxe", dryRun=True)
        assert "table that we place" in plan["text"] and carried(table) == {"cherry_log": 3}
        table.server.faults.lag = lag
        result = await table.ok("mc_craft", name="pickaxe")
        assert [row["name"] for row in result["steps"]] == [row["name"] for row in plan["steps"]]
        assert result["steps"][-1] == {"name": "wooden_pickaxe", "times": 1, "got": 1}
        assert carried(table) == {"wooden_pickaxe": 1, "cherry_planks": 3, "stick": 2}
        assert result["gained"] == carried(table)
        assert "already have 1" in (await table.ok("mc_craft", name="pickaxe"))["text"]


async def test_the_table_is_made_of_the_wood_that_the_item_does_not_need(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.give(oak_log=2, spruce_log=1)
        await table.ok("mc_craft", name="oak_door")
        assert carried(table) == {"oak_door": 3, "spruce_planks": 2}


async def test_short_names_draw_on_every_kind_and_more_adds(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.give(oak_log=1, birch_log=2, acacia_planks=1)
        await table.ok("mc_craft", name="Planks", count=13)
        assert carried(table) == {"oak_planks": 4, "birch_planks": 8, "acacia_planks": 1}
        await table.ok("mc_craft", name="sticks")
        assert (await table.ok("mc_craft", name="stick", more=True))["count"] == 5
        assert carried(table)["stick"] == 8


async def test_a_data_packs_item_is_crafted_by_its_shown_name(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        wand = made(table.server.config.version, "stick", item_name="Magic Wand")
        table.server.recipes.load([shapeless(wand, "stick", "#coals")])
        await table.give(oak_planks=2, charcoal=1)
        listed = await table.ok("mc_craft", name="Magic Wand", list=True)
        assert listed["text"] == '1 stick named "Magic Wand" <- 1 stick + 1 charcoal/coal'
        result = await table.ok("mc_craft", name="Magic Wand")
        assert result["text"].startswith('Crafted 4 stick, then 1 stick named "Magic Wand"')
        assert wand in table.server.players[next(iter(table.server.players))].slots
        assert "already have 1" in (await table.ok("mc_craft", name="magic_wand"))["text"]
        known = await table.ok("mc_knowledge", kind="recipe", query="Magic Wand")
        assert known["crafting"][0]["from"] == {"stick": 1, "charcoal|coal": 1}
        known = await table.ok("mc_knowledge", kind="item", query="Magic Wand")
        assert (known["name"], known["madeBy"]) == ('stick named "Magic Wand"', ["crafting"])
        known = await table.ok("mc_knowledge", kind="materials", query="Magic Wand")
        assert "Magic Wand" in known["steps"][-1]


async def test_remainders_are_reported(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.put(HERE, "crafting_table")
        await table.give(milk_bucket=3, sugar_cane=2, egg=1, wheat=3)
        assert (await table.ok("mc_craft", name="cake"))["gained"] == {"cake": 1, "bucket": 3}


async def test_what_cannot_be_crafted_says_why_and_uses_nothing(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        assert "1 wooden_axe <-" in (await table.fails("mc_craft", "no-item", name="axe"))["why"]
        await table.give(oak_planks=2, cobblestone=8)
        short = await table.fails("mc_craft", "no-item", name="crafting_table")
        assert "1 crafting_table <- 4 planks (have 2) <- 1 log" in short["why"]
        assert "crafting_table" in (await table.fails("mc_craft", "no-item", name="furnace"))["why"]
        await table.fails("mc_craft", "no-table", name="furnace", table=False)
        await table.fails("mc_craft", "no-target", name="furnace", placeTable=False)
        await table.fails("mc_craft", "no-target", name="furnace", **at(*HERE))
        assert "mc_furnace" in (await table.fails("mc_craft", "no-recipe", name="glass"))["hint"]
        assert "stick" in (await table.fails("mc_craft", "unknown-name", name="stik"))["why"]
        await table.fails("mc_craft", "bad-argument")
        assert carried(table) == {"oak_planks": 2, "cobblestone": 8}


async def test_list_shows_recipes_and_what_we_can_make(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.give(oak_log=1, coal=1)
        names = (await table.ok("mc_craft", list=True))["text"].partition(": ")[2].split(", ")
        assert {"torch", "crafting_table"} <= set(names) and "chest" not in names
        recipe = await table.ok("mc_craft", list=True, name="wooden_pickaxe")
        assert recipe["text"] == "1 wooden_pickaxe <- 3 any planks + 2 stick (table)"


# Smelting


async def test_a_stack_is_loaded_by_its_product_in_a_furnace_that_we_place(
    tmp_path, autojump_clock
):
    async with workshop(tmp_path) as table:
        await table.give(furnace=1, raw_iron=70, coal=20, oak_planks=64)
        plan = await table.ok("mc_furnace", name="iron_ingot", count=64, dryRun=True)
        assert "64 raw_iron into iron_ingot with 8 coal" in plan["text"]
        result = await table.ok("mc_furnace", name="iron_ingot", count=64)
        assert (result["loaded"], result["fuel"], result["remaining"]) == (64, "coal", 64)
        assert "640 s to go" in result["text"]
        assert (await table.ok("mc_furnace", name="raw_iron", count=64))["loaded"] == 0
        assert carried(table) == {"raw_iron": 6, "coal": 12, "oak_planks": 64}


@pytest.mark.parametrize(
    ("kind", "raw", "made"),
    [("smoker", "beef", "cooked_beef"), ("blast_furnace", "raw_gold", "gold_ingot")],
)
async def test_the_quick_furnaces_finish_within_a_wait(tmp_path, autojump_clock, kind, raw, made):
    async with workshop(tmp_path) as table:
        await table.put(THERE, kind)
        await table.put(HERE, "smoker" if kind != "smoker" else "blast_furnace")
        await table.give(**{raw: 2, "stick": 5})
        result = await table.ok("mc_furnace", name=raw, maxWaitSec=10)
        assert (result["got"], result["output"]) == (1, made) and "remaining" not in result
        assert carried(table) == {raw: 1, made: 1, "stick": 3}


async def test_logs_are_both_input_and_fuel_and_a_job_fetches_the_charcoal(
    tmp_path, autojump_clock
):
    async with workshop(tmp_path) as table:
        await table.put(HERE, "furnace")
        await table.give(birch_log=5)
        job = (await table.ok("mc_furnace", name="charcoal", count=3))["taskId"]
        await trio.sleep(11)
        assert (await table.ok("mc_furnace", name="charcoal", takeOnly=True))["got"] == 1
        await trio.sleep(22)
        assert carried(table) == {"charcoal": 3}
        assert (await table.gateway.session.bot.jobs.get(job)).status == "done"


async def test_a_furnace_in_use_is_passed_over_and_short_fuel_is_said(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        for cell in (HERE, THERE):
            await table.put(cell, "furnace")
        stock(table, HERE, sand=5)
        await table.give(raw_iron=3, wooden_pickaxe=1)
        await table.fails("mc_furnace", "occupied", name="raw_iron", **at(*HERE))
        await table.fails("mc_furnace", "no-fuel", name="raw_iron")
        await table.fails("mc_furnace", "no-fuel", name="raw_iron", fuel="dirt")
        await table.fails("mc_furnace", "no-item", name="gold_ingot")
        await table.fails("mc_furnace", "no-item", name="iron_nugget")
        await table.fails("mc_furnace", "no-recipe", name="dirt")
        assert carried(table) == {"raw_iron": 3, "wooden_pickaxe": 1}
        assert "raw_iron -> iron_ingot" in (await table.ok("mc_furnace", list=True))["text"]
        result = await table.ok("mc_furnace", name="raw_iron", count=3, fuel="wooden_pickaxe")
        assert "fuel for only 1" in result["text"]
        assert counted(table.server.contents(HERE)) == {"sand": 5}
        assert counted(table.server.contents(THERE)) == {"raw_iron": 3}


async def test_asking_for_stone_again_does_not_smelt_the_stone(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.put(HERE, "furnace")
        await table.give(cobblestone=2, stone=4, coal=1)
        for _ in range(2):
            assert (await table.ok("mc_furnace", name="stone", count=2))["output"] == "stone"
        assert carried(table) == {"stone": 4}


# Containers


async def test_we_store_in_a_chest_that_we_place_and_take_part_back(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        table.player.give(
            "iron_sword", damage=50, enchantments={"sharpness": 2}, custom_name="A\nB"
        )
        await table.give(chest=1, dirt=100, oak_log=3, birch_log=4, bread=2)
        plan = await table.ok("mc_chest", action="put", name="logs", dryRun=True)
        assert plan["text"] == "Would store 3 oak_log, 4 birch_log in a chest that we place"
        result = await table.ok("mc_chest", action="PUT", all=True, keep="bread, minecraft:oak_log")
        assert result["moved"] == {"iron_sword": 1, "dirt": 100, "birch_log": 4}
        assert carried(table) == {"bread": 2, "oak_log": 3}
        assert (await table.ok("mc_chest", action="take", name="dirt", count=70))["gained"] == {
            "dirt": 70
        }
        text = (await table.ok("mc_chest"))["text"]
        assert "30 dirt" in text and "1 iron_sword (sharpness 2, 200/250 uses" in text
        assert "\n" not in text
        assert (await table.ok("mc_chest", action="take", name="log", count=9))["remaining"] == 5
        await table.fails("mc_chest", "no-item", action="take", name="diamond")
        await table.fails("mc_chest", "no-item", action="put", name="diamond")
        await table.fails("mc_chest", "bad-argument", action="put")
        await table.fails("mc_chest", "unknown-name", action="put", all=True, keep="braed")


async def test_a_full_container_overflows_into_the_next_and_a_full_inventory_refuses(
    tmp_path, autojump_clock
):
    async with workshop(tmp_path) as table:
        await table.put(HERE, "barrel")
        await table.put(THERE, "chest")
        await table.give(dirt=30 * 64)
        await table.ok("mc_chest", action="put", name="dirt")
        held = [counted(table.server.contents(cell))["dirt"] for cell in (HERE, THERE)]
        assert held == [27 * 64, 3 * 64]
        await table.give(stone=35 * 64, dirt=60)
        await table.fails("mc_chest", "full", action="put", name="stone", **at(*HERE))
        result = await table.ok("mc_chest", action="take", name="dirt")
        assert result["moved"] == {"dirt": 4} and "no room" in result["text"]
        await table.fails("mc_chest", "full", action="take", name="dirt")
        assert not table.server.items


async def test_a_covered_chest_is_passed_over(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.put(HERE, "chest")
        await table.put(HERE.offset(0, 1, 0), "stone")
        await table.fails("mc_chest", "not-opened")
        await table.put(THERE, "barrel")
        assert (await table.ok("mc_chest"))["at"] == at(*THERE)


# Stations


async def test_we_read_the_offers_and_buy_one(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        await table.put(HERE, "enchanting_table")
        await table.give(book=2, iron_sword=1, dirt=1)
        offers = await table.ok("mc_act", mode="enchant", item="sword")
        offer = offers["options"][-1]
        buy = {"mode": "enchant", "item": "sword", "option": offer["option"]}
        await table.fails("mc_act", "no-item", **buy)
        await table.give(lapis_lazuli=9)
        await table.fails("mc_act", "no-levels", **buy)
        await table.fails("mc_act", "no-recipe", mode="enchant", item="dirt")
        table.player.give_levels(30)
        await settle()
        result = await table.ok("mc_act", **buy)
        assert result["enchants"] == one(table, "iron_sword").enchantments
        assert result["enchants"][offer["enchant"]] == offer["strength"]
        assert (await table.ok("mc_act", mode="enchant", option=0))["got"] == "enchanted_book"
        assert carried(table) == {"book": 1, "enchanted_book": 1, "iron_sword": 1, "dirt": 1} | {
            "lapis_lazuli": 7 - offer["option"]
        }


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
async def test_an_anvil_renames_repairs_and_takes_the_book_that_fits(
    tmp_path, autojump_clock, version
):
    async with workshop(tmp_path, world={"version": version}) as table:
        await table.put(HERE, "anvil")
        await table.gateway.session.bot.recall.share(HERE)
        table.player.give("iron_pickaxe", damage=100)
        for enchantment in ("power", "efficiency"):
            table.player.give("enchanted_book", stored_enchantments={enchantment: 1})
        await table.give(iron_ingot=5, dirt=1)
        await table.fails("mc_act", "no-levels", mode="anvil", name="iron_ingot")
        table.player.give_levels(30)
        await table.fails("mc_act", "no-recipe", mode="anvil", name="dirt")
        await table.fails("mc_act", "bad-argument", mode="anvil", action="rename", name="x" * 51)
        anvil = {"mode": "anvil", "item": "iron_pickaxe"}
        assert (await table.ok("mc_act", **anvil, action="rename", name="镐 Joe"))["renamed"]
        await table.ok("mc_act", **anvil, name="iron_ingot")
        await table.ok("mc_act", **anvil, name="enchanted_book")
        pickaxe = one(table, "iron_pickaxe")
        assert (pickaxe.custom_name, pickaxe.damage) == ("镐 Joe", 0)
        assert pickaxe.enchantments == {"efficiency": 1}
        assert one(table, "enchanted_book").stored_enchantments == {"power": 1}
        assert carried(table)["iron_ingot"] == 3


async def test_smithing_upgrades_and_keeps_enchantments(tmp_path, autojump_clock):
    async with workshop(tmp_path) as table:
        table.player.give("diamond_axe", enchantments={"unbreaking": 3})
        await table.give(netherite_ingot=2, netherite_upgrade_smithing_template=2, dirt=1)
        await table.fails("mc_act", "no-target", mode="smithing")
        await table.put(HERE, "smithing_table")
        await table.fails("mc_act", "no-recipe", mode="smithing", item="dirt")
        result = await table.ok("mc_act", mode="smithing")
        assert (result["base"], result["got"]) == ("diamond_axe", "netherite_axe")
        assert one(table, "netherite_axe").enchantments == {"unbreaking": 3}
        assert carried(table).total() == 4
