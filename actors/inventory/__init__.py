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
    SendClicks,
    TakeOff,
    Toss,
    worn_on,
)
from actors.inventory.batch import Batch
from actors.inventory.choosing import (
    Choice,
    check_may_wear_down,
    choose,
    identity,
    slot_of,
    slot_to_hold,
    slots_of,
)

__all__ = [
    "PART_SLOTS",
    "Batch",
    "BodyPart",
    "Choice",
    "CloseWindow",
    "Conjure",
    "Equip",
    "Equipped",
    "Hold",
    "Inventory",
    "SendClicks",
    "TakeOff",
    "Toss",
    "check_may_wear_down",
    "choose",
    "identity",
    "slot_of",
    "slot_to_hold",
    "slots_of",
    "worn_on",
]
