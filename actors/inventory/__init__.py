"""Windows and clicks."""

from actors.inventory.actor import (
    PART_SLOTS,
    BodyPart,
    Conjure,
    Equip,
    Equipped,
    Hold,
    Inventory,
    TakeOff,
    Toss,
    slot_of,
)

__all__ = [
    "PART_SLOTS",
    "BodyPart",
    "Conjure",
    "Equip",
    "Equipped",
    "Hold",
    "Inventory",
    "TakeOff",
    "Toss",
    "slot_of",
]
