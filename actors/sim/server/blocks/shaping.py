"""Blocks that take their shape from their neighbours: stairs, panes, fences, walls and gates.

Concrete powder sets, too.
"""

from actors.game import BlockPos, Face
from actors.sim.server.blocks.compass import SIDES, face_named, turned
from actors.sim.server.blocks.support import is_full
from actors.sim.server.blocks.world import World

_PANES = ("_pane", "_bars")
_JOINED_BY_NONE = ("_leaves", "barrier", "pumpkin", "jack_o_lantern", "melon", "shulker_box")


def joined(world: World, cell: BlockPos, state: int) -> int:
    """`state` as its neighbours would have it at `cell`."""
    name, blocks = world.blocks.of_state(state).name, world.blocks
    if name.endswith("_stairs"):
        return blocks.with_properties(state, shape=_corner(world, cell, state))
    if name.endswith("_fence_gate"):
        across = turned(face_named(blocks.properties(state)["facing"]), -1)
        walled = any(
            world.name(cell.beside(s)).endswith("_wall") for s in (across, across.opposite)
        )
        return blocks.with_properties(state, in_wall=str(walled).lower())
    if name.endswith("_concrete_powder"):  # In water or beside it: Paper's ConcretePowderBlock.
        near = (cell, *map(cell.beside, (Face.UP, *SIDES)))
        is_wet = any(blocks.is_water[world.get(each)] for each in near)
        return blocks.state(name.removesuffix("_powder")) if is_wet else state
    if not name.endswith((*_PANES, "_fence", "_wall")):
        return state
    arms = {side: _reaches(world, name, cell.beside(side), side) for side in SIDES}
    if name.endswith("_wall"):
        return blocks.with_properties(state, **_wall(world, cell.beside(Face.UP), arms))
    return blocks.with_properties(state, **{s.name.lower(): str(arms[s]).lower() for s in SIDES})


def _corner(world: World, cell: BlockPos, state: int) -> str:
    own = world.blocks.properties(state)
    facing = face_named(own["facing"])

    def stair_at(side: Face) -> Face | None:
        """The facing of the stair there, if it is the same way up."""
        other = world.properties(cell.beside(side))
        alike = world.name(cell.beside(side)).endswith("_stairs") and other["half"] == own["half"]
        return face_named(other["facing"]) if alike else None

    for kind, side in (("outer", facing), ("inner", facing.opposite)):
        turn = stair_at(side)
        if turn is None or turn in (facing, facing.opposite):
            continue
        if stair_at(turn.opposite if kind == "outer" else turn) is not facing:
            return f"{kind}_{'left' if turn is turned(facing, -1) else 'right'}"
    return "straight"


def _reaches(world: World, name: str, cell: BlockPos, side: Face) -> bool:
    other = world.name(cell)
    if other.endswith("_fence_gate") and not name.endswith(_PANES):
        facing = face_named(world.properties(cell)["facing"])
        return facing not in (side, side.opposite)
    if name.endswith("_fence"):
        if other.endswith("_fence"):
            return (name == "nether_brick_fence") == (other == "nether_brick_fence")
    elif other.endswith((*_PANES, "_wall")):
        return True
    return is_full(world, cell, side.opposite) and not other.endswith(_JOINED_BY_NONE)


def _wall(world: World, above: BlockPos, arms: dict[Face, bool]) -> dict[str, str]:
    """An arm is tall under something that covers it; a straight run has no post."""
    state, name = world.get(above), world.name(above)

    def covered(x: float, z: float) -> bool:
        shape = world.blocks.collision(state)
        return any(b.y0 <= 0 and b.x0 <= x <= b.x1 and b.z0 <= z <= b.z1 for b in shape)

    heights = {
        side: "tall" if covered(0.5 + side.normal[0] / 2, 0.5 + side.normal[2] / 2) else "low"
        for side in SIDES
        if arms[side]
    }
    straight = bool(heights) and all(arms[side] == arms[side.opposite] for side in SIDES)
    tall_run = any(heights.get(side) == heights.get(side.opposite) == "tall" for side in SIDES)
    bears = covered(0.5, 0.5) or name in world.game.block_tags["wall_post_override"]
    post_above = name.endswith("_wall") and world.blocks.properties(state)["up"] == "true"
    post = post_above or not straight or (bears and not tall_run)
    sides = {side.name.lower(): heights.get(side, "none") for side in SIDES}
    return sides | {"up": str(post).lower()}
