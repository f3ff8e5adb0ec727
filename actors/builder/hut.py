"""The hut that a shelter is: planks round a room of 4 by 4, with a door, torches and a bed."""

from collections import Counter
from collections.abc import Iterator, Mapping

import attrs

from actors.game import BlockPos, Face
from actors.world import World

SIDE = 6
_ROOF = 2
_COMPASS = (Face.NORTH, Face.EAST, Face.SOUTH, Face.WEST)
_MIDDLE = 2
_PLANKS, _DOORS = "planks", "wooden_doors"
_WALLS, _FOR_THE_FLOOR = _ROOF * (4 * SIDE - 5), 4
MATERIALS: Mapping[str, int] = {
    _PLANKS: SIDE * SIDE + _WALLS + _FOR_THE_FLOOR,
    _DOORS: 1,
    "torch": 2,
}
"""Before its ground is known."""


@attrs.frozen
class Hut:
    corner: BlockPos
    """The north-west one, at the height of the feet."""
    turns: int = 0
    """Clockwise, from a door to the north."""

    @classmethod
    def on(cls, world: World, corner: BlockPos) -> "Hut":
        """With its door where the ground outside is most level."""

        def work(hut: Hut) -> int:
            fronts = (hut._at(2, rise, -far) for rise in (-1, 0, 1) for far in (1, 2))
            is_open = ((world.terrain.block(at).replaceable, at.y >= corner.y) for at in fronts)
            return sum(now != wanted for now, wanted in is_open)

        return min((cls(corner, turns) for turns in range(4)), key=work)

    @classmethod
    def round(cls, world: World, home: BlockPos) -> "Hut | None":
        """The one that we built there, even if a creeper has had part of it."""
        corner = home.offset(-_MIDDLE, 0, -_MIDDLE)
        huts = [cls(corner, turns) for turns in range(4)]

        def is_ours(cell: BlockPos, kind: str) -> bool:
            claim = world.claims.at(cell)  # It is known while the chunk is not loaded.
            return bool(claim and claim.ours and claim.block in world.game.item_tags[kind])

        def standing(hut: Hut) -> int:
            walls = (cell for cell in hut._shell() if cell.y < corner.y + _ROOF)
            return sum(is_ours(cell, _PLANKS) for cell in walls) + is_ours(hut.door, _DOORS)

        best = max(huts, key=standing)
        return best if 2 * standing(best) > _WALLS else None

    @property
    def middle(self) -> BlockPos:
        return self.corner.offset(_MIDDLE, 0, _MIDDLE)

    @property
    def door(self) -> BlockPos:
        return self._at(2, 0, 0)

    @property
    def bed(self) -> BlockPos:
        """Its foot."""
        return self._at(4, 0, 3)

    @property
    def along_the_walls(self) -> list[BlockPos]:
        """Where chests are out of the way of the door and the bed."""
        cells = ((1, 4), (3, 4), (1, 2), (4, 2), (3, 1), (4, 1), (1, 1), (1, 3), (2, 4))
        return [self._at(x, 0, z) for x, z in cells]

    def needs(self, world: World) -> Counter[str]:
        """What is still to be placed, by item or group."""
        lacking = (kind for at, kind in self._parts(world) if not _is(world, at, kind))
        return Counter("torch" if "torch" in kind else kind for kind in lacking)

    def blueprint(self, world: World) -> str:
        """From `corner`, in whatever wood stands there or is carried."""
        carried, terrain = world.slots.materials(), world.terrain
        cells = dict.fromkeys(filter(lambda at: not world.claims.is_ours(at), self._room()), "air")
        for at, kind in self._parts(world):
            if kind not in (_PLANKS, _DOORS):
                cells[at] = kind
                continue
            if _is(world, at, kind):
                name = terrain.block(at).name
            else:
                usual = "oak_planks" if kind == _PLANKS else "oak_door"
                name = max([usual, *sorted(world.game.item_tags[kind])], key=carried.__getitem__)
                carried[name] -= 1
            cells[at] = name if kind == _PLANKS else f"{name}[facing={self._facing(Face.SOUTH)}]"
        return "\n".join(self._line(at, block) for at, block in cells.items())

    def bed_blueprint(self, bed: str) -> str:
        return self._line(self.bed, f"{bed}[part=foot,facing={self._facing(Face.SOUTH)}]")

    def _parts(self, world: World) -> Iterator[tuple[BlockPos, str]]:
        ground = [self._at(x, -1, z) for x in range(SIDE) for z in range(SIDE)]
        for at in (*ground, self._at(2, -1, -1)):
            if not world.game.blocks.is_cube[world.terrain.state(*at)]:
                yield at, _PLANKS
        yield from ((at, _PLANKS) for at in self._shell())
        yield self.door, _DOORS
        for at in (self._at(3, 1, -1), self._at(2, 1, SIDE - 2)):
            yield at, f"wall_torch[facing={self._facing(Face.NORTH)}]"

    def _shell(self) -> Iterator[BlockPos]:
        for y in range(_ROOF + 1):
            for x in range(SIDE):
                for z in range(SIDE):
                    is_wall = {x, z} & {0, SIDE - 1} and (x, z) != (2, 0)
                    if is_wall or y == _ROOF:
                        yield self._at(x, y, z)

    def _room(self) -> list[BlockPos]:
        """And the doorstep, with the headroom to jump off it."""
        inside = range(1, SIDE - 1)
        room = [self._at(x, y, z) for y in range(_ROOF) for x in inside for z in inside]
        return room + [self._at(2, y, -1) for y in range(_ROOF + 1)]

    def _at(self, x: int, y: int, z: int) -> BlockPos:
        for _ in range(self.turns):
            x, z = SIDE - 1 - z, x
        return self.corner.offset(x, y, z)

    def _facing(self, face: Face) -> str:
        return _COMPASS[(_COMPASS.index(face) + self.turns) % 4].name.lower()

    def _line(self, at: BlockPos, block: str) -> str:
        point = at.offset(*(-part for part in self.corner))
        return f"box {block} {point} {point}"


def _is(world: World, cell: BlockPos, kind: str) -> bool:
    name = world.terrain.block(cell).name
    return name == "wall_torch" if "torch" in kind else name in world.game.item_tags[kind]
