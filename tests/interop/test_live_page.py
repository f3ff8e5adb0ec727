"""The live page in Chromium."""

from contextlib import suppress
from functools import partial
from uuid import UUID

import attrs
import pytest
import trio

from actors import BlockPos, EventKind
from actors.protocol.messages import PlayerEntry, PlayerInfo
from tests.gateway.live.watching import open_stage
from tests.gateway.serving import TOKEN
from tests.gateway.table import NAME
from tests.interop.browser import open_browser
from tests.support.playing import wild_logs

pytestmark = pytest.mark.interop

CHAT = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> &amp; ' + "W" * 150
ITEM, PLAYER, KICK = "<svg onload=window.ran=1>", "<i>Eve</i>", "<iframe src=x></iframe>"
_PATIENCE_SECONDS = 60


@attrs.frozen
class Page:
    driver: object

    async def open(self, url):
        await trio.to_thread.run_sync(self.driver.get, url)

    async def value(self, expression):
        return await trio.to_thread.run_sync(self.driver.execute_script, f"return {expression}")

    async def text(self, id):
        """Empty if it is hidden."""
        node = f"document.getElementById('{id}')"
        return await self.value(f"{node}?.checkVisibility() ? {node}.textContent : ''")

    async def shows(self, id, words):
        """With no `words`, that it is empty or hidden."""
        with trio.move_on_after(_PATIENCE_SECONDS):
            while not (words in (text := await self.text(id)) and (words or not text)):  # noqa: ASYNC110
                await trio.sleep(0.1)
            return
        pytest.fail(f"#{id} shows {text!r}, not {words!r}")

    async def colour(self, id, x, y):
        context = f"document.getElementById('{id}').getContext('2d')"
        return await self.value(f"[...{context}.getImageData({x}, {y}, 1, 1).data.slice(0, 3)]")


class Relay:
    """Between the browser and the site, so that the line can fail while the site lives on."""

    def __init__(self, port):
        self._port, self._is_cut, self._lines = port, False, []

    def cut(self):
        self._is_cut = True
        for line in self._lines:
            line.cancel()

    def mend(self):
        self._is_cut = False

    async def carry(self, near):
        async def copy(source, sink):
            with suppress(trio.BrokenResourceError):
                async for data in source:
                    await sink.send_all(data)
            line.cancel_scope.cancel()

        if not self._is_cut:
            with suppress(OSError):
                far = await trio.open_tcp_stream("127.0.0.1", self._port)
                async with far, trio.open_nursery() as line:
                    self._lines.append(line.cancel_scope)
                    line.start_soon(copy, near, far)
                    line.start_soon(copy, far, near)


@pytest.fixture
def page(tmp_path):
    with open_browser(tmp_path / "profile") as driver:
        driver.set_window_size(500, 900)
        yield Page(driver)


async def test_the_page_shows_the_bot_keeps_hostile_text_as_text_and_reconnects(page, tmp_path):
    async with open_stage(tmp_path) as stage:
        relay = Relay(stage.port)
        (door,) = await stage.nursery.start(
            partial(trio.serve_tcp, relay.carry, 0, host="127.0.0.1")
        )
        await stage.bot.eyes.prepare()
        home = f"http://127.0.0.1:{door.socket.getsockname()[1]}/"
        await page.open(home)
        await page.shows("trouble", "no token")
        await page.open(f"{home}#token={TOKEN}")
        await page.shows("link", "Live")
        assert await page.value("location.href") == home
        await shows_the_bot(page, stage)
        await keeps_text_as_text(page, stage)
        loaded = await page.value("performance.getEntriesByType('resource').map(e => e.name)")
        assert loaded and all(url.startswith(home) for url in loaded)
        assert [each for each in page.driver.get_log("browser") if each["level"] == "SEVERE"] == []
        await comes_back(page, stage, relay)

        stage.player.kick(KICK)
        await page.shows("link", "Bot offline")
        await page.shows("events", KICK)
        assert not await page.value("document.querySelector('iframe')")
        await page.value(
            "Object.assign(document.getElementById('bots'), {value: 'Idle'})"
            ".dispatchEvent(new Event('change'))"
        )
        await page.shows("bots", "Idle")
        await page.shows("trouble", "not in a world.")
        assert await page.value("location.search") == "?bot=Idle"
        await page.open("about:blank")


async def shows_the_bot(page, stage):
    await page.shows("name", NAME)
    await page.shows("health-text", "health 20")
    await page.shows("food-text", "food 20")
    await page.shows("map-note", "")
    await page.shows("frame-note", "")
    for red, green, blue in await page.colour("frame", 320, 355), await page.colour("map", 99, 99):
        assert green > max(red, blue)
    wild_logs(stage.server, BlockPos(2, 64, 0), BlockPos(2, 64, 3))
    await trio.sleep(0.3)
    job = await stage.bot.jobs.start("dig", {"item": "oak_log", "count": 4})
    await page.shows("goal", job.goal)
    await page.shows("count", "/ 4 items")
    await page.shows("items", "oak log")
    await stage.bot.jobs.stop("seen enough")
    await page.shows("goal", "None")


async def keeps_text_as_text(page, stage):
    stage.player.send(PlayerInfo((PlayerEntry(UUID(int=7), PLAYER, listed=True),)))
    stage.player.hear(PLAYER, UUID(int=7), CHAT)
    stage.player.give("diamond_sword", custom_name=ITEM)
    await page.shows("events", PLAYER + CHAT)
    await page.shows("items", ITEM)
    await page.shows("players", PLAYER)
    assert (
        await page.value("document.querySelectorAll('main :is(img, script, svg, i)').length") == 0
    )
    assert await page.value("window.ran") is None
    assert await page.value(
        "['events', 'items'].map(id => document.getElementById(id))"
        ".concat(document.documentElement).every(e => e.scrollWidth <= e.clientWidth)"
    )


async def comes_back(page, stage, relay):
    """After a dropped connection, then after a restart."""
    relay.cut()
    await page.shows("link", "Offline")
    await page.shows("trouble", "Trying again")
    stage.bot.events.add(EventKind.SYSTEM, "while it was away")
    relay.mend()
    await page.shows("events", "while it was away")
    await page.shows("link", "Live")
    shown = await page.text("events")
    assert (shown.count(PLAYER + CHAT), shown.count("while it was away")) == (1, 1)

    await stage.stop()
    await stage.start(token=f"another-{TOKEN}")
    await page.shows("trouble", "expired")
    await stage.stop()
    await stage.start()
    await page.shows("events", "mcbody restarted")
    await page.shows("trouble", "")
