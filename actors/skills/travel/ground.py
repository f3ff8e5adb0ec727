"""Where one stands in a column, for a goal with no height or with one in mid-air."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from actors.game import BlockPos, Vec3
from actors.gate.materials import Material, materials_of
from actors.movement.hazards import HAZARDS
from actors.movement.search import layout
from actors.movement.search.traits import floor_in, traits_of
from actors.world import World

_UNDERGROUND = 6
_BESIDE = ((1, 0), (-1, 0), (0, 1), (0, -1))
_ROOF = 128
"""The Nether's top. No route leads from one side of it to the other."""
_TREES = (Material.LOG, Material.CROWN)


class Destination(NamedTuple):
    x: float
    y: float | None
    """Of the feet. None is the ground."""
    z: float

    def at(self, y: float) -> Vec3:
        """With that height, unless it has its own."""
        return Vec3(self.x, y if self.y is None else self.y, self.z)

    def __str__(self) -> str:
        x, y, z = self.at(0).cell
        return f"x {x}, z {z}" if self.y is None else f"{x},{y},{z}"


def on_ground(world: World, goal: Destination) -> Vec3:
    """Where a walk to `goal` ends. While its chunk is not loaded, the height is a guess."""
    point = goal.at(world.pose.position.y)
    cell = point.cell
    if not world.terrain.is_loaded(cell):
        return point
    if goal.y is None:
        y = _ground_floor(world, cell)
    else:
        y = next(_floors(world, cell), None) if _is_in_mid_air(world, cell) else None
    return point if y is None else point._replace(y=float(y))


def surface_height(world: World, x: int, z: int) -> int | None:
    """The y just above the top ground or water of a column, trees aside."""
    terrain, blocks = world.terrain, world.game.blocks
    low = BlockPos(x, terrain.min_y, z)
    if not terrain.is_loaded(low) or world.dimension == "the_nether":
        return None
    states = terrain.region(low, low.offset(0, terrain.height - 1, 0))[:, 0, 0]
    trees = world.game.tagged("leaves") | world.game.tagged("logs")
    for index in np.flatnonzero((blocks.is_cube | blocks.is_water)[states])[::-1].tolist():
        if blocks.of_state(states[index]).name not in trees:
            return int(terrain.min_y + index + 1)
    return None


def depth_below_surface(world: World) -> int:
    """Of our feet. Zero where the surface is unknown."""
    x, y, z = world.pose.position.cell
    return (surface_height(world, x, z) or y) - y


def is_underground(world: World) -> bool:
    """Deeper than a pit or a house would put us."""
    return depth_below_surface(world) >= _UNDERGROUND


def _is_in_mid_air(world: World, cell: BlockPos) -> bool:
    """A goal that only just misses a ledge, a roof or a ladder means that."""
    terrain, traits = world.terrain, traits_of(world.game)

    def carries(at: BlockPos) -> bool:
        here, below = (traits[terrain.state(at.x, y, at.z)] for y in (at.y, at.y - 1))
        return floor_in(here, below, at.y) is not None

    beside = (cell.offset(dx, 0, dz) for dx, dz in _BESIDE)
    ledges = (at for at in beside if not _is_tree(world, at.offset(0, -1, 0)))
    return _is_open(world, cell) and not any(map(carries, (cell, *ledges)))


def _ground_floor(world: World, cell: BlockPos) -> int | None:
    """Under a roof, but on a bridge. Where there is no sky, the floor nearest to our height."""
    terrain, materials = world.terrain, materials_of(world.game)
    top = cell._replace(y=terrain.min_y + terrain.height)
    if world.dimension_type == "the_nether":
        floors = (
            y
            for y in _floors(world, top)
            if (y >= _ROOF) == (cell.y >= _ROOF) and _is_safe(world, cell._replace(y=y))
        )
        return min(floors, key=lambda y: abs(y - cell.y), default=None)
    found = None
    for y in _floors(world, top):
        material = materials[terrain.state(cell.x, y - 1, cell.z)]
        is_wet = material == Material.FLUID
        if found is None or (_has_room(world, cell._replace(y=y)) and not is_wet):
            found = y
        if material < Material.MASONRY or not _is_built_over(world, cell._replace(y=y - 1)):
            break
    return found


def _is_built_over(world: World, cell: BlockPos) -> bool:
    """Whether there is air under the made blocks from `cell` down, rather than the earth."""
    terrain, materials = world.terrain, materials_of(world.game)
    while materials[terrain.state(*cell)] >= Material.MASONRY:
        cell = cell.offset(0, -1, 0)
    return _is_open(world, cell)


def _floors(world: World, start: BlockPos) -> Iterator[int]:
    """From `start` down, each height at which the feet rest on something that is no tree."""
    was_open = True
    for y in range(start.y - 1, world.terrain.min_y - 1, -1):
        cell = start._replace(y=y)
        is_open = _is_open(world, cell) or _is_tree(world, cell)
        if was_open and not is_open:
            yield y + 1
        was_open = is_open


def _has_room(world: World, feet: BlockPos) -> bool:
    is_on_lava = world.game.blocks.is_lava[world.terrain.state(*feet.offset(0, -1, 0))]
    return _is_open(world, feet.offset(0, 1, 0)) and not is_on_lava


def _is_safe(world: World, feet: BlockPos) -> bool:
    names = (world.terrain.block(cell).name for cell in (feet, feet.offset(0, -1, 0)))
    return _has_room(world, feet) and HAZARDS.isdisjoint(names)


def _is_open(world: World, cell: BlockPos) -> bool:
    """A carpet or a little snow is stood in, not on."""
    trait = traits_of(world.game)[world.terrain.state(*cell)]
    return bool(trait["high"] < 0.5) and not trait["flags"] & layout.FLUID


def _is_tree(world: World, cell: BlockPos) -> bool:
    return materials_of(world.game)[world.terrain.state(*cell)] in _TREES
