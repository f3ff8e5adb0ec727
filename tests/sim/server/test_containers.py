import random

import pytest

from actors.game import Face
from actors.protocol import messages as m
from tests.sim.server.handling import (
    BLOCK,
    DRAG,
    PICKUP,
    SHIFT,
    click,
    lay,
    properties,
    shown,
    spelled,
    stack,
    use,
)


def load(client, *texts, block="furnace"):
    client.server.set_block(BLOCK, block)
    client.server.set_contents(BLOCK, [stack(client, text) for text in texts])


def state(server, cell=BLOCK):
    return server.game.blocks.properties(server.world.get(cell))


@pytest.mark.parametrize(
    ("block", "raw", "done", "ticks"),
    [
        ("furnace", "raw_iron", "iron_ingot", 200),
        ("blast_furnace", "raw_iron", "iron_ingot", 100),
        ("smoker", "beef", "cooked_beef", 100),
    ],
)
async def test_a_plank_cooks_one_and_a_half(autojump_clock, client, block, raw, done, ticks):
    server = client.server
    load(client, f"{raw} 2", "oak_planks", block=block)
    await client.ticks(ticks - 1)
    assert (spelled(server.contents(BLOCK)), state(server)["lit"]) == (
        [f"{raw} 2", None, None],
        "true",
    )
    await client.ticks()
    assert spelled(server.contents(BLOCK)) == [raw, None, done]
    await client.ticks(ticks)
    assert (spelled(server.contents(BLOCK)), state(server)["lit"]) == ([raw, None, done], "false")
    assert server.overworld.containers.busy == {}


@pytest.mark.parametrize(
    ("block", "contents"),
    [
        ("smoker", ["raw_iron", "coal", None]),
        ("furnace", ["raw_iron", "coal", "iron_ingot 64"]),
        ("furnace", ["raw_iron", "coal", "glass"]),
    ],
)
async def test_no_fuel_is_lit_in_vain(autojump_clock, client, server, block, contents):
    load(client, *contents, block=block)
    await client.ticks(2)
    assert (spelled(server.contents(BLOCK)), server.overworld.containers.busy) == (contents, {})


async def test_two_sticks_cook_one_without_a_gap(autojump_clock, client, server):
    load(client, "sand", "stick 2")
    await client.ticks(200)
    assert spelled(server.contents(BLOCK)) == [None, None, "glass"]


async def test_a_furnace_is_loaded_watched_and_emptied(autojump_clock, stage, client):
    await use(client, "furnace")
    await lay(client, {3: "raw_gold 2", 4: "lava_bucket", 5: "dirt"})
    for slot in (5, 3, 4):
        await click(client, slot, 0, SHIFT)
    assert shown(client) == {0: "raw_gold 2", 1: "bucket", 30: "dirt"}
    await client.ticks(49)
    assert properties(client) == {0: 19951, 1: 20000, 2: 50, 3: 200}
    await client.ticks(350)
    await click(client, 30)
    await click(client, 2)
    assert shown(client) == {1: "bucket", 2: "gold_ingot 2"}
    await click(client, 2, 0, SHIFT)
    assert shown(client) == {1: "bucket", 38: "gold_ingot 2"}
    assert client.got(m.Experience)[-1].total == 2
    assert stage.broken == []


async def test_another_input_starts_from_nothing(autojump_clock, client):
    load(client, "raw_iron", "coal")
    await client.use_on(BLOCK)
    client.player.inventory.cursor = stack(client, "sand")
    await client.ticks(20)
    await click(client, 0)
    assert properties(client)[2] == 1


async def test_a_furnace_waits_while_nobody_is_near(autojump_clock, client, server):
    load(client, "sand", "coal")
    await client.put_at((200.5, 64, 0.5))
    await client.ticks(220)
    assert spelled(server.contents(BLOCK)) == ["sand", None, None]
    await client.put_at((0.5, 64, 0.5))
    await client.ticks(220)
    assert spelled(server.contents(BLOCK)) == [None, None, "glass"]


async def test_two_players_share_a_barrel(autojump_clock, stage, client, server):
    sam = await stage.join("Sam")
    load(client, None, "dirt 9", block="barrel")
    await sam.use_on(BLOCK)
    await client.use_on(BLOCK)
    await click(client, 1, 0, SHIFT)
    assert shown(client) == {62: "dirt 9"}
    assert (sam.got(m.SetSlot)[-1].slot, sam.got(m.SetSlot)[-1].stack) == (1, None)
    for closing, lid in ((client, "true"), (sam, "false")):
        await closing.do(m.CloseWindow(1))
        assert state(server)["open"] == lid


async def test_a_chest_predicted_rightly_is_silent_even_after_closing(
    autojump_clock, stage, client
):
    pick = stack(client, "iron_pickaxe", damage=3, enchantments={"efficiency": 2}, repair_cost=1)
    await use(client, "chest")
    await lay(client, {0: pick})
    client.heard.clear()
    await client.do(m.Click(1, client.state_id, 0, 0, SHIFT, {0: None, 62: pick}), m.CloseWindow(1))
    assert client.player.slots[44] == pick
    assert client.got(m.SetSlot | m.WindowItems) == stage.broken == []


async def test_the_inventory_takes_no_click_behind_a_chest(autojump_clock, stage, client):
    client.player.give("dirt")
    await use(client, "chest")
    await client.do(m.Click(0, 0, 36, 0, PICKUP))
    assert (client.player.cursor, stage.broken) == (None, ["click"])


async def test_chests_join_are_blocked_and_part(autojump_clock, stage, client, server):
    east, west = (1, 64, 2), (0, 64, 2)
    client.player.give("chest", 2)
    for x in (0, 1):
        await client.use_on((x, 63, 2))
    assert [state(server, cell)["type"] for cell in (west, east)] == ["left", "right"]
    server.set_contents(east, [stack(client, "dirt")])
    server.set_contents(west, [stack(client, "sand")])
    server.set_block((1, 65, 2), "stone")
    await client.use_on(west)
    assert client.got(m.OpenWindow) == []
    server.set_block((1, 65, 2), "glass")
    await client.use_on(west)
    assert client.got(m.OpenWindow) == [m.OpenWindow(1, 5, "Large Chest")]
    assert shown(client) == {0: "dirt", 27: "sand"}
    await client.dig(east, 76)
    assert client.got(m.CloseWindow) == [m.CloseWindow(1)]
    assert state(server, west)["type"] == "single"
    assert sorted(spelled(item.stack for item in server.items)) == ["chest", "dirt"]
    assert stage.broken == []


@pytest.mark.parametrize(
    ("on", "face", "kind"), [((1, 63, 2), Face.UP, "single"), ((0, 64, 2), Face.EAST, "right")]
)
async def test_a_sneaking_player_joins_only_the_chest_clicked(
    autojump_clock, client, on, face, kind
):
    client.server.set_block((0, 64, 2), "chest", facing="north")
    client.player.give("chest")
    await client.do(m.Keys(sneak=True))
    await client.use_on(on, face)
    assert state(client.server, (1, 64, 2))["type"] == kind


async def test_only_containers_have_contents(autojump_clock, client, server):
    with pytest.raises(ValueError, match=r"air at .* is not a container"):
        server.contents(BLOCK)
    with pytest.raises(ValueError, match="4 stacks do not fit in 3 slots"):
        load(client, *["dirt"] * 4)


@pytest.mark.parametrize("block", ["chest", "furnace", "crafting_table"])
async def test_random_clicks_neither_make_nor_lose_items(autojump_clock, client, server, block):
    await use(client, block)
    window, dice = client.player.window, random.Random(1)
    kinds = ["dirt 40", "dirt 64", "egg 9", "iron_boots", "bucket 3", "bowl 5", "lapis_lazuli 7"]
    await lay(client, dict(zip(window.carried, kinds * 4, strict=False)))
    before = server.census()
    for _ in range(300):
        slots = dice.choices([*window.own] * 4 + [*window.carried, m.OUTSIDE_WINDOW, -1], k=3)
        clicks = [(slots[0], dice.choice([0, 0, 1, 1, 5, 40]), dice.choice(list(m.ClickMode)))]
        if dice.random() < 0.2:
            kind = 4 * dice.randrange(2)
            stages = zip((-1, *slots, -1), (0, 1, 1, 1, 2), strict=True)
            clicks = [(slot, kind + stage, DRAG) for slot, stage in stages]
        await client.do(*(m.Click(1, client.state_id, *each) for each in clicks))
        assert server.census() == before
        assert all(each.count <= each.item.stack_size for each in filter(None, window.stacks))
    await client.do(m.CloseWindow(1))
    server.set_block(BLOCK, "air")
    assert server.census() == before
