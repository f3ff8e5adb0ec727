"""The one gate for every change to the world: the user's limits, whose it is, and what explodes.

Skills choose what to do. The hands ask here before each dig, placement, use, blow and pickup.
"""

from actors.gate.blocks import Land, whose_block
from actors.gate.checks import (
    check_blow,
    check_dig,
    check_pickup,
    check_place,
    check_touch,
    check_use_block,
    check_use_item,
)
from actors.gate.intent import UNASKED, Intent
from actors.gate.owner import Owner, Whose
from actors.gate.things import may_strike, only_somebodys, whose_drop, whose_mob, whose_station

__all__ = [
    "UNASKED",
    "Intent",
    "Land",
    "Owner",
    "Whose",
    "check_blow",
    "check_dig",
    "check_pickup",
    "check_place",
    "check_touch",
    "check_use_block",
    "check_use_item",
    "may_strike",
    "only_somebodys",
    "whose_block",
    "whose_drop",
    "whose_mob",
    "whose_station",
]
