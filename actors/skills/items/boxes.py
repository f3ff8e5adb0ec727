"""Taking back a shulker box that we put down only to open it.

`world.claims.boxes` has it from before the click that places it until it is in the inventory again,
and is saved. So whatever cuts the work off, the box can be fetched later.
"""

from actors.body.body import Body
from actors.game import BlockPos, Stack
from actors.inventory import Batch
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import BodyError, Full, Reason, Recovery
from actors.skills.items import pickup, windows
from actors.world import Entity, Progress, World

_FARTHEST = 128.0
_DRIFT = 16.0
"""How far from its cell we look for one that has been broken."""
_SHOWING_SECONDS = 1.0
_DESTROYS_ITEMS = ("lava", "lava_cauldron", "fire", "soul_fire", "cactus")
_TAKES_ITEMS = ("hopper", "nether_portal", "end_portal", "end_gateway")


def left_near(world: World) -> list[BlockPos]:
    """Those that we would go back for unasked."""
    farthest = min(_FARTHEST, world.limits.max_action_distance)
    return [at for at in world.claims.boxes if world.pose.position.distance(at.centre) <= farthest]


def peril_near(world: World, cell: BlockPos) -> str | None:
    """The name of a block that the box could fall into when it is broken."""
    states = world.terrain.region(cell.offset(-2, -2, -2), cell.offset(2, 2, 2))
    names = {world.game.blocks.of_state(state).name for state in set(states.ravel().tolist())}
    return min(names & {*_DESTROYS_ITEMS, *_TAKES_ITEMS}, default=None)


async def fetch_left(body: Body) -> None:
    """Before other work. One that cannot be fetched is noted in the progress, and stays."""
    for cell in left_near(body.world):
        try:
            await pack_up(body, cell)
        except BodyError as error:
            if error.recovery is Recovery.INTERRUPTED or error.reason == Reason.DIED:
                raise
            body.progress.notes.append(error.why)


async def pack_up(body: Body, cell: BlockPos) -> None:
    """Break it if it stands, and pick it up. Raises `BodyError`, saying where it still is."""
    world = body.world
    if (name := world.claims.boxes.get(cell)) is None:
        return
    had = world.slots.all_carried()[name]
    try:
        stood = await _pack_up(body.naming(cell), cell, name)
    except BodyError as error:
        if error.recovery is Recovery.INTERRUPTED:
            raise
        why = f"our {name} is still at {cell}: {error.why}"
        raise BodyError(why, reason=error.reason, hint=error.hint) from error
    if cell in world.claims.boxes:
        world.claims.set_claims([(cell, None)])
        # If none stood there and we carry one, the server never placed it.
        if world.slots.all_carried()[name] <= (had if stood else 0):
            raise BodyError(
                f"our {name} is gone from {cell}, and does not lie near",
                reason=Reason.GONE,
                hint="somebody may have taken it",
            )


async def _pack_up(body: Body, cell: BlockPos, name: str) -> bool:
    """Returns whether it still stood."""
    world = body.world
    await body.motor.until(lambda: cell not in world.predicted)
    if not world.terrain.is_loaded(cell) or world.pose.position.distance(cell.centre) > _DRIFT:
        await body.travel([Goal.near(cell.centre, 4.0, 4.0, 4.0)])
    if stood := world.terrain.block(cell).name == name:
        await body.travel([Goal.to_dig(cell)])
        if world.slots.empty_slot() is None:
            await _free_a_slot(body, cell)
        if peril := peril_near(world, cell):
            raise BodyError(
                f"if we broke it, it could be lost to the {peril} near",
                reason=Reason.UNSAFE,
                hint=f"remove the {peril}, then dig the box",
            )
        await body.dig(cell)

    def lying() -> list[Entity]:
        pickup.adopt_near(world, cell.centre, _DRIFT, [name])
        ours = pickup.free_drops_near(world, cell.centre, _DRIFT)
        return [drop for drop in ours if drop.stack and drop.stack.name == name]

    await world.until(lambda: cell not in world.claims.boxes or lying(), _SHOWING_SECONDS)
    if cell in world.claims.boxes and (drops := lying()):
        try:
            await pickup.pick_up(body, drops[0])
        except Full:  # Something else has come into its slot, and it lies for only five minutes.
            await _throw_rubble(body)
            await pickup.pick_up(body, drops[0])
        await world.until(lambda: world.slots.find(name) is not None, _SHOWING_SECONDS)
    return stood


async def _free_a_slot(body: Body, cell: BlockPos) -> None:
    """By putting something into the box. It is never broken with no room for it."""

    def worth(slot: tuple[int, Stack]) -> tuple[bool, ...]:
        stack = slot[1]
        return stack.is_gear, stack.traits.is_food, stack.name not in SCAFFOLDS

    async with windows.opened(body, cell, lambda menu: menu == "shulker_box") as window:
        for slot, stack in sorted(window.stacks(window.carried), key=worth):
            batch = Batch(window)
            if stack.is_box or batch.shift(slot, window.inner) < stack.count:
                continue
            if await windows.send_clicks(body, batch, body.world.slots.empty_slot):
                note = f"put {stack.count} {stack.name} in the box, to have a slot for it"
                body.progress.notes.append(note)
                return
            break
    raise Full("the inventory has no slot for it, and it takes nothing more")


async def _throw_rubble(body: Body) -> None:
    world = body.world
    plain = (s for _, s in world.slots.stacks() if s.name in SCAFFOLDS and not s.is_precious)
    if (rubble := next(plain, None)) and world.limits.allow_drop_items:
        await body.toss(rubble.item, rubble.count, Progress())
        body.progress.notes.append(f"threw away {rubble.count} {rubble.name} to make room")
