import gc
import weakref

import attrs
import pytest

from actors.game import game_data
from actors.game.recipes import Recipe
from actors.game.tools import harvests, speed_on
from actors.gate.materials import materials_of
from actors.movement.search.traits import traits_of
from actors.obtain.methods import ways_of
from actors.planning import make_plan
from actors.protocol import messages as m
from actors.sim.server.datapack import data_pack
from tests.support.bare_world import empty_world

GAME = game_data("1.21.11")
STONE, DIRT = frozenset({"stone"}), frozenset({"dirt"})


def with_dirt_diamonds():
    extra = Recipe("diamond", 1, (DIRT,), 0)
    return attrs.evolve(GAME.recipes, crafting=(*GAME.recipes.crafting, extra))


def test_equal_overrides_are_one_game_however_they_came():
    at_once = GAME.overridden(block_tags={"climbable": STONE}, item_tags={"planks": DIRT})
    by_steps = GAME.overridden(item_tags={"planks": STONE}).overridden(
        block_tags={**GAME.block_tags, "climbable": STONE}, item_tags={"planks": DIRT}
    )
    assert at_once is by_steps is not GAME
    assert at_once is not GAME.overridden(item_tags={"climbable": STONE, "planks": DIRT})
    assert (at_once.tagged("climbable"), at_once.item_tags["planks"]) == (STONE, DIRT)
    assert "ladder" in GAME.tagged("climbable") and "oak_log" in at_once.tagged("logs")
    assert traits_of(at_once) is traits_of(by_steps) is not traits_of(GAME)


def test_an_override_that_says_what_the_bundle_says_is_the_bundle():
    changed = GAME.overridden(block_tags={"logs": STONE}, recipes=with_dirt_diamonds())
    same_recipes = attrs.evolve(GAME.recipes)
    assert changed.overridden(block_tags=GAME.block_tags, recipes=same_recipes) is GAME
    assert empty_world(tags=data_pack(GAME).tags.tags).game is GAME


def test_plans_use_the_servers_recipes():
    game = GAME.overridden(recipes=with_dirt_diamonds())
    assert game is GAME.overridden(recipes=with_dirt_diamonds())
    assert game.overridden(item_tags={"wool": DIRT}).recipes is game.recipes
    assert len(make_plan(ways_of(game), {"diamond": 1}, {"dirt": 1}).steps) == 1
    assert len(make_plan(ways_of(GAME), {"diamond": 1}, {"dirt": 1}).steps) > 1


def test_a_game_that_nobody_plays_is_freed_with_its_tables():
    game = GAME.overridden(block_tags={"mod:forgotten": STONE})
    make_plan(ways_of(game), {"stick": 1}, {})
    held = [weakref.ref(each) for each in (game, traits_of(game), materials_of(game))]
    assert all(each() is not None for each in held)
    del game
    gc.collect()
    assert [each() for each in held] == [None] * 3


def test_bots_on_one_server_share_its_game_also_after_a_reload():
    dirt = GAME.items.named("dirt").id
    first, second = (empty_world(tags={"item": {"planks": (dirt, 99_999)}}) for _ in range(2))
    assert first.game is second.game and first.game.item_tags["planks"] == DIRT
    for world in (first, second):
        world.apply(m.Tags({"block": {"climbable": (1,)}}))
    assert first.game is second.game
    assert (first.game.tagged("climbable"), first.game.item_tags["planks"]) == (STONE, DIRT)


@pytest.mark.parametrize(
    ("tool", "block", "speed", "drops"),
    [
        (None, "dirt", 1, True),
        (None, "stone", 1, False),
        ("iron_shovel", "stone", 1, False),
        ("wooden_pickaxe", "iron_ore", 2, False),
        ("stone_pickaxe", "iron_ore", 4, True),
        ("shears", "cobweb", 15, True),
    ],
)
def test_what_a_tool_does_to_a_block(tool, block, speed, drops):
    asked = GAME, tool and GAME.items.named(tool), GAME.blocks.named(block)
    assert (speed_on(*asked), harvests(*asked)) == (speed, drops)


def test_the_servers_tags_decide_what_a_tool_harvests():
    game = GAME.overridden(block_tags={"incorrect_for_wooden_tool": STONE})
    pickaxe, named = GAME.items.named("wooden_pickaxe"), GAME.blocks.named
    assert harvests(game, pickaxe, named("iron_ore"))
    assert not harvests(game, pickaxe, named("stone"))
