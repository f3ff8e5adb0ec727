"""Lines of sight."""

import enum
import math

import attrs

from actors.game import BlockPos, Box, Face, GameData, Vec3, per_game
from actors.game.geometry import FULL_CUBE
from actors.render.maps import kinds_of
from actors.world import Entity, World
from actors.world.sight import (
    Hit,
    aims_at,
    cast,
    cells_between,
    distance_into,
    first_hit,
    outline_at,
)

_CLEAR = ("glass", "glass_pane", "iron_bars", "barrier", "ladder")


class Ending(enum.StrEnum):
    BLOCK = "block"
    ENTITY = "entity"
    NOTHING = "nothing"
    UNLOADED = "unloaded"
    UNKNOWN = "unknown"
    OUT_OF_WORLD = "out_of_world"


@attrs.frozen
class Ray:
    ending: Ending
    distance: float
    point: Vec3
    name: str | None = None
    """Of the block or the entity."""
    cell: BlockPos | None = None
    face: Face | None = None
    fluid: str | None = None
    """The first that it passed through."""


@attrs.frozen
class Sight:
    visible: bool | None
    """None if it depends on unloaded or unknown blocks."""
    distance: float
    obstacle: Ray | None = None


def ahead(eye: Vec3, yaw: float, pitch: float, distance: float) -> Vec3:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    level = distance * math.cos(pitch)
    return eye.offset(-level * math.sin(yaw), -distance * math.sin(pitch), level * math.cos(yaw))


def ray(world: World, origin: Vec3, end: Vec3) -> Ray:
    """What the cursor would hit: a block's outline, or a living thing before it."""
    terrain, blocks = world.terrain, world.game.blocks
    hit = cast(terrain, origin, end)
    if hit is not None:
        if not any(
            blocks.is_lava[terrain.state(*cell)] for cell in cells_between(origin, hit.point)
        ):
            world.vision.note([hit.position])
        result = _stopped(world, origin, hit)
    else:
        outside = terrain.state(*end.cell) == blocks.outside_state
        result = Ray(Ending.OUT_OF_WORLD if outside else Ending.NOTHING, origin.distance(end), end)
    for entity in world.entities:
        if entity.living and not entity.dead:
            distance = distance_into(entity.box, origin, end)
            if distance is not None and 0 < distance < result.distance:
                point, name = along(origin, end, distance), world.entities.name_of(entity)
                result = Ray(Ending.ENTITY, distance, point, name, entity.position.cell)
    water = kinds_of(world.game).water

    def fluid_in(cell: BlockPos) -> list[Box]:
        state = terrain.state(*cell)
        return [FULL_CUBE.moved(*cell)] if water[state] or blocks.is_lava[state] else []

    if (wet := first_hit(origin, result.point, fluid_in)) is None:
        return result
    return attrs.evolve(result, fluid="water" if water[terrain.state(*wet.position)] else "lava")


def along(origin: Vec3, target: Vec3, distance: float) -> Vec3:
    share = distance / (origin.distance(target) or 1)
    return Vec3(*(a + (b - a) * share for a, b in zip(origin, target, strict=True)))


def sight_of_cell(world: World, cell: BlockPos) -> Sight:
    """Whether a face of the block shows, or the middle of an empty cell."""
    eye = world.pose.eye
    aims = aims_at(world.terrain, eye, cell)
    points = [aim.point.offset(*(-0.01 * step for step in aim.face.normal)) for aim in aims]
    sight = _sight(world, [cell.centre, *points], cell)
    if sight.visible:
        world.vision.note([cell])
    if sight.visible and not world.terrain.is_loaded(cell):
        return Sight(
            None, sight.distance, Ray(Ending.UNLOADED, sight.distance, cell.centre, cell=cell)
        )
    return sight


def sight_of_entity(world: World, entity: Entity) -> Sight:
    """Whether its middle, its eyes or a corner of its box shows."""
    box = entity.box.grown(-0.05, -0.05, -0.05)
    corners = [Vec3(x, y, z) for x in box[0::3] for y in box[1::3] for z in box[2::3]]
    middle = entity.position.offset(0, entity.size[1] / 2, 0)
    return _sight(world, [middle, entity.eye, *corners], None)


def _sight(world: World, points: list[Vec3], target: BlockPos | None) -> Sight:
    terrain, blocks, eye = world.terrain, world.game.blocks, world.pose.eye
    clear = _clear_blocks(world.game)

    def opaque_in(cell: BlockPos) -> list[Box]:
        state = terrain.state(*cell)
        if cell == target or blocks.of_state(state).name in clear:
            return []
        if blocks.is_lava[state]:
            return [FULL_CUBE.moved(*cell)]
        return outline_at(terrain, cell) if blocks.collision(state) else []

    obstacles, distance = [], eye.distance(points[0])
    for point in points:
        if (hit := first_hit(eye, point, opaque_in)) is None:
            return Sight(True, distance)
        obstacles.append(_stopped(world, eye, hit))
    doubt = next((each for each in obstacles if each.ending is not Ending.BLOCK), None)
    return Sight(None if doubt else False, distance, doubt or obstacles[0])


@per_game
def _clear_blocks(game: GameData) -> frozenset[str]:
    return frozenset({"ice", *(block.name for block in game.blocks if block.name.endswith(_CLEAR))})


def _stopped(world: World, origin: Vec3, hit: Hit) -> Ray:
    blocks, state = world.game.blocks, world.vision.state(hit.position)
    unseen = {blocks.unloaded_state: Ending.UNLOADED, blocks.unknown_state: Ending.UNKNOWN}
    name = None if state in unseen else blocks.of_state(state).name
    ending = unseen.get(state, Ending.BLOCK)
    return Ray(ending, origin.distance(hit.point), hit.point, name, hit.position, hit.face)
