"""Where a route may end."""

import attrs

from actors.game import ZERO, BlockPos, Vec3
from actors.movement.search.layout import EYE_HEIGHT, GoalKind


@attrs.frozen
class Goal:
    kind: GoalKind
    point: Vec3 = ZERO
    radius: float = 0.0
    below: float = 0.0
    """How far under `point` the feet may be."""
    above: float = 0.0

    @classmethod
    def near(cls, point: Vec3, radius: float, below: float = 1.01, above: float = 1.01) -> "Goal":
        """The middle of our cell within `radius` of `point`, measured level."""
        return cls(GoalKind.NEAR, point, radius, below, above)

    @classmethod
    def to_dig(cls, block: BlockPos, reach: float) -> "Goal":
        """In reach and in view of it, with no fall or sand to follow."""
        return cls(GoalKind.DIG, block.centre, reach, reach + EYE_HEIGHT, reach - EYE_HEIGHT)

    @classmethod
    def to_place(cls, cell: BlockPos, reach: float) -> "Goal":
        """In reach and in view of it, and out of it."""
        return attrs.evolve(cls.to_dig(cell, reach), kind=GoalKind.PLACE)

    @classmethod
    def away_from(cls, point: Vec3, distance: float) -> "Goal":
        return cls(GoalKind.AWAY, point, distance)

    @classmethod
    def air(cls) -> "Goal":
        return cls(GoalKind.AIR)

    @classmethod
    def safe_ground(cls) -> "Goal":
        return cls(GoalKind.SAFE)

    @classmethod
    def water(cls) -> "Goal":
        return cls(GoalKind.WATER)

    @property
    def has_place(self) -> bool:
        return self.kind < GoalKind.AWAY

    def __str__(self) -> str:
        if self.has_place:
            return str(self.point.cell)
        return {GoalKind.AIR: "air", GoalKind.WATER: "water"}.get(self.kind, "safety")
