import json

import pytest

from actors.game import VERSIONS, game_data, version_named
from actors.game.menus import menu_names
from actors.protocol import messages as m
from actors.sim.server.windows.grids import recipe_on
from tests.sim.server.handling import (
    BLOCK,
    DOUBLE,
    PICKUP,
    SHIFT,
    SWAP,
    THROW,
    click,
    lay,
    shown,
    spelled,
    stack,
    use,
)
from tests.sim.server.scripted import scene
from tests.support.needs import shared

LETTERS = {"o": "oak_planks", "b": "birch_planks", "s": "stick", "f": "flint", "i": "iron_ingot"}


@pytest.mark.parametrize(
    ("grid", "result"),
    [
        ("ob. bo. ...", "crafting_table"),
        ("... .ob .bo", "crafting_table"),
        ("oo. os. .s.", "wooden_axe"),
        (".oo .so .s.", "wooden_axe"),
        (".s. os. oo.", None),
        ("..f ... i..", "flint_and_steel"),
        ("..f .i. i..", None),
        ("o.. ... o..", None),
        ("oo. ... ...", "oak_pressure_plate"),
        ("ob. ... ...", None),
        ("..o o.. ...", None),
    ],
)
def test_a_shape_may_be_moved_and_mirrored_but_not_turned_or_stretched(grid, result):
    cells = [LETTERS.get(letter) for letter in grid.replace(" ", "")]
    recipe = recipe_on(game_data("1.21.11"), cells, 3)
    assert (recipe and recipe.result) == result


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
def test_every_recipe_is_found(version):
    for recipe in game_data(version).recipes.crafting:
        cells = [cell and min(cell) for cell in recipe.grid(3)]
        assert recipe_on(game_data(version), cells, 3).result == recipe.result


def test_menus_are_numbered_as_in_the_game():
    menus = json.loads(shared("vanilla/data/26.2/menus.json").read_text())
    for name in menus[: menus.index("smoker") + 1]:
        assert menu_names(version_named("26.2")).index(name) == menus.index(name)
    assert menu_names(version_named("1.20.1")).index("anvil") == menus.index("anvil") - 1


@pytest.mark.parametrize(
    ("cursor", "how", "after", "held"),
    [
        (None, (0, PICKUP), {0: "oak_planks 4", 1: "oak_log 2"}, "oak_planks 4"),
        (None, (1, PICKUP), {0: "oak_planks 4", 1: "oak_log 2"}, "oak_planks 4"),
        ("oak_planks 60", (0, PICKUP), {0: "oak_planks 4", 1: "oak_log 2"}, "oak_planks 64"),
        ("oak_planks 61", (0, PICKUP), {0: "oak_planks 4", 1: "oak_log 3"}, "oak_planks 61"),
        ("dirt", (0, PICKUP), {0: "oak_planks 4", 1: "oak_log 3"}, "dirt"),
        (None, (0, SHIFT), {44: "oak_planks 12"}, None),
        (None, (2, SWAP), {0: "oak_planks 4", 1: "oak_log 2", 38: "oak_planks 4"}, None),
        (None, (0, THROW), {0: "oak_planks 4", 1: "oak_log 2"}, None),
    ],
)
async def test_taking_the_result(autojump_clock, client, cursor, how, after, held):
    client.player.inventory.cursor = stack(client, cursor)
    await lay(client, {1: "oak_log 3"})
    await click(client, 0, *how)
    assert (shown(client), spelled([client.player.cursor])) == (after, [held])


async def test_a_result_is_no_item_until_it_is_taken(autojump_clock, client, server):
    client.player.inventory.cursor = stack(client, "oak_planks")
    await lay(client, {1: "oak_log"})
    await click(client, 20, 0, DOUBLE)
    assert client.player.count("oak_planks") == 0
    assert server.census() == {"oak_log": 1, "oak_planks": 1}
    client.player.kill()
    assert sorted(spelled(item.stack for item in server.items)) == ["oak_log", "oak_planks"]


async def test_a_change_of_the_grid_is_answered_with_the_result(autojump_clock, stage, client):
    client.player.inventory.cursor = log = stack(client, "oak_log")
    await client.ticks()
    client.heard.clear()
    state_id = client.state_id
    await client.do(m.Click(0, state_id, 3, 0, PICKUP, {3: log}, None))
    assert client.got(m.SetSlot) == [m.SetSlot(0, state_id + 1, 0, stack(client, "oak_planks 4"))]
    assert stage.broken == []


async def test_crafting_all_stops_at_a_full_inventory_and_drops_the_odd_ones(
    autojump_clock, client, server
):
    await lay(client, dict.fromkeys(range(9, 45), "dirt") | {9: "oak_planks 58", 1: "oak_log 5"})
    await click(client, 0, 0, SHIFT)
    assert (shown(client)[1], shown(client)[9]) == ("oak_log 3", "oak_planks 64")
    assert spelled(item.stack for item in server.items) == ["oak_planks 2"]


@pytest.mark.parametrize("version", ["1.20.1", "1.20.6", "1.21.5", "26.3"])
async def test_a_cake_leaves_its_buckets_and_closing_returns_them(autojump_clock, version):
    async with scene(version=version) as stage:
        client = await stage.join()
        await use(client, "crafting_table")
        (opened,) = client.got(m.OpenWindow)
        assert (opened.window, opened.title) == (1, "Crafting")
        grid = ["milk_bucket"] * 3 + ["sugar", "egg", "sugar"] + ["wheat"] * 3
        await lay(client, dict(enumerate(grid, start=1)))
        await click(client, 0)
        assert shown(client) == dict.fromkeys((1, 2, 3), "bucket")
        await client.do(m.CloseWindow(1))
        assert shown(client) == {36: "cake", 37: "bucket 3"}
        assert stage.broken == []


async def test_a_shift_click_at_a_table_fills_the_grid(autojump_clock, client):
    await use(client, "crafting_table")
    await lay(client, {20: "dirt 5"})
    await click(client, 20, 0, SHIFT)
    assert shown(client) == {1: "dirt 5"}


@pytest.mark.parametrize("cause", ["broken", "far"])
async def test_the_server_closes_a_table_that_is_gone_or_far(autojump_clock, stage, client, cause):
    await use(client, "crafting_table")
    await lay(client, {5: "oak_log"})
    await client.put_at((-6.4, 64, 0.5))
    assert client.got(m.CloseWindow) == []
    if cause == "far":
        client.player.teleport((-6.6, 64, 0.5))
    else:
        stage.server.set_block(BLOCK, "air")
    await client.ticks()
    await client.do(m.Click(1, client.state_id, 0, 0, SHIFT))  # as if it crossed the news
    assert client.got(m.CloseWindow) == [m.CloseWindow(1)]
    assert shown(client) == {36: "oak_log"}
    assert stage.broken == []


async def test_a_disconnect_drops_the_grid_and_keeps_the_rest(autojump_clock, stage, client):
    await client.put_at((4.5, 64, 3.5))
    await use(client, "crafting_table")
    await lay(client, {5: "oak_log", 37: "dirt 5"})
    client.player.give_levels(4)
    client.player.inventory.cursor = stack(client, "sand")
    client.player.cut()
    assert spelled(item.stack for item in stage.server.items) == ["sand", "oak_log"]
    assert stage.server.census() == {"sand": 1, "oak_log": 1, "dirt": 5}
    again = await stage.join()
    assert (shown(again), again.position) == ({36: "dirt 5"}, (4.5, 64, 3.5))
    assert again.got(m.Experience)[-1].level == 4


async def test_sneaking_with_an_item_places_it_instead(autojump_clock, client, server):
    client.player.give("dirt")
    await client.do(m.Keys(sneak=True))
    await use(client, "crafting_table")
    assert (server.block_name((2, 65, 0)), client.got(m.OpenWindow)) == ("dirt", [])
    await client.use_on(BLOCK)
    assert len(client.got(m.OpenWindow)) == 1
