import pytest
import trio
import trio.testing

from actors.sim.server.net.streams import stream_pair


async def test_bytes_arrive_in_order_and_before_the_end():
    ours, theirs = stream_pair()
    await ours.send_all(b"abc")
    await ours.send_all(b"de")
    await ours.send_eof()
    await theirs.send_all(b"late")
    assert [await theirs.receive_some(4) for _ in range(3)] == [b"abcd", b"e", b""]
    assert await ours.receive_some() == b"late"


async def test_closing_wakes_both_readers_and_refuses_both_writers():
    ours, theirs = stream_pair()

    async def read_ours():
        with pytest.raises(trio.ClosedResourceError):
            await ours.receive_some()

    async def read_theirs():
        assert await theirs.receive_some() == b""

    with trio.fail_after(5):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(read_ours)
            nursery.start_soon(read_theirs)
            await trio.testing.wait_all_tasks_blocked()
            await ours.aclose()
    with pytest.raises(trio.ClosedResourceError):
        await ours.send_all(b"a")
    with pytest.raises(trio.BrokenResourceError):
        await theirs.send_all(b"a")


async def test_a_flood_lets_its_reader_run():
    ours, _ = stream_pair()
    await ours.send_all(b"a")
    with trio.testing.assert_checkpoints():
        await ours.send_all(b"b")
