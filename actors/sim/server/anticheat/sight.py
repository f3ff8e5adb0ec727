"""Where a client's eyes may be, and what they see. A pose is never sure, so all three count."""

from collections.abc import Iterable

from actors.game import Box, Vec3
from actors.sim.server.anticheat.client import Rotation
from actors.sim.server.blocks.rays import enters, gap_to, look_vector

EYE_HEIGHTS = (1.62, 1.27, 0.4)
_SINE_TABLE_ERROR = 1e-4
"""For each block along a ray: the game looks its sines up, and we compute them."""


def eyes_above(feet: Vec3) -> list[Vec3]:
    return [feet.offset(0.0, height, 0.0) for height in EYE_HEIGHTS]


def around_eyes(feet: Vec3, margin: float) -> Box:
    x, y, z = feet
    return Box(x, y + min(EYE_HEIGHTS), z, x, y + max(EYE_HEIGHTS), z).grown(margin, margin, margin)


def nearest(box: Box, feet: Vec3) -> float:
    return min(gap_to(box, eyes) for eyes in eyes_above(feet))


def seen_at(box: Box, feet: Vec3, rotations: Iterable[Rotation], limit: float) -> float | None:
    """The shortest ray that meets the box, if one does within `limit`."""
    error = _SINE_TABLE_ERROR * nearest(box, feet)
    box, shares = box.grown(error, error, error), []
    for rotation in rotations:
        ray = look_vector(*rotation, limit)
        shares += [enters(box, eyes, eyes.offset(*ray)) for eyes in eyes_above(feet)]
    return min((share * limit for share in shares if share is not None), default=None)
