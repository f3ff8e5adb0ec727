"""What every window shares: its slots, and keeping the client's copy of them right."""

from __future__ import annotations

import abc
from collections.abc import Sequence
from typing import TYPE_CHECKING

from actors.game import BlockPos, Feature, Stack
from actors.game.geometry import FULL_CUBE
from actors.protocol import messages as m
from actors.sim.server.blocks.rays import gap_to
from actors.sim.server.entities import items
from actors.sim.server.player import components
from actors.sim.server.player.inventory import HOTBAR, MAIN, Slots

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

Place = tuple[Slots, int]
"""Where a slot's stack is really kept."""
Destinations = Sequence[Sequence[int]]
"""Groups of slots. A shift-click goes to the first group that takes anything."""

USABLE_WITHIN, BEYOND_REACH = 8.0, 4.0
_STATE_IDS = 0x8000


def places_in(*stores: Slots) -> list[Place]:
    return [(store, index) for store in stores for index in range(len(store))]


class Window(abc.ABC):
    """The client is sent only the slots in which it is believed to be wrong."""

    result: int | None = None
    """The slot that shows what could be made. Its stack is no item until it is taken."""
    loose: Sequence[int] = ()
    """The slots that go back to the player when it closes."""

    def __init__(self, player: Player, places: list[Place], first_main: int) -> None:
        self.id = self.state_id = 0
        self.player = player
        self.places = places
        self.main = range(first_main, first_main + len(MAIN))
        self.hotbar = range(self.main.stop, self.main.stop + len(HOTBAR))
        self.carried = range(self.main.start, self.hotbar.stop)
        self.drag: tuple[int, list[int]] | None = None
        """The kind of the drag in progress, and the slots that it has crossed."""
        self.believed: list[Stack | m.HashedStack | None] = [None] * len(places)
        self.believed_cursor: Stack | m.HashedStack | None = None
        self._properties_sent: dict[int, int] = {}

    def __getitem__(self, slot: int) -> Stack | None:
        store, index = self.places[slot]
        return store[index]

    def __setitem__(self, slot: int, stack: Stack | None) -> None:
        store, index = self.places[slot]
        store[index] = stack

    @property
    def stacks(self) -> Slots:
        return [store[index] for store, index in self.places]

    # What kinds of window differ in.

    @property
    def properties(self) -> Sequence[int]:
        return ()

    @property
    def usable(self) -> bool:
        return True

    def limit(self, slot: int, stack: Stack) -> int:
        """How many of this the slot holds; 0 if it does not take them."""
        return 0 if slot == self.result else components.stack_limit(stack)

    def may_take(self, slot: int) -> bool:
        return True

    @abc.abstractmethod
    def destinations(self, slot: int, stack: Stack) -> Destinations: ...

    def cancels(self, click: m.Click) -> bool:
        """Whether a plugin has dealt with the click, and answered it."""
        return False

    def taken(self, slot: int) -> None:  # noqa: B027 (optional)
        """The player has taken something from the slot."""

    def settle(self) -> None:  # noqa: B027 (optional)
        """Work out what follows from the slots as they are now."""

    def press(self, message: m.ClickButton) -> None:  # noqa: B027 (optional)
        """A button that it lacks does nothing."""

    def rename(self, message: m.RenameItem) -> None:  # noqa: B027 (optional)
        """Only an anvil listens."""

    def across(self, slot: int) -> range:
        """The other part of the player's inventory."""
        return self.hotbar if slot in self.main else self.main

    # Closing.

    def close(self) -> None:
        """What is loose goes back to the inventory, or on the ground."""
        player, inventory = self.player, self.player.inventory
        stacks = [inventory.cursor, *(self[slot] for slot in self.loose)]
        inventory.cursor = self.drag = None
        for slot in self.loose:
            self[slot] = None
        if self.result is not None:
            self[self.result] = None
        for stack in filter(None, stacks):
            if not (player.alive and player.connection.open):
                items.toss_all(player, [stack])
                continue
            before = list(inventory.slots)
            items.stow(player, stack)
            for slot, (old, new) in enumerate(zip(before, inventory.slots, strict=True)):
                if old is not new:
                    player.send(m.SetInventorySlot(slot, new))

    # Telling the client.

    @property
    def in_step(self) -> bool:
        """Whether the client has been told everything."""
        return self.believed == self.stacks and self.believed_cursor == self.player.cursor

    def assume_known(self, inventory_slot: int) -> None:
        """The client has changed this slot of the player's by itself."""
        for slot, (store, index) in enumerate(self.places):
            if store is self.player.slots and index == inventory_slot:
                self.believed[slot] = store[index]

    def send_all(self) -> None:
        stacks, cursor = self.stacks, self.player.cursor
        self.believed, self.believed_cursor = list(stacks), cursor
        self.player.send(m.WindowItems(self.id, self._next_id(), tuple(stacks), cursor))
        self._properties_sent.clear()
        self._send_properties()

    def send_slot(self, slot: int) -> None:
        self.believed[slot] = self[slot]
        self.player.send(m.SetSlot(self.id, self._next_id(), slot, self[slot]))

    def send_changes(self) -> list[int | None]:
        """Returns the slots that had to be sent, with None for the cursor."""
        sent = [] if self.in_step else self._send_stacks()
        self._send_properties()
        return sent

    def _send_stacks(self) -> list[int | None]:
        player, stacks = self.player, self.stacks
        sent: list[int | None] = []
        matches = player.connection.wire.matches
        for slot, (believed, stack) in enumerate(zip(self.believed, stacks, strict=True)):
            if believed is not stack and not matches(believed, stack):
                self.send_slot(slot)
                sent.append(slot)
        if not matches(self.believed_cursor, player.cursor):
            player.send(m.SetCursor(player.cursor))
            sent.append(None)
        self.believed, self.believed_cursor = list(stacks), player.cursor
        return sent

    def _send_properties(self) -> None:
        for number, value in enumerate(self.properties):
            if self._properties_sent.get(number) != value:
                self._properties_sent[number] = value
                in_16_bits = (value + 0x8000) % 0x10000 - 0x8000
                self.player.send(m.WindowProperty(self.id, number, in_16_bits))

    def _next_id(self) -> int:
        self.state_id = (self.state_id + 1) % _STATE_IDS
        return self.state_id


class BlockWindow(Window):
    """A block's own slots, and then the player's."""

    menu: str
    title: str
    """A translation key."""

    def __init__(self, player: Player, cells: Sequence[BlockPos], *stores: Slots) -> None:
        own = places_in(*stores)
        carried = [(player.slots, slot) for slot in (*MAIN, *HOTBAR)]
        super().__init__(player, own + carried, len(own))
        self.own = range(len(own))
        self.cells = cells
        self.level, self.server = player.level, player.server
        self.block_gone = False

    @property
    def usable(self) -> bool:
        player = self.player
        if player.server.game.version.has(Feature.REACH_ATTRIBUTES):
            # Paper's ItemCombinerMenu: isWithinBlockInteractionRange(pos, 4.0).
            gaps = [gap_to(FULL_CUBE.moved(*cell), player.eyes) for cell in self.cells]
            return not self.block_gone and max(gaps) < player.reach + BEYOND_REACH
        gaps = [player.position.distance(cell.centre) for cell in self.cells]
        return not self.block_gone and max(gaps) <= USABLE_WITHIN

    def destinations(self, slot: int, stack: Stack) -> Destinations:
        if slot not in self.own:
            return self.ways_in(slot, stack)
        return [self.carried[::-1] if self.empties_backwards(slot) else self.carried]

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        """For a shift-click among the player's slots."""
        return [self.own]

    def empties_backwards(self, slot: int) -> bool:
        """Whether a shift-click on it fills the inventory from the hotbar's right end."""
        return slot == self.result
