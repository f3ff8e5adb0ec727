"""Where a route may end."""

import math

import attrs

from actors.game import ZERO, BlockPos, Box, Item, Vec3
from actors.game.geometry import FULL_CUBE
from actors.hands.aim import is_usable, supports
from actors.movement.search.layout import CROUCHED_EYE_HEIGHT, EYE_HEIGHT, GoalKind
from actors.world import Entity, World
from actors.world.sight import outline_at

_ALL_FACES = 0b111111


@attrs.frozen
class Goal:
    kind: GoalKind
    point: Vec3 = ZERO
    radius: float = 0.0
    below: float = 0.0
    """How far under `point` the feet may be."""
    above: float = 0.0
    item: Item | None = None
    """What is to be placed."""
    box: Box = FULL_CUBE
    """What is to be clicked, on one of `faces`, from eyes that may sink by `stoop`."""
    faces: int = 0
    stoop: float = 0.0

    @classmethod
    def near(cls, point: Vec3, radius: float, below: float = 1.01, above: float = 1.01) -> "Goal":
        """The middle of our cell within `radius` of `point`, measured level."""
        return cls(GoalKind.NEAR, point, radius, below, above)

    @classmethod
    def to_dig(cls, block: BlockPos) -> "Goal":
        """With a face of it in reach and in view, and no fall or sand to follow."""
        return cls(GoalKind.DIG, block.centre, math.inf)

    @classmethod
    def to_place(cls, cell: BlockPos, within: float = math.inf, item: Item | None = None) -> "Goal":
        """Out of the cell, where a click can use its block or, if it has none, put one there."""
        return cls(GoalKind.PLACE, cell.centre, within, item=item)

    @classmethod
    def to_touch(cls, entity: Entity, reach: float) -> "Goal":
        """With a side of it in view and within `reach`, as it stands now."""
        middle = entity.position.offset(0.0, entity.size[1] / 2, 0.0)
        return cls(GoalKind.PLACE, middle)._clicking(entity.box, _ALL_FACES, reach, sneaks=False)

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

    @property
    def row(self) -> tuple[float, ...]:
        """As a `layout.GOAL`."""
        extent = self.radius, self.below, self.above
        return *self.point, *extent, *self.box, self.stoop, self.faces, self.kind

    def targets(self, world: World) -> list["Goal"]:
        """What the search looks for: for a click, each box that would take it, within our reach."""
        if self.faces or self.kind not in (GoalKind.DIG, GoalKind.PLACE):
            return [self]
        terrain, cell = world.terrain, self.point.cell
        clicks = [(box, _ALL_FACES, False) for box in outline_at(terrain, cell)]
        if self.kind is GoalKind.PLACE and terrain.block(cell).replaceable:
            clicks += [
                (box, 1 << face, is_usable(terrain.block(support)))
                for support, face in supports(terrain, cell, self.item)
                for box in outline_at(terrain, support)
            ]
        reach = min(self.radius, world.vitals.reach)
        return [
            self._clicking(box, faces, reach, sneaks)
            for box, faces, sneaks in clicks or [(FULL_CUBE.moved(*cell), _ALL_FACES, False)]
        ]

    def _clicking(self, box: Box, faces: int, reach: float, sneaks: bool) -> "Goal":
        below, above = reach + EYE_HEIGHT, reach - EYE_HEIGHT
        stoop = (EYE_HEIGHT - CROUCHED_EYE_HEIGHT) * sneaks
        return Goal(self.kind, self.point, reach, below, above, self.item, box, faces, stoop)

    def __str__(self) -> str:
        if self.has_place:
            return str(self.point.cell)
        return {GoalKind.AIR: "air", GoalKind.WATER: "water"}.get(self.kind, "safety")
