import pytest
import trio
from trio.testing import MockClock

from actors.game import BlockPos, Stack
from actors.protocol import messages as m
from actors.sim.server import ServerConfig, trace_digest
from tests.sim.server import handling
from tests.sim.server.scripted import scene

CELL = BlockPos(2, 63, 0)


async def test_lag_delays_each_way(autojump_clock, client, server):
    server.faults.lag = 0.3
    client.send(m.ChatMessage("hi"))
    for seconds, logged, echoed in ((0.29, 0, 0), (0.02, 1, 0), (0.28, 1, 0), (0.02, 1, 1)):
        await trio.sleep(seconds)
        assert (len(server.chat_log), len(client.got(m.PlayerChat))) == (logged, echoed)


async def test_order_is_kept_when_the_lag_ends(autojump_clock, client, server):
    server.faults.lag = 0.5
    await client.do(m.ChatMessage("one"))
    server.faults.lag = 0
    await client.do(m.ChatMessage("two"))
    await client.ticks(20)
    assert [said.text for said in client.got(m.PlayerChat)] == ["one", "two"]


async def test_a_protected_block_is_restored(autojump_clock, stage, client, server):
    server.faults.refuse_digs = lambda cell: cell == CELL
    await client.dig(CELL, 18)
    update, resync, ack = client.got(m.BlockChanges | m.WindowItems | m.BlockAck)[-3:]
    assert update == m.BlockChanges(((CELL, server.game.blocks.state("grass_block")),))
    assert (type(resync), ack) == (m.WindowItems, m.BlockAck(2))
    assert stage.broken == server.block_log == []


async def test_a_refused_placement_gives_the_item_back(autojump_clock, stage, client, server):
    server.faults.refuse_places = lambda cell: cell.y == 64
    client.player.give("stone")
    await client.use_on(CELL)
    assert client.got(m.BlockChanges)[-1] == m.BlockChanges(((CELL.offset(0, 1, 0), 0),))
    assert client.got(m.WindowItems)[-1].slots[36].count == 1
    assert stage.broken == server.block_log == []


async def test_a_refused_click_is_undone(autojump_clock, stage, client, server):
    server.faults.refuse_clicks = True
    client.player.give("stone")
    await client.do(m.Click(0, client.state_id, 36, 0, m.ClickMode.PICKUP))
    assert client.got(m.WindowItems)[-1].slots[36] == client.player.held
    assert client.player.count("stone") == 1
    assert stage.broken == []


async def test_what_follows_from_a_dropped_message_is_no_violation(
    autojump_clock, stage, client, server
):
    server.faults.drop = lambda message: getattr(message, "action", None) is m.Action.START_DIG
    await client.dig(CELL, 18)
    assert client.got(m.BlockAck) == [m.BlockAck(2)]
    assert stage.broken == server.block_log == []


async def test_a_stall_sends_nothing_and_loses_nothing(autojump_clock, stage, client, server):
    server.faults.stall = True
    client.heard.clear()
    server.say("Kim", "held")
    await trio.sleep(45)
    assert (client.heard, client.closed) == ([], False)
    server.faults.stall = False
    await client.ticks(2)
    assert client.got(m.PlayerChat)[0].text == "held"
    assert stage.broken == []


async def test_statistics_can_go_unanswered(autojump_clock, client, server):
    for server.faults.no_statistics in (False, True):
        await client.do(m.RequestStatistics())
        assert len(client.got(m.Statistics)) == 1


async def test_a_number_key_can_need_an_empty_slot(autojump_clock, client, server):
    server.faults.no_occupied_swaps = True
    await handling.lay(client, {9: "stone", 10: "dirt", 36: "egg"})
    await handling.click(client, 9, 0, handling.SWAP)
    await handling.click(client, 10, 1, handling.SWAP)
    assert handling.shown(client) == {9: "stone", 36: "egg", 37: "dirt"}


@pytest.mark.parametrize(("fault", "seen"), [(False, 1), (True, 0)])
async def test_a_pickup_can_go_only_to_its_collector(autojump_clock, stage, client, fault, seen):
    stage.server.faults.pickups_only_to_collector = fault
    other = await stage.join("Sam")
    await other.put_at((6.5, 64, 0.5))
    stage.server.drop(handling.stack(client, "egg"), other.position)
    await client.ticks(12)
    assert (len(other.got(m.ItemCollected)), len(client.got(m.ItemCollected))) == (1, seen)


async def test_damage_can_name_no_attacker(autojump_clock, client, server):
    server.faults.no_attacker_ids = True
    cow = server.summon("cow", (2, 64, 0))
    await client.do(m.Attack(cow.id))
    assert client.got(m.Damage) == [m.Damage(cow.id, "player_attack", None)]


async def test_a_respawn_can_resend_only_the_centre_chunk(autojump_clock, client, server):
    server.faults.respawn_resends_only_centre = True
    cow, chunks = server.summon("cow", (20, 64, 0)), client.player.loaded_chunks
    client.player.kill()
    await client.ticks()
    client.heard.clear()
    await client.do(m.RequestRespawn())
    await client.ticks(10)
    assert [(chunk.x, chunk.z) for chunk in client.got(m.ChunkData)] == [(0, 0)]
    assert client.player.loaded_chunks == chunks
    assert [spawn.id for spawn in client.got(m.SpawnEntity)] == [cow.id]


async def test_a_cut_says_nothing_and_a_kick_says_why(autojump_clock, stage, client, server):
    other = await stage.join("Sam")
    client.player.cut()
    other.player.kick("Bye")
    await client.ticks()
    assert (client.closed, client.kick, other.closed, other.kick) == (True, None, True, "Bye")
    assert server.players == {}


async def test_raw_bytes_arrive_as_one_packet(autojump_clock, client):
    client.player.send_raw(b"\xff\x01" + bytes(300))
    client.player.send(m.SystemChat("still here"))
    await client.ticks()
    assert len(client.got(m.Undecoded)) == 1
    assert client.texts == ["still here"]


async def test_a_server_that_is_not_accepting_refuses(autojump_clock, server):
    server.accepting = False
    with pytest.raises(ConnectionRefusedError):
        await server.dial("localhost", 25565)


def test_one_seed_gives_one_trace():
    async def play(seed):
        async with scene(seed=seed, trace=True) as stage:
            client = await stage.join()
            stage.server.drop(Stack(stage.server.game.items.named("egg")), (4, 70, 4))
            await client.dig(CELL, 18)
            await client.ticks(40)
            return trace_digest(stage.server.trace)

    first, again, other = (
        trio.run(play, seed, clock=MockClock(autojump_threshold=0)) for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"version": "1.8"}, "unsupported game version"),
        ({"view_distance": 33}, "view distance must be from 2 to 32"),
        ({"spawn": (0, 999, 0)}, "outside the world"),
    ],
)
def test_a_bad_config_names_its_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        ServerConfig(**settings)


async def test_a_failure_beside_the_server_comes_out_of_it_bare(autojump_clock):
    with pytest.raises(KeyError):
        async with scene():
            raise KeyError
