"""Slots, windows and clicks. Window 0 is the player's own inventory."""

import enum
from collections.abc import Mapping

import attrs

from actors.game import Stack
from actors.protocol.messages.base import Message

OUTSIDE_WINDOW = -999
"""The slot number of a click beside the window."""


@attrs.frozen
class WindowItems(Message):
    window: int
    state_id: int
    slots: tuple[Stack | None, ...]
    cursor: Stack | None = None
    read: int | None = None
    """If only so many slots could be read. The others and the cursor are then unknown."""


@attrs.frozen
class SetSlot(Message):
    window: int
    state_id: int
    slot: int
    stack: Stack | None


@attrs.frozen
class SetCursor(Message):
    stack: Stack | None


@attrs.frozen
class SetInventorySlot(Message):
    """Changes the player's inventory whatever is open. `slot` is numbered as in window 0."""

    slot: int
    stack: Stack | None


@attrs.frozen
class SelectHotbar(Message):
    """Both ways."""

    index: int


@attrs.frozen
class OpenWindow(Message):
    window: int
    menu: int
    title: str


@attrs.frozen
class CloseWindow(Message):
    """Both ways."""

    window: int


@attrs.frozen
class WindowProperty(Message):
    """A number that the window shows, such as a furnace's progress. It has 16 bits and a sign."""

    window: int
    property: int
    value: int


@attrs.frozen
class ClickButton(Message):
    """Such as one of an enchanting table's offers, counted from 0."""

    window: int
    button: int


@attrs.frozen
class RenameItem(Message):
    """What is typed in the open anvil."""

    name: str


@attrs.frozen
class Offer:
    price: tuple[Stack, ...]
    """One stack or two, with demand and discounts counted in."""
    goods: Stack
    sold_out: bool = False
    markup: tuple[int, float, int] = (0, 0.0, 0)
    """For a server to send: the demand, its multiplier and a special price, which change the
    first of `price`. A client gets them counted in."""


@attrs.frozen
class Offers(Message):
    """What the merchant of the open window trades."""

    window: int
    offers: tuple[Offer, ...]


@attrs.frozen
class SelectOffer(Message):
    """The server then lays the price out from our inventory. Taking the result makes the trade."""

    index: int


class ClickMode(enum.IntEnum):
    PICKUP = 0
    QUICK_MOVE = 1
    SWAP = 2
    CLONE = 3
    THROW = 4
    DRAG = 5
    PICKUP_ALL = 6


@attrs.frozen
class HashedStack:
    """A stack as clicks carry it with `Feature.HASHED_SLOTS`."""

    item_id: int
    count: int
    added: Mapping[str, int] = attrs.Factory(dict)
    removed: tuple[str, ...] = ()


@attrs.frozen
class Click(Message):
    """`changed` and `cursor` are what the client expects. A server checks with `Wire.matches`."""

    window: int
    state_id: int
    slot: int
    button: int
    mode: ClickMode
    changed: Mapping[int, Stack | HashedStack | None] = attrs.Factory(dict)
    cursor: Stack | HashedStack | None = None


@attrs.frozen
class CreativeSlot(Message):
    slot: int
    stack: Stack | None
