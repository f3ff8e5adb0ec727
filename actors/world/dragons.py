"""Where the dragon's parts are. A server tells only of the whole, and a click must name a part.

Their ids and sizes are as in Grim's PacketEntityEnderDragon, and their places as in Pumpkin.
"""

import math

from actors.game import Vec3

DRAGON, CRYSTAL = "ender_dragon", "end_crystal"
HEAD, NECK, BODY, WINGS = 0, 1, 2, slice(6, 8)
PARTS = (
    *((1.0, 1.0, 6.5, 0.0, 0.0), (3.0, 3.0, 5.5, 0.0, 0.0), (5.0, 3.0, 0.5, 0.0, 0.0)),
    *((2.0, 2.0, -behind, 1.5, 0.0) for behind in (3.5, 5.5, 7.5)),
    *((4.0, 2.0, 0.0, 2.0, aside) for aside in (4.5, -4.5)),
)
"""Width and height; then how far ahead, up and aside, in straight and level flight."""
STRAFING, LANDING, SCANNING, CHARGING, DYING = 1, 3, 6, 8, 9
PERCHED = (5, SCANNING, 7)
"""Values of its "phase"."""


def heading(yaw: float) -> Vec3:
    """It faces the opposite way to any other mob."""
    return Vec3(math.sin(math.radians(yaw)), 0.0, -math.cos(math.radians(yaw)))


def places(position: Vec3, yaw: float, phase: object) -> list[Vec3]:
    (x, _, z), droop = heading(yaw), float(phase in PERCHED)
    return [
        position.offset(x * ahead - z * aside, up - droop * (n <= NECK), z * ahead + x * aside)
        for n, (_, _, ahead, up, aside) in enumerate(PARTS)
    ]
