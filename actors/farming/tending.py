"""The work on a field: sowing, bone meal and the harvest."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

import trio

from actors.body import Body
from actors.farming import digging
from actors.farming.field import Field, has_room, is_mature
from actors.farming.ground import bed_side, square
from actors.farming.plants import Form, Plant
from actors.game import BlockPos, Face
from actors.hands import aim
from actors.movement import Goal
from actors.planning.recipes import plan_crafting
from actors.runtime import BodyError, Catching, Reason, trying_target
from actors.skills.blocks import crops, mine
from actors.skills.items import use, windows
from actors.skills.items.pickup import pick_up_near
from actors.skills.travel import goto
from actors.workshop import grid
from actors.world import World

BONE_MEAL = "bone_meal"
_MOST_FAILURES = 4
_MOST_MEALS = 4
"""For one plant, in average needs. Beyond that something keeps it from growing."""
_BESIDE_THE_FIELD, _DROP_RADIUS, _FALL_SECONDS = 8.0, 4.0, 0.6


def meals_at_hand(world: World) -> int:
    carried = world.slots.materials()
    return carried[BONE_MEAL] + 3 * carried["bone"]


async def come_to(body: Body, field: Field) -> None:
    cell = field.plots[0]
    await goto.come_in_sight_of(body, cell)
    here = body.world.pose.position
    if field.area.nearest(here.cell).centre.distance(here) > _BESIDE_THE_FIELD:
        await body.travel([Goal.near(cell.centre, _BESIDE_THE_FIELD - 1, 3.0, 3.0)])


async def each_of(
    body: Body, field: Field, cells: Iterable[BlockPos], work: Callable[[BlockPos], Awaitable[None]]
) -> None:
    """Nearest first. A cell that fails is noted and left, unless several do in a row."""
    left, failures = [cell for cell in cells if cell not in field.failed], 0
    while left:
        left.remove(cell := min(left, key=lambda c: c.centre.distance(body.world.pose.position)))
        with trying_target(Reason.UNCONFIRMED, Reason.PROTECTED) as tried:
            await work(cell)
        if tried.error is None:
            failures = 0
            continue
        failures += tried.error.reason not in (Reason.NOT_OURS, Reason.PROTECTED)
        if failures >= _MOST_FAILURES or {*field.failed, cell} >= set(field.plots):
            field.failed.clear()
            raise tried.error
        field.failed.append(cell)
        body.progress.notes.append(tried.error.why)


async def sow(body: Body, field: Field, most: int) -> None:
    """Up to `most` more plots, as far as the seed goes, making the ground ready first."""
    world, plant = body.world, field.plant(body.world)
    count = min(most, plant.seeds_in(world.slots.materials()))
    plots = field.bare(world)[: max(count - count % plant.side**2, 0)]
    near = {cell for plot in plots for cell in square(plot.beside(Face.DOWN), plant.is_tilled)}
    standing = {plot.beside(Face.DOWN) for plot in field.sown(world)}
    soil = [cell for cell in field.soil if cell in near and cell not in standing]
    if plant.form is Form.STEM:
        soil = [c for c in soil if c.beside(Face.UP) not in field.ripe(world)]
    await each_of(body, field, soil, partial(digging.level, body, field))
    await each_of(body, field, plots, partial(_sow, body, field))
    if plant.is_tilled:
        await each_of(body, field, soil, partial(_till, body, field))


async def _sow(body: Body, field: Field, cell: BlockPos) -> None:
    world, plant = body.world, field.plant(body.world)
    terrain, held_by = world.terrain, cell.beside(bed_side(plant))
    if not await _have(body, plant.seed):
        return
    if held_by in field.failed:
        raise BodyError(f"{cell} stays bare", reason=Reason.NO_SUPPORT)
    if plant.bed and terrain.block(held_by).replaceable:
        await place(body, field, held_by, plant.bed)
    elif plant.is_tilled:
        await _till(body, field, held_by)
    await place(body, field, cell, plant.seed)


async def _till(body: Body, field: Field, soil: BlockPos) -> None:
    world = body.world
    if world.terrain.block(soil).name == "farmland":
        return
    if not world.terrain.block(soil.beside(Face.UP)).air:
        return
    body, hoes = digging.allowed(body, field, soil), world.game.item_tags["hoes"]
    stacks = [stack for _, stack in world.slots.stacks() if stack.name in hoes]
    if not (usable := [s for s in stacks if not (s.is_precious and s.is_about_to_break)]):
        raise BodyError("we have no hoe left", reason=Reason.NO_ITEM, hint="obtain a hoe")
    await _click(body, soil, min(usable, key=lambda stack: stack.traits.max_damage).name)


async def place(body: Body, field: Field, cell: BlockPos, name: str) -> None:
    world, item = body.world, body.world.game.items.named(name)
    body = digging.allowed(body, field, cell)
    is_in_reach = aim.best_aim(world, aim.placing_aims(world, cell, item), visible_only=True)
    if not is_in_reach or cell in set(world.pose.box.cells()):
        await crops.come_within_reach(body, Goal.to_place(cell, item=item))
    await body.place(cell, item)


async def _click(body: Body, cell: BlockPos, name: str | None) -> None:
    await crops.come_within_reach(body, Goal.to_place(cell))
    await windows.approach(body, cell)
    await use.take_in_hand(body, body.world.game.items.named(name) if name else None)
    body.world.drops.expect_use(cell.centre)
    await body.use(cell)


async def _have(body: Body, name: str) -> bool:
    """Whether we carry one, after crafting it from a fruit or a bone if need be."""
    world = body.world
    if not world.slots.materials()[name]:
        raw = {n: world.slots.materials()[n] for n in ("bone", "pumpkin", "melon_slice")}
        if not (plan := plan_crafting(world.game, name, 1, raw, table=False)).shortages:
            await grid.craft_all(body, plan.steps, None)
    return world.slots.materials()[name] > 0


async def feed(body: Body, field: Field, most: int) -> bool:
    """Use bone meal on up to `most` plants, each until it is ripe. False if none was used."""
    world, plant, before = body.world, field.plant(body.world), meals_at_hand(body.world)
    terrain = world.terrain

    def is_hungry(cell: BlockPos) -> bool:
        if plant.form in (Form.CROP, Form.STEM, Form.BUSH):
            return not is_mature(terrain, cell)
        if plant.form is Form.STALK:
            return terrain.block(cell.offset(0, plant.room[1] - 1, 0)).air
        is_roomy = not plant.grows_wild or plant.side > 1 or has_room(terrain, plant, cell)
        return terrain.block(cell).name == plant.block and is_roomy

    async def work(cell: BlockPos) -> None:
        tries = 1 if plant.form is Form.FLOWER else int(_MOST_MEALS * plant.meals * plant.side**2)
        for _ in range(tries + (plant.form is Form.STALK)):
            if not is_hungry(cell) or not await _have(body, BONE_MEAL):
                return
            with Catching(Reason.UNCONFIRMED) if world.vitals.creative else Catching():
                await _click(body.naming(cell), cell, BONE_MEAL)
        if plant.form is Form.FLOWER:
            await _pick_up(body, plant, cell)
        elif is_hungry(cell) and meals_at_hand(world):
            raise BodyError(
                f"bone meal does not help the {plant.block} at {cell}", reason=Reason.STUCK
            )

    if plant.meals and before:
        hungry = [
            cell for cell in field.sown(world) if cell not in field.failed and is_hungry(cell)
        ]
        await each_of(body, field, hungry[:most], work)
    return meals_at_hand(world) < before


async def reap(body: Body, field: Field, enough: Callable[[], bool] = lambda: False) -> None:
    """Take what is ripe until it is `enough`. A crop is sown again at once."""
    world, plant = body.world, field.plant(body.world)

    async def work(cell: BlockPos) -> None:
        if enough() or cell not in field.ripe(world):
            return
        field.unchanged = 0.0
        if plant.form is Form.BUSH:
            await _click(body.naming(cell), cell, None)
        else:
            await cut(body, cell)
        await _pick_up(body, plant, cell)
        if plant.form is Form.CROP:
            await _sow(body, field, cell)

    await each_of(body, field, field.ripe(world), work)


async def cut(body: Body, cell: BlockPos) -> None:
    await crops.come_within_reach(body, Goal.to_dig(cell))
    await mine.harvest(body.naming(cell), cell)


async def _pick_up(body: Body, plant: Plant, cell: BlockPos) -> None:
    if plant.form is not Form.CROP:
        await trio.sleep(_FALL_SECONDS)
    await pick_up_near(body, cell.centre, _DROP_RADIUS, (plant.item, plant.seed))
