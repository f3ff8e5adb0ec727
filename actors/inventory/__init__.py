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
    TakeOff,
    Toss,
    slot_of,
    worn_on,
)

__all__ = [
    "PART_SLOTS",
    "BodyPart",
    "CloseWindow",
    "Conjure",
    "Equip",
    "Equipped",
    "Hold",
    "Inventory",
    "TakeOff",
    "Toss",
    "slot_of",
    "worn_on",
]
