import logging
from itertools import pairwise

import pytest
import trio
import trio.testing

from actors.connection import Disconnect, Phase, Quit
from actors.protocol import messages as m
from actors.protocol.codec.cursor import varint_bytes
from tests.connection.scripted import open_rig, settle


class Narrow(trio.abc.HalfCloseableStream):
    """Writes a few bytes at a time, as a congested socket does."""

    def __init__(self, stream):
        self.stream = stream
        self.pause = 0
        self.broken = False

    async def send_all(self, data):
        if self.broken:
            raise trio.BrokenResourceError
        for start in range(0, len(data), 7):
            await self.stream.send_all(data[start : start + 7])
            await trio.sleep(self.pause)

    async def receive_some(self, max_bytes=None):
        return await self.stream.receive_some(max_bytes)

    async def wait_send_all_might_not_block(self):
        await self.stream.wait_send_all_might_not_block()

    async def send_eof(self):
        await self.stream.send_eof()

    async def aclose(self):
        await self.stream.aclose()


@pytest.fixture
def narrow():
    ours, theirs = trio.testing.memory_stream_pair()
    stream = Narrow(theirs)
    stream.pair = lambda: (ours, stream)
    return stream


def bulky(number, size=200):
    return m.PluginMessage("test:bulk", bytes([number]) * size)


async def test_a_cancelled_sender_never_leaves_half_a_packet(narrow, autojump_clock):
    async with open_rig(streams=narrow.pair) as rig:
        peer = await rig.joined()
        narrow.pause = 0.01
        for number in range(5):
            with trio.move_on_after(0.05) as sender:
                rig.plays[0].send(bulky(number))
                await trio.sleep_forever()
            assert sender.cancelled_caught
        assert await peer.drain(0.001) == [], "the first packet is still on its way"
        assert await peer.drain(5) == [bulky(number) for number in range(5)]


async def test_disconnect_flushes_and_then_hangs_up(narrow, autojump_clock):
    async with open_rig(streams=narrow.pair) as rig:
        peer = await rig.joined()
        narrow.pause = 0.01
        rig.plays[0].send(bulky(1))
        call = rig.call(Disconnect("bedtime"))
        assert await peer.drain(5) == [bulky(1)]
        await peer.stream.aclose()
        quit = await call.reply()
        assert (quit.graceful, quit.forced) == (True, False)
        assert 250 < quit.ms < 400
        assert (rig.state.phase, rig.state.last_error, rig.bodies_alive) == (Phase.OFFLINE, None, 0)
        assert rig.lines()[-1] == "left mc.test: bedtime"
        assert await rig.ask(Disconnect()) is None


async def test_disconnect_cuts_a_stuck_link_after_three_seconds(narrow, autojump_clock):
    async with open_rig(streams=narrow.pair) as rig:
        await rig.joined()
        narrow.pause = 1000
        rig.plays[0].send(bulky(1))
        assert await rig.ask(Disconnect()) == Quit(graceful=False, forced=True, ms=3000)


async def test_a_server_that_stops_reading_is_left(narrow, autojump_clock):
    async with open_rig(streams=narrow.pair, reconnect=False) as rig:
        await rig.joined()
        narrow.pause = 1000
        for _ in range(200):
            rig.plays[0].send(bulky(1, 30_000))
            await trio.lowlevel.checkpoint()
        await settle()
        assert (rig.state.online, rig.state.last_error) == (False, "the server stopped reading")


async def test_a_kick_is_still_read_after_a_write_has_failed(narrow, autojump_clock):
    async with open_rig(streams=narrow.pair) as rig:
        peer = await rig.joined()
        narrow.broken = True
        rig.plays[0].send(m.TickEnd())
        await settle()
        await peer.kick("Go away")
        await settle()
        assert rig.state.last_error == 'kicked: "Go away"'


async def test_thirty_silent_seconds_end_the_link(autojump_clock):
    async with open_rig(reconnect=False) as rig:
        peer = await rig.joined()
        await peer.keep_alive(100)
        await trio.sleep(29.9)
        assert rig.state.online
        await trio.sleep(0.2)
        assert "sent nothing for 30 s" in rig.state.last_error


async def test_other_tasks_run_between_the_packets_of_a_flood(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(*[m.ChunkData(x, 0, b"") for x in range(600)], m.KeepAlive(8))
        read = [0]
        while read[-1] < 601:
            await trio.lowlevel.checkpoint()
            read.append(len(rig.received) + rig.plays[0].incoming.statistics().current_buffer_used)
        assert max(later - earlier for earlier, later in pairwise(read)) <= 3
        assert await peer.expect(m.KeepAlive) == m.KeepAlive(8)


async def test_reading_waits_for_a_slow_body(autojump_clock):
    async def inhabit(play, *, task_status):
        plays.append(play)
        task_status.started()
        await trio.sleep_forever()

    plays = []
    async with open_rig(inhabit) as rig:
        peer = await rig.joined()
        await peer.send(*[m.BlockAck(n) for n in range(2000)])
        await settle()
        assert plays[0].incoming.statistics().current_buffer_used == 256


async def test_an_unreadable_packet_is_passed_on_and_logged_once(caplog, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        whole = peer.wire.send(m.Health(20, 20, 5))
        for _ in range(3):
            await peer.send_raw(whole[1:4])
        await peer.send(m.BlockAck(1))
        await settle()
        assert [type(message) for message in rig.received[1:]] == [m.Undecoded] * 3 + [m.BlockAck]
        assert (rig.state.online, list(rig.state.undecoded)) == (True, ["update_health"])
        assert [record.levelno for record in caplog.records] == [logging.WARNING]


async def test_an_unreadable_join_fails_at_once(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect("1.20.1")
        peer = await rig.accept()
        await peer.log_in()
        await peer.send_raw(b"\x28\x00")
        assert "login packet is unreadable" in (await call.error()).why
        assert trio.current_time() == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xff\xff\xff\x7f", "a frame is longer than"),
        (b"\x05" + varint_bytes(2**27) + b"x", "inflates to"),
    ],
)
async def test_a_broken_limit_is_a_quick_clear_disconnect(data, cause, autojump_clock):
    async with open_rig() as rig:
        rig.connect()
        peer = await rig.accept()
        await peer.send(m.SetCompression(256))
        await peer.admit()
        await settle()
        await peer.stream.send_all(data)
        await settle()
        assert rig.state.phase is Phase.OFFLINE
        assert rig.state.last_error.startswith("the server broke the protocol")
        assert cause in rig.state.last_error


async def test_cookies_cannot_fill_our_memory(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(*[m.StoreCookie(f"a:{n}", b"x") for n in range(300)])
        await settle()
        assert "at most 256 cookies" in rig.state.last_error
