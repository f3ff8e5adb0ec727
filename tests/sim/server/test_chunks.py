import numpy as np
import pytest

from actors.game import game_data
from actors.protocol import decode_sections
from actors.protocol import messages as m
from actors.sim.server import Server, ServerConfig
from actors.sim.server.terrain import FlatTerrain
from tests.sim.server.scripted import scene


def chunks_told(client):
    held = set()
    for message in client.got(m.ChunkData | m.UnloadChunk):
        (held.add if isinstance(message, m.ChunkData) else held.remove)((message.x, message.z))
    return held


async def test_the_view_follows_the_player(autojump_clock, client):
    assert chunks_told(client) == {(x, z) for x in range(-3, 4) for z in range(-3, 4)}
    await client.put_at((40.5, 64, -0.5))
    await client.ticks(10)
    assert client.got(m.ViewCentre)[-1] == m.ViewCentre(2, -1)
    expected = {(x, z) for x in range(-1, 6) for z in range(-4, 3)}
    assert chunks_told(client) == client.player.loaded_chunks == expected


async def test_a_client_may_ask_for_a_shorter_view(autojump_clock):
    async with scene(view_distance=3) as stage:
        client = await stage.join()
        assert max(chunks_told(client))[0] == 4
        await client.do(m.ClientSettings(2))
        assert max(chunks_told(client))[0] == 3


async def test_chunks_wait_for_the_acknowledgement_and_keep_its_pace(autojump_clock, stage):
    client = await stage.join(ignores=[m.ChunkBatchFinished])
    (first,) = client.got(m.ChunkBatchFinished)
    assert first.size == len(client.got(m.ChunkData)) <= 9
    await client.do(m.ChunkBatchReceived(2.0))
    await client.ticks(20)
    assert [batch.size for batch in client.got(m.ChunkBatchFinished)[1:]] == [2] * 10


async def test_unseen_columns_are_freed_unless_changed(autojump_clock, client, server):
    server.set_block((0, 70, 0), "gold_block")
    await client.put_at((1000.5, 64, 0.5))
    await client.ticks(110)
    held = {(x, z) for x in range(-10, 75) for z in range(-10, 10) if server.world.is_ready((x, z))}
    assert len(held) == 49 + 1
    assert held == client.player.loaded_chunks | {(0, 0)}
    assert server.block_name((0, 70, 0)) == "gold_block"


def test_only_the_latest_unwanted_columns_need_not_be_made_again():
    made = []

    class Counted(FlatTerrain):
        def column(self, x, z):
            made.append(x)
            return super().column(x, z)

    world = Server(ServerConfig(), Counted(game_data(ServerConfig().version))).world
    for x in range(1, 258):
        world.get((16 * x, 0, 0))
        world.keep_only([])
    made.clear()
    assert not world.is_ready((2, 0))
    assert {world.name((16 * x, 63, 0)) for x in (1, 2, 257)} == {"grass_block"}
    assert made == [1]


async def test_a_change_reaches_later_players_and_no_other_column(
    autojump_clock, stage, client, server
):
    server.set_block((1, 100, 2), "gold_block")
    other = await stage.join("Sam")
    for chunk in other.got(m.ChunkData)[:2]:
        sections = decode_sections(chunk.sections, 24, server.game)
        cells = np.concatenate([np.broadcast_to(each.blocks, (16,) * 3) for each in sections])
        assert np.array_equal(cells, server.world.column(chunk.x, chunk.z))
        assert bool(cells[164, 2, 1]) == ((chunk.x, chunk.z) == (0, 0))


async def test_the_end_of_a_save_is_a_wall(autojump_clock):
    class Island(FlatTerrain):
        def column(self, chunk_x, chunk_z):
            return super().column(0, 0) if (chunk_x, chunk_z) == (0, 0) else None

    async with scene(Island(game_data("1.21.11"))) as stage:
        client = await stage.join()
        await client.step(-0.3)
        assert chunks_told(client) == {(0, 0)}
        assert stage.broken == ["moved_wrongly"]
        with pytest.raises(ValueError, match="-1,64,0 is outside the world"):
            stage.server.set_block((-1, 64, 0), "stone")


def test_a_column_is_encoded_like_its_neighbour_only_while_they_are_alike():
    server = Server(ServerConfig(), FlatTerrain(game_data("1.21.11")))
    world = server.world
    plain = world.encoded((0, 0))
    server.set_block((16, 63, 0), "stone")
    assert world.encoded((1, 0)) != plain == world.encoded((2, 0))
    server.set_block((32, 63, 0), "stone")
    assert world.encoded((2, 0)) == world.encoded((1, 0))
