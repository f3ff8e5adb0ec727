"""Finding an item frame, which is an entity and no block."""

from actors.builder.blueprint import Frame
from actors.game import BlockPos, Face
from actors.world import Entity, World

_OFF_CENTRE, _NEAR = 15 / 32, 0.2


def frame_at(world: World, cell: BlockPos, frame: Frame) -> Entity | None:
    """The one of that kind on that side of the cell, whatever it holds."""
    middle = cell.centre.offset(*(-_OFF_CENTRE * n for n in Face[frame.facing.upper()].normal))
    for entity in list(world.entities.of_kind(frame.item)):
        if entity.position.offset(0.0, entity.type.height / 2, 0.0).distance(middle) < _NEAR:
            return entity
    return None
