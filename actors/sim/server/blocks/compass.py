"""The four ways across, and how block states name them."""

from actors.game import Face

SIDES = (Face.NORTH, Face.SOUTH, Face.WEST, Face.EAST)
BY_YAW = (Face.SOUTH, Face.WEST, Face.NORTH, Face.EAST)


def face_named(name: str) -> Face:
    return Face[name.upper()]


def turned(side: Face, quarters: int) -> Face:
    """Clockwise, as seen from above."""
    return BY_YAW[(BY_YAW.index(side) + quarters) % 4]
