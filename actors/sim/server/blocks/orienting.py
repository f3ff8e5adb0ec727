"""Which state a block takes, from where it was clicked and the way that the player looks.

The rules are those of Pumpkin's `on_place`, and where it has none or departs from the game, of
Minestom's blocks-and-stuff and the Litematica printer. tests/support/facings.py says which.
"""

import math
from collections.abc import Callable, Iterator, Mapping

import attrs

from actors.game import Block, BlockPos, Face, Vec3
from actors.sim.server.blocks.compass import BY_YAW, SIDES, turned
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.blocks.support import ONLY_ON_WALLS
from actors.sim.server.blocks.traits import by_family
from actors.sim.server.blocks.world import World

UP_TO_FOUR = ("candles", "pickles", "eggs", "flower_amount", "segment_amount")
"""Pumpkin's candles.rs, sea_pickles.rs, turtle_egg.rs and segmented.rs."""
_WALL_FORMS = ("torch", "sign", "banner", "head", "skull", "fan")


@attrs.frozen
class Aim:
    cell: BlockPos
    """Where the block will go."""
    face: Face
    hit: Vec3
    """The point clicked, in the coordinates of `cell`."""
    replaces_clicked: bool
    yaw: float
    pitch: float
    head_yaw: float
    """Vanilla's is the yaw as of the last tick. Paper's patch to Entity sets it with the yaw."""
    sneaking: bool = False

    @property
    def heading(self) -> Face:
        return BY_YAW[math.floor(self.yaw / 90 + 0.5) % 4]

    @property
    def looking(self) -> list[Face]:
        """Every direction, the nearest to the line of sight first."""
        sight = look_vector(self.head_yaw, self.pitch)
        return sorted(Face, key=lambda face: math.dist(face.normal, sight))

    @property
    def holds(self) -> list[Face]:
        """The sides to try hanging a block from, the clicked block's first."""
        first = None if self.replaces_clicked else self.face.opposite
        return sorted(self.looking, key=lambda face: face is not first)

    @property
    def half(self) -> str:
        high = self.face is Face.DOWN or (self.face is not Face.UP and self.hit.y > 0.5)
        return "top" if high else "bottom"


_AS_THE_PLAYER = (
    "stairs",
    "door",
    "fence_gate",
    "bed",
    "campfire",
    "decorated_pot",
    "sculk_sensor",
)
_FACING: Mapping[str, Callable[[Aim], Face]] = {
    **dict.fromkeys(_AS_THE_PLAYER, lambda aim: aim.heading),
    **dict.fromkeys(("rod", "shulker_box", "cluster", "amethyst_bud"), lambda aim: aim.face),
    "anvil": lambda aim: turned(aim.heading, 1),
    "bell": lambda aim: aim.face.opposite if aim.face in SIDES else aim.heading,
    "hopper": lambda aim: aim.face.opposite if aim.face in SIDES else Face.DOWN,
    "observer": lambda aim: aim.looking[0],
}
"""By family. Any other block that stands free turns its front to the player."""


def candidates(world: World, block: Block, aim: Aim) -> Iterator[int]:
    """States in order of preference; the first that has support is placed."""
    blocks, there = world.blocks, world.get(aim.cell)
    if blocks.of_state(there) is block and (grown := _grown(world, there)) is not None:
        yield grown
        return
    in_source = there == blocks.state("water")
    for form, properties in _forms(world, block, aim):
        properties |= {"waterlogged": str(in_source).lower(), "persistent": "true"}
        known = {k: v for k, v in properties.items() if v in form.properties.get(k, ())}
        yield blocks.with_properties(form.default_state, **known)


def _grown(world: World, state: int) -> int | None:
    """A slab doubles, snow deepens, and a candle gets another beside it."""
    blocks, properties = world.blocks, world.blocks.properties(state)
    if blocks.of_state(state).name.endswith("_slab"):
        return blocks.with_properties(state, type="double", waterlogged="false")
    if key := next((each for each in ("layers", *UP_TO_FOUR) if each in properties), None):
        return blocks.with_properties(state, **{key: str(min(int(properties[key]) + 1, 8))})
    return None


def _forms(world: World, block: Block, aim: Aim) -> Iterator[tuple[Block, dict[str, str]]]:
    if block.name.endswith("hanging_sign"):
        yield _hanging_sign(world, block, aim)
        return
    wall_form = _wall_form(world, block)
    if not (wall_form or {"face", "hanging"} & block.properties.keys()):
        hinge = {"hinge": _hinge(world, aim)} if "hinge" in block.properties else {}
        yield block, _free_standing(block, aim) | hinge
        return
    for hold in aim.holds:
        if hold in SIDES:
            has_wall = not (wall_form and world.block(aim.cell.beside(hold)).replaceable)
            if has_wall and "hanging" not in block.properties:
                facing = hold if block.name == "cocoa" else hold.opposite
                yield wall_form or block, {"face": "wall", "facing": _name(facing)}
        elif not wall_form:
            face, hanging = ("ceiling", "true") if hold is Face.UP else ("floor", "false")
            yield block, {"face": face, "facing": _name(aim.heading), "hanging": hanging}
        elif hold is Face.DOWN and wall_form is not block:
            turn = 0 if block.name.endswith(("head", "skull")) else 180
            yield block, {"rotation": str(math.floor((aim.yaw + turn) / 22.5 + 0.5) % 16)}


def _hanging_sign(world: World, block: Block, aim: Aim) -> tuple[Block, dict[str, str]]:
    """It sticks out of a wall, with one of its sides to the player."""
    if aim.face not in SIDES:
        return block, {"rotation": str(4 * BY_YAW.index(aim.heading.opposite))}
    along = next(way for way in aim.looking if way in (turned(aim.face, 1), turned(aim.face, -1)))
    wall_form = world.blocks.named(block.name.replace("hanging", "wall_hanging"))
    return wall_form, {"facing": _name(along.opposite)}


def _wall_form(world: World, block: Block) -> Block | None:
    if block.name in (*ONLY_ON_WALLS, "cocoa"):
        return block
    *start, kind = block.name.split("_")
    name = "_".join((*start, "wall", kind))
    return world.blocks.by_name.get(name) if kind in _WALL_FORMS else None


def _free_standing(block: Block, aim: Aim) -> dict[str, str]:
    axis = "xyz"[next(index for index, along in enumerate(aim.face.normal) if along)]
    chosen = {"axis": axis, "type": aim.half, "half": aim.half}
    chosen["attachment"] = {Face.UP: "floor", Face.DOWN: "ceiling"}.get(aim.face, "single_wall")
    if block.name.endswith("rail"):
        chosen["shape"] = "east_west" if aim.heading.normal[0] else "north_south"
    if block.name.endswith("_trapdoor"):
        if aim.face in SIDES and not aim.replaces_clicked:
            return chosen | {"facing": _name(aim.face)}
        chosen["half"] = "bottom" if aim.face is Face.UP else "top"
    return chosen | {"facing": _name(_facing(block, aim))}


def _facing(block: Block, aim: Aim) -> Face:
    if rule := by_family(_FACING, block.name):
        return rule(aim)
    return (aim.looking[0] if "up" in block.properties.get("facing", ()) else aim.heading).opposite


def _hinge(world: World, aim: Aim) -> str:
    """Away from another door, towards the side with more wall, else by the half clicked."""
    x, _, z = turned(aim.heading, 1).normal
    wall = door = 0
    for sign in (-1, 1):
        beside = aim.cell.offset(sign * x, 0, sign * z)
        for cell in (beside, beside.beside(Face.UP)):
            wall += sign * int(world.blocks.is_cube[world.get(cell)])
        if world.name(beside).endswith("_door"):
            door += sign * (world.properties(beside)["half"] == "lower")
    if wall or door:
        return "right" if wall > 0 or door < 0 else "left"
    return "right" if (aim.hit.x - 0.5) * x + (aim.hit.z - 0.5) * z > 0 else "left"


def _name(face: Face) -> str:
    return face.name.lower()
