"""What the server draws over the game: a title, boss bars and an open book."""

import math
from collections.abc import Callable
from uuid import UUID

import attrs
import trio

from actors.game import Stack
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.world.part import WorldPart
from actors.world.slots import OFF_HAND, Slots

MOST_BOSS_BARS = 32
_USUAL_TIMES = (10, 70, 20)


@attrs.frozen
class BossBar:
    title: str
    progress: float
    """From 0 to 1."""


class Screen(WorldPart):
    handles = (m.Title, m.TitleTimes, m.ClearTitles, m.BossBar, m.OpenBook)

    def __init__(self, slots: Callable[[], Slots]) -> None:
        self._slots = slots
        self.boss_bars: dict[UUID, BossBar] = {}
        self.book: Stack | None = None
        """The last that the server opened. Plugins lend one for that moment only."""
        self.book_edited_at = -math.inf
        """When we last sent an edit, since servers ration those."""
        self._title = ("", "")
        self._next_subtitle = ""
        self._times: tuple[int, ...] = _USUAL_TIMES
        self._fades_at = -math.inf

    @property
    def title(self) -> tuple[str, str]:
        """With its subtitle, until they fade."""
        return self._title if self._is_showing else ("", "")

    @property
    def _is_showing(self) -> bool:
        return trio.current_time() < self._fades_at

    def apply(self, message: m.Message) -> None:
        match message:
            case m.Title(subtitle=True) if self._is_showing:
                self._title = self._title[0], message.text
            case m.Title(subtitle=True):
                self._next_subtitle = message.text
            case m.Title():
                self._title = message.text, self._next_subtitle or self.title[1]
                self._next_subtitle = ""
                self._show()
            case m.TitleTimes():
                given = zip(attrs.astuple(message), self._times, strict=True)
                self._times = tuple(new if new >= 0 else old for new, old in given)
                if self._is_showing:
                    self._show()
            case m.ClearTitles():
                self._next_subtitle, self._fades_at = "", -math.inf
                self._times = _USUAL_TIMES if message.reset_times else self._times
            case m.BossBar():
                self._change_bar(message)
            case m.OpenBook():
                stack = self._slots()[OFF_HAND] if message.off_hand else self._slots().held
                self.book = stack if stack and stack.book else self.book

    def _show(self) -> None:
        self._fades_at = trio.current_time() + sum(self._times) * TICK

    def _change_bar(self, change: m.BossBar) -> None:
        bars, title, progress = self.boss_bars, change.title, change.progress
        if title is None and progress is None:
            bars.pop(change.id, None)
        elif old := bars.get(change.id):
            bars[change.id] = BossBar(
                old.title if title is None else title,
                old.progress if progress is None else progress,
            )
        elif title is not None and progress is not None and len(bars) < MOST_BOSS_BARS:
            bars[change.id] = BossBar(title, progress)
