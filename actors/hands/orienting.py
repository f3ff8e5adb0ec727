"""How to click so that a block comes out the way that is wanted."""

import math
from collections.abc import Iterator, Mapping

import attrs

from actors.game import Block, BlockPos, Box, Face, Vec3
from actors.game.geometry import angles_towards, wrap_degrees
from actors.world import Terrain
from actors.world.sight import Hit, outline_at, points_on

LEVEL = (Face.SOUTH, Face.WEST, Face.NORTH, Face.EAST)
"""By yaw, which is clockwise."""
_ANY = (Face.UP, *LEVEL, Face.DOWN)
_ALONG = {"x": (Face.WEST, Face.EAST), "y": (Face.UP, Face.DOWN), "z": (Face.NORTH, Face.SOUTH)}
_ON_WALLS = ("wall_torch", "wall_sign", "wall_banner", "wall_head", "wall_skull", "wall_fan")
_ONLY_ON_WALLS = ("ladder", "tripwire_hook", "shelf_mushroom")
_FACE_AS_WE_DO = ("_stairs", "_door", "_fence_gate", "_bed", "campfire", "_pot", "sculk_sensor")
_FACE_AS_CLICKED = ("_rod", "shulker_box", "amethyst_cluster", "amethyst_bud")
_ON_FLOORS = ("_door", "carpet", "candle", "repeater", "comparator", "cactus", "cake", "bamboo")
_FREE_OF_FLOORS = ("cobweb", "vine", "vines", "lichen", "vein", "_fence_gate", "hanging_sign")
_CLEAR_OF_HALF = 0.05
_YAW_MARGIN = 3.0


@attrs.frozen
class Placement:
    """One way to place a block. What is None does not matter."""

    faces: tuple[Face, ...] = _ANY
    """Of the block that is clicked."""
    half: Face | None = None
    """The half of the new cell that the cursor is in."""
    yaw: float | None = None
    leeway: float = 45.0
    gaze: Face | None = None
    """The nearest of the six directions to our line of sight."""
    attached: bool = False
    """It holds on to what is clicked, so that must stay."""

    def suits(self, eye: Vec3, point: Vec3, drift: float) -> bool:
        """Whether looking at `point` gives the right facing, from anywhere `drift` from `eye`."""
        sight = [to - at for at, to in zip(eye, point, strict=True)]
        if self.gaze is not None:
            along = sum(a * b for a, b in zip(sight, self.gaze.normal, strict=True))
            return along > sorted(map(abs, sight))[1] * 1.1 + 2 * drift + 0.05
        if self.yaw is None:
            return True
        error = math.degrees(math.atan2(drift + 0.01, math.hypot(sight[0], sight[2])))
        off = abs(wrap_degrees(angles_towards(eye, point)[0] - self.yaw))
        return off + error + _YAW_MARGIN < self.leeway


def placements(block: Block, wanted: Mapping[str, str], *, solid: bool) -> list[Placement]:
    """The ways to get the `wanted` properties. `solid` is whether it has a collision box."""
    return [_seen_from_the_front(each) for each in _placements(block, wanted, solid)]


def _seen_from_the_front(placement: Placement) -> Placement:
    """Without the face that points the way that we must look, which is never turned to us."""
    away = placement.gaze
    if placement.yaw is not None and placement.yaw % 90 == 0:
        away = LEVEL[int(placement.yaw // 90) % 4]
    return attrs.evolve(
        placement, faces=tuple(face for face in placement.faces if face is not away)
    )


def _placements(block: Block, wanted: Mapping[str, str], solid: bool) -> list[Placement]:
    name = block.name
    facing = Face[wanted["facing"].upper()] if "facing" in wanted else None
    if name.endswith(_ON_WALLS + _ONLY_ON_WALLS) or wanted.get("face") == "wall":
        return [Placement(LEVEL if facing is None else (facing,), attached=name != "grindstone")]
    if name == "cocoa":
        return [Placement(LEVEL if facing is None else (facing.opposite,), attached=True)]
    if name.endswith("wall_hanging_sign"):
        if facing is None:
            return [Placement(LEVEL, attached=True)]
        walls = clockwise(facing), clockwise(facing).opposite
        return [Placement(walls, yaw=_yaw(facing.opposite), attached=True)]
    if {"face", "hanging", "attachment"} & block.properties.keys():
        return _on_any_surface(block, wanted, facing)
    if "rotation" in block.properties:
        return [_turned_freely(name, wanted.get("rotation"))]
    if name.endswith("rail") and "shape" in wanted:
        one, other = rail_ends(wanted["shape"])
        headings = (one, other) if one is other.opposite else (None,)
        return [Placement((Face.UP,), yaw=_yaw(each), attached=True) for each in headings]
    if "axis" in wanted:
        return [Placement(_ALONG[wanted["axis"]])]
    if name.endswith(("_slab", "_stairs", "_trapdoor")):
        return _in_a_half(name, wanted.get("half") or wanted.get("type"), facing)
    placement = Placement() if facing is None else _facing(block, facing)
    if block.falls or name.endswith(_ON_FLOORS) or not (solid or name.endswith(_FREE_OF_FLOORS)):
        placement = attrs.evolve(placement, faces=(Face.UP,), attached=True)
    if "hinge" in wanted and facing is not None:
        right = clockwise(facing)
        placement = attrs.evolve(
            placement, half=right if wanted["hinge"] == "right" else right.opposite
        )
    return [placement]


def _on_any_surface(
    block: Block, wanted: Mapping[str, str], facing: Face | None
) -> list[Placement]:
    floor = Placement((Face.UP,), yaw=_yaw(facing), attached=True)
    ceiling = attrs.evolve(floor, faces=(Face.DOWN,))
    if surface := wanted.get("face") or wanted.get("hanging"):
        return [ceiling if surface in ("ceiling", "true") else floor]
    if "hanging" in block.properties:
        return [floor, ceiling]
    if facing is not None and block.name == "bell":  # It faces its wall.
        facing = facing.opposite
    return [Placement(LEVEL if facing is None else (facing,), attached=True), floor, ceiling]


def _turned_freely(name: str, rotation: str | None) -> Placement:
    placement = Placement((Face.DOWN if name.endswith("hanging_sign") else Face.UP,), attached=True)
    if rotation is None:
        return placement
    behind = 0 if name.endswith(("head", "skull")) else 180
    return attrs.evolve(placement, yaw=int(rotation) * 22.5 + behind, leeway=11.25)


def _in_a_half(name: str, half: str | None, facing: Face | None) -> list[Placement]:
    flat = {"top": (Face.DOWN,), "bottom": (Face.UP,)}.get(half or "", _ALONG["y"])
    side = flat[0].opposite if len(flat) == 1 else None
    if name.endswith("_trapdoor") and facing is not None:
        return [Placement((facing,), side), Placement(flat, yaw=_yaw(facing.opposite))]
    return [Placement(flat, yaw=_yaw(facing)), Placement(LEVEL, side, _yaw(facing))]


def _facing(block: Block, facing: Face) -> Placement:
    name = block.name
    if name.endswith(_FACE_AS_CLICKED):
        return Placement((facing,), attached="amethyst" in name)
    if name == "hopper":
        return Placement(_ALONG["y"] if facing is Face.DOWN else (facing.opposite,))
    if "up" in block.properties["facing"]:
        return Placement(gaze=facing if name == "observer" else facing.opposite)
    if name.endswith("anvil"):
        return Placement(yaw=_yaw(clockwise(facing).opposite))
    return Placement(yaw=_yaw(facing if name.endswith(_FACE_AS_WE_DO) else facing.opposite))


def _yaw(heading: Face | None) -> float | None:
    return None if heading is None else 90.0 * LEVEL.index(heading)


def clockwise(heading: Face) -> Face:
    return LEVEL[(LEVEL.index(heading) + 1) % 4]


def rail_ends(shape: str) -> tuple[Face, Face]:
    first, second = shape.upper().split("_")
    return Face[second].opposite if first == "ASCENDING" else Face[first], Face[second]


def forced_hinge(terrain: Terrain, cell: BlockPos, facing: Face) -> str | None:
    """The side that a door's neighbours would put its hinge on, wherever we click."""
    blocks, walls, doors = terrain.blocks, [], []
    for side in (clockwise(facing).opposite, clockwise(facing)):
        beside = cell.beside(side)
        state, above = terrain.state(*beside), terrain.state(*beside.beside(Face.UP))
        walls.append(int(blocks.is_cube[state]) + int(blocks.is_cube[above]))
        properties = blocks.properties(state)
        doors.append("hinge" in properties and properties["half"] == "lower")
    if walls[1] > walls[0] or doors == [True, False]:
        return "right"
    return "left" if walls[0] > walls[1] or doors == [False, True] else None


@attrs.frozen
class Patch:
    """Part of a face of the block at `position`, a click on which places as `placement` says."""

    position: BlockPos
    face: Face
    box: Box
    placement: Placement

    def hits(self, eye: Vec3, drift: float) -> Iterator[Hit]:
        for point in points_on(self.box, self.face, eye):
            if self.placement.suits(eye, point, drift):
                yield Hit(self.position, self.face, point)


def patches(
    terrain: Terrain, cell: BlockPos, block: Block, placement: Placement
) -> Iterator[Patch]:
    """What there is to click on, around `cell`."""
    for face in placement.faces:
        position = cell.beside(face.opposite)
        there = terrain.block(position)
        if there.replaceable or not terrain.is_loaded(position):
            continue
        for box in outline_at(terrain, position):
            inner = (box.y1 if face is Face.UP else box.y0) % 1 and face not in LEVEL
            doubles = there is block and block.name.endswith("_slab") and inner
            if not doubles and (part := _within(box, cell, placement.half)):
                yield Patch(position, face, part, placement)


def _within(box: Box, cell: BlockPos, half: Face | None) -> Box | None:
    if half is None:
        return box
    axis = next(index for index, along in enumerate(half.normal) if along)
    sides, middle = list(box), cell[axis] + 0.5
    if half.normal[axis] > 0:
        sides[axis] = max(sides[axis], middle + _CLEAR_OF_HALF)
    else:
        sides[axis + 3] = min(sides[axis + 3], middle - _CLEAR_OF_HALF)
    return Box(*sides) if sides[axis] < sides[axis + 3] else None
