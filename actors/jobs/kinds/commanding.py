"""Setting blocks by commands, as a part of a job."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import trio

from actors.body import Body
from actors.builder.blueprint import ORIGIN, Wanted, blueprint_of
from actors.builder.filling import Fill, Turn, fills_for, state_of
from actors.builder.report import Scaffolds
from actors.builder.site import BuildSite
from actors.builder.worker import Worker
from actors.game import BlockPos
from actors.gate.commands import check_command
from actors.hands.evidence import trying_cell
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import Preview
from actors.jobs.retry import Final
from actors.recall.works import state_text
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, off_loop
from actors.world import Terrain, World
from actors.world.claims import Claim, Maker
from actors.world.limits import Area
from actors.world.pose import body_box

BY_COMMANDS, BY_HAND = MODES = "commands", "hand"
_MOST_IGNORED_IN_A_ROW = 3
_NEAR = 48


async def check_mode(view: JobView, mode: str | None) -> None:
    """Raises `BodyError`."""
    if mode not in (None, *MODES):
        raise BodyError(f"mode is {' or '.join(MODES)}", reason=Reason.BAD_ARGUMENT)
    if mode == BY_COMMANDS:
        await check_may_command(view)


def foreseen(work: Preview) -> Preview:
    note = "it is done by commands, which take no blocks from us and give none back"
    return attrs.evolve(work, notes=[note, *work.notes])


async def check_may_command(view: JobView) -> None:
    """Raises `BodyError`."""
    if not view.bot.connection().operator:
        raise BodyError(
            "only an operator can change blocks by commands, and we are not one here",
            reason=Reason.NOT_ALLOWED,
            hint=f'use mode "{BY_HAND}", or ask the server\'s owner to make the bot an operator',
        )
    await check_may_run(view, "fill")
    await check_may_run(view, "setblock")


async def check_may_run(view: JobView, name: str) -> None:
    """Raises `BodyError` if the user forbids that command."""
    if check := view.bot.settings.check_command_name:
        await check(name)


async def checked_fills(world: World, cells: Mapping[BlockPos, Wanted]) -> list[Fill]:
    """Raises `BodyError` if the gate would refuse any.

    Where a liquid would run shows only once its walls stand, so it is asked of those then.
    """
    blocks, terrain = world.game.blocks, world.terrain.frozen()

    def plan() -> list[Fill]:
        states = {wanted: state_of(blocks, wanted) for wanted in set(cells.values())}
        return fills_for(terrain, {cell: states[wanted] for cell, wanted in cells.items()})

    fills = await off_loop(plan)
    for fill in fills:
        await trio.lowlevel.checkpoint()
        if fill.turn is not Turn.POUR:
            check_command(fill.command(blocks), world.limits, world)
    return fills


async def set_blocks(
    job: JobContext[Any], cells: Mapping[BlockPos, Wanted], *, as_ground: bool = False
) -> dict[BlockPos, str]:
    """Returns the cells that it left, with the cause. The caller reads the others back.

    They must all be loaded. What is set `as_ground` is no building of ours. Raises `BodyError`.
    """

    async def work(body: Body) -> dict[BlockPos, str]:
        world, seen = body.world, body.world.terrain.frozen()
        await check_may_command(job)
        await _step_aside(body, cells)
        left = dict.fromkeys(cells.keys() & _taken_by_us(world), "we could not get out of its way")
        ignored = 0
        for fill in await checked_fills(world, {c: w for c, w in cells.items() if c not in left}):
            ignored = 0 if await _send(job, body, fill, seen, as_ground) else ignored + 1
            if ignored == _MOST_IGNORED_IN_A_ROW:
                raise Final(
                    f"the server did not carry out /{fill.command(world.game.blocks)}",
                    reason=Reason.SERVER_REFUSED,
                    hint=f'read the recent events, or use mode "{BY_HAND}"',
                )
        await world.round_trip()
        return left

    return await job.act(work) if cells else {}


async def _send(
    job: JobContext[Any], body: Body, fill: Fill, seen: Terrain, as_ground: bool
) -> bool:
    """False if the server ignored it. `seen` is what we expect to find, and is kept up to date."""
    world, cells, blocks = body.world, fill.cells, seen.blocks
    terrain, block = world.terrain, blocks.of_state(fill.state)
    before = {cell: terrain.state(*cell) for cell in cells}

    def is_unexpected(cell: BlockPos) -> bool:
        now = blocks.of_state(before[cell])
        return not (now.replaceable or now is block or now is seen.block(cell))

    if any(map(is_unexpected, cells)) or any(cell in fill.area for cell in _taken_by_us(world)):
        return True  # The caller's next round judges it afresh.
    await check_may_command(job)
    if job.work:  # First, so that it can be undone whenever we are stopped.
        texts = {cell: seen.state(*cell) for cell in cells}
        named = {state: state_text(blocks, state) for state in set(texts.values())}
        was = {cell: named[state] for cell, state in texts.items()}
        await job.recall.works.note(job.work, was, state_text(blocks, fill.state))
    seen.update((cell, fill.state) for cell in cells)
    if not (due := [cell for cell in cells if before[cell] != fill.state]):
        return True

    # The server tells of each section in a message of its own.
    samples = {(cell.chunk, cell.y >> 4): cell for cell in due}.values()

    def changed() -> list[bool]:
        return [terrain.state(*cell) != before[cell] for cell in samples]

    maker = Maker.SCAFFOLD if fill.turn is Turn.PLUG else Maker.US
    claim = None if block.air or (as_ground and maker is Maker.US) else Claim(block.name, maker)
    try:
        body.lease.check()
        await job.bot.send_command(fill.command(blocks), ())
        # The game may work out a state afresh, such as a fence's arms, and so change nothing.
        is_same = all(blocks.of_state(before[cell]) is block for cell in due)
        await world.until(lambda: all(changed()), ANSWER_SECONDS)
        return any(changed()) or is_same
    finally:
        world.claims.set_claims((cell, claim) for cell in cells if terrain.block(cell) is block)


def _taken_by_us(world: World) -> set[BlockPos]:
    """Those that we are in, or stand on."""
    feet = world.pose.position
    return {*body_box(feet).cells(), *body_box(feet.offset(0.0, -0.1, 0.0)).cells()}


async def _step_aside(body: Body, cells: Iterable[BlockPos]) -> None:
    """From among them, or they might wall us in."""
    world = body.world
    around = Area.around([world.pose.position.cell]).grown(_NEAR)
    near = await off_loop(lambda: [cell for cell in cells if cell in around])
    if near and world.pose.position.cell in (area := Area.around(near).grown(1)).grown(1):
        corners = dict.fromkeys((area.low, area.high), Wanted(world.game.blocks.named("air")))
        site = BuildSite(world, blueprint_of(corners), ORIGIN, False)
        worker = Worker(body, site, Scaffolds(), False)
        with trying_cell():  # The cells that we are still in are reported.
            await worker.land()
            await worker.leave()
