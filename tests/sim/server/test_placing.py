import pytest

from actors.game import BlockPos, Face
from actors.protocol import messages as m

FLOOR, CELL, POST = BlockPos(2, 63, 0), BlockPos(2, 64, 0), BlockPos(3, 64, 0)
EAST = -90.0


def state_at(server, cell):
    return {"name": server.block_name(cell)} | server.game.blocks.properties(server.world.get(cell))


async def test_placing_uses_one_and_is_acknowledged_last(autojump_clock, stage, client, server):
    client.player.give("cobblestone", 3)
    await client.use_on(FLOOR)
    assert server.block_name(CELL) == "cobblestone"
    assert client.got(m.SetSlot)[-1].stack.count == 2
    assert client.heard[-1] == m.BlockAck(1)
    assert stage.broken == []


async def test_creative_uses_none(autojump_clock, client, server):
    client.player.set_mode(m.GameMode.CREATIVE)
    client.player.give("stone")
    await client.use_on(FLOOR)
    assert (server.block_name(CELL), client.player.count("stone")) == ("stone", 1)


@pytest.mark.parametrize(
    ("item", "clicked", "cursor", "rule"),
    [
        ("stone", (7, 63, 0), None, "reach"),
        ("stone", FLOOR, (0.5, 1.6, 0.5), "place"),
        ("stone", (0, 63, 0), None, "place"),
        ("stone", (2, 62, 0), None, "place"),
        ("wheat_seeds", FLOOR, None, "place"),
    ],
    ids=["too far", "cursor", "in the player", "occupied", "no support"],
)
async def test_a_bad_placement_changes_nothing(
    autojump_clock, stage, client, server, item, clicked, cursor, rule
):
    client.player.give(item)
    await client.use_on(clicked, cursor=cursor)
    assert server.block_log == []
    assert client.player.count(item) == 1
    assert client.got(m.BlockAck) == [m.BlockAck(1)]
    assert stage.broken == [rule]


async def test_a_torch_may_go_where_a_player_stands(autojump_clock, client, server):
    client.player.give("torch")
    await client.use_on((0, 63, 0))
    assert server.block_name((0, 64, 0)) == "torch"


@pytest.mark.parametrize(("height", "placed"), [(0.75, "air"), (1.001, "dirt")])
async def test_pillaring_waits_until_the_feet_are_clear(
    autojump_clock, client, server, height, placed
):
    client.player.give("dirt")
    await client.step(y=height, on_ground=False)
    await client.use_on((0, 63, 0))
    assert server.block_name((0, 64, 0)) == placed


async def test_grass_that_is_clicked_is_replaced(autojump_clock, client, server):
    server.set_block(CELL, "short_grass")
    client.player.give("stone")
    await client.use_on(CELL, Face.WEST)
    assert server.block_name(CELL) == "stone"


@pytest.mark.parametrize(
    ("item", "on_wall", "height", "expected"),
    [
        ("oak_log", True, 0.5, {"axis": "x"}),
        ("oak_log", False, 1.0, {"axis": "y"}),
        ("oak_stairs", True, 0.8, {"facing": "east", "half": "top"}),
        ("oak_stairs", False, 1.0, {"facing": "east", "half": "bottom"}),
        ("oak_slab", True, 0.8, {"type": "top"}),
        ("oak_slab", True, 0.2, {"type": "bottom"}),
        ("furnace", False, 1.0, {"facing": "west"}),
        ("observer", False, 1.0, {"facing": "east"}),
        ("oak_trapdoor", True, 0.8, {"facing": "west", "half": "top"}),
        ("oak_leaves", False, 1.0, {"persistent": "true"}),
        ("torch", True, 0.5, {"name": "wall_torch", "facing": "west"}),
        ("torch", False, 1.0, {"name": "torch"}),
        ("ladder", True, 0.5, {"facing": "west"}),
        ("lever", False, 1.0, {"face": "floor", "facing": "east"}),
        ("oak_sign", False, 1.0, {"rotation": "4"}),
        ("sea_pickle", False, 1.0, {"waterlogged": "false"}),
    ],
)
async def test_the_state_follows_the_click_and_the_look(
    autojump_clock, client, server, item, on_wall, height, expected
):
    server.set_block(POST, "stone")
    client.player.give(item)
    await client.look(EAST, 20.0)
    clicked, face, x = (POST, Face.WEST, 0.0) if on_wall else (FLOOR, Face.UP, 0.5)
    await client.use_on(clicked, face, (x, height, 0.5))
    assert expected.items() <= state_at(server, CELL).items()


async def test_a_slab_is_waterlogged_and_then_doubled(autojump_clock, client, server):
    server.set_block(CELL, "water")
    client.player.give("oak_slab", 2)
    await client.use_on(FLOOR)
    assert state_at(server, CELL) == {"name": "oak_slab", "type": "bottom", "waterlogged": "true"}
    await client.use_on(CELL, cursor=(0.5, 0.5, 0.5))
    assert state_at(server, CELL) == {"name": "oak_slab", "type": "double", "waterlogged": "false"}


async def test_a_slab_clicked_on_its_side_gets_a_neighbour(autojump_clock, client, server):
    server.set_block(POST, "oak_slab")
    client.player.give("oak_slab")
    await client.use_on(POST, Face.WEST, (0.0, 0.25, 0.5))
    assert [state_at(server, cell)["type"] for cell in (CELL, POST)] == ["bottom", "bottom"]


async def test_a_door_takes_two_cells_and_opens_as_one(autojump_clock, client, server):
    client.player.give("oak_door", 2)
    server.set_block(POST.offset(0, 1, 0), "stone")
    await client.use_on(POST.offset(0, -1, 0))
    assert server.block_log == []
    await client.use_on(FLOOR)
    await client.use_on(CELL, Face.WEST)
    halves = [state_at(server, CELL.offset(0, y, 0)) for y in (0, 1)]
    assert [(h["half"], h["open"]) for h in halves] == [("lower", "true"), ("upper", "true")]
    assert client.player.count("oak_door") == 1


@pytest.mark.parametrize(("sneak", "placed"), [(False, "air"), (True, "stone")])
async def test_building_on_a_chest_takes_sneaking(autojump_clock, client, server, sneak, placed):
    server.set_block(FLOOR, "chest")
    client.player.give("stone")
    await client.do(m.Keys(sneak=sneak))
    await client.use_on(FLOOR)
    assert server.block_name(CELL) == placed


async def test_clicking_air_works_but_is_noted(autojump_clock, stage, client, server):
    client.player.give("stone")
    await client.use_on(CELL)
    assert server.block_name(CELL) == "stone"
    assert stage.broken == ["place"]


async def test_nothing_is_built_above_the_world(autojump_clock, client, server):
    server.fill((0, 319, 0), (2, 319, 0), "stone")
    await client.put_at((0.5, 320, 0.5))
    client.player.give("stone")
    await client.use_on((2, 319, 0))
    assert client.texts[-1] == "Height limit for building is 319"
    assert client.player.count("stone") == 1


async def test_any_block_item_is_placed_or_refused(autojump_clock, client, server):
    server.set_block(POST, "stone")
    items = [item for item in server.game.items if item.block]
    placed = 0
    for index, item in enumerate(items):
        client.player.slots[36] = None
        client.player.give(item.name)
        await client.use_on(*((POST, Face.WEST) if index % 2 else (FLOOR, Face.UP)))
        block = server.world.block(CELL)
        placed += block.item == item.name or (item.name, block.name) == ("bamboo", "bamboo_sapling")
        server.fill(CELL, CELL.offset(0, 1, 1), "air")
    assert placed > 0.95 * len(items)
    assert placed + len(server.violations) == len(items)


@pytest.mark.parametrize(
    ("name", "key", "lasts"),
    [
        ("lever", "powered", None),
        ("stone_button", "powered", 20),
        ("oak_button", "powered", 30),
        ("oak_trapdoor", "open", None),
        ("oak_fence_gate", "open", None),
    ],
)
async def test_a_click_toggles_and_a_button_springs_back(
    autojump_clock, client, server, name, key, lasts
):
    def is_on():
        return server.game.blocks.properties(server.world.get((2, 64, 0)))[key] == "true"

    server.set_block((2, 64, 0), name)
    await client.use_on((2, 64, 0))
    await client.ticks((lasts or 40) - 2)
    assert is_on()
    await (client.ticks() if lasts else client.use_on((2, 64, 0)))
    assert not is_on()
