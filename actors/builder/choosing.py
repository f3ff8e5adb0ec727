"""What a cell needs next, once nothing is in its way."""

from collections.abc import Container

from actors.builder import acts
from actors.builder.acts import Act
from actors.builder.blueprint import Wanted
from actors.builder.site import BuildSite
from actors.game import BlockPos, Face
from actors.hands.orienting import clockwise, forced_hinge
from actors.world import Terrain


class NotYet(Exception):
    """Says what a cell waits for."""


def next_act(
    site: BuildSite, terrain: Terrain, cell: BlockPos, scaffolds: Container[BlockPos]
) -> Act | None:
    """None if the cell takes no act of its own. Raises `NotYet`."""
    wanted = site.wanted(cell)
    if wanted is None or wanted.block.air or wanted.is_second_half:
        return None
    name = wanted.block.name
    if site.lacks_only_a_half(wanted, terrain.state(*cell)):
        return acts.doubling(terrain, cell, wanted)
    if terrain.block(cell) is wanted.block:
        if name.startswith("iron_"):
            raise NotYet(f"only redstone moves an {name}")
        return acts.swinging(terrain, cell, wanted)
    if (side := wanted.other_half) is not None and not terrain.block(cell.beside(side)).replaceable:
        raise NotYet(f"there is no room for the other half of the {name}")
    if "hinge" in wanted.properties and "facing" in wanted.properties:
        _check_hinge(site, terrain, cell, wanted)
    act = acts.placing(terrain, cell, wanted, scaffolds)
    if not act.patches:
        raise NotYet(f"there is nothing to place the {name} against")
    return act


def _check_hinge(site: BuildSite, terrain: Terrain, cell: BlockPos, door: Wanted) -> None:
    hinge, facing = door.properties["hinge"], Face[door.properties["facing"].upper()]
    if (forced := forced_hinge(terrain, cell, facing)) not in (None, hinge):
        raise NotYet(f"its neighbours put the hinge of the {door.block.name} on the {forced}")
    right = clockwise(facing)
    beside = cell.beside(right if hinge == "left" else right.opposite)
    if site.wanted(beside) == door and terrain.block(beside).replaceable:
        raise NotYet("it would turn the hinge of the door beside it, which must come first")
