"""Keeping track of menus between calls, and telling of those that nobody asked for."""

import math
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import trio

from actors.body import BodyParts
from actors.context import BotContext
from actors.events import Clickable, Event, EventKind, quoted
from actors.game import Stack
from actors.menus.clicking import drops_on_closing, threat_to_room
from actors.menus.page import Page, Redact, page_of
from actors.protocol import messages as m
from actors.runtime import Signal
from actors.runtime.text import shortened
from actors.skills.items.windows import filled_menu
from actors.watchdog import Cause
from actors.world import World
from actors.world.slots import Slots, Window

TOPIC = "menu"
_TICKING_CHANGES, _MOST_LINKS = 3, 128
_LINK_SECONDS, _REOPENING_SECONDS = 300.0, 1.0
_BETWEEN_EVENTS_SECONDS, _REPEAT_SECONDS = 10.0, 300.0


class Watcher:
    """It outlives every stay."""

    def __init__(self, context: BotContext) -> None:
        self._context = context
        self.seen: Page | None = None
        """The page that a click is checked against."""
        self._seen_in: Window | None = None
        self._latest: tuple[Window, Slots] | None = None
        self._stacks: list[Stack | None] = []
        self._changes = Counter[int]()
        self._reopened, self._closed_at = False, -math.inf
        """The latest took the place of another at once, as when a plugin refreshes a page."""
        self._calls, self._call_ended = 0, Signal()
        self._redact: Redact = context.settings.connection.redact
        self._links = deque[tuple[float, Clickable]](maxlen=_MOST_LINKS)
        context.events.keepers.append(self._note_links)
        context.session_tasks["watching for menus"] = self._run
        context.session_tasks["keeping room for a menu's items"] = self._keep_room

    @property
    def ticking(self) -> set[int]:
        """The slots that keep changing by themselves, as a count of players does."""
        return {slot for slot, times in self._changes.items() if times >= _TICKING_CHANGES}

    @property
    def is_current(self) -> bool:
        """Whether a caller may believe that the page it saw is still open."""
        return self._seen_in is not None and self._seen_in.closed_for is None

    @property
    def links(self) -> list[Clickable]:
        oldest = trio.current_time() - _LINK_SECONDS
        return list(dict.fromkeys(link for at, link in self._links if at >= oldest))

    def forget_link(self, link: Clickable) -> None:
        """Or the next question's "Yes" would be ambiguous."""
        self._links = deque((each for each in self._links if each[1] != link), _MOST_LINKS)

    def _note_links(self, event: Event) -> None:
        self._links.extend((trio.current_time(), link) for link in event.clickable if link.runs)

    def is_seen(self, window: Window) -> bool:
        return window is self._seen_in

    @contextmanager
    def call(self) -> Iterator[None]:
        """A call is waiting for a menu, and will tell of it."""
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            self._call_ended.fire()

    def read(self, window: Window) -> Page:
        return page_of(window, self._redact)

    def note_seen(self, page: Page | None) -> None:
        self.seen, self._seen_in = page, self._context.world.slots.menu if page else None

    def why_gone(self) -> str | None:
        """What became of the latest menu, if there was one."""
        if self._latest is None:
            return None
        window, slots = self._latest
        if window.closed_for:
            why = f"we closed it for {quoted(window.closed_for, 60)}"
        elif slots.open is window:
            why = "we respawned, or went to another world or server"
        else:
            why = "the server closed it"
        return f"the menu {quoted(self.read(window).title)} is gone: {why}"

    async def _run(self, parts: BodyParts) -> NoReturn:
        self._redact = parts.world.redact
        try:
            await self._watch(parts.world)
        finally:
            self._links.clear()  # On another server they would mean something else.

    async def _keep_room(self, parts: BodyParts) -> NoReturn:
        """Close a menu while the server can still hand back what lies in it."""
        world = parts.world
        while True:
            await world.watch_for(lambda: world.slots.menu)
            await world.until(lambda: threat_to_room(world) or not world.slots.menu)
            if (drop := threat_to_room(world)) and (window := world.slots.menu):
                parts.inventory.leave_window("keeping its items' room from a drop nearby")
                text = (
                    f"we closed the menu {quoted(self.read(window).title, 60)} and took back what "
                    f"lay in it, since picking up the {drop.name} nearby would leave it no room"
                )
                event = self._context.events.add(EventKind.LIFECYCLE, text, topic=TOPIC)
                self._context.watchdog.trigger(Cause.WARNING, text, event)

    async def _watch(self, world: World) -> NoReturn:
        told, title, told_at = None, None, -math.inf

        def is_new() -> bool:
            latest = self._latest
            return latest is not None and latest[1] is world.slots and latest[0] is not told

        with world.listening(lambda message: self._hear(world, message)):
            self._hear(world, None)  # One may have opened as we joined.
            while True:
                await world.watch_for(is_new)
                await filled_menu(world)
                await self._call_ended.until(lambda: not self._calls)
                assert self._latest is not None
                told = self._latest[0]
                page = self.read(told)
                is_refresh = self._reopened and self.seen and self.seen.title == page.title
                if told is self._seen_in or is_refresh:
                    continue
                if not self.is_current:
                    self.seen, self._seen_in = page, told
                if page.title != title or trio.current_time() - told_at > _REPEAT_SECONDS:
                    title, told_at = page.title, trio.current_time()
                    self._tell(page, is_open=world.slots.open is told)
                    await trio.sleep(_BETWEEN_EVENTS_SECONDS)

    def _hear(self, world: World, message: m.Message | None) -> None:
        if not isinstance(message, m.OpenWindow | m.WindowItems | m.SetSlot | m.CloseWindow | None):
            return
        if (window := world.slots.menu) is None:
            if isinstance(message, m.CloseWindow):
                self._closed_at = trio.current_time()
                self._context.body_lock.reserve(0)
                self._tell_of_drops(world)
            return
        if isinstance(message, m.OpenWindow):
            self._reopened = trio.current_time() - self._closed_at < _REOPENING_SECONDS
            self._closed_at = math.inf
        if self._latest is None or self._latest[0].title != window.title:
            self._stacks, self._changes = [], Counter()
        self._latest = window, world.slots
        if window.slots:
            before, self._stacks = self._stacks, list(window.slots)
            for slot, (old, new) in enumerate(zip(before, self._stacks, strict=False)):
                if old and new and old is not new and old != new and not self._calls:
                    self._changes[slot] += 1

    def _tell_of_drops(self, world: World) -> None:
        """Things that are picked up can take the room of what lies in a grid."""
        window, slots = self._latest or (None, None)
        if window and slots is world.slots and self._stacks and drops_on_closing(window):
            self._stacks = []  # Once, though both sides may close it.
            text = (
                f"the menu {quoted(self.read(window).title, 60)} closed while the inventory had "
                "no room for all that lay in it, so the server drops the rest at our feet"
            )
            event = self._context.events.add(EventKind.LIFECYCLE, text, topic=TOPIC)
            self._context.watchdog.trigger(Cause.WARNING, text, event)

    def _tell(self, page: Page, *, is_open: bool) -> None:
        heading = f"the server opened the menu {quoted(page.title, 60)}"
        heading += "" if is_open else ", which has been closed since"
        buttons = [
            quoted(button.label or button.item, 40)
            + "".join(f" ({quoted(line, 40)})" for line in button.lore[:1])
            for button in page.buttons
            if not button.is_filler
        ]
        text = shortened(f"{heading}: {', '.join(buttons) or 'empty'}")
        event = self._context.events.add(EventKind.LIFECYCLE, text, topic=TOPIC)
        if is_open:
            self._context.watchdog.trigger(Cause.WARNING, text, event)
