"""What a cell needs next, once nothing is in its way."""

from collections.abc import Container

from actors.builder import acts
from actors.builder.acts import Act, Verb
from actors.builder.blueprint import Frame, Wanted
from actors.builder.fittings import Use
from actors.builder.frames import frame_at
from actors.builder.site import BuildSite
from actors.game import BlockPos, Face
from actors.hands.orienting import clockwise, forced_hinge
from actors.world import Terrain, World
from actors.world.slots import OFF_HAND


class NotYet(Exception):
    """Says what a cell waits for."""


def next_act(
    site: BuildSite, world: World, cell: BlockPos, scaffolds: Container[BlockPos]
) -> Act | None:
    """None if the cell takes no act of its own. Raises `NotYet`."""
    wanted, terrain = site.wanted(cell), world.terrain
    if wanted is not None and wanted.frame and terrain.block(cell).air:
        return _framing(world, cell, wanted, wanted.frame)
    if wanted is None or wanted.block.air or wanted.block.liquid or wanted.is_second_half:
        return None
    if uses := site.uses(wanted, terrain.state(*cell)):
        return _using(world, cell, wanted, uses[0])
    if uses is not None:
        if (sign := world.signs.at(cell)) and sign.waxed:
            raise NotYet("the sign is waxed")
        return Act(Verb.WRITE, cell, {}, wanted)
    wanted = site.to_place(wanted, None if world.vitals.creative else world.slots.totals())
    name = wanted.block.name
    if (side := wanted.other_half) is not None and not terrain.block(cell.beside(side)).replaceable:
        raise NotYet(f"there is no room for the other half of the {name}")
    if "hinge" in wanted.properties and "facing" in wanted.properties:
        _check_hinge(site, terrain, cell, wanted)
    act = acts.placing(terrain, cell, wanted, scaffolds)
    if not act.patches:
        raise NotYet(f"there is nothing to place the {name} against")
    return act


def _using(world: World, cell: BlockPos, wanted: Wanted, use: Use) -> Act:
    terrain, name, above = world.terrain, wanted.block.name, cell.beside(Face.UP)
    if use.key == "open" and name.startswith("iron_"):
        raise NotYet(f"only redstone moves an {name}")
    if use.key == "block" and use.item in ("hoe", "shovel") and not terrain.block(above).air:
        cover = terrain.block(above)
        if cover.liquid or not cover.replaceable:
            raise NotYet(f"{name} cannot be made under {cover.name}")
        return acts.digging(terrain, above)
    # The click would raise a shield, and strip nothing.
    sneaks = use.item == "axe" and (other := world.slots[OFF_HAND]) and other.name == "shield"
    return acts.using(terrain, cell, wanted, use, sneaks=bool(sneaks))


def _framing(world: World, cell: BlockPos, wanted: Wanted, frame: Frame) -> Act:
    if (hung := frame_at(world, cell, frame)) and hung.stack:
        raise NotYet(f"the frame holds {hung.stack.name}")
    act = acts.framing(world.terrain, cell, wanted, is_hung=hung is not None)
    if not any(world.game.blocks.collision(world.terrain.state(*p.position)) for p in act.patches):
        raise NotYet("there is nothing to hang the frame on")
    return act


def _check_hinge(site: BuildSite, terrain: Terrain, cell: BlockPos, door: Wanted) -> None:
    hinge, facing = door.properties["hinge"], Face[door.properties["facing"].upper()]
    if (forced := forced_hinge(terrain, cell, facing)) not in (None, hinge):
        raise NotYet(f"its neighbours put the hinge of the {door.block.name} on the {forced}")
    right = clockwise(facing)
    beside = cell.beside(right if hinge == "left" else right.opposite)
    if site.wanted(beside) == door and terrain.block(beside).replaceable:
        raise NotYet("it would turn the hinge of the door beside it, which must come first")
