"""What a block needs beside it in order to stay. Light is not considered."""

from collections.abc import Callable

from actors.game import BlockPos, Face, GameData
from actors.sim.server.blocks.compass import SIDES, face_named
from actors.sim.server.blocks.world import World

Test = Callable[[World, BlockPos, Face], bool]
"""Whether the block in this cell offers support on this face of it."""

ONLY_ON_WALLS = ("ladder", "tripwire_hook", "shelf_mushroom")
SOILS = frozenset(
    {"grass_block", "dirt", "coarse_dirt", "rooted_dirt", "podzol", "mycelium", "farmland", "mud"}
    | {"muddy_mangrove_roots", "moss_block", "pale_moss_block"}
)
_SANDS = frozenset({"sand", "red_sand", "suspicious_sand"})
_SOIL_PLANTS = frozenset(
    {"grass", "short_grass", "tall_grass", "fern", "large_fern", "bush", "firefly_bush"}
    | {"sunflower", "lilac", "rose_bush", "peony", "pitcher_plant", "sweet_berry_bush"}
    | {"pink_petals", "wildflowers"}
)
_DRY_PLANTS = frozenset({"dead_bush", "short_dry_grass", "tall_dry_grass"})
_NETHER_PLANTS = frozenset(
    {"crimson_roots", "warped_roots", "crimson_fungus", "warped_fungus", "nether_sprouts"}
)
_ON_A_FLOOR = frozenset(
    {"redstone_wire", "repeater", "comparator", "brown_mushroom", "red_mushroom", "leaf_litter"}
    | {"seagrass", "tall_seagrass", "snow"}
)
_FULL_TO_BUILD_ON = frozenset({"soul_sand", "mud"})


def other_half(game: GameData, state: int) -> Face | None:
    """Where the rest of a door, tall plant or bed is."""
    properties = game.blocks.properties(state)
    if properties.get("half") in ("lower", "upper"):
        return Face.UP if properties["half"] == "lower" else Face.DOWN
    if properties.get("part") in ("foot", "head"):
        facing = face_named(properties["facing"])
        return facing if properties["part"] == "foot" else facing.opposite
    return None


def is_supported(world: World, cell: BlockPos, state: int) -> bool:
    if (need := need_of(world.game, state)) is None:
        return True
    side, test = need
    return test(world, cell.beside(side), side.opposite)


def need_of(game: GameData, state: int) -> tuple[Face, Test] | None:
    """The side on which the state needs something, and the test of that something."""
    name, properties = game.blocks.of_state(state).name, game.blocks.properties(state)
    if properties.get("half") == "upper":
        return None
    if properties.get("face") in ("floor", "ceiling") and name != "grindstone":
        return (Face.DOWN if properties["face"] == "floor" else Face.UP), _is_sturdy
    if name.endswith(("wall_torch", "_button", "_wall_fan", "lever", *ONLY_ON_WALLS)):
        return face_named(properties["facing"]).opposite, _is_sturdy
    if name.startswith(("weeping_vines", "twisting_vines")):
        return Face.UP if name.startswith("weeping") else Face.DOWN, _holds_vine(name)
    if name in ("fire", "soul_fire"):
        return Face.DOWN, _is_sturdy
    if name == "cocoa":
        return face_named(properties["facing"]), _one_of(game.block_tags["jungle_logs"])
    if name.endswith(("_wall_sign", "_wall_banner")):
        return face_named(properties["facing"]).opposite, _is_solid
    if name.endswith("lantern") and "hanging" in properties:
        return (Face.UP if properties["hanging"] == "true" else Face.DOWN), _holds_centre
    test = _need_below(game, name)
    return (Face.DOWN, test) if test else None


def _need_below(game: GameData, name: str) -> Test | None:
    def tagged(*tags: str) -> bool:
        return any(name in game.block_tags.get(tag, ()) for tag in tags)

    if name in _SOIL_PLANTS or (tagged("small_flowers", "saplings") and "propagule" not in name):
        return _one_of(SOILS)
    if tagged("crops") or name.startswith("attached_"):
        return _one_of(frozenset({"farmland"}))
    if name in _NETHER_PLANTS:
        return _one_of(SOILS | {"crimson_nylium", "warped_nylium", "soul_soil"})
    if name in _DRY_PLANTS:
        return _one_of(SOILS | _SANDS | game.block_tags["terracotta"])
    if name in _ON_A_FLOOR or tagged("doors", "rails"):
        return _is_sturdy if name != "snow" else is_full
    if name.endswith("torch") or tagged("pressure_plates", "candles"):
        return _holds_centre
    if tagged("standing_signs", "banners"):
        return _is_solid
    if name.endswith("_carpet"):
        return lambda world, cell, _: not world.blocks.is_air[world.get(cell)]
    return {
        "cactus": _one_of(_SANDS | {"cactus"}),
        **dict.fromkeys(
            ("bamboo", "bamboo_sapling"),
            _one_of(SOILS | _SANDS | {"gravel", "bamboo", "bamboo_sapling"}),
        ),
        "cactus_flower": lambda world, cell, face: (
            world.name(cell) in ("cactus", "farmland") or _holds_centre(world, cell, face)
        ),
        "sugar_cane": _grows_cane,
        "nether_wart": _one_of(frozenset({"soul_sand"})),
        "lily_pad": _one_of(frozenset({"water", "ice"})),
    }.get(name)


def _one_of(names: frozenset[str]) -> Test:
    return lambda world, cell, _: world.name(cell) in names


def _holds_vine(name: str) -> Test:
    vine = name.removesuffix("_plant")
    return lambda world, cell, face: world.name(cell).startswith(vine) or is_full(world, cell, face)


def _grows_cane(world: World, cell: BlockPos, _: Face) -> bool:
    watered = any(world.blocks.is_water[world.get(cell.beside(side))] for side in SIDES)
    name = world.name(cell)
    return name == "sugar_cane" or (watered and name in SOILS | _SANDS)


def _is_solid(world: World, cell: BlockPos, _: Face) -> bool:
    return bool(world.blocks.collision(world.get(cell)))


def is_full(world: World, cell: BlockPos, face: Face) -> bool:
    area = sum((u1 - u0) * (v1 - v0) for u0, v0, u1, v1 in _patches(world, cell, face))
    return area > 0.999 or world.name(cell) in _FULL_TO_BUILD_ON


def _is_sturdy(world: World, cell: BlockPos, face: Face) -> bool:
    return is_full(world, cell, face) and not world.name(cell).endswith("_leaves")


def _holds_centre(world: World, cell: BlockPos, face: Face) -> bool:
    if world.name(cell).endswith("_leaves"):
        return False
    patches = _patches(world, cell, face)
    covered = any(u0 <= 0.5 <= u1 and v0 <= 0.5 <= v1 for u0, v0, u1, v1 in patches)
    return covered or world.name(cell) in _FULL_TO_BUILD_ON


def _patches(world: World, cell: BlockPos, face: Face) -> list[tuple[float, float, float, float]]:
    """The rectangles in which the block's shape meets this face of its cell."""
    axis = next(index for index, along in enumerate(face.normal) if along)
    u, v = (axis + 1) % 3, (axis + 2) % 3
    return [
        (box[u], box[v], min(box[u + 3], 1.0), min(box[v + 3], 1.0))
        for box in world.blocks.collision(world.get(cell))
        if (box[axis + 3] >= 1 if face.normal[axis] > 0 else box[axis] <= 0)
    ]
