"""Potions: their names, their plans, the stand on both sides, and the drink against fire."""

import json

import pytest
import trio

from actors import BlockPos, BodyError, Reflexes, Stack
from actors.game import game_data
from actors.game.brewing import Potion, mixes, potion_meant
from actors.obtain.methods import ways_of
from actors.planning import make_plan
from actors.workshop import Site
from tests.obtain.test_obtaining import carried, obtain
from tests.support.needs import shared
from tests.support.playing import FEET, GROUND, playing, virtual

STAND = BlockPos(2, FEET, 0)


def bottle(game, brew, form="potion"):
    return Stack(game.server.game.items.named(form), potion=brew)


async def give_bottles(game, *bottles):
    for each in bottles:
        game.player.inventory.add(bottle(game, *each.split()))
    game.player.window.send_all()
    await game.settle()


def potions(game):
    return sorted(f"{s.name}[{s.potion}]" for s in game.player.slots if s and s.potion)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Potion of Fire Resistance", "potion[fire_resistance]"),
        ("long fire resistance potions", "potion[long_fire_resistance]"),
        ("splash potion of healing II", "splash_potion[strong_healing]"),
        ("lingering_potion[extended poison]", "lingering_potion[long_poison]"),
        ("speed potion", "potion[swiftness]"),
        ("potion of the turtle master", "potion[turtle_master]"),
        ("water bottle", "potion[water]"),
        *((other, "None") for other in ("water", "potion", "splash_potion", "glass bottle", "")),
        *((other, "None") for other in ("water_bucket", "iron_sword[sharpness 2]", "fire")),
    ],
)
def test_names(typed, meant):
    assert str(potion_meant(typed)) == meant


def test_the_recipes_are_the_games():
    table = json.loads(
        shared("vanilla/data/26.2/brewing.json").read_text().replace("minecraft:", "")
    )
    theirs = {(r["from"], *r["ingredient"], r["to"]) for r in table["potion_recipes"]}
    ours = {
        (potion.brew, item, made.brew)
        for potion, results in mixes(game_data("26.2")).items()
        for item, made in results.items()
        if potion.form == made.form == "potion"
    }
    assert ours == theirs


def test_old_versions_brew_nothing_from_stone():
    awkward = Potion("potion", "awkward")
    assert "stone" not in mixes(game_data("1.20.1"))[awkward]
    assert mixes(game_data("1.21.11"))[awkward]["stone"] == ("potion", "infested")


def test_one_ingredient_serves_three_bottles_and_none_is_wasted_on_fewer():
    have = {"potion[water]": 1, "glass_bottle": 3, "nether_wart": 2, "blaze_powder": 3}
    plan = make_plan(
        ways_of(game_data("1.21.11")), {"potion[strength]": 4}, have | {"brewing_stand": 1}
    )
    assert list(map(str, plan.steps)) == [
        "fill 3 potion[water] from water, 3 glass_bottle",
        "brew 4 potion[strength] from 4 potion[water], 2 nether_wart, 3 blaze_powder",
    ]


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
@virtual
async def test_a_stand_takes_400_ticks_and_one_of_20_charges(version):
    async with playing(version, profile="anticheat") as game:
        await game.put(STAND, "brewing_stand")
        await give_bottles(game, "awkward", "awkward")
        await game.give("blaze_powder", "magma_cream")
        with pytest.raises(BodyError, match="needs redstone"):
            await game.bot.workshop.brew("long fire resistance")
        with pytest.raises(BodyError, match="only fire_resistance, long_fire_resistance"):
            await game.bot.workshop.brew("strong fire resistance")
        began = game.server.tick
        assert await game.bot.workshop.brew("fire resistance", site=Site(STAND)) == 2
        assert 400 < game.server.tick - began < 440
        assert game.player.level.containers.stand(STAND).charges == 19
        assert potions(game) == ["potion[fire_resistance]"] * 2
        await game.bot.use_item("potion")
        assert 3560 < game.player.effects.active["fire_resistance"].ticks <= 3600
        assert carried(game) == {"potion": 1, "glass_bottle": 1}


@pytest.mark.slow
@virtual
async def test_an_order_is_finished_on_one_fuel_though_a_call_interrupts_it():
    async with playing() as game:
        await game.fill((3, GROUND, 2), (4, GROUND, 3), "water")
        await game.give("brewing_stand", "stone_pickaxe", "blaze_powder", glass_bottle=4)
        await game.give(fermented_spider_eye=2, gunpowder=2)
        spec = {"item": "splash potion of weakness", "count": 4}
        job = await game.bot.jobs.start("obtain", spec)
        await trio.sleep(30)
        await game.bot.look((9, FEET, 9))
        job = await game.bot.jobs.wait(job.id, 200)
        assert job.status == "done", job
        assert potions(game) == ["splash_potion[weakness]"] * 4
        assert carried(game) == {"splash_potion": 4, "brewing_stand": 1, "stone_pickaxe": 1}


@virtual
async def test_a_carried_potion_is_brewed_on():
    async with playing() as game:
        await give_bottles(game, "healing")
        await game.give("brewing_stand", "stone_pickaxe", "blaze_powder", "glowstone_dust")
        job = await obtain(game, "strong healing potion")
        assert job.status == "done", job
        assert potions(game) == ["potion[strong_healing]"]


@pytest.mark.parametrize(("form", "in_lava"), [("potion", True), ("splash_potion", False)])
@virtual
async def test_fire_resistance_is_taken_when_burning(form, in_lava):
    async with playing(settings={"reflexes": Reflexes()}) as game:
        await give_bottles(game, "harming", f"fire_resistance {form}")
        await game.fill((3, GROUND, -5), (13, GROUND, 5), "lava")
        await game.teleport(8 if in_lava else 3, GROUND, 0)
        await trio.sleep(15)
        assert game.player.effects.level("fire_resistance")
        assert potions(game) == ["potion[harming]"]
        assert not game.player.deaths and not game.world.pose.in_lava
