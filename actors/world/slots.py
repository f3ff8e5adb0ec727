"""Our inventory and the open window, as the server last stated them. We predict nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import attrs

from actors.game import BlockPos, GameData, Stack
from actors.game.components import Components
from actors.game.menus import own_slots
from actors.protocol import messages as m
from actors.world.part import WorldPart

WORKTOPS = (
    *("crafting", "enchantment", "anvil", "smithing", "grindstone", "loom", "stonecutter"),
    *("cartography_table", "merchant"),
)
"""Menus that keep nothing: closing one hands back what lies in it."""

HEAD, CHEST, LEGS, FEET = range(5, 9)
STORAGE = range(9, 36)
HOTBAR = range(36, 45)
OFF_HAND = 45
CARRIED = (*HOTBAR, *STORAGE)
"""The slots that take picked-up items, in the order they fill."""
_SHARED = len(CARRIED)


@attrs.define(eq=False)
class Window:
    """Window 0 is the inventory. In each, `STORAGE` and `HOTBAR` follow its own slots."""

    id: int
    own_slots: int | None
    """None for a mod's window, until its contents show its size."""
    title: str = ""
    state_id: int = 0
    slots: list[Stack | None] = attrs.Factory(list)
    menu: str | None = None
    """Such as "furnace" or "generic_9x3". None for the inventory and for one that has no name."""
    at: BlockPos | None = None
    """The block that we used to open it."""
    properties: dict[int, int] = attrs.Factory(dict)
    unread: set[int] = attrs.Factory(set)
    """The slots whose last statement we could not read. They keep what they held before."""
    offers: tuple[m.Offer, ...] = ()
    ours_first: bool = False
    """A mod has put `STORAGE` and `HOTBAR` before its own slots."""
    is_menu: bool = False
    """No skill is working in it, so it stays open until it is closed or the body is needed."""
    is_filled: bool = False
    """Its first contents have come to rest."""
    carrier_at: BlockPos | None = None
    """Where the cart, boat or animal stood whose load it shows."""
    closed_for: str | None = None
    """What we closed it for."""

    @property
    def inner(self) -> range:
        """The slots that are not our inventory's."""
        start = _SHARED * self.ours_first
        return range(start, start + (self.own_slots or 0))

    @property
    def carried(self) -> range:
        """`STORAGE` and `HOTBAR`, as this window numbers them."""
        start = 0 if self.ours_first else self.inner.stop
        return range(start, start + _SHARED)

    def stacks(self, slots: Iterable[int]) -> Iterator[tuple[int, Stack]]:
        return ((slot, stack) for slot in slots if (stack := self.slots[slot]) is not None)

    def totals(self, slots: Iterable[int]) -> Counter[str]:
        return totals_of(stack for _, stack in self.stacks(slots))

    def materials(self) -> Counter[str]:
        """The plain items on our side."""
        return totals_of(stack for _, stack in self.stacks(self.carried) if not stack.is_precious)


def totals_of(stacks: Iterable[Stack | None]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for stack in filter(None, stacks):
        totals[stack.name] += stack.count
    return totals


class Slots(WorldPart):
    handles = (
        *(m.WindowItems, m.SetSlot, m.SetInventorySlot, m.SetCursor, m.SelectHotbar),
        *(m.OpenWindow, m.WindowProperty, m.Offers, m.CloseWindow, m.Undecoded, m.Renumbered),
    )

    def __init__(self, game: GameData, of_others: Counter[str] | None = None) -> None:
        self._game = game
        self.of_others = Counter[str]() if of_others is None else of_others
        """What the server handed us as we passed somebody's drops. We only look after it."""
        self.own = Window(0, STORAGE.start, slots=[None] * (OFF_HAND + 1))
        self.open: Window | None = None
        self.opening: BlockPos | None = None
        """The block that we are using, to which the next window belongs."""
        self.touching: BlockPos | None = None
        """The same for `Window.carrier_at`."""
        self._closed: Window | None = None
        """Answers to our last clicks in it may follow its closing, and are not said again."""
        self.cursor: Stack | None = None
        self.selected = 0
        self.stated = False
        """The server has sent the whole inventory since we joined or respawned."""
        self.cursor_unread = False

    def __getitem__(self, slot: int) -> Stack | None:
        return self.own.slots[slot]

    @property
    def uncertain(self) -> bool:
        """An update could not be read, so some slots may be out of date."""
        return self.top_is_uncertain or bool(self.own.unread)

    @property
    def top_is_uncertain(self) -> bool:
        return self.cursor_unread or bool(self.top.unread)

    @property
    def top(self) -> Window:
        """The one that clicks go to."""
        return self.open or self.own

    @property
    def menu(self) -> Window | None:
        return self.open if self.open and self.open.is_menu else None

    @property
    def has_loose_items(self) -> bool:
        top = self.top
        inner = top.slots[: HEAD if top is self.own else top.own_slots]
        return self.cursor is not None or (top.menu in (None, *WORKTOPS) and any(inner))

    @property
    def held_slot(self) -> int:
        return HOTBAR[self.selected]

    @property
    def held(self) -> Stack | None:
        return self[self.held_slot]

    def stacks(self, slots: Sequence[int] = (*CARRIED, OFF_HAND)) -> Iterator[tuple[int, Stack]]:
        return ((slot, stack) for slot in slots if (stack := self[slot]) is not None)

    def materials(self) -> Counter[str]:
        """What we may use up: our own plain items."""
        return totals_of(s for _, s in self.stacks() if not s.is_precious) & self.owned()

    def totals(self) -> Counter[str]:
        """What a plan can count on: `materials` and precious gear, but none about to break."""
        sound = (s for _, s in self.stacks() if not s.is_about_to_break)
        counted = totals_of(s for s in sound if not s.is_precious or s.item.is_gear)
        return counted & self.owned() if self.of_others else counted

    def owned(self) -> Counter[str]:
        """How many of each item we have of our own, armour being worn aside."""
        return self.all_carried() - self.of_others if self.of_others else self.all_carried()

    def all_carried(self) -> Counter[str]:
        """`owned`, and `of_others` too."""
        return totals_of(stack for _, stack in self.stacks())

    def is_only_anothers(self, stack: Stack) -> bool:
        return stack.name in self.of_others and not self.owned()[stack.name]

    def find(self, name: str) -> int | None:
        """A slot with this item: the held one if it has, else the easiest to reach."""
        slots = (self.held_slot, *CARRIED, OFF_HAND, HEAD, CHEST, LEGS, FEET)
        return next((slot for slot, stack in self.stacks(slots) if stack.name == name), None)

    def empty_slot(self, among: Sequence[int] = CARRIED) -> int | None:
        return next((slot for slot in among if self[slot] is None), None)

    def has_room_for(self, what: Stack | str) -> bool:
        """For one more of this stack, or of a plain item of this name."""

        def takes(there: Stack) -> bool:
            if isinstance(what, Stack):
                return there.stacks_with(what)
            is_plain = not there.is_precious and there.components == Components()
            return there.name == what and is_plain

        return self.empty_slot() is not None or any(
            stack.count < stack.traits.stack_size and takes(stack) for _, stack in self.stacks()
        )

    def apply(self, message: m.Message) -> None:
        match message:
            case m.WindowItems() if window := self._window(message.window):
                self._restate(window, message)
            case m.SetSlot() if window := self._window(message.window):
                window.state_id = message.state_id
                self._put(window, message.slot, message.stack)
            case m.SetInventorySlot():
                self._put(self.own, message.slot, message.stack)
            case m.SetCursor():
                self.cursor, self.cursor_unread = message.stack, False
            case m.SelectHotbar() if message.index in range(len(HOTBAR)):
                self.selected = message.index
            case m.OpenWindow():
                menu = self._game.menus.get(message.menu)
                self._show(Window(message.window, own_slots(menu), message.title, menu=menu))
            case m.Offers() if window := self._window(message.window):
                window.offers = message.offers
            case m.WindowProperty() if window := self._window(message.window):
                window.properties[message.property] = message.value
            case m.CloseWindow() if self.open:
                self._closed, self.open, self.cursor = self.open, None, None
                self.cursor_unread = False
            case m.Renumbered():
                self._game = self._game.renumbered(message.numbering)
            case m.Undecoded(carried_inventory=True):
                self.cursor_unread = True
                for each in (self.own, self.top):
                    each.unread.update(range(len(each.slots)))

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> "Slots":
        """A fresh one, so that whoever holds this can tell that we have respawned."""
        return Slots(self._game, self.of_others)

    def _window(self, window_id: int) -> Window | None:
        windows = (self.own, self.open, self._closed)
        return next((w for w in windows if w and w.id == window_id), None)

    def _show(self, window: Window) -> None:
        if (old := self.open) and old.id == window.id:  # A plugin has changed its title.
            window.at, window.carrier_at, window.is_menu = old.at, old.carrier_at, old.is_menu
        else:
            window.at, window.carrier_at = self.opening, self.touching
            window.is_menu = self.opening is None
        self.open = window
        self.opening = self.touching = self._closed = None

    def _restate(self, window: Window, message: m.WindowItems) -> None:
        whole = message.read is None
        if window is not self.own and (whole or not window.slots):
            self._size(window, message.slots)
        read = message.slots[: message.read]
        for slot, stack in enumerate(read):
            self._put(window, slot, stack)
        if whole:
            window.unread.clear()
        for slot in range(len(read), min(len(message.slots), len(window.slots))):
            for each, same in self._views(window, slot):
                each.unread.add(same)
        window.state_id = message.state_id
        if window is not self._closed:
            self.cursor, self.cursor_unread = message.cursor if whole else self.cursor, not whole
        self.stated |= window is self.own

    def _size(self, window: Window, contents: Sequence[Stack | None]) -> None:
        """Some servers leave our own slots out, so those start from what we know."""
        ours, stated = self.own.slots[STORAGE.start : HOTBAR.stop], len(contents)
        if window.own_slots is None:
            window.own_slots = stated - _SHARED if stated >= _SHARED else stated
            window.ours_first = list(contents[:_SHARED]) == ours != list(contents[-_SHARED:])
        window.slots = [None] * window.own_slots + ours
        window.slots += [None] * (stated - len(window.slots))

    def _put(self, window: Window, slot: int, stack: Stack | None) -> None:
        if 0 <= slot < len(window.slots):
            for each, same in self._views(window, slot):
                each.slots[same] = stack
                each.unread.discard(same)

    def _views(self, window: Window, slot: int) -> Iterator[tuple[Window, int]]:
        """The slot, and the same one in the other window."""
        yield window, slot
        other = self.open if window is self.own else self.own
        if other and other.slots and slot in window.carried:
            yield other, other.carried[slot - window.carried.start]
