"""Pouring into a given cell, or scooping it. A bucket finds its target along the line of sight."""

from itertools import product

from actors.body.body import Body
from actors.game import BlockPos, Item, Vec3
from actors.gate.items import looked_at
from actors.hands import Placed, aim
from actors.inventory import identity, slot_of
from actors.movement import Goal
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Reason, Unconfirmed
from actors.skills.items import use
from actors.world import Change, World

SCOOPS = ("bucket", "glass_bottle")
_SHARES = (0.5, 0.02, 0.85, 0.98)
"""Of a cell's sides: the points to try looking at."""


def is_bucket(item: Item) -> bool:
    return item.name.endswith("bucket") and item.name not in ("milk_bucket", "powder_snow_bucket")


def suits(world: World, cell: BlockPos, item: Item) -> bool:
    """Whether this bucket could fill or empty the cell. A cauldron takes a click instead."""
    block, blocks = aim.known_block(world, cell), world.game.blocks
    state = world.terrain.state(*cell)
    if item.name == "glass_bottle":
        return state == blocks.state("water")
    if item.name == "bucket":
        wet = blocks.is_water[state] or blocks.is_lava[state]
        source = wet and blocks.properties(state).get("level", "0") == "0"
        return bool(source) or block.name == "powder_snow"
    return block.replaceable or _soaks(world, cell, item)


async def use_on(body: Body, cell: BlockPos, item: Item) -> Placed:
    """First walking to where the bucket would act on that cell and no other."""
    world = body.world
    slot_of(world, item, body.intent.singled)
    world.check_may_change(cell)
    if item.name == "water_bucket" and world.dimension_type == "the_nether":
        raise BodyError("water boils away in the Nether", reason=Reason.NOT_ALLOWED)
    if not suits(world, cell, item):
        scoops = item.name in SCOOPS
        raise BodyError(
            f"{cell} holds {world.vision.block(cell).name}, which "
            + ("is no source of water or lava" if scoops else "leaves no room to pour"),
            reason=Reason.NO_TARGET if scoops else Reason.OCCUPIED,
            hint="give the cell of the liquid itself",
        )
    if aim_at(world, cell, item) is None:
        await body.travel([Goal.to_place(cell)])
    if aim_at(world, cell, item) is None:
        await body.travel([Goal.near(cell.centre, 1.8, 2.0, 1.0)], dig=False, place=False)
    await use.take_in_hand(body, item)
    await body.motor.until(lambda: not any(world.pose.velocity[::2]), 1.0)
    if (point := aim_at(world, cell, item)) is None:
        raise BodyError(
            f"from here the {item.name} would act on another cell than {cell}",
            reason=Reason.OUT_OF_REACH,
            hint="it needs a clear view and, to pour, a block beside or under it; move first",
        )
    before = world.terrain.state(*cell)
    await body.look_at(point)
    with Catching(Reason.UNCONFIRMED) as used:
        await use.use_item(body, None, 0.0)
    if used.error and world.terrain.state(*cell) == before:  # In creative a bucket stays full.
        raise used.error
    if item.name == "glass_bottle":  # It leaves the water as it was.
        return Placed(cell, "water", world.game.blocks.properties(before))
    changed = await world.until(lambda: world.terrain.state(*cell) != before, ANSWER_SECONDS / 4)
    now = world.terrain.block(cell).name
    # A pool closes over a scoop at once.
    if not changed and now != "water":
        raise Unconfirmed(f"we used the {item.name}, and {cell} still holds {now}")
    if item.name != "bucket":
        body.progress.placed.append(Change(cell, now, before, world.terrain.state(*cell)))
    return Placed(cell, now, world.game.blocks.properties(world.terrain.state(*cell)))


def aim_at(world: World, cell: BlockPos, item: Item) -> Vec3 | None:
    """Where to look, if the bucket can act on that cell from here."""
    if item.name == "lava_bucket" and cell in set(world.pose.box.cells()):
        return None
    for shares in product(_SHARES, repeat=3):
        point = Vec3(*cell).offset(*shares)
        hit = looked_at(world, fluids=item.name in SCOOPS, towards=point)
        if hit is None or hit.point.distance(world.pose.eye) > world.vitals.reach:
            continue
        inside = item.name in SCOOPS or _soaks(world, hit.position, item)
        if cell == (hit.position if inside else hit.position.beside(hit.face)):
            return point
    return None


def _soaks(world: World, cell: BlockPos, item: Item) -> bool:
    return item.name != "lava_bucket" and "waterlogged" in world.terrain.block(cell).properties


async def use_block(body: Body, cell: BlockPos, item: Item | None) -> use.UsedBlock:
    """`using.use_block` with `item` or what is held. A bucket fills or empties the cell."""
    world = body.world
    await use.take_in_hand(body, item)
    held, block = world.slots.held, aim.known_block(world, cell)
    takes_click = "cauldron" in block.name or aim.is_usable(block)
    if held is None or not is_bucket(held.item) or takes_click:
        return await use.use_block(body, cell)
    placed = await use_on(body.naming(singled=identity(held)), cell, held.item)
    return use.UsedBlock(block.name, placed.block, placed.properties, None)
