"""Making a field's ground: cutting, filling, and its water."""

from actors.body import Body
from actors.farming.field import Field
from actors.game import SIDES, BlockPos, Face
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.gate.signs import Sign
from actors.movement import Goal
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.blocks import crops, mine
from actors.skills.items import buckets
from actors.world.claims import Maker
from actors.world.search import find_blocks

_HEADROOM, _TALLEST_CUT, _DEEPEST_FILL = 3, 8, 4
_DIRT_WITHIN, _DIRT_AT_ONCE = 24, 4
_GARDEN = (None, Sign.FIELD, Sign.BESIDE, Sign.YARD, Sign.ROOM)
"""What may be said of ground that was pointed out to us."""


def allowed(body: Body, field: Field, cell: BlockPos) -> Body:
    """The body to change a cell of the field with. Raises `BodyError` if we must leave it."""
    world, land = body.world, Land.of(body.world)
    claim, block = world.claims.at(cell), world.terrain.block(cell)
    is_made = materials_of(world.game)[block.default_state] >= Material.MASONRY
    if claim and (claim.maker is Maker.SCAFFOLD or (claim.ours and claim.block == "dirt")):
        return body
    is_garden = field.named and (block.name == "farmland" or not (claim or is_made))
    if is_garden and land.sign(cell) in _GARDEN:
        return body.naming(cell)
    if (claim and claim.block != "farmland") or not land.whose(cell).is_free:
        raise BodyError(
            f"the {block.name} at {cell} is in the way, and is not wild",
            reason=Reason.NOT_OURS,
            hint="give another place",
        )
    return body


async def level(body: Body, field: Field, soil: BlockPos) -> None:
    """Make it soil that suits the plant, with air above."""
    terrain = body.world.terrain
    await _clear_above(body, field, soil)
    if terrain.block(soil).name not in field.plant(body.world).soils:
        await _fetch_dirt(body, field)
        await _dig_out(body, field, soil)
        await _fill(body, field, soil)


async def pour(body: Body, field: Field) -> None:
    """Once the soil round it is level."""
    for cell in field.water:
        await _clear_above(body, field, cell)
        await _dig_out(body, field, cell)
        await _fill(body, field, cell.beside(Face.DOWN))
    terrain = body.world.terrain
    for bank in {cell.beside(side) for cell in field.water for side in SIDES} - {*field.water}:
        if not (terrain.block(bank).liquid or terrain.blocks.collision(terrain.state(*bank))):
            raise BodyError(
                f"the field's water would run out at {bank}, which we could not fill",
                reason=Reason.OBSTRUCTED,
                hint="give another place",
            )
    bucket = body.world.game.items.named("water_bucket")
    await buckets.use_on(body, field.water[0], bucket)


async def _clear_above(body: Body, field: Field, soil: BlockPos) -> None:
    terrain, cells = body.world.terrain, list[BlockPos]()
    for rise in range(1, _TALLEST_CUT + 1):
        block = terrain.block(cell := soil.offset(0, rise, 0))
        if rise > _HEADROOM and (block.air or block.name.endswith("_leaves") or not cells):
            break
        if not block.air and (rise == 1 or not block.replaceable):
            cells.append(cell)
    for cell in cells:
        allowed(body, field, cell)
    for cell in reversed(cells):
        await _dig_out(body, field, cell)


async def _dig_out(body: Body, field: Field, cell: BlockPos) -> None:
    block = body.world.terrain.block(cell)
    if not (block.air or block.liquid):
        body = allowed(body, field, cell)
        await crops.come_within_reach(body, Goal.to_dig(cell))
        if not body.world.terrain.block(cell).air:
            await mine.harvest(body, cell)


async def _fill(body: Body, field: Field, top: BlockPos) -> None:
    """From the bottom of the hole up, or from its side if it is deep."""
    terrain, dirt = body.world.terrain, body.world.game.items.named("dirt")
    column = (top.offset(0, -depth, 0) for depth in range(_DEEPEST_FILL + 1))
    floor = next((cell for cell in column if not terrain.block(cell).replaceable), None)
    for y in range(floor.y + 1 if floor else top.y, top.y + 1):
        await _fetch_dirt(body, field)
        await crops.come_within_reach(body, Goal.to_place(cell := top._replace(y=y), item=dirt))
        if terrain.block(cell).replaceable:
            await allowed(body, field, cell).place(cell, dirt)


async def _fetch_dirt(body: Body, field: Field) -> None:
    """If we carry none: from the surface outside the field."""
    world, names = body.world, ("grass_block", "dirt")
    if world.slots.materials()["dirt"]:
        return
    spared, land = [field.area.grown(3), *world.off_limits], Land.of(world).frozen()
    terrain, here = world.terrain.frozen(), world.pose.position.cell

    def search() -> list[BlockPos]:
        outside = terrain.without(names, spared)
        found = find_blocks(
            outside, names, here, radius=_DIRT_WITHIN, height=8, limit=64, exposed_only=True
        )
        is_water = terrain.blocks.is_water
        dry = (cell for cell in found.positions if not mine.touches(terrain, cell, is_water))
        return list(filter(land.may_take, dry))

    for cell in (await off_loop(search))[:_DIRT_AT_ONCE]:
        if world.terrain.block(cell).name in names:
            await mine.mine(body, cell)
    if not world.slots.materials()["dirt"]:
        raise BodyError(
            f"the field needs dirt, and we found none within {_DIRT_WITHIN} blocks",
            reason=Reason.NO_TARGET,
            hint="obtain some dirt",
        )
