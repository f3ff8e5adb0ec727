"""Finding item frames, which are entities and no blocks."""

from actors.builder.blueprint import Frame
from actors.game import BlockPos, Face, Vec3
from actors.world import Entity, World

_OFF_CENTRE, _NEAR = 15 / 32, 0.2
_KINDS = ("item_frame", "glow_item_frame")


def frame_at(world: World, cell: BlockPos, frame: Frame) -> Entity | None:
    """The one of that kind on that side of the cell, whatever it holds."""
    middle = cell.centre.offset(*(-_OFF_CENTRE * n for n in Face[frame.facing.upper()].normal))
    for entity in list(world.entities.of_kind(frame.item)):
        if entity.position.offset(0.0, entity.type.height / 2, 0.0).distance(middle) < _NEAR:
            return entity
    return None


def frames_by_wall(world: World) -> list[tuple[BlockPos, Entity]]:
    """Each with the block that it hangs on."""
    found = []
    for frame in (each for kind in _KINDS for each in world.entities.of_kind(kind)):
        middle = frame.position.offset(0.0, frame.type.height / 2, 0.0)
        beyond = (2 * at - centre for at, centre in zip(middle, middle.cell.centre, strict=True))
        found.append((Vec3(*beyond).cell, frame))
    return found
