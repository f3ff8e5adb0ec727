"""Questions about one cell."""

import attrs

from actors.game import BlockPos, Box, Vec3
from actors.render.maps import kinds_of
from actors.world import Terrain, World
from actors.world.heights import highest
from actors.world.light import Light, light_at
from actors.world.pose import Posture, body_box

_SAG = 0.5
"""The most that a floor may lie below the cell of the feet, as a slab's top does."""


@attrs.frozen
class Ground:
    y: int
    name: str


@attrs.frozen
class CellFacts:
    name: str
    """A block's, or "unloaded", "out_of_world" or "unknown"."""
    properties: dict[str, str]
    light: Light | None
    biome: str | None
    ground: Ground | None
    """The highest solid block of the column, trees aside."""


@attrs.frozen
class Footing:
    possible: bool | None
    """None if it depends on unloaded or unknown blocks."""
    reason: str | None = None
    why: str | None = None
    feet_y: float | None = None
    floor: str | None = None


def cell_above_floor(feet: Vec3) -> BlockPos:
    """On a path or a slab, the feet themselves are in the floor's cell."""
    return feet.offset(0, _SAG, 0).cell


def facts_of(world: World, cell: BlockPos) -> CellFacts:
    terrain, blocks, kinds = world.vision.column(cell), world.game.blocks, kinds_of(world.game)
    state = terrain.state(*cell)
    name = blocks.of_state(state).name
    if state == blocks.unloaded_state:
        return CellFacts(name, {}, None, None, None)
    low, high = (cell._replace(y=terrain.min_y + y) for y in (0, terrain.height))
    heights, states = highest(terrain, low, high, kinds.solid & ~kinds.tree)
    ground = Ground(heights.item(), blocks.of_state(states.item()).name)
    return CellFacts(
        name,
        blocks.properties(state),
        None if state == blocks.outside_state else light_at(world.game, terrain, cell),
        terrain.biome_at(cell),
        ground if ground.y >= low.y else None,
    )


def footing_at(world: World, cell: BlockPos) -> Footing:
    """Whether a player can stay upright and unhurt with their feet in the middle of `cell`."""
    terrain, blocks, kinds = world.vision.column(cell), world.game.blocks, kinds_of(world.game)
    if not terrain.is_loaded(cell):
        return Footing(None, "unloaded", f"{cell} is not loaded")
    if not terrain.min_y <= cell.y <= terrain.min_y + terrain.height:
        return Footing(False, "out_of_world", f"{cell} is outside the world")
    column = [cell.offset(0, dy, 0) for dy in (-1, 0, 1, 2)]
    states = {at: terrain.state(*at) for at in column}

    def named(at: BlockPos) -> str:
        return f"{terrain.block(at).name} at {at}"

    for at in column[:3]:
        if blocks.is_modded[states[at]]:
            return Footing(None, "unknown", f"the block at {at} is a mod's")
        if kinds.harmful[states[at]]:
            return Footing(False, "hazard", f"{named(at)} is harmful")
    middle = Vec3(cell.x + 0.5, cell.y, cell.z + 0.5)
    shaft = body_box(middle).grown(0, 2, 0)
    boxes = [(box, at) for at in column for box in _collision(terrain, at) if box.intersects(shaft)]
    floors = [(box.y1, at) for box, at in boxes if -_SAG <= box.y1 - cell.y < 1]
    feet_y, floor = max(floors, default=(float(cell.y), None))
    body = body_box(middle._replace(y=feet_y))
    if in_the_way := next((at for box, at in boxes if box.intersects(body)), None):
        part = "feet" if in_the_way.y <= cell.y else "head"
        return Footing(False, "blocked", f"{named(in_the_way)} is where the {part} would be")
    if kinds.water[terrain.state(*middle._replace(y=feet_y + Posture.STANDING.eye_height).cell)]:
        return Footing(False, "under_water", "the head would be under water")
    if floor is None:
        return Footing(False, "no_floor", _fall(world, cell))
    return Footing(True, feet_y=feet_y, floor=terrain.block(floor).name)


def _collision(terrain: Terrain, cell: BlockPos) -> list[Box]:
    blocks, state = terrain.blocks, terrain.state(*cell)
    shift_x, shift_z = blocks.offset(state, cell.x, cell.z)
    return [
        box.moved(cell.x + shift_x, cell.y, cell.z + shift_z) for box in blocks.collision(state)
    ]


def _fall(world: World, cell: BlockPos) -> str:
    terrain, kinds = world.vision.column(cell), kinds_of(world.game)
    heights, states = highest(terrain, cell._replace(y=terrain.min_y), cell, kinds.stops)
    if heights.item() < terrain.min_y:
        return "there is only the void below"
    if kinds.water[states.item()] and heights.item() >= cell.y - 1:
        return "there is only water to swim in"
    landing = terrain.blocks.of_state(states.item()).name
    return f"there is no floor; the next thing below is {landing} at y {heights.item()}"
