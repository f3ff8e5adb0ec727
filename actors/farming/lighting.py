"""Torches round a field, so that it grows under a roof and no monster spawns on it."""

from actors.body import Body
from actors.farming import tending
from actors.farming.field import Field
from actors.farming.ground import square
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.world import World
from actors.world.search import find_blocks

_LIGHTS_WITHIN = 5
"""A torch gives 14, and a crop needs 9."""
_TORCHES = ("torch", "wall_torch")


def torch_cells(world: World, field: Field) -> list[BlockPos]:
    """The fewest further ones, on its rim, that light all that can be lit from there."""
    terrain, land = world.terrain, Land.of(world)
    worked = {(cell.x, cell.z) for cell in (*field.plots, *field.soil, *field.water)}

    def lit_by(torch: BlockPos) -> set[BlockPos]:
        steps = {plot: sum(abs(a - b) for a, b in zip(plot, torch, strict=True)) for plot in dark}
        return {plot for plot, count in steps.items() if count <= _LIGHTS_WITHIN}

    def holds_one(cell: BlockPos) -> bool:
        below = cell.beside(Face.DOWN)
        is_firm = terrain.blocks.is_cube[terrain.state(*below)]
        is_firm &= not terrain.block(below).name.endswith("_leaves")
        is_free = terrain.block(cell).air and cell not in field.failed and not land.spares(cell)
        return bool(is_firm and is_free and not world.is_off_limits(cell))

    dark, chosen = set(field.plots), list[BlockPos]()
    near = find_blocks(terrain, _TORCHES, field.plots[0], radius=24, height=4, limit=256)
    for torch in near.positions:
        dark -= lit_by(torch)
    around = {c for plot in dark for c in square(plot, 2) if (c.x, c.z) not in worked}
    rim = sorted(filter(holds_one, (c.offset(0, y, 0) for c in around for y in (-1, 0, 1, 2))))
    while rim and (lit := lit_by(best := max(rim, key=lambda cell: len(lit_by(cell))))):
        chosen.append(best)
        dark -= lit
    return chosen


async def light(body: Body, field: Field) -> None:
    """With the torches that we carry."""

    async def put_up(cell: BlockPos) -> None:
        if body.world.slots.materials()["torch"]:
            await tending.place(body, field, cell, "torch")

    await tending.each_of(body, field, torch_cells(body.world, field), put_up)
