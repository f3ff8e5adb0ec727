"""What is known to explode or kill. Each function says what would happen, or gives None."""

from collections.abc import Collection, Iterable

from actors.game import Block, BlockPos, Face, Stack
from actors.gate.items import LIGHTERS
from actors.gate.mobs import guards
from actors.world import Entity, World
from actors.world.sight import cast

BLAST_BLOCKS = 8
"""How far the largest of these blasts, a wither's, breaks blocks."""
_PEARL_DAMAGE = 5.0
_POWERED_WHEN_PLACED = ("redstone_block", "redstone_torch", "daylight_detector", "observer")
_SWITCHES = ("lever", "_button", "trapped_chest")
_WITHER_SKULLS = ("wither_skeleton_skull", "wither_skeleton_wall_skull")


def of_using_block(world: World, cell: BlockPos, held: Stack | None) -> str | None:
    name, state = world.terrain.block(cell).name, _state(world, cell)
    item = held.name if held else ""
    if name.endswith("_bed") and not beds_work(world):
        return f"a bed may explode in {world.dimension}"
    if name == "respawn_anchor" and world.dimension_type != "the_nether":
        charging = item == "glowstone" and state["charges"] != "4"
        if state["charges"] != "0" and not charging:
            return f"a charged respawn anchor explodes in {world.dimension}"
    if name == "tnt" and item in LIGHTERS:
        return f"that would light the TNT at {cell}"
    if name.endswith(_SWITCHES) and (tnt := _tnt_among(world, _within_two(cell))):
        return f"the {name} would set off the TNT at {tnt}"
    return (
        _angering(world, cell, only_if_seen=True) if world.terrain.block(cell).has_entity else None
    )


def beds_work(world: World) -> bool:
    return world.dimension_type.startswith("overworld")


def of_placing(world: World, cell: BlockPos, block: Block) -> str | None:
    terrain, around = world.terrain, [cell.beside(face) for face in Face]
    if block.name in _POWERED_WHEN_PLACED and (tnt := _tnt_among(world, around)):
        return f"the {block.name} would set off the TNT at {tnt}"
    if block.name == "tnt" and (fuse := next((at for at in around if _ignites(world, at)), None)):
        return f"the {terrain.block(fuse).name} at {fuse} would set the TNT off"
    if block.name in _WITHER_SKULLS:
        bases = world.game.tagged("wither_summon_base_blocks")
        skulls = sum(terrain.block(at).name in _WITHER_SKULLS for at in _within_two(cell))
        if skulls >= 2 and any(terrain.block(at).name in bases for at in around):
            return "a third skull would summon the wither"
    return None


def of_digging(world: World, cell: BlockPos) -> str | None:
    unstable = _state(world, cell).get("unstable") == "true"
    return f"the TNT at {cell} explodes when it is broken" if unstable else _angering(world, cell)


def _angering(world: World, cell: BlockPos, *, only_if_seen: bool = False) -> str | None:
    name = world.terrain.block(cell).name
    for piglin in guards(world) if name in world.game.tagged("guarded_by_piglins") else ():
        if not (only_if_seen and cast(world.terrain, world.pose.eye, piglin.eye, solid_only=True)):
            return f"the piglin at {piglin.position.cell} guards the {name}, and would attack"
    return None


def of_heat(world: World, hot: Collection[BlockPos], caught: Iterable[BlockPos]) -> str | None:
    """Fire or lava in the `hot` cells, which spreads to those `caught`."""
    if tnt := _tnt_among(world, caught):
        return f"that would set off the TNT at {tnt}"
    exposed = not world.vitals.creative and "fire_resistance" not in world.vitals.effects
    first = next(iter(hot), None)
    ours = set(world.pose.box.grown(0, 0.5, 0).cells())
    if exposed and first and any(cell in ours and cell[::2] == first[::2] for cell in hot):
        return "that would burn us where we stand"
    return None


def of_using_item(world: World, held: Stack) -> str | None:
    health = world.vitals.health
    if held.name == "ender_pearl" and health <= _PEARL_DAMAGE and not world.vitals.creative:
        return f"an ender pearl costs {_PEARL_DAMAGE:g} health, and we have {health:g}"
    return None


def of_touching(entity: Entity, held: Stack | None) -> str | None:
    lights = entity.type.name == "creeper" and held is not None and held.name in LIGHTERS
    return "that would make the creeper explode" if lights else None


def _state(world: World, cell: BlockPos) -> dict[str, str]:
    return world.game.blocks.properties(world.terrain.state(*cell))


def _ignites(world: World, cell: BlockPos) -> bool:
    name, state = world.terrain.block(cell).name, _state(world, cell)
    if name in ("fire", "soul_fire", "lava", "redstone_block"):
        return True
    torch = name.startswith("redstone_") and name.endswith("torch") and state["lit"] == "true"
    return torch or state.get("powered") == "true" or state.get("power", "0") != "0"


def _within_two(cell: BlockPos) -> set[BlockPos]:
    """A switch also powers what touches the block that it is on."""
    return {cell.beside(a).beside(b) for a in Face for b in Face} | set(map(cell.beside, Face))


def _tnt_among(world: World, cells: Iterable[BlockPos]) -> BlockPos | None:
    return next((cell for cell in cells if world.terrain.block(cell).name == "tnt"), None)
