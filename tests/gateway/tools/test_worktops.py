"""The stonecutter, loom, trims, grindstone and trading, through mc_act."""

import pytest
import trio

from actors import Stack
from actors.game.recipes import STONECUTTING, StatedRecipe
from tests.gateway.table import FEET, STILL, open_table, settle, write_config

ENDS = [pytest.param("1.20.1", marks=pytest.mark.slow), "26.3"]


def hand(table, name, **fields):
    slots = table.player.slots
    slots[slots.index(None, 9)] = Stack(table.server.game.items.named(name), **fields)


def carried(table, name):
    return [stack for stack in table.player.slots if stack and stack.name == name]


def seated(state_dir, version="1.21.11"):
    write_config(state_dir, **STILL)
    return open_table(state_dir, world={"version": version, "profile": "anticheat"})


@pytest.mark.parametrize("version", ENDS)
async def test_stone_is_cut_banners_woven_and_armour_trimmed(tmp_path, autojump_clock, version):
    async with seated(tmp_path, version) as table:
        for z, name in enumerate(("stonecutter", "loom", "smithing_table")):
            table.server.set_block((2, FEET, z), name)
        table.player.give("coast_armor_trim_smithing_template", 1)
        await table.give(stone=80, white_banner=2, red_dye=3, creeper_banner_pattern=1)
        await table.give(iron_helmet=1, lapis_lazuli=1)
        cut = await table.ok("mc_act", mode="cut", name="stone_brick_slab", item="stone", count=139)
        assert cut["text"] == "Cut 70 stone into 140 stone_brick_slab"
        assert (table.player.count("stone"), table.player.count("stone_brick_slab")) == (10, 140)
        short = await table.fails("mc_act", "no-item", mode="cut", name="stone_stairs", count=11)
        assert "11 stone (have 10)" in short["why"]
        await table.fails("mc_act", "no-recipe", mode="cut", name="stick")

        weave = {"mode": "loom", "item": "white_banner", "name": "red_dye"}
        await table.ok("mc_act", **weave, template="gradient")
        woven = await table.ok("mc_act", **weave, template="creeper_banner_pattern")
        assert woven["text"] == "Got 1 white_banner (red gradient, red creeper)"
        assert {stack.layers for stack in carried(table, "white_banner")} == {
            (),
            (("red", "gradient"), ("red", "creeper")),
        }
        assert (table.player.count("red_dye"), table.player.count("creeper_banner_pattern")) == (
            1,
            1,
        )
        await table.fails("mc_act", "no-item", **weave, template="skull")
        assert "border" in (await table.call("mc_act", **weave, template="bordr")).block

        trimmed = await table.ok("mc_act", mode="smithing", item="helmet", name="lapis_lazuli")
        assert trimmed["text"] == "Got 1 iron_helmet (lapis coast trim)"
        assert carried(table, "iron_helmet")[0].trim == ("lapis", "coast")


@pytest.mark.parametrize("version", ENDS)
async def test_a_servers_own_stonecutting_replaces_ours(tmp_path, autojump_clock, version):
    async with seated(tmp_path, version) as table:
        walls = Stack(table.server.game.items.named("stone_brick_wall"), 3)
        own = StatedRecipe(STONECUTTING, walls, (frozenset({"stone"}),))
        table.server.recipes.load([own], remove=["stone_stairs", "stone_brick_wall"])
        table.server.set_block((2, FEET, 0), "stonecutter")
        await table.give(stone=2)
        await table.fails("mc_act", "no-recipe", mode="cut", name="stone_stairs")
        await table.ok("mc_act", mode="cut", name="stone_brick_wall", count=6)
        assert table.player.count("stone_brick_wall") == 6


async def test_a_grindstone_spares_what_is_precious_unless_asked(tmp_path, autojump_clock):
    async with seated(tmp_path) as table:
        table.server.set_block((2, FEET, 0), "grindstone", face="floor")
        levels = {"efficiency": 3, "vanishing_curse": 1}
        hand(table, "iron_pickaxe", damage=240, enchantments=levels, repair_cost=7)
        hand(table, "iron_pickaxe", damage=200)
        hand(table, "iron_pickaxe", damage=150)
        hand(table, "bow", enchantments={"power": 1})
        hand(table, "bow", enchantments={"power": 5})
        await settle()
        await table.ok("mc_act", mode="grind", name="iron_pickaxe")
        assert sorted(stack.damage for stack in carried(table, "iron_pickaxe")) == [88, 240]
        await table.fails("mc_act", "not-allowed", mode="grind", name="iron_pickaxe")
        await table.fails("mc_act", "ambiguous", mode="grind", item="bow")
        await table.ok("mc_act", mode="grind", item="iron_pickaxe")
        (ground,) = [stack for stack in carried(table, "iron_pickaxe") if stack.damage == 240]
        assert (ground.enchantments, ground.repair_cost) == ({"vanishing_curse": 1}, 1)
        await trio.sleep(3)
        assert 11 <= table.player.experience.total <= 21


@pytest.mark.parametrize("version", ENDS)
async def test_one_chosen_trade_is_made_until_it_sells_out(tmp_path, autojump_clock, version):
    async with seated(tmp_path, version) as table:
        await table.fails("mc_act", "no-target", mode="trade")
        table.server.set_block((6, FEET, 2), "composter")
        mob = table.server.summon("villager", (5.5, FEET, 0.5))
        mob.ai.employ("farmer", job_site=(6, FEET, 2))
        mob.ai.offer("20 wheat > 1 emerald 3 4", "6 cod 1 emerald > 6 cooked_cod 16 1")
        await table.give(name_tag=1, wheat=128, cod=20)
        assert (await table.ok("mc_act", mode="trade", who="farmer"))["text"].splitlines() == [
            "The farmer takes:",
            "option 0: 20 wheat for 1 emerald",
            "option 1: 6 cod and 1 emerald for 6 cooked_cod",
        ]
        await table.fails("mc_act", "no-item", mode="trade", option=1)
        await table.fails("mc_act", "bad-argument", mode="trade", option=2)
        sold = await table.ok("mc_act", mode="trade", option=0, count=5)
        assert sold["times"] == 3 and "sold out" in sold["text"]
        await table.ok("mc_act", mode="trade", option=1, count=2)
        counts = [table.player.count(name) for name in ("wheat", "emerald", "cod", "cooked_cod")]
        assert counts == [68, 1, 8, 12]
        await table.fails("mc_act", "no-target", mode="trade", option=0)

        table.server.sky.set_time(2000)
        await table.server.ticked.until(lambda: not mob.ai.trades[0].uses, 30)
        lines = (await table.ok("mc_act", mode="trade"))["text"].splitlines()
        # A demand of 3 adds 3, and a reputation of 10 takes nothing off yet.
        assert lines[1] == "option 0: 23 wheat for 1 emerald"
        assert (mob.ai.level, len(lines), mob.health) == (2, 5, 20)
        await table.ok("mc_act", mode="trade", option=0)
        assert table.player.count("wheat") == 45 and table.player.experience.total >= 9


@pytest.mark.slow
async def test_an_option_is_taken_from_the_merchant_who_listed_it(tmp_path, autojump_clock):
    async with seated(tmp_path) as table:

        async def employ(x, profession, site, offer):
            table.server.set_block((x, FEET, 1), site)
            mob = table.server.summon("villager", (x + 0.5, FEET, 0.5))
            mob.ai.employ(profession, job_site=(x, FEET, 1))
            mob.ai.offer(offer)
            await table.give(emerald=1)

        await employ(4, "farmer", "composter", "1 emerald > 6 bread 16 1")
        await table.ok("mc_act", mode="trade", who="Farmer")
        await employ(-1, "farmer", "composter", "1 emerald > 4 apple 16 1")
        await employ(-8, "mason", "stonecutter", "1 emerald > 10 brick 16 1")
        await table.ok("mc_act", mode="trade", who="mason")
        await table.ok("mc_act", mode="trade", who="farmer", option=0)
        assert (table.player.count("bread"), table.player.count("apple")) == (6, 0)
