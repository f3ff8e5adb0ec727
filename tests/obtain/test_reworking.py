"""Stripping, carving, concrete, mud, obsidian and Silk Touch."""

import pytest
import trio

from actors import Stack
from actors.sim.server.actions import using
from actors.sim.server.player.player import Player
from tests.obtain.test_obtaining import carried, quarry, succeeds
from tests.support.playing import FEET, GROUND, playing, virtual

OLD_AND_NEW = ["1.20.1", pytest.param("26.3", marks=pytest.mark.slow)]


def only(game, *names):
    return {name: carried(game)[name] for name in names}


@pytest.mark.parametrize("version", OLD_AND_NEW)
@virtual
async def test_blocks_are_put_down_changed_and_dug_up(version):
    async with playing(version, profile="anticheat", view_distance=2) as game:
        await game.fill((4, GROUND, -1), (6, GROUND, 1), "water")
        await game.give("stone_axe", "stone_pickaxe", "shears", "glass_bottle", "pumpkin")
        await game.give(birch_log=2, dirt=1, lime_concrete_powder=2)
        game.player.give("potion", potion="healing")
        made = {"stripped_birch_log": 2, "carved_pumpkin": 1, "lime_concrete": 2, "mud": 1}
        await game.put((-5, FEET, 0), "cobweb")
        made["cobweb"] = 1
        for item, count in made.items():
            await succeeds(game, item, count, seconds=60)
        await game.settle()
        assert only(game, *made) == made
        assert only(game, "pumpkin_seeds", "glass_bottle", "birch_log", "potion") == {
            "pumpkin_seeds": 4,
            "glass_bottle": 1,
            "birch_log": 0,
            "potion": 1,
        }
        assert {game.at(x, GROUND, z) for x in (4, 5, 6) for z in (-1, 0, 1)} == {"water"}


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
@virtual
async def test_obsidian_is_cast_beside_a_deep_lake_even_if_the_line_drops(version):
    async with quarry(version=version, profile="anticheat", view_distance=2) as game:
        await game.fill((4, GROUND - 2, -2), (7, GROUND, 2), "lava")
        await game.give("water_bucket", "diamond_pickaxe")
        request = {"item": "obsidian", "count": 2}
        assert (await game.bot.jobs.preview("obtain", request)).steps == [
            "cast 2 obsidian from lava (water_bucket) (diamond_pickaxe)"
        ]
        job = await game.bot.jobs.start("obtain", request)
        assert await game.server.ticked.until(lambda: game.player.count("lava_bucket"), 60)
        game.player.cut()
        await trio.sleep(1)
        job = await game.bot.jobs.wait(job.id, 200)
        assert job.status == "done", job
        assert only(game, "obsidian", "water_bucket") == {"obsidian": 2, "water_bucket": 1}
        assert not game.server.damage_log


@virtual
async def test_silk_touch_gives_the_block_and_spoils_no_plain_drop():
    async with playing(view_distance=2) as game:
        await game.fill((3, GROUND - 1, -2), (7, GROUND, 2), "stone")
        await game.fill((3, GROUND, 0), (4, GROUND, 0), "coal_ore")
        game.player.give("diamond_pickaxe", enchantments={"silk_touch": 1})
        await game.give("crafting_table", oak_planks=3, stick=2)
        assert (await game.bot.jobs.preview("obtain", {"item": "coal_ore"})).steps == [
            "mine 1 coal_ore (iron_pickaxe[silk_touch])"
        ]
        for item in ("coal_ore", "grass_block", "coal"):
            await succeeds(game, item)
        assert only(game, "coal_ore", "coal", "wooden_pickaxe") == {
            "coal_ore": 1,
            "coal": 1,
            "wooden_pickaxe": 1,
        }


@virtual
async def test_a_carving_counts_though_its_seeds_are_shown_before_it(monkeypatch):
    def carve_late(player, click, *_):
        player.level.drop(Stack(player.held.item), click.position.centre)
        player.level.schedule(3, lambda: player.level.set_block(click.position, "carved_pumpkin"))

    monkeypatch.setitem(using.USE_ITEM_ON_BLOCK, "shears", carve_late)
    monkeypatch.setattr(Player, "resend_block", lambda *_: None)
    async with playing(view_distance=2) as game:
        await game.put((3, FEET, 0), "pumpkin")
        await game.give("shears")
        assert (await game.bot.use_block((3, FEET, 0), "shears")).now == "carved_pumpkin"
