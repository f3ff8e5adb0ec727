"""What follows from the blocks and entities that a command makes. Each check raises `BodyError`."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from types import MappingProxyType

import numpy as np

from actors.game import BlockPos
from actors.gate import dangers, effects
from actors.gate.commands.source import Source
from actors.gate.commands.syntax import name_in, readings
from actors.runtime import BodyError, Reason
from actors.world import World
from actors.world.limits import Area

_NEAR = 96
"""Farther than this from what is to be spared, we do not work out what flows or burns."""
_MOST_SOURCES = 3000
_LARGEST_READ = 1 << 18
_WET = ("water", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass", "frosted_ice")
_FIRES = ("fire", "soul_fire")
_HURTING = ("magma_block", "cactus", "campfire", "soul_campfire", "powder_snow", "wither_rose")
_BLOCK_REACH = MappingProxyType(
    {"tnt": dangers.BLAST_BLOCKS, "piston": 13, "sticky_piston": 13, "sponge": 7}
)
_PROGRAMMED = ("spawner", "trial_spawner", "structure_block", "jigsaw", "dispenser")
"""With data, these make or place anything."""
_BLASTS = MappingProxyType(
    dict.fromkeys(("tnt", "tnt_minecart", "end_crystal", "lightning_bolt"), dangers.BLAST_BLOCKS)
    | {"creeper": 16 + dangers.BLAST_BLOCKS}  # It walks up to whoever is within 16 blocks.
)
_ROAMING = ("wither", "ender_dragon", "ghast", "fireball", "small_fireball", "wither_skull")
_MISSILES = (
    *("arrow", "spectral_arrow", "trident", "potion", "splash_potion", "lingering_potion"),
    *("area_effect_cloud", "evoker_fangs", "dragon_fireball", "shulker_bullet", "falling_block"),
)
_FIXTURES = ("armor_stand", "item_frame", "glow_item_frame", "painting", "falling_block")
_FARTHER = re.compile(r"motion|power|radius|\bpos\b|Tile[XYZ]|block_pos", re.IGNORECASE)
_ID = re.compile(r"""\bid["']?\s*:\s*["']?(?:minecraft:)?(\w+)""")


def check_unknown_place(source: Source, what: str) -> None:
    if source.areas:
        raise BodyError(
            f"we cannot tell what {what} would change, and an area is protected",
            reason=Reason.PROTECTED,
            hint="use /fill or /setblock with plain x y z, away from the protected areas",
        )


def check_box(source: Source, box: Area | None, what: str) -> None:
    if box is None:
        check_unknown_place(source, what)
        return
    for area in source.areas:
        if shared := area.shared_with(box):
            source.limits.check_unprotected(
                shared.low, area.dimension or source.dimension or "", what
            )


def check_blocks(source: Source, box: Area | None, specs: Collection[str], what: str) -> None:
    """Each of `specs` is a block with its state and data, which may be put anywhere in `box`."""
    check_box(source, box, what)
    names = set(map(name_in, specs))
    lava, fire = "lava" in names, not names.isdisjoint(_FIRES)
    if any("{" in spec and name_in(spec) in _PROGRAMMED for spec in specs):
        check_unknown_place(source, what)
        for spec in specs:
            if any(map(is_destructive, _ids_in(spec))):
                source.limits.check_pvp(f"{what} could hurt any player")
    if box is None:
        if names != {"air"}:
            source.limits.check_pvp(f"we cannot tell whom {what} would hurt")
        return
    if reach := max(_BLOCK_REACH.get(name, 0) for name in names):
        check_box(source, box.grown(reach), what)
    wet = any(name_in(spec) in _WET or re.search(r"waterlogged\W+true", spec) for spec in specs)
    world = source.seen
    if world is None or not (
        world.terrain.is_loaded(box.low) and world.terrain.is_loaded(box.high)
    ):
        # Without the terrain, it might run or fall anywhere near.
        if (
            wet
            or lava
            or fire
            or any(name.endswith(("sand", "gravel", "powder")) for name in names)
        ):
            near = any(area.shared_with(_downhill(box)) for area in source.areas)
            check_box(source, None if near else box, what)
        if world is None:
            return
    blocks = [world.game.blocks.by_name.get(name) for name in names]
    cubes = [bool(each and world.game.blocks.is_cube[each.default_state]) for each in blocks]
    falls = any(each and each.falls for each in blocks)
    fallen = _down_to_the_ground(world, box) if falls else box
    check_box(source, fallen, what)
    if "tnt" in names or (box.low == box.high and _sets_off(world, box.low, names)):
        _check_blast(source, box, dangers.BLAST_BLOCKS, what)
    if any(cubes) or falls:
        _check_players(source, fallen, f"{what} would bury", heads_only=True)
    if not names.isdisjoint(_HURTING):
        _check_players(source, box.grown(1), f"{what} would hurt")
    if lava or fire:
        _check_players(source, box, f"{what} would burn")
    _check_neighbours(source, world, box, what, holds=all(cubes))
    if source.areas and not all(cubes):
        let_in = _fluids_beside(world, box)
        wet, lava = wet or let_in[0], lava or let_in[1]
    if wet or lava or fire:
        _check_spread(source, world, box, what, wet=wet, lava=lava, fire=fire)


def blocks_in(source: Source, box: Area | None) -> list[str]:
    """What a copy of it may hold. Where we cannot see, that may be a fluid."""
    world = source.seen
    if not (world and box) or box.volume > _LARGEST_READ:
        return ["water"]
    blocks, states = world.game.blocks, np.unique(world.terrain.region(box.low, box.high))
    wet = blocks.is_water[states].any() or blocks.unloaded_state in states
    return [blocks.of_state(int(state)).name for state in states] + ["water"] * bool(wet)


def is_destructive(kind: str | None) -> bool:
    """None is any kind."""
    return kind is None or kind in (*_BLASTS, *_ROAMING, "falling_block", "spawner_minecart")


def check_entity(source: Source, box: Area | None, kind: str, data: str, what: str) -> None:
    """One that appears in `box`, with its riders."""
    kinds = {kind, *(_ids_in(data) if "Passengers" in data or "spawner" in kind else ())}
    destructive = any(map(is_destructive, kinds))
    harmful = destructive or not kinds.isdisjoint(_MISSILES)
    altered = any(map(_FARTHER.search, readings(data)))
    if not kinds.isdisjoint(_FIXTURES):
        check_box(source, box, what)
    if destructive and (
        box is None or altered or not kinds.isdisjoint((*_ROAMING, "spawner_minecart"))
    ):
        check_unknown_place(source, what)
    if harmful and (box is None or altered):
        source.limits.check_pvp(f"we cannot tell whom {what} would hurt")
    if box is None or not harmful:
        return
    box = _down_to_the_ground(source.seen, box) if source.seen else _to_the_bottom(box)
    if kinds.isdisjoint((*_BLASTS, *_ROAMING)):
        _check_players(source, box.grown(3), f"{what} could hurt")
        if "falling_block" in kinds:
            check_blocks(source, box, re.findall(r"""Name\W+([\w:]+)""", data) or ["sand"], what)
    else:
        _check_blast(
            source, box, max(_BLASTS.get(each, dangers.BLAST_BLOCKS) for each in kinds), what
        )


def _ids_in(data: str) -> set[str]:
    return {name for text in readings(data) for name in _ID.findall(text)}


def _sets_off(world: World, cell: BlockPos, names: Iterable[str]) -> bool:
    known = filter(None, map(world.game.blocks.by_name.get, names))
    return any(dangers.of_placing(world, cell, block) for block in known)


def _check_blast(source: Source, box: Area, reach: int, what: str) -> None:
    check_box(source, box.grown(reach), what)
    _check_players(source, box.grown(2 * dangers.BLAST_BLOCKS), f"{what} could hurt")


def _check_players(source: Source, box: Area, harm: str, *, heads_only: bool = False) -> None:
    if (world := source.seen) is None:
        return
    for player in (each for each in world.entities if each.type.name == "player"):
        if any(cell in box for cell in ([player.eye.cell] if heads_only else player.box.cells())):
            source.limits.check_pvp(f"{harm} {world.entities.name_of(player)}")


def _check_cells(source: Source, cells: Iterable[BlockPos], what: str) -> None:
    for cell in cells:
        source.limits.check_unprotected(cell, source.dimension or "", what)


def _check_neighbours(source: Source, world: World, box: Area, what: str, *, holds: bool) -> None:
    """Doors and beds across an area's edge, and what hangs on the box or stands on it."""
    for area in source.areas:
        edge = area.grown(1).shared_with(box)
        if edge and edge.volume > _LARGEST_READ:
            check_unknown_place(source, what)
        for cell in _cells(edge) if edge else ():
            if holds:
                _check_cells(source, effects.other_half(world.terrain, cell), what)
            elif not world.terrain.block(cell).replaceable:
                _check_cells(source, effects.of_digging(world, cell), what)


def _fluids_beside(world: World, box: Area) -> tuple[bool, bool]:
    """Whether there is water, and lava, that would run into it."""
    low, high = box.low.offset(-1, 0, -1), box.high.offset(1, 1, 1)
    if Area(low, high).volume > _LARGEST_READ:
        return True, False
    blocks, states = world.game.blocks, world.terrain.region(low, high)
    states[:-1, 1:-1, 1:-1] = blocks.outside_state
    return bool(blocks.is_water[states].any()), bool(blocks.is_lava[states].any())


def _check_spread(
    source: Source, world: World, box: Area, what: str, *, wet: bool, lava: bool, fire: bool
) -> None:
    near = box.grown(_NEAR)
    guarded = any(
        area.shared_with(near) or area.shared_with(_downhill(box)) for area in source.areas
    )
    players = [e for e in world.entities if e.type.name == "player" and e.position.cell in near]
    if not (guarded or (lava and players and not source.limits.allow_pvp)):
        return None
    rim = _rim(box)
    if rim is None:
        check_box(source, None if guarded else box, what)
        return _check_players(source, _downhill(box), f"{what} could burn") if lava else None
    hot = effects.flow(world, *rim, lava=True) if lava else []
    for reached in (hot, effects.flow(world, *rim, lava=False) if wet and guarded else []):
        _check_cells(source, reached, what)
        if guarded and len(reached) >= len(rim) + effects.MOST_CELLS:
            check_unknown_place(source, what)
    if guarded:
        _check_cells(source, effects.burning(world, hot or rim * fire), what)
    for player in players:
        if not set(hot).isdisjoint(player.box.cells()):
            source.limits.check_pvp(f"{what} would burn {world.entities.name_of(player)}")
    return None


def _rim(box: Area) -> list[BlockPos] | None:
    """Its sides and bottom. None if that is too much to follow."""
    x, y, z = (high - low + 1 for low, high in zip(box.low, box.high, strict=True))
    if x * z + 2 * (x + z) * (y - 1) > _MOST_SOURCES:
        return None
    (west, bottom, north), (east, _, south) = box.low, box.high
    return [c for c in _cells(box) if c.y == bottom or c.x in (west, east) or c.z in (north, south)]


def _cells(box: Area) -> Iterator[BlockPos]:
    spans = (range(low, high + 1) for low, high in zip(box.low, box.high, strict=True))
    return (BlockPos(*cell) for cell in product(*spans))


def _downhill(box: Area) -> Area:
    """Where what runs from it may get to."""
    return _to_the_bottom(Area(box.low.offset(-_NEAR, 0, -_NEAR), box.high.offset(_NEAR, 4, _NEAR)))


def _to_the_bottom(box: Area) -> Area:
    return Area(box.low._replace(y=-_LARGEST_READ), box.high)


def _down_to_the_ground(world: World, box: Area) -> Area:
    floor = Area(box.low, box.high._replace(y=box.low.y))
    terrain = world.terrain
    if floor.volume > _MOST_SOURCES or not terrain.is_loaded(box.low):
        return _to_the_bottom(box)
    top = min(box.low.y, terrain.min_y + terrain.height - 1)
    lowest = min(effects.fall_from(terrain, cell._replace(y=top))[0].y for cell in _cells(floor))
    return Area(box.low._replace(y=lowest), box.high)
