"""Windows and clicks."""

from actors.inventory.actor import (
    PART_SLOTS,
    BodyPart,
    CloseWindow,
    Conjure,
    Equip,
    Equipped,
    Hold,
    Inventory,
    Move,
    Play,
    TakeOff,
    Toss,
    slot_of,
    worn_on,
)
from actors.inventory.batch import Batch

__all__ = [
    "PART_SLOTS",
    "Batch",
    "BodyPart",
    "CloseWindow",
    "Conjure",
    "Equip",
    "Equipped",
    "Hold",
    "Inventory",
    "Move",
    "Play",
    "TakeOff",
    "Toss",
    "slot_of",
    "worn_on",
]
