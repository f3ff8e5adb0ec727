"""All that one bot has to show."""

import io
import math
import re
import secrets
from collections.abc import Awaitable, Callable, Collection
from functools import partial

import trio

from actors import BodyError, EventKind
from actors.eyes import Frame
from actors.runtime import off_loop, supervise
from actors.survey import Scope
from gateway.live import messages
from gateway.live.messages import BadRequest, Message, Topic
from gateway.live.sources import Pacer, Source
from gateway.live.state import pose_of, state_of
from gateway.pictures.eyes import ready_eyes
from gateway.session.session import Session
from gateway.tools.shared.memories import event_row

WIDTH, HEIGHT = 640, 360
DISTANCE = 64
"""mc_observe's default, so that the two share their lit terrain."""
MAP_RADIUS, MAP_SCALE = 32, 5
STATE_SECONDS, FRAME_SECONDS, MAP_SECONDS = 0.25, 0.1, 1.0
_READY_SECONDS = 5.0
_CURSOR = re.compile(r"([0-9a-f]{12})-([0-9]{1,18})")


class Channel:
    def __init__(self, session: Session, pacer: Pacer) -> None:
        self._session, self._bot, self._pacer = session, session.bot, pacer
        self.log = session.bot.events
        self._run_id = secrets.token_hex(6)
        self._ready_until = -math.inf
        self.sources = {
            Topic.STATE: Source(self._state, STATE_SECONDS),
            Topic.FRAME: Source(partial(_or_why_not, Topic.FRAME, self._frame), FRAME_SECONDS),
            Topic.MAP: Source(partial(_or_why_not, Topic.MAP, self._map), MAP_SECONDS),
        }

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for topic, source in self.sources.items():
                nursery.start_soon(supervise, f"the live {topic}", source.run)

    @property
    def cursor(self) -> str:
        """After the newest event."""
        return f"{self._run_id}-{self.log.last_seq}"

    def place_of(self, cursor: str) -> int | None:
        """None if it is of another process or bot. Raises `BadRequest`."""
        match = _CURSOR.fullmatch(cursor)
        if match and match[1] != self._run_id:
            return None
        if not match or int(match[2]) > self.log.last_seq:
            raise BadRequest('"cursor" is not one that the feed gave')
        return int(match[2])

    def events(self, kinds: Collection[EventKind], since: int, *, restarted: bool) -> str:
        """Up to `cursor`. The model still finds them unread."""
        rows = [
            {"seq": event.seq, "topic": event.topic} | event_row(event)
            for event in self.log.recent(kinds, since)
        ]
        missed = self.log.missed(kinds, since)
        return messages.text(
            Topic.EVENTS, events=rows, cursor=self.cursor, missed=missed, restarted=restarted
        )

    async def _state(self) -> Message:
        return state_of(self._bot)

    async def _frame(self) -> Message:
        bot, eyes = self._bot, self._bot.eyes
        if trio.current_time() >= self._ready_until:
            await ready_eyes(self._session)
            await eyes.fetch_skins(DISTANCE)
            self._ready_until = trio.current_time() + _READY_SECONDS
        async with self._pacer.turn():
            pose, camera = pose_of(bot.status()), eyes.camera(WIDTH, HEIGHT, distance=DISTANCE)
            data = await off_loop(partial(_jpeg, await eyes.render(eyes.scene(), camera)))
        return messages.picture(Topic.FRAME, "image/jpeg", data, **pose)

    async def _map(self) -> Message:
        async with self._pacer.turn():
            pose = pose_of(self._bot.status())
            drawn = await self._bot.survey.map(Scope(radius=MAP_RADIUS))
            return messages.picture(Topic.MAP, "image/png", await drawn.png(MAP_SCALE), **pose)


async def _or_why_not(topic: Topic, draw: Callable[[], Awaitable[Message]]) -> Message:
    try:
        return await draw()
    except BodyError as error:
        return messages.text("unavailable", topic=topic, reason=error.reason, why=error.why)


def _jpeg(frame: Frame) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(frame.rgb).save(file, "JPEG", quality=85, subsampling=0)
    return file.getvalue()
