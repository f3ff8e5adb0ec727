"""Breaking blocks, and mining them for their drops."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from actors.body.body import Body
from actors.game import Block, BlockPos, Face
from actors.game.secrets import is_secret
from actors.gate import Land
from actors.hands import Dug, aim
from actors.hands.speed import best_tool, can_get, ticks_to_dig, weakest_tool_for
from actors.movement import Goal
from actors.runtime import TICK, BodyError, Full, Reason, Recovery, off_loop
from actors.skills.blocks import yields
from actors.skills.items.pickup import drops_near, pick_up_or_note
from actors.skills.refusals import MOST_REFUSALS
from actors.world import Entity, Terrain
from actors.world.search import find_blocks

_CANDIDATES, _MOST_CROPS = 24, 4096
_MOST_FAILURES = 3
_DROP_RADIUS = 3.0
_LEFTOVER_RADIUS = 8.0
_DROP_SECONDS = 0.5
_SAND_SECONDS = 3.0


async def break_block(body: Body, position: BlockPos) -> Dug | None:
    """From where we stand, leaving the drop. None if it is air already."""
    block = aim.known_block(body.world, position)
    if block.air:
        return None
    _check_breakable(body, _as_known(body, position))
    return await body.dig(position)


async def mine(body: Body, position: BlockPos) -> Dug:
    """Walk to one block, dig it with a tool that yields its drop, and pick that up."""

    def check() -> str | None:
        """Leaves, grass and the like may be dug for what they drop by chance."""
        block = _as_known(body, position)
        world, products = body.world, yields.products(body.world, block)
        by_chance = block.drops and not block.sure_drop and best_tool(world, block).harvests
        if (by_chance or not products) and not any(can_get(world, block, p) for p in products):
            _check_breakable(body, block)
            return None
        return _check_harvestable(body, block)

    check()
    await body.travel([Goal.to_dig(position)])
    return await harvest(body, position, check())


def _as_known(body: Body, position: BlockPos) -> Block:
    """So that a refusal does not name an ore that we have not seen."""
    block, shown = aim.known_block(body.world, position), body.world.vision.block(position)
    return block if shown.air or shown.liquid else shown


async def collect(body: Body, block: Block, count: int, radius: int) -> None:
    """Mine until the inventory has gained `count` of the block's drop.

    What we spend of it on the way is subtracted. In creative mode, blocks count as they are dug.
    Cancelling keeps what was gained, and the next call first picks up what was left lying.
    """
    world, progress = body.world, body.progress
    had, slots, earlier = yields.carried(world, block), world.slots, len(progress.dug)

    def collected() -> int:
        """Below zero if we have spent more than we gained."""
        if world.vitals.creative:
            net = sum(change.block == block.name for change in progress.dug[earlier:])
        else:
            net = yields.carried(world, block) - had if world.slots is slots else 0
        progress.collected = max(net, 0)
        return net

    try:
        await _collect(body, block, count, radius, collected)
    finally:
        collected()


async def _collect(
    body: Body, block: Block, count: int, radius: int, collected: Callable[[], int]
) -> None:
    world = body.world
    wanted = _check_harvestable(body, block)
    start, passed_over, failures = world.pose.position.cell, set[BlockPos](), 0
    refusals, refusal = 0, None
    for item in drops_near(world, world.pose.position, _LEFTOVER_RADIUS):
        if item.stack and item.stack.name == wanted and collected() < count:
            await pick_up_or_note(body, item)
    while (before := collected()) < count:
        wanted = _check_harvestable(body, block)
        targets = await _targets(body, block, wanted, start, radius, passed_over)
        if not targets:
            raise refusal or _none_left(
                block, radius, xray=world.vision.xray, others=bool(passed_over)
            )
        known = world.refusals.count
        try:
            goal = await body.travel([Goal.to_dig(target) for target in targets])
            targets = [goal.point.cell]
            before = min(before, collected())
            if world.terrain.block(targets[0]) is block:
                # The way there may have worn the tool down.
                await harvest(body, targets[0], _check_harvestable(body, block))
            failures, refusals = (0, 0) if collected() > before else (failures + 1, refusals)
            if failures >= _MOST_FAILURES * 2:
                raise nothing_gained(block.name)
        except BodyError as error:
            if world.refusals.count > known:
                refusals, refusal = refusals + 1, error
            else:
                failures += 1
            if error.recovery is not Recovery.OTHER_TARGET:
                raise
            if failures >= _MOST_FAILURES or refusals >= MOST_REFUSALS:
                raise
            body.progress.notes.append(error.why)
            passed_over.update(targets)


async def _targets(
    body: Body,
    block: Block,
    wanted: str | None,
    centre: BlockPos,
    radius: int,
    passed_over: set[BlockPos],
) -> list[BlockPos]:
    """Wild ones, far from where the server has refused us. Raises if there are only others."""
    world, land, spared = body.world, Land.of(body.world).frozen(), None
    veil, here, off_limits = await world.vision.look(), world.pose.position, world.off_limits
    terrain, seen = veil.terrain, veil.among([block.name])

    ripe = yields.ripe_states(world, block, wanted) if wanted else [{}]

    def is_ripe(cell: BlockPos) -> bool:
        properties = terrain.blocks.properties(terrain.state(*cell))
        return any(state.items() <= properties.items() for state in ripe)

    def search(allowed: Terrain, exposed_only: bool) -> list[BlockPos]:
        found = find_blocks(
            allowed,
            [block.name],
            centre,
            radius=radius,
            height=radius,
            limit=(8 * _CANDIDATES if {} in ripe else _MOST_CROPS) + len(passed_over),
            exposed_only=exposed_only,
            among=seen,
        )
        usable = [
            cell
            for cell in found.positions
            if cell not in passed_over
            and is_ripe(cell)
            and not touches(terrain, cell, terrain.blocks.is_lava)
        ]
        return sorted(usable, key=awkwardness)

    def awkwardness(cell: BlockPos) -> float:
        """Blocks below the feet come later, or collecting dirt would sink a shaft."""
        return here.distance(cell.centre) + 3 * max(here.y - cell.y, 0)

    for refused in world.refusals.narrowing():
        allowed = await off_loop(partial(terrain.without, [block.name], [*off_limits, *refused]))
        sift = partial(land.sift, allowed, most=_CANDIDATES)
        targets, spared = await off_loop(partial(sift, partial(search, exposed_only=True)))
        if seen is None:
            buried, other = await off_loop(partial(sift, partial(search, exposed_only=False)))
            spared = spared or other
            targets += [cell for cell in buried if cell not in targets][: _CANDIDATES // 3]
        if targets:
            return targets
    if spared and not passed_over:
        raise land.refusal(spared)
    return []


def _none_left(block: Block, radius: int, *, xray: bool, others: bool) -> BodyError:
    which = "other " * others + "ripe " * ("age" in block.properties) + block.name
    why = f"there is no {which} within {radius} blocks"
    if is_secret(block.name) and not xray:
        why = f"we have seen no {which} within {radius} blocks; any out of sight is withheld"
    return BodyError(
        why,
        reason=Reason.UNREACHABLE if others else Reason.NO_TARGET,
        hint="raise maxDistance, or start a job to obtain it, which searches",
    )


def touches(terrain: Terrain, cell: BlockPos, kinds: NDArray[np.bool_]) -> bool:
    return any(kinds[terrain.state(*cell.beside(face))] for face in Face)


async def dig_and_settle(body: Body, position: BlockPos) -> Dug:
    """Dig a block within reach, and wait for the sand or gravel on it to come down."""
    world, above = body.world, position.beside(Face.UP)
    is_loose = world.terrain.block(above).falls

    def is_falling() -> bool:
        falling = (each for each in world.entities if each.type.name == "falling_block")
        return any(each.position.cell[::2] == position[::2] for each in falling)

    dug = await body.dig(position)
    if is_loose:
        await world.until(is_falling, _DROP_SECONDS)
        await world.until(lambda: not is_falling(), _SAND_SECONDS)
        await world.round_trip()
    return dug


async def harvest(body: Body, position: BlockPos, wanted: str | None = None) -> Dug:
    """Dig a block within reach and pick up what it drops."""
    world = body.world
    block, sand_above = world.terrain.block(position), world.terrain.block(position.offset(0, 1, 0))
    earlier = set(drops_near(world, position.centre, _DROP_RADIUS))
    dug = await body.dig(position, wanted)
    if sand_above.falls:
        await world.until(lambda: world.terrain.block(position).falls, _SAND_SECONDS)

    def fresh() -> list[Entity]:
        return [i for i in drops_near(world, position.centre, _DROP_RADIUS) if i not in earlier]

    sure = block.sure_drop or (wanted and wanted in yields.products(world, block))
    if sure and not world.vitals.creative and not sand_above.falls:
        await world.until(fresh, _DROP_SECONDS)
    # A new drop may merge into one that lay there before.
    merged = [item for item in earlier if item.stack and item.stack.name in (*block.drops, wanted)]
    for item in fresh() + sorted(merged, key=lambda item: item.id):
        await pick_up_or_note(body, item)
    return dug


def _check_breakable(body: Body, block: Block) -> None:
    world = body.world
    aim.check_may_build(world)
    aim.check_diggable(block)
    tool = best_tool(world, block)
    seconds = ticks_to_dig(world, block, tool, ideal=True) * TICK
    if seconds > body.rules.longest_dig:
        held = tool.stack.name if tool.stack and tool.stack.traits.is_tool else "bare hands"
        raise BodyError(
            f"{block.name} takes {seconds:.0f} s with {held}, which is longer than a call may last",
            reason=Reason.NO_TOOL,
            hint=f"get a better tool; it needs at least a {weakest_tool_for(world, block)}",
        )


def _check_harvestable(body: Body, block: Block) -> str | None:
    """Returns the drop to dig it for. In creative mode there is none."""
    world = body.world
    aim.check_diggable(block)
    wanted = None if world.vitals.creative else yields.wanted_of(world, block)
    _check_breakable(body, block)
    if wanted and not world.slots.has_room_for(wanted):
        raise Full(f"the inventory is full, with no room for {wanted}")
    return wanted


def nothing_gained(block: str) -> BodyError:
    return BodyError(
        f"we keep digging {block} without getting its drop",
        reason=Reason.NO_DROP,
        hint="the drops may fall out of reach, or the server may withhold them; try elsewhere",
    )
