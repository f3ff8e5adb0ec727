"""What viewers are told, in virtual time and with no sockets."""

import json
import math
from contextlib import asynccontextmanager

import pytest
import trio

from actors import EVENTS_KEPT, EventKind
from actors.protocol.messages import Health
from gateway.live import messages
from gateway.live.channel import Channel
from gateway.live.sources import CPU_SHARE, Pacer
from gateway.live.viewer import Viewer
from tests.gateway.live.watching import decoded
from tests.support.playing import wild_logs


class Watcher:
    def __init__(self):
        self.requests, self.inbox = trio.open_memory_channel(math.inf)
        self.heard, self.reading = [], trio.Event()
        self.reading.set()

    async def hear(self, message):
        await self.reading.wait()
        self.heard.append(decoded(message))

    async def ask(self, type, **fields):
        await self.requests.send(json.dumps({"type": type, **fields}))
        await trio.sleep(0.5)

    def got(self, type):
        return [message for message in self.heard if message["type"] == type]

    def said(self):
        return [event["text"] for batch in self.got("events") for event in batch["events"]]


@pytest.fixture
def watched(opened, monkeypatch):
    """Frames are numbered stand-ins."""
    drawn = []

    async def frame(channel):
        drawn.append(len(drawn))
        return b'{"type":"frame"}\n%d' % drawn[-1]

    monkeypatch.setattr(Channel, "_frame", frame)

    @asynccontextmanager
    async def watch():
        async with opened(environment={"auto": False}) as table, trio.open_nursery() as nursery:
            channel = Channel(table.gateway.session, Pacer(lambda: 0))
            nursery.start_soon(channel.run)

            async def join(*topics, **fields):
                watcher = Watcher()
                nursery.start_soon(Viewer(channel, watcher.hear).run, watcher.inbox.receive)
                await watcher.ask("subscribe", topics=topics, **fields)
                return watcher

            yield table, join, drawn
            nursery.cancel_scope.cancel()

    return watch


async def test_events_resume_after_a_cursor_and_stay_unread_for_the_model(watched, autojump_clock):
    async with watched() as (table, join, _):
        first = await join("events", kinds=["chat"])
        table.server.say("Alex", "one")
        await trio.sleep(1)
        cursor = first.got("events")[-1]["cursor"]
        table.server.say("Alex", "two")
        await trio.sleep(1)
        await first.ask("subscribe", topics=["events", "state"], kinds=["chat"])
        assert first.said() == ["<Alex> one", "<Alex> two"]
        assert (await join("events", kinds=["chat"], cursor=cursor)).said() == ["<Alex> two"]
        stranger = await join("events", kinds=["chat"], cursor="0123456789ab-99999")
        assert stranger.said() == first.said()
        assert [batch["restarted"] for batch in stranger.got("events")] == [True]
        assert (await table.ok("mc_events", kind="chat"))["total"] == 2


async def test_a_stalled_viewer_is_told_what_it_lost_and_holds_nobody_up(watched, autojump_clock):
    async with watched() as (table, join, _):
        quick, stalled = [await join("events", kinds=["chat"]) for _ in range(2)]
        stalled.reading = trio.Event()
        for number in range(1000):
            table.gateway.session.bot.events.add(EventKind.CHAT, str(number))
            await trio.sleep(0.002)
        await trio.sleep(1)
        assert quick.said() == [str(number) for number in range(1000)]
        stalled.reading.set()
        await trio.sleep(1)
        missed = sum(batch["missed"] for batch in stalled.got("events"))
        assert missed > 0 and missed + len(stalled.said()) == 1000
        assert stalled.said()[-EVENTS_KEPT // 2 :] == quick.said()[-EVENTS_KEPT // 2 :]


async def test_frames_are_drawn_once_for_all_and_only_while_somebody_waits(watched, autojump_clock):
    async with watched() as (_, join, drawn):
        await join("events", "state")
        assert not drawn
        slow, *quick = [await join("frame") for _ in range(3)]
        for _ in range(10):
            async with trio.open_nursery() as nursery:
                for each in quick:
                    nursery.start_soon(lambda each=each: each.ask("next", topic="frame"))
        assert [len(each.got("frame")) for each in (slow, *quick)] == [1, 11, 11]
        before = len(drawn)
        assert before <= 13
        await trio.sleep(60)
        assert len(drawn) == before
        await slow.ask("next", topic="frame")
        assert slow.got("frame")[-1]["data"] == b"%d" % before
        assert slow.got("heartbeat")


async def test_state_follows_the_bot_and_a_job_and_is_sent_only_on_change(watched, autojump_clock):
    async with watched() as (table, join, _):
        watcher, bot = await join("state", "map"), table.gateway.session.bot
        await trio.sleep(5)
        assert len(watcher.got("state")) <= 3
        table.player.give("iron_pickaxe", damage=50, custom_name="two\nlines")
        wild_logs(table.server, (2, 64, 0), (2, 64, 2))
        await trio.sleep(0.2)
        job = await bot.jobs.start("dig", {"item": "oak_log", "count": 3})
        await bot.jobs.wait(job.id)
        await trio.sleep(1)
        states = watcher.got("state")
        counts = {(s["job"]["done"], s["job"]["total"]) for s in states if s["job"]}
        assert len(counts) > 1 and states[-1]["job"] is None
        assert any(s["job"]["gained"].get("oak_log") for s in states if s["job"])
        items = {item["name"]: item for item in states[-1]["inventory"]["items"]}
        assert items["oak_log"]["count"] == 3
        assert items["iron_pickaxe"]["customName"] == "two lines"
        assert items["iron_pickaxe"]["durability"]["of"] == 250

        table.player.send(Health(4.5, 7, 0))
        await trio.sleep(1)
        player = watcher.got("state")[-1]["player"]
        assert (player["health"], player["food"]) == (4.5, 7)
        await table.ok("mc_disconnect")
        await trio.sleep(2)
        await watcher.ask("next", topic="map")
        assert watcher.got("state")[-1]["player"] is None
        assert [each["topic"] for each in watcher.got("unavailable")] == ["map"]


async def test_a_bad_request_is_explained_and_changes_nothing(watched, autojump_clock):
    def subscribe(**fields):
        return json.dumps({"type": "subscribe", "topics": [], **fields})

    async with watched() as (table, join, _):
        watcher = await join("events", kinds=["chat"])
        ahead = watcher.got("events")[0]["cursor"] + "000"
        for request, cause in [
            *((junk, "JSON object") for junk in (None, "", "{", "[]", "[" * 1000)),
            ('{"type":"mc_say","text":"hello"}', "read-only"),
            ('{"type":"next","topic":"state"}', "frame, map"),
            ('{"type":"subscribe"}', '"topics" must be a list'),
            (subscribe(topics=["frames"]), '"frames"'),
            (subscribe(kinds=[{}]), '"kinds"'),
            (subscribe(since=3), '"since"'),
            *((subscribe(cursor=cursor), '"cursor"') for cursor in (3, "", ahead)),
        ]:
            watcher.heard.clear()
            await watcher.requests.send(request)
            await trio.sleep(0.1)
            assert cause in watcher.got("error")[0]["why"], request
        table.server.say("Alex", "still here")
        await trio.sleep(1)
        assert watcher.said() == ["<Alex> still here"]
        assert table.heard() == ["still here"]


async def test_all_pictures_together_keep_to_their_share_of_the_cpu(autojump_clock):
    cost, seconds, used = 0.2, 60, 0

    async def draw():
        nonlocal used
        while True:
            async with pacer.turn():
                used += cost
                await trio.sleep(cost / 4)

    pacer = Pacer(lambda: used)
    with trio.move_on_after(seconds):
        async with trio.open_nursery() as nursery:
            for _ in range(5):
                nursery.start_soon(draw)
    assert used == pytest.approx(seconds * CPU_SHARE, abs=2 * cost)


def test_a_number_that_json_lacks_becomes_null():
    assert messages.text("state", a=[math.nan, math.inf]) == '{"type":"state","a":[null,null]}'
