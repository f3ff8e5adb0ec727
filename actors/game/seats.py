"""Where a passenger sits. Servers send no position for one, so every client works it out.

The figures are the entity attachments of `net.minestom:data` 26.2, and for boats and camels those
of Minestom's `EntityUtils`. Before 1.20.2 the game's were up to a quarter of a block lower.
"""

import math
from types import MappingProxyType

from actors.game.entities import EntityType
from actors.game.geometry import Vec3

_SEAT_HEIGHTS = MappingProxyType(
    {"camel": 2.0, "camel_husk": 2.0, "cat": 0.5125, "cow": 1.36875, "donkey": 1.1125}
    | {"drowned": 2.0125, "enderman": 2.80625, "ender_dragon": 3.0, "fox": 0.6375}
    | {"frog": 0.375, "goat": 1.1125, "guardian": 0.975, "elder_guardian": 2.350625}
    | {"hoglin": 1.49375, "horse": 1.44375, "husk": 2.075, "llama": 1.37, "mule": 1.2125}
    | {"mooshroom": 1.36875, "nautilus": 1.1375, "parrot": 0.4625, "phantom": 0.3375}
    | {"pig": 0.86875, "piglin": 2.0125, "ravager": 2.2625, "sheep": 1.2375, "spider": 0.765}
    | {"skeleton_horse": 1.31875, "sniffer": 2.09375, "trader_llama": 1.37, "turtle": 0.55625}
    | {"warden": 3.15, "witch": 2.2625, "zoglin": 1.49375, "zombie": 2.0125}
    | {"zombie_horse": 1.31875, "zombie_nautilus": 1.1375, "zombie_villager": 2.125}
)
"""Any other seat is on top of its vehicle, or within a tenth of a block of that."""
_SEATS_AHEAD = MappingProxyType(
    {"camel": 0.5, "camel_husk": 0.5, "chicken": -0.1, "fox": -0.25, "frog": -0.25}
    | {"llama": -0.3, "trader_llama": -0.3, "turtle": -0.25}
)
_HIPS = MappingProxyType(
    dict.fromkeys(("player", "mannequin"), 0.6)
    | dict.fromkeys(("evoker", "illusioner", "pillager", "vindicator"), 0.6)
    | dict.fromkeys(("zombie", "husk", "drowned", "zombie_villager", "zombified_piglin"), 0.7)
    | dict.fromkeys(("skeleton", "stray", "bogged", "parched", "piglin", "piglin_brute"), 0.7)
    | {"wither_skeleton": 0.875, "giant": 3.75, "ghast": -0.5, "happy_ghast": -0.5}
)
"""How far above its feet a passenger meets the seat."""
_LOW_SEAT, _RAFT_SEAT = 0.1875, 0.5
_HARNESS = ((0.0, 1.7), (-1.7, 0.0), (0.0, -1.7), (1.7, 0.0))


def seat(vehicle: EntityType, yaw: float, place: int, taken: int) -> Vec3:
    """From the vehicle's feet to seat number `place` of the `taken` ones."""
    name, left = vehicle.name, 0.0
    height, ahead = _SEAT_HEIGHTS.get(name, vehicle.height), _SEATS_AHEAD.get(name, 0.0)
    if name.endswith("minecart"):
        height = _LOW_SEAT
    elif name.endswith(("boat", "raft")):
        height = _RAFT_SEAT if name.endswith("raft") else _LOW_SEAT
        ahead = -0.6 if place else 0.15 if "chest" in name else 0.2 if taken > 1 else 0.0
    elif name.startswith("camel") and place:
        ahead = -0.7
    elif name == "happy_ghast":
        left, ahead = _HARNESS[min(place, len(_HARNESS) - 1)]
    turn = math.radians(yaw) if math.isfinite(yaw) else 0.0
    sine, cosine = math.sin(turn), math.cos(turn)
    return Vec3(left * cosine - ahead * sine, height, ahead * cosine + left * sine)


def hips(passenger: EntityType) -> float:
    return _HIPS.get(passenger.name, 0.0)
