"""What followed a click."""

from collections import Counter
from collections.abc import Collection, Mapping

import attrs
import trio

from actors.connection import Phase
from actors.context import BotContext
from actors.game import Vec3
from actors.menus.page import Page, changed_slots, is_dressed, page_of
from actors.protocol import messages as m
from actors.runtime import TICK, Priority
from actors.skills.items.replies import said_since

_FIRST_SIGN_SECONDS, _LONGEST_SECONDS, _ARRIVING_SECONDS = 2.0, 4.0, 3.0
_AT_REST_SECONDS, _MORE_TO_COME_SECONDS = 0.4, 1.0
"""A line of chat or a closing is often followed by a teleport, or by the next page."""
_LEAST_TELEPORT = 1.0


@attrs.frozen(kw_only=True)
class Clicked:
    label: str = ""
    """The label or the item that was clicked."""
    slot: int | None = None
    command: str | None = None
    """What a part of chat ran."""
    followed: tuple[str, ...] = ()
    """Of "page", "closed", "chat", "items", "experience", "teleport", "world" and "server"."""
    page: Page | None = None
    """The open menu, unless it is just as it was."""
    chat: tuple[str, ...] = ()
    """The server's lines, which need not be about the click."""
    gained: Mapping[str, int] = attrs.Factory(dict)
    lost: Mapping[str, int] = attrs.Factory(dict)
    levels: int = 0
    experience: int = 0
    """Points gained, or if negative spent."""
    position: Vec3 | None = None
    """Where the server has put us."""


class Following:
    """Made just before a click on `slots`. Use `hear` with `World.listening`."""

    def __init__(
        self, context: BotContext, slots: Collection[int], ticking: Collection[int]
    ) -> None:
        self._context, self._clicked, self._ticking = context, slots, set(ticking)
        self._world = world = context.world
        self._slots, self._window = world.slots, world.slots.menu
        self._page, self._ours = self._read_page(), self._read_ours()
        self._carried, self._seq = world.slots.all_carried(), context.events.last_seq
        self._level, self._experience = world.vitals.level, world.vitals.experience
        self._position, self._teleported = world.pose.position, False
        self._began = trio.current_time()

    def hear(self, message: m.Message) -> None:
        if isinstance(message, m.Teleport):
            self._teleported |= self._world.pose.position.distance(self._position) > _LEAST_TELEPORT

    async def wait(self) -> Clicked:
        """Until it has come to rest. Raises `Disconnected` if we were thrown out."""
        scaled, now = self._world.pace.scaled, trio.current_time
        end = max(self._began + scaled(_FIRST_SIGN_SECONDS), now() + _AT_REST_SECONDS)
        latest, signs = max(self._began + scaled(_LONGEST_SECONDS), end), Clicked()
        while self._stayed():
            clicked = self._so_far()
            if clicked.followed and (news := attrs.evolve(clicked, page=None)) != signs:
                is_whole = {"items", "teleport"}.intersection(clicked.followed) or (
                    "page" in clicked.followed and clicked.page and clicked.page.buttons
                )
                rest = _AT_REST_SECONDS if is_whole else _MORE_TO_COME_SECONDS
                signs, end = news, min(now() + scaled(rest), latest)
            if now() >= end:
                return clicked
            await trio.sleep(2 * TICK)
        return await self._arrive()

    def _stayed(self) -> bool:
        context = self._context
        return context.in_world and context.world.slots is self._slots

    async def _arrive(self) -> Clicked:
        """What we carry there says nothing about the click."""
        context = self._context
        is_on_the_way = await has_switched(context) and not context.in_world
        world = None if is_on_the_way else context.world  # After a kick it raises, and says why.
        chat = said_since(context.events, self._world, self._seq)
        where = "world" if world is self._world else "server"
        followed = ("chat", where) if chat else (where,)
        position = world.pose.position if world else None
        return Clicked(followed=followed, chat=chat, position=position)

    def _so_far(self) -> Clicked:
        world, page = self._world, self._read_page()
        chat = said_since(self._context.events, world, self._seq)
        holder = self._context.body_lock.holder
        is_at_work = holder is not None and holder.priority is Priority.JOB
        carried = self._carried if is_at_work else world.slots.all_carried()
        levels = world.vitals.level - self._level
        experience = world.vitals.experience - self._experience
        signs = {
            "page": page and self._has_turned(page),
            "closed": self._window and not page and self._window.closed_for is None,
            "chat": chat,
            "items": carried != self._carried or (page and self._ours != self._read_ours()),
            "experience": levels or experience,
            "teleport": self._teleported,
        }
        return Clicked(
            followed=tuple(sign for sign, shown in signs.items() if shown),
            page=page if signs["page"] or page != self._page else None,
            chat=chat,
            gained=dict(carried - self._carried),
            lost=dict(Counter(self._carried) - carried),
            levels=levels,
            experience=experience,
            position=world.pose.position if self._teleported else None,
        )

    def _has_turned(self, page: Page) -> bool:
        old, window = self._page, self._slots.menu
        if old is None or window is None or old.title != page.title:
            return True
        changed = changed_slots(old, page, self._ticking)
        if is_dressed(old) or window.offers:
            return bool(changed) or (window is not self._window and not self._ticking)
        return window is not self._window or not changed.isdisjoint(self._clicked)

    def _read_page(self) -> Page | None:
        window = self._slots.menu
        return page_of(window, self._world.redact) if window else None

    def _read_ours(self) -> object:
        """The clicked slots that are our own."""
        window = self._window
        return window and [window.slots[slot] for slot in self._clicked if slot in window.carried]


async def has_switched(context: BotContext) -> bool:
    """After leaving a world, wait a moment for the next. False if the connection has ended."""
    with trio.move_on_after(_ARRIVING_SECONDS):
        while True:
            await trio.sleep(TICK)
            state = context.connection()
            if state.reconnecting or state.phase in (Phase.OFFLINE, Phase.LEAVING):
                return False
            if context.in_world and context.world.arrival.settled:
                break
    return True
