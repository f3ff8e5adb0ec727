"""Watching the bot's view, and writing `visual_change` events."""

import logging
import math
from collections import deque

import trio

from actors import BodyError, Cause, Disconnected, EventKind
from actors.eyes import Frame, Lookout, Picture, Region
from gateway.common.quoting import word
from gateway.pictures.eyes import ready_eyes
from gateway.pictures.frames import FrameSource, NoFrame
from gateway.pictures.vision_model import Describer
from gateway.session.session import Session

WIDTH, HEIGHT, DISTANCE = 320, 180, 56
INTERVAL_SECONDS = 2.0
BUSY_SHARE = 0.1
"""Of the time. A slow machine looks less often."""
MOST_A_FRAME, MOST_A_MINUTE = 3, 12
REPEAT_SECONDS = 30.0
"""One cell, or one mob, is reported once in this time."""
RETRY_SECONDS = 30.0
"""A frame source that failed is left alone for so long."""

_VERBS = {"relit": "changed in light or colour"}

logger = logging.getLogger(__name__)


class Watcher:
    """Raises `Misuse` if a variable makes no sense."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._source = FrameSource.from_environment(session.environment.variables)
        self._describer = Describer.from_environment(session.environment.variables)
        self._lookout = Lookout()
        self._origin: object = None
        self._retry_at = -math.inf
        self._trouble: str | None = None
        self._reported: deque[tuple[float, object]] = deque(maxlen=MOST_A_MINUTE)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                started = trio.current_time()
                try:
                    await self.look(nursery)
                except Disconnected:
                    self._lookout.forget()
                except BodyError as error:
                    logger.info("change detection waits: %s", error.why)
                spent = trio.current_time() - started
                await trio.sleep(max(INTERVAL_SECONDS, spent / BUSY_SHARE) - spent)

    async def look(self, nursery: trio.Nursery) -> None:
        """Once. A description is waited for in `nursery`, so that it holds up no other event."""
        bot = self._session.bot
        eyes = await ready_eyes(self._session)
        scene, camera = eyes.scene(), eyes.camera(WIDTH, HEIGHT, distance=DISTANCE)
        taken_at, login = trio.current_time(), bot.connection.online_since
        picture = await self._picture(await eyes.render(scene, camera))
        frame = picture.frame
        origin = login, eyes.style, picture.rgb is frame.rgb, picture.depth is frame.depth
        if origin != self._origin:
            self._origin = origin
            self._lookout.forget()
        regions = await self._lookout.compare(picture, taken_at, eyes.clicks)
        for region in [region for region in regions if self._is_news(region)][:MOST_A_FRAME]:
            if len(self._reported) == MOST_A_MINUTE and taken_at - self._reported[0][0] < 60:
                break
            self._reported.append((taken_at, _subject(region)))
            if self._describer and self._describer.take_turn():
                nursery.start_soon(self._describe, self._describer, picture, region)
            else:
                self._report(words(region))

    async def _picture(self, frame: Frame) -> Picture:
        bot = self._session.bot
        if self._source is None or trio.current_time() < self._retry_at:
            return Picture.of(frame)
        try:
            got = await self._source.fetch(
                frame.scene, frame.camera, "changes", bot.connection.name
            )
        except NoFrame as error:
            self._retry_at = trio.current_time() + RETRY_SECONDS
            if error.why != self._trouble:
                text = f"{error.why}, so change detection uses our own renderer"
                bot.events.add(EventKind.LIFECYCLE, text, topic="frame-source")
            self._trouble = error.why
            return Picture.of(frame)
        self._trouble = None
        return Picture.of(frame, got.rgb, got.depth)

    def _is_news(self, region: Region) -> bool:
        since = trio.current_time() - REPEAT_SECONDS
        return not any(at > since and what == _subject(region) for at, what in self._reported)

    async def _describe(self, describer: Describer, picture: Picture, region: Region) -> None:
        self._report(f"{words(region)}; {await describer.describe(picture, region)}")

    def _report(self, text: str) -> None:
        bot = self._session.bot
        event = bot.events.add(EventKind.VISUAL_CHANGE, text)
        bot.watchdog.trigger(Cause.VISUAL_CHANGE, text, event)


def words(region: Region) -> str:
    """The box is in hundredths, so that it fits a picture of any size."""
    left, top, right, bottom = region.box
    across = ("left", "centre", "right")[3 * (left + right) // (2 * WIDTH)]
    down = ("upper ", "", "lower ")[3 * (top + bottom) // (2 * HEIGHT)]
    return (
        f"{word(region.name or 'something')} {_VERBS.get(region.kind, region.kind)} at "
        f"{region.cell}, {down}{across} of the view (x {100 * left // WIDTH}-"
        f"{100 * right // WIDTH}%, y {100 * top // HEIGHT}-{100 * bottom // HEIGHT}%)"
    )


def _subject(region: Region) -> object:
    return region.cell if region.entity is None else region.entity
