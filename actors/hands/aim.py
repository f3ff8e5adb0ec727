"""Choosing where to point, and refusing early what a server would refuse."""

import math
from collections.abc import Iterator

from actors.game import Block, BlockPos, Face, Item, Vec3
from actors.game.geometry import FULL_CUBE
from actors.protocol.messages import GameMode
from actors.runtime import BodyError, Reason
from actors.world import Posture, Terrain, World
from actors.world.sight import Hit, aims_at, in_view, is_inside, outline_at, points_on

_USABLE_PROPERTIES = ("open", "powered", "bites", "berries", "eggs", "charges", "note")
_USABLE_SUFFIXES = (
    *("_table", "anvil", "cauldron", "_fence", "_bed", "cake"),
    *("loom", "stonecutter", "grindstone", "_sign"),
)
_USABLE = ("composter", "dragon_egg", "sweet_berry_bush", "flower_pot", "redstone_wire")
LEAST_DEPTH = 0.02
"""How far in front of a face the eyes must be, beyond what the body still drifts."""


def check_height(world: World, position: BlockPos) -> None:
    terrain = world.terrain
    top = terrain.min_y + terrain.height - 1
    if not terrain.min_y <= position.y <= top:
        raise BodyError(
            f"{position} is outside the world, where y runs from {terrain.min_y} to {top}",
            reason=Reason.OUT_OF_WORLD,
            hint="choose another y",
        )


def known_block(world: World, position: BlockPos) -> Block:
    """The block there. Raises `BodyError` if that is outside the world or not loaded."""
    check_height(world, position)
    terrain = world.terrain
    if position.chunk in terrain.unreadable:
        raise BodyError(
            f"we could not read the chunk of {position}, so what is there is unknown",
            reason=Reason.UNLOADED,
            hint="work elsewhere, or join again to have it sent again",
        )
    if not terrain.is_loaded(position):
        raise BodyError(
            f"{position} is not loaded, so what is there is unknown",
            reason=Reason.UNLOADED,
            hint="move closer",
        )
    return terrain.block(position)


def check_may_build(world: World) -> None:
    mode = world.vitals.game_mode
    if mode in (GameMode.ADVENTURE, GameMode.SPECTATOR):
        raise BodyError(
            f"blocks cannot be changed in {mode.name.lower()} mode",
            reason=Reason.WRONG_MODE,
            hint="ask an operator for survival mode in chat",
        )


def check_diggable(block: Block) -> None:
    if block.liquid:
        why = f"{block.name} is a liquid and cannot be dug"
    elif block.air:
        why = "air cannot be dug"
    elif block.hardness < 0:
        why = f"{block.name} cannot be broken"
    else:
        return
    raise BodyError(why, reason=Reason.NO_TARGET, hint="scan for another block")


def is_usable(block: Block) -> bool:
    """Whether a plain right click would open or work it, instead of placing against it."""
    return (
        block.has_entity
        or block.modded
        or block.name in _USABLE
        or block.name.endswith(_USABLE_SUFFIXES)
        or any(key in block.properties for key in _USABLE_PROPERTIES)
    )


def can_click(world: World, aim: Hit) -> bool:
    """Whether it is in reach on a face turned to the eyes, and will still be after a tick's drift.

    From inside a block, the game lets any of its faces be clicked.
    """
    pose = world.pose
    eyes = [pose.eye]
    if aim.crouched and pose.posture is Posture.STANDING:
        eyes.append(pose.position.offset(0.0, Posture.CROUCHING.eye_height, 0.0))
    if any(eye.distance(aim.point) > world.vitals.reach for eye in eyes):
        return False
    eyes.append(eyes[-1].offset(pose.velocity.x, 0.0, pose.velocity.z))
    turned_to_us = all(aim.depth(eye) >= LEAST_DEPTH for eye in eyes)
    return turned_to_us or is_inside(world.terrain, pose.eye, aim.position)


def best_aim(world: World, aims: list[Hit], *, visible_only: bool = False) -> Hit | None:
    """Of the aims that can be clicked, the first with nothing in between, else the first."""
    eye = world.pose.eye
    near = [aim for aim in aims if can_click(world, aim)]
    seen = next((aim for aim in near if in_view(world.terrain, eye, aim)), None)
    return seen or (near[0] if near and not visible_only else None)


def aim_at_block(world: World, position: BlockPos, click: Hit | None = None) -> Hit:
    """Raises `BodyError` if the block is out of reach."""
    aim = best_aim(world, [click] if click else aims_at(world.terrain, world.pose.eye, position))
    if aim is None:
        raise out_of_reach(world, position)
    return aim


def out_of_reach(world: World, position: BlockPos) -> BodyError:
    """Why no click on the block there, or to put one there, can be made from here."""
    terrain, eye, reach = world.terrain, world.pose.eye, world.vitals.reach
    aims = aims_at(terrain, eye, position)
    if terrain.block(position).replaceable:
        aims += placing_aims(world, position, None)
    cell = FULL_CUBE.moved(*position)
    nearest = Vec3(*(min(max(eye[axis], cell[axis]), cell[axis + 3]) for axis in range(3)))
    facing = [eye.distance(aim.point) for aim in aims if aim.depth(eye) >= LEAST_DEPTH]
    distance = min(facing, default=eye.distance(nearest))
    if distance <= reach:
        return BodyError(
            f"every face that could be clicked for {position} is turned away from our eyes",
            reason=Reason.OUT_OF_REACH,
            hint="move to where one shows: higher up, or on the other side",
        )
    return BodyError(
        f"{position} is {math.ceil(distance * 10) / 10} blocks from our eyes, and reach is "
        f"{reach:g}",
        reason=Reason.OUT_OF_REACH,
        hint="move closer, or use a dig that walks there",
    )


def supports(
    terrain: Terrain, position: BlockPos, item: Item | None
) -> Iterator[tuple[BlockPos, Face]]:
    """The neighbours that a block at `position` can be placed against, and which face of each."""
    for side in Face:
        support = position.beside(side)
        block = terrain.block(support)
        doubles = item and block.name == item.block and _is_half_slab(block, terrain, support)
        if terrain.is_loaded(support) and not block.replaceable and not doubles:
            yield support, side.opposite


def placing_aims(world: World, position: BlockPos, item: Item | None) -> list[Hit]:
    """Every click that would put a block at `position`, from anywhere; the most natural first."""
    terrain, eye = world.terrain, world.pose.eye
    on_neighbours = [
        Hit(support, face, point, is_usable(terrain.block(support)))
        for support, face in supports(terrain, position, item)
        for box in outline_at(terrain, support)
        for point in points_on(box, face, eye)
    ]
    on_neighbours.sort(key=lambda hit: (hit.crouched, hit.face is not Face.UP, -hit.depth(eye)))
    # Grass or a thin snow layer in the cell catches the cursor, and is replaced by that click.
    return aims_at(terrain, eye, position) + on_neighbours


def _is_half_slab(block: Block, terrain: Terrain, position: BlockPos) -> bool:
    """A click on half a slab may complete it instead of filling the cell beside it."""
    properties = terrain.blocks.properties(terrain.state(*position))
    return block.name.endswith("_slab") and properties.get("type") != "double"


def placed_block(world: World, item: Item) -> Block:
    if item.block is None and item.modded:
        return world.game.blocks.of_state(world.game.blocks.unknown_state)
    if item.block is None:
        raise BodyError(
            f"{item.name} is not a block and cannot be placed",
            reason=Reason.BAD_ARGUMENT,
            hint="check the inventory for blocks",
        )
    return world.game.blocks.named(item.block)


def check_free(world: World, position: BlockPos) -> None:
    present = known_block(world, position)
    layers = world.game.blocks.properties(world.terrain.state(*position)).get("layers", "1")
    if not present.replaceable or layers != "1":
        raise BodyError(
            f"{position} already holds {world.vision.block(position).name}",
            reason=Reason.OCCUPIED,
            hint="break it first, or choose another cell",
        )


def obstructs(world: World, block: Block, position: BlockPos) -> str | None:
    """Who stands where `block` would go: our own name, another's, or None."""
    boxes = [box.moved(*position) for box in world.game.blocks.collision(block.default_state)]
    bodies = [(world.name, world.pose.box)] + [
        (world.entities.name_of(entity), entity.box) for entity in world.entities if entity.living
    ]
    return next((name for name, body in bodies if any(map(body.intersects, boxes))), None)
