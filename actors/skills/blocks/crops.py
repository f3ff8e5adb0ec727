"""Harvesting ripe crops, and sowing the same again."""

from types import MappingProxyType

from actors.body.body import Body
from actors.game import BlockPos, Face
from actors.hands import aim
from actors.movement import Goal
from actors.runtime import off_loop
from actors.skills.blocks import mine
from actors.skills.items.pickup import pick_up_near
from actors.world import Terrain, World
from actors.world.search import find_blocks

SEEDS = MappingProxyType(
    {"wheat": "wheat_seeds", "carrots": "carrot", "potatoes": "potato"}
    | {"beetroots": "beetroot_seeds", "nether_wart": "nether_wart"}
)
_SOILS = ("farmland", "soul_sand")
_MOST_CROPS = 4096
HEIGHT = 8
_BESIDE_THE_FIELD = 12.0
_DROP_RADIUS = 3.0


async def ripe_crops(world: World, radius: int) -> list[BlockPos]:
    """Nearest first, outside protected areas and inside the border."""
    terrain, here = world.terrain.frozen(), world.pose.position.cell

    def search() -> list[BlockPos]:
        found = find_blocks(terrain, SEEDS, here, radius=radius, height=HEIGHT, limit=_MOST_CROPS)
        return [cell for cell in found.positions if _is_ripe(terrain, cell)]

    ripe = await off_loop(search)
    return [cell for cell in ripe if not world.is_off_limits(cell)]


def _is_ripe(terrain: Terrain, cell: BlockPos) -> bool:
    block, state = terrain.block(cell), terrain.blocks.properties(terrain.state(*cell))
    return block.name in SEEDS and state["age"] == block.properties["age"][-1]


async def renew(body: Body, cell: BlockPos, crop: str) -> bool:
    """Harvest the cell if it is ripe, and sow it if it is bare. False if it stays bare."""
    body = body.naming(cell)
    world, seed = body.world, SEEDS[crop]
    if cell.centre.distance(body.world.pose.position) > _BESIDE_THE_FIELD:
        await body.travel([Goal.near(cell.centre, _BESIDE_THE_FIELD - 1, 2.0, 2.0)])
    await come_within_reach(body, Goal.to_place(cell))
    if _is_ripe(world.terrain, cell):
        await mine.harvest(body, cell)
    if not world.terrain.block(cell).air:
        return True
    await pick_up_near(body, cell.centre, _DROP_RADIUS, world.game.blocks.named(crop).drops)
    soil = world.terrain.block(cell.beside(Face.DOWN)).name
    if soil not in _SOILS or not world.slots.materials()[seed]:
        return False
    if not aim.best_aim(world, aim.placing_aims(world, cell, None), visible_only=True):
        await come_within_reach(body, Goal.to_place(cell))
    await body.place(cell, world.game.items.named(seed))
    return True


async def come_within_reach(body: Body, goal: Goal) -> None:
    """Never by building, which could cover soil or water. By digging only if no walk will do."""
    if not await body.try_travel([goal], dig=False, place=False):
        await body.travel([goal], place=False)
