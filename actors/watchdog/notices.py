"""Logging what a player could not miss on the screen, without its countdowns and animations."""

import math
import re
from collections.abc import Hashable
from typing import NoReturn

import attrs
import trio

from actors.events import EventKind, EventLog
from actors.protocol import messages as m
from actors.runtime.text import LONGEST_TEXT
from actors.world import World

_GLANCE_SECONDS = 0.25
_STEADY_SECONDS, _RESTLESS_SECONDS = 0.5, 3.0
"""A text is told once it has stood so long. An animation is told once, after so long."""
_NEWS_AGAIN = {"title": 60.0, "action bar": 60.0, "boss bar": 900.0, "book": 60.0}
"""For each source, the seconds that a text must have been away. Boss bars rotate notices."""
_BURST, _SECONDS_EACH = 5, 30.0
_MOST_REMEMBERED = 256
_WORD = re.compile(r"[^\W\d_]+")
_COUNTED = re.compile(r"\d[\d.,:]* ?(?:(?:second|minute|hour|sec|min)s?\b|[smhd]\b)?")


@attrs.define
class _Showing:
    """What one place on the screen has."""

    text: str
    gist: str
    changed_at: float
    restless_since: float
    """When the changes began that have followed each other ever since."""
    told: bool = False
    told_restless: bool = False


class Notices:
    """`hear` listens to the world, and `run` looks at the screen while it changes."""

    def __init__(self, world: World, events: EventLog) -> None:
        self._world, self._events = world, events
        self._changed = trio.Event()
        self._showing: dict[tuple[str, Hashable], _Showing] = {}
        self._last_seen: dict[tuple[str, str], float] = {}
        self._due = dict.fromkeys(_NEWS_AGAIN, -math.inf)
        """When each source will have its whole burst again."""

    def hear(self, message: m.Message) -> None:
        screen = self._world.screen
        match message:
            case m.Title() if any(screen.title):
                self._show("title", " / ".join(filter(str.strip, screen.title)))
            case m.SystemChat(overlay=True):
                self._show("action bar", message.text)
            case m.BossBar() if bar := screen.boss_bars.get(message.id):
                self._show("boss bar", bar.title, message.id)
            case m.BossBar():
                self._showing.pop(("boss bar", message.id), None)
            case m.OpenBook() if screen.book and screen.book.book:
                self._show(
                    "book", " / ".join((screen.book.shown_name or "", *screen.book.book.pages[:2]))
                )

    async def run(self) -> NoReturn:
        while True:
            await self._changed.wait()
            await trio.sleep(_GLANCE_SECONDS)
            for (source, _), showing in self._showing.items():
                if not showing.told:
                    self._consider(source, showing)
            if all(showing.told for showing in self._showing.values()):
                self._changed = trio.Event()

    def _show(self, source: str, text: str, place: Hashable = None) -> None:
        if not text.strip():
            return
        now, before = trio.current_time(), self._showing.get((source, place))
        gist = " ".join(_WORD.findall(_COUNTED.sub("", text[:LONGEST_TEXT].casefold())))
        if before and before.gist == gist and (not before.told or self._is_old(source, gist)):
            before.text = text
            if before.told:
                self._remember(source, gist)
            return
        showing = self._showing[source, place] = _Showing(text, gist, now, now)
        if before and now - before.changed_at < _STEADY_SECONDS:
            showing.restless_since = before.restless_since
            showing.told_restless = before.told_restless
        self._changed.set()

    def _consider(self, source: str, showing: _Showing) -> None:
        now = trio.current_time()
        is_steady = now - showing.changed_at >= _STEADY_SECONDS
        if not is_steady and (
            showing.told_restless or now - showing.restless_since < _RESTLESS_SECONDS
        ):
            return
        if not self._is_old(source, showing.gist):
            due = max(self._due[source], now) + _SECONDS_EACH
            if due > now + _BURST * _SECONDS_EACH:
                return
            self._due[source] = due
            self._events.add(EventKind.DISPLAY, f"{source}: {self._world.redact(showing.text)}")
        showing.told, showing.told_restless = True, not is_steady
        self._remember(source, showing.gist)

    def _is_old(self, source: str, gist: str) -> bool:
        seen = self._last_seen.get((source, gist), -math.inf)
        return trio.current_time() - seen < _NEWS_AGAIN[source]

    def _remember(self, source: str, gist: str) -> None:
        self._last_seen.pop((source, gist), None)
        self._last_seen[source, gist] = trio.current_time()
        if len(self._last_seen) > _MOST_REMEMBERED:
            del self._last_seen[next(iter(self._last_seen))]
