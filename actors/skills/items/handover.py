"""Seeing who takes what we threw, on a server that sends no word of others' pickups."""

import attrs
import trio

from actors.game import Box, Vec3
from actors.movement.hazards import HAZARDS
from actors.protocol import messages as m
from actors.skills.items.pickup import drops_near
from actors.world import Entity, World

_GRASP = 1.75, 1.0, 1.75
"""A player takes what is within a block of their sides. We see both a little late."""
_PICKUP_DELAY = 1.5
"""Nobody can take a thrown item for two seconds."""


@attrs.define
class Pile:
    """The drops of one item around a point. Use it with `World.listening`."""

    _world: World
    _item: str
    _centre: Vec3
    _radius: float
    _who: str
    _unknown_count: int
    """For a drop whose stack the server does not state."""
    _ready_at: float
    _counts: dict[Entity, int] = attrs.field(init=False)
    _before: int = attrs.field(init=False)
    gone_to_them: int = 0
    """How many went where `who`, and nobody and nothing else, could have taken them."""

    @_counts.default
    def _count(self) -> dict[Entity, int]:
        drops = drops_near(self._world, self._centre, self._radius)
        return {
            drop: drop.stack.count if drop.stack else self._unknown_count
            for drop in drops
            if (drop.stack.name == self._item if drop.stack else drop.thrown_by_us)
        }

    @_before.default
    def _total(self) -> int:
        return sum(self._count().values())

    @classmethod
    def before_throw(cls, world: World, item: str, count: int, who: str, radius: float) -> "Pile":
        ready_at = trio.current_time() + _PICKUP_DELAY
        return cls(world, item, world.pose.position, radius, who, count, ready_at)

    @property
    def lying(self) -> int:
        """Beyond what lay there before the throw."""
        return max(self._total() - self._before, 0)

    def __call__(self, message: m.Message) -> None:
        if not isinstance(message, m.RemoveEntities | m.EntityData | m.Time):
            return
        before, self._counts = self._counts, self._count()
        for drop, count in before.items():
            removed = self._world.entities.get(drop.id) is not drop
            left = self._counts.get(drop, 0 if removed else count)
            if left < count and trio.current_time() >= self._ready_at and self._is_theirs(drop):
                self.gone_to_them += count - left

    def _is_theirs(self, drop: Entity) -> bool:
        world, grasp = self._world, drop.box.grown(*_GRASP)
        takers = [
            world.entities.name_of(each)
            for each in world.entities
            if (each.living or each.type.name == "hopper_minecart") and each.box.intersects(grasp)
        ]
        return takers == [self._who] and not self._is_consuming(drop.box.grown(0.5, 1.0, 0.5))

    def _is_consuming(self, box: Box) -> bool:
        names = (self._world.terrain.block(cell).name for cell in box.cells())
        return any(name in HAZARDS or name == "hopper" for name in names)
