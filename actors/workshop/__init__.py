"""`bot.workshop`: crafting, smelting, containers and stations."""

from actors.workshop.api import Workshop
from actors.workshop.container import Contents
from actors.workshop.craft import Crafting
from actors.workshop.furnace import FurnaceState
from actors.workshop.item_station import Offer, Worked
from actors.workshop.smelt import Smelting, Way
from actors.workshop.stations import Site
from actors.workshop.store import Stowing
from actors.workshop.trading import Trading

__all__ = [
    "Contents",
    "Crafting",
    "FurnaceState",
    "Offer",
    "Site",
    "Smelting",
    "Stowing",
    "Trading",
    "Way",
    "Worked",
    "Workshop",
]
