"""What a right click with an item does to the world."""

import math
from collections.abc import Iterator

import attrs

from actors.game import BlockPos, Box, Face, Stack, Vec3
from actors.game.geometry import FULL_CUBE, direction_of
from actors.gate import effects
from actors.world import Entity, World
from actors.world.sight import Hit, first_hit, outline_at

LIGHTERS = ("flint_and_steel", "fire_charge")
_SHOT = ("bow", "crossbow", "trident", "wind_charge", "fishing_rod", "snowball")
_SPLASHED = ("splash_potion", "lingering_potion")
_SET_ON_WATER = ("_boat", "_raft", "_spawn_egg", "lily_pad", "frogspawn")
_SHOT_BLOCKS, _SPLASH_BLOCKS, _CAST_BLOCKS = 64.0, 12.0, 20.0
_MEAL_SPREADS, _TREE_HEIGHT = 7, 32
_GROW_IN_PLACE = (
    *("cocoa", "sweet_berry_bush", "fern", "grass", "short_grass"),
    *("sunflower", "lilac", "rose_bush", "peony"),
)


@attrs.frozen
class Effect:
    cells: list[BlockPos]
    hot: list[BlockPos] = attrs.Factory(list)
    """Those of them that get fire or lava."""


def on_block(world: World, hit: Hit, held: Stack | None) -> Effect:
    """Of a click on a block that does not take the click itself."""
    terrain, clicked = world.terrain, hit.position
    beside = clicked if terrain.block(clicked).replaceable else clicked.beside(hit.face)
    if held is None:
        return Effect([])
    if held.name in LIGHTERS:
        lit = clicked if "lit" in terrain.block(clicked).properties else beside
        return Effect([lit], [] if lit == clicked != beside else [lit])
    if held.item.block is not None:
        block = world.game.blocks.named(held.item.block)
        return Effect(effects.of_placing(terrain, beside, block, world.pose.yaw))
    name = terrain.block(clicked).name
    if held.name == "bone_meal" and name.startswith("bamboo"):
        while terrain.block(clicked.beside(Face.UP)).name == "bamboo":
            clicked = clicked.beside(Face.UP)
        return Effect([clicked.offset(0, rise, 0) for rise in range(3)])
    if held.name == "bone_meal" and name in _GROW_IN_PLACE:
        return Effect([clicked, clicked.beside(Face.UP)])
    if held.name == "bone_meal" and name not in world.game.tagged("crops"):
        spread = FULL_CUBE.moved(*clicked).grown(_MEAL_SPREADS, 1, _MEAL_SPREADS)
        return Effect(list(spread._replace(y1=clicked.y + _TREE_HEIGHT).cells()))
    return Effect([clicked, *effects.other_half(terrain, clicked), beside])


def in_air(world: World, held: Stack) -> Effect:
    """Of an item that finds its own target along our line of sight, as a bucket does."""
    name = held.name
    pours = name.endswith("_bucket") and name not in ("milk_bucket", "powder_snow_bucket")
    if not (pours or name == "bucket" or name.endswith(_SET_ON_WATER)):
        return Effect([])
    hit = looked_at(world, fluids=not pours)
    if hit is None:
        return Effect([])
    beside = hit.position.beside(hit.face)
    if not pours:
        return Effect([hit.position] if name == "bucket" else [beside])
    lava = name == "lava_bucket"
    soaks = not lava and "waterlogged" in world.terrain.block(hit.position).properties
    sources = [hit.position, beside] if soaks else [beside]
    cells = [cell for source in sources for cell in effects.flow(world, source, lava=lava)]
    return Effect(cells, cells if lava else [])


def in_line_of_fire(world: World, held: Stack) -> Iterator[Entity]:
    """Those whom a shot or a throw may hit, allowing for its scatter and its arc."""
    splashes = held.name in _SPLASHED
    if not (splashes or held.name in _SHOT or held.name in ("egg", "blue_egg", "brown_egg")):
        return
    eye, ahead = world.pose.eye, _facing(world)
    farthest = _CAST_BLOCKS if held.name == "fishing_rod" else _SHOT_BLOCKS
    for entity in world.entities:
        to = [there - here for there, here in zip(entity.eye, eye, strict=True)]
        along = sum(a * b for a, b in zip(to, ahead, strict=True))
        if not (entity.living and along < (_SPLASH_BLOCKS if splashes else farthest)):
            continue
        aside = math.hypot(to[0] - along * ahead.x, to[2] - along * ahead.z)
        above = to[1] - along * ahead.y
        margin = 4.0 if splashes else 0.8 + 0.03 * along
        if along > -margin and aside < margin and -margin - 0.02 * along**2 < above < margin + 2:
            yield entity


def _facing(world: World) -> Vec3:
    return direction_of(world.pose.yaw, world.pose.pitch)


def looked_at(world: World, *, fluids: bool, towards: Vec3 | None = None) -> Hit | None:
    """What a bucket finds the way that we look, or would if we looked `towards` a point."""
    terrain, blocks, eye = world.terrain, world.game.blocks, world.pose.eye

    def boxes_in(cell: BlockPos) -> list[Box]:
        state = terrain.state(*cell)
        wet = blocks.is_water[state] or blocks.is_lava[state]
        if fluids and wet and blocks.properties(state).get("level", "0") == "0":
            return [FULL_CUBE._replace(y1=8 / 9).moved(*cell)]
        return outline_at(terrain, cell)

    # Before 1.20.5 a bucket reaches 5 blocks in any mode.
    reach = max(world.vitals.reach, 5.0)
    ahead = direction_of(*world.pose.angles_to(towards)) if towards else _facing(world)
    return first_hit(eye, eye.offset(*(reach * part for part in ahead)), boxes_in)
