import pytest

from actors.game import Stack, Vec3, game_data
from actors.protocol import messages as m
from tests.sim.server.scripted import scene

DIRT = Stack(game_data("1.21.11").items.named("dirt"))


def position_told(client, entity_id):
    position = None
    for message in client.heard:
        match message:
            case m.SpawnEntity() | m.PlaceEntity() if message.id == entity_id:
                position = message.position
            case m.MoveEntity() if message.id == entity_id:
                position = position.offset(*message.delta)
            case m.RemoveEntities() if entity_id in message.ids:
                position = None
    return position


@pytest.mark.parametrize(("x", "gained"), [(1.9, 1), (1.95, 0)])
async def test_an_item_in_range_is_picked_up_after_its_delay(
    autojump_clock, client, server, x, gained
):
    server.drop(DIRT, (x, 64, 0.5))
    await client.ticks(9)
    assert client.player.count("dirt") == 0
    await client.ticks()
    assert client.player.count("dirt") == len(client.got(m.ItemCollected)) == gained


async def test_a_full_inventory_takes_what_fits(autojump_clock, client, server):
    client.player.give("dirt", 36 * 64 - 2)
    item = server.drop(DIRT.with_count(5), (0.5, 64, 0.5))
    await client.ticks(12)
    assert client.player.count("dirt") == 36 * 64
    assert client.got(m.EntityData)[-1].entries[8][1].count == item.stack.count == 3


async def test_a_thrown_item_lands_ahead_and_comes_to_rest(autojump_clock, client, server):
    client.player.give("dirt")
    await client.do(m.PlayerAction(m.Action.DROP_STACK))
    await client.ticks(60)
    (item,) = server.items
    assert item.position.y == 64
    assert 3 < item.position.z < 5
    assert position_told(client, item.id) == pytest.approx(item.position, abs=0.001)
    assert server.overworld.entities.awake == {}


async def test_a_resting_item_falls_when_its_floor_goes(autojump_clock, client, server):
    item = server.drop(DIRT, (5.5, 64, 0.5))
    await client.ticks(5)
    server.set_block((5, 63, 0), "air")
    await client.ticks(20)
    assert item.position.y == 63


async def test_items_float_burn_and_are_squeezed_out(autojump_clock, client, server):
    server.fill((5, 61, 0), (5, 63, 0), "water")
    server.set_block((7, 63, 0), "lava")
    floater, _, buried = (
        server.drop(DIRT, (x, y, 0.5)) for x, y in ((5.5, 61), (7.5, 65), (9.5, 63))
    )
    await client.ticks(300)
    assert server.items == [floater, buried]
    assert 63.5 < floater.position.y < 64 == buried.position.y
    assert server.overworld.entities.awake == {}


async def test_netherite_does_not_burn_but_its_template_does(autojump_clock, client, server):
    server.set_block((7, 63, 0), "lava")
    for name in ("netherite_ingot", "ancient_debris", "netherite_upgrade_smithing_template"):
        server.drop(Stack(server.game.items.named(name)), (7.5, 64, 0.5))
    await client.ticks(20)
    assert [item.stack.name for item in server.items] == ["netherite_ingot", "ancient_debris"]


async def test_close_items_merge_up_to_a_stack(autojump_clock, client, server):
    for count, x in ((10, 5.0), (20, 5.5), (60, 5.2), (1, 8.0)):
        server.drop(DIRT.with_count(count), (x, 64, 0.5))
    await client.ticks(3)
    assert sorted(item.stack.count for item in server.items) == [1, 30, 60]


async def test_an_item_lasts_five_minutes(autojump_clock, stage, server):
    server.drop(DIRT, (5, 64, 0))
    await server.ticked.until(lambda: not server.items, 400)
    assert server.tick == 6000


async def test_items_are_shown_within_96_blocks_and_players_within_view(autojump_clock):
    async with scene(view_distance=7) as stage:
        client, other = await stage.join(), await stage.join("Sam")
        item = stage.server.drop(DIRT, (100.5, 64, 0.5))
        await other.put_at((100.5, 64, 5.5))
        await client.ticks(30)
        assert position_told(client, item.id) is None
        assert position_told(client, other.player.id) == Vec3(100.5, 64, 5.5)
        for _ in range(30):
            await client.step(0.28)
        assert position_told(client, item.id) == item.position
        await client.put_at((-13.5, 64, 0.5))
        assert position_told(client, item.id) is position_told(client, other.player.id) is None


async def test_a_newcomer_is_shown_what_lies_there(autojump_clock, stage, server):
    item = server.drop(DIRT, (20.5, 64, 0.5))
    client = await stage.join()
    assert position_told(client, item.id) == item.position


async def test_relative_moves_add_up_without_drift(autojump_clock, stage, client):
    other = await stage.join("Sam")
    for _ in range(100):
        await other.step(0.2001, 0, -0.0333)
    await client.ticks(2)
    assert len(client.got(m.MoveEntity)) >= 50
    assert position_told(client, other.player.id) == pytest.approx(other.position, abs=1 / 4096)


async def test_players_are_listed_before_they_appear_and_until_they_leave(
    autojump_clock, stage, client
):
    other = await stage.join("Sam")
    sam = other.player
    listing, appearance = client.got(m.PlayerInfo | m.SpawnEntity)[-2:]
    assert listing.entries[0].uuid == appearance.uuid == sam.uuid
    await other.stream.aclose()
    await client.ticks(2)
    assert position_told(client, sam.id) is None
    assert client.got(m.PlayersLeft) == [m.PlayersLeft((sam.uuid,))]
    assert client.texts == ["Sam joined the game", "Sam left the game"]


async def test_attacking_an_item_is_kicked(autojump_clock, client, server):
    await client.do(m.Attack(server.drop(DIRT, (3, 64, 0)).id))
    assert client.kick == "multiplayer.disconnect.invalid_entity_attacked"
