"""`bot.menu`."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress

import attrs
import trio

from actors.body import Body
from actors.context import ACTING_FOR, BotContext
from actors.events import Clickable, quoted
from actors.game import UnknownName
from actors.inventory import choose, slot_of
from actors.menus import clicking
from actors.menus.clicking import Mouse
from actors.menus.following import Clicked, Following
from actors.menus.labels import LONGEST_LABEL, button_for, link_for
from actors.menus.page import Page, is_dressed, misleads
from actors.menus.watching import Watcher
from actors.runtime import BodyError, Catching, Priority, Reason, Unconfirmed, plain_failure
from actors.skills.items.replies import said_since
from actors.skills.items.windows import filled_menu
from actors.world import Progress
from actors.world.slots import HOTBAR, STORAGE, Window

READING_SECONDS = 30.0
"""How long a job waits for the next click in a menu that a call has shown."""
_CLICKING, _CLOSING = "clicking in a menu", "closing the menu"
_LOOK_FIRST = "show the menu, and choose again"
_OTHER_PAGE = "choose one of its labels; what you want may be on another page"
_OPEN_FIRST = "open a menu first, by using an item, an NPC or a block, or by a command"


class Menus:
    """Any window that a use, a command or the server has opened.

    It stays open until it is closed, or the body moves, turns or handles an item.
    """

    def __init__(self, context: BotContext, command: Callable[[str], Awaitable[object]]) -> None:
        self._context, self._command = context, command
        self._watcher = Watcher(context)

    @property
    def seen(self) -> Page | None:
        """The page that was last shown, opened or turned to, which a click is checked against."""
        return self._watcher.seen

    @property
    def why_gone(self) -> str | None:
        """What became of the latest menu, while none is open."""
        return None if self._context.world.slots.menu else self._watcher.why_gone()

    @property
    def links(self) -> list[Clickable]:
        """The parts of chat that run a command, from this stay's last five minutes."""
        return self._watcher.links

    async def show(self) -> Page | None:
        """The open menu, once its contents have come."""
        with self._watcher.call():
            window = await filled_menu(self._context.world)
            self._note_seen(page := self._watcher.read(window) if window else None)
        return page

    async def close(self) -> bool:
        """False if none was open. No server confirms a closing."""

        async def skill(body: Body) -> bool:
            if window := body.world.slots.menu:
                clicking.check_may_close(window)
                await body.close_window()
                await body.world.round_trip()
            return window is not None

        is_open = self._context.world.slots.menu is not None
        closed = is_open and await self._context.act(_CLOSING, skill)
        self._note_seen(None)
        return closed

    async def click(
        self,
        label: str | None = None,
        *,
        slot: int | None = None,
        button: Mouse = Mouse.LEFT,
        to: int | None = None,
        check: Callable[[str], Awaitable[None]] | None = None,
        progress: Progress | None = None,
    ) -> Clicked:
        """Click once, and return what followed. Raises `Unconfirmed` if nothing did.

        A real item goes into the inventory, or `to` a slot. With `to` or a shift, `label` may be
        one of our own items. A label that no menu has is looked for in `links`, and `check` may
        refuse its command by raising. If the page is no longer as `seen`, nothing is clicked.
        """
        mouse = _checked(label, slot, button, to)
        watcher, window = self._watcher, self._context.world.slots.menu
        with watcher.call():
            if window and not (window.slots and watcher.is_current):
                await self.show()
            page = watcher.seen
            if label and page and window and watcher.is_seen(window) and not window.offers:
                now = watcher.read(window)  # Plain items are what their label says.
                page = page if is_dressed(page) or is_dressed(now) else now
            if label and (slot := self._slot_for(label, page, mouse, to)) is None:
                clicked = await self._follow(label, mouse, to, check)
            else:
                assert slot is not None
                clicked = await self._press(page, slot, mouse, to, bool(label), progress)
            if not clicked.followed:
                did = f"clicked {quoted(clicked.label, 60)}"
                raise Unconfirmed(
                    f"we {did}, and nothing that we can see followed",
                    hint="it may have worked: read the recent events before clicking again",
                )
            stayed = {"world", "server"}.isdisjoint(clicked.followed)
            is_open = stayed and self._context.world.slots.menu
            self._note_seen((clicked.page or page) if is_open else None)
        return clicked

    @asynccontextmanager
    async def opening(self) -> AsyncIterator[None]:
        """Around a use or a command: a menu that it opens is then `seen`, and a job waits."""
        context = self._context
        if not context.in_world:
            yield
            return
        world, before, seq = context.world, context.world.slots.menu, context.events.last_seq

        def has_opened() -> bool:
            return context.in_world and context.world.slots.menu not in (None, before)

        async def stop_the_job() -> None:
            await world.until(has_opened)
            holder = context.body_lock.holder
            if holder and holder.priority <= Priority.JOB and not ACTING_FOR.get(None):
                async with context.body_lock.take(Priority.CALL, "reading a menu"):
                    await trio.lowlevel.checkpoint()

        with self._watcher.call(), plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(stop_the_job)
                try:
                    yield
                except Unconfirmed as error:
                    if not (lines := said_since(context.events, world, seq)):
                        raise
                    said = ", ".join(quoted(line, 200) for line in lines[:3])
                    why = f"{error.why}, but the server said {said}"
                    raise Unconfirmed(why, hint="judge by what it said") from None
                nursery.cancel_scope.cancel()
            if has_opened():
                await self.show()

    def _note_seen(self, page: Page | None) -> None:
        self._watcher.note_seen(page)
        if not ACTING_FOR.get(None):  # A plan goes straight on to its next step.
            self._context.body_lock.reserve(READING_SECONDS if page else 0)

    def _slot_for(self, label: str, page: Page | None, mouse: Mouse, to: int | None) -> int | None:
        if page is None or not self._watcher.is_current:
            # It was meant for the menu that is gone, not for a line of chat.
            if page and button_for(label, page.buttons):
                raise self._gone()
            return None
        puts = to is not None and to in page.slots
        if puts and (ours := self._our_slot(label)) is not None:
            return ours
        if button := button_for(label, page.buttons):
            return button.slot
        window = self._context.world.slots.menu
        if window and button_for(label, self._watcher.read(window).buttons):
            raise _changed()
        return self._our_slot(label) if mouse.shifted or to is not None else None

    def _our_slot(self, label: str) -> int | None:
        """As the window numbers it. A name means plain ones, as it does everywhere."""
        world = self._context.world
        with suppress(UnknownName):
            choice = choose(world, label)
            if (window := world.slots.menu) and world.slots.find(choice.item.name) is not None:
                slot = slot_of(world, choice.item, choice.singled)
                if slot in STORAGE or slot in HOTBAR:
                    return window.carried[slot - STORAGE.start]
        return None

    async def _press(
        self,
        page: Page | None,
        slot: int,
        mouse: Mouse,
        to: int | None,
        singled: bool,
        progress: Progress | None,
    ) -> Clicked:
        context, slots = self._context, [each for each in (slot, to) if each is not None]
        following, label = None, ""

        async def skill(body: Body) -> None:
            nonlocal following, label
            await clicking.put_down(body)
            window = self._window_showing(page, slots)
            assert page is not None
            label = _check_slots(window, page, slot, to, singled=singled)
            clicking.check(body.world, window, slot, mouse, to)
            following = Following(context, slots, self._watcher.ticking)
            hearing.enter_context(body.world.listening(following.hear))
            await clicking.click(body, window, slot, mouse, to)

        self._window_showing(page, slots)  # Before a job is interrupted for it.
        with ExitStack() as hearing:
            with Catching(Reason.OFFLINE, Reason.RESPAWNED) as moved:
                await context.act(_CLICKING, skill, progress)
            if following is None:
                raise moved.error or AssertionError("the skill did not run")
            clicked = await following.wait()
        if context.in_world and context.world.slots.cursor:  # The answer came late.
            await context.act(_CLICKING, clicking.put_down, progress)
            clicked = await following.wait()
        return attrs.evolve(clicked, label=label, slot=slot)

    def _window_showing(self, page: Page | None, slots: Sequence[int]) -> Window:
        world, watcher = self._context.world, self._watcher
        if (window := world.slots.menu) is None or page is None:
            raise self._gone()
        if world.slots.uncertain or not window.slots:
            raise BodyError(
                "the server has not sent this menu's items in a form that we can read",
                reason=Reason.CHANGED,
                hint="close the menu, and open it again",
            )
        if misleads(page, watcher.read(window), slots, watcher.ticking):
            raise _changed()
        return window

    def _gone(self) -> BodyError:
        why = self._watcher.why_gone() or "no menu is open"
        self._note_seen(None)
        return BodyError(why, reason=Reason.GONE, hint="open one by a use or a command")

    async def _follow(
        self,
        label: str,
        mouse: Mouse,
        to: int | None,
        check: Callable[[str], Awaitable[None]] | None,
    ) -> Clicked:
        context = self._context
        link = link_for(label, self.links) if mouse is Mouse.LEFT and to is None else None
        if link is None:
            state = "the open menu has none" if context.world.slots.menu else self.why_gone
            raise BodyError(
                f"nothing is labelled {quoted(label, 60)}: {state or 'no menu is open'}, and no "
                "recent line of chat runs a command by it",
                reason=Reason.NO_TARGET,
                hint=_OTHER_PAGE if context.world.slots.menu else _OPEN_FIRST,
            )
        command = "/" + link.command.strip().removeprefix("/")
        if check:
            await check(command)
        following = Following(context, (), self._watcher.ticking)
        with context.world.listening(following.hear):
            await self._command(command)
            self._watcher.forget_link(link)
            clicked = await following.wait()
        return attrs.evolve(clicked, label=link.label, command=command)


def _changed() -> BodyError:
    why = "the menu has changed since it was shown, so nothing was clicked"
    return BodyError(why, reason=Reason.CHANGED, hint=_LOOK_FIRST)


def _checked(label: str | None, slot: int | None, button: Mouse, to: int | None) -> Mouse:
    if button not in tuple(Mouse):
        problem = f"the buttons are {', '.join(Mouse)}"
    elif (label is None) == (slot is None) or (label is not None and not label.strip()):
        problem = 'a click takes either "label" or "slot"'
    elif len(label or "") > LONGEST_LABEL:
        problem = f'"label" has at most {LONGEST_LABEL} characters'
    elif to is not None and Mouse(button).shifted:
        problem = 'with a shift the server chooses where it goes, so leave out "to"'
    else:
        return Mouse(button)
    raise BodyError(problem, reason=Reason.BAD_ARGUMENT, hint="correct the arguments")


def _check_slots(window: Window, page: Page, slot: int, to: int | None, *, singled: bool) -> str:
    """Return what `slot` is called. Raises `BodyError`."""
    stated = window.slots[: len(window.inner) + len(window.carried)]
    ours = window.slots[slot] if slot in window.carried else None
    button = page.button(slot)
    if not (button or 0 <= slot < len(stated)) or not (to is None or 0 <= to < len(stated)):
        why = f"this menu's slots, with ours, run from 0 to {len(stated) - 1}"
        raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint=_LOOK_FIRST)
    if ours and ours.is_precious and not singled:
        raise BodyError(
            f"slot {slot} holds our own named, enchanted or custom {ours.name}",
            reason=Reason.NOT_ALLOWED,
            hint='single it out by "label": its own name, or "slot 12" as the inventory has it',
        )
    return (button.label or button.item) if button else ours.name if ours else f"slot {slot}"
