"""Finding out whether a container is empty, before a command destroys it."""

from functools import partial
from typing import Any

import attrs
import trio

from actors.body import Body
from actors.builder.acts import Act, Verb
from actors.builder.blueprint import ORIGIN, Wanted, blueprint_of
from actors.builder.hovering import Flier
from actors.builder.restoration import FILLED
from actors.builder.site import BuildSite
from actors.game import BlockPos, Vec3
from actors.hands.evidence import trying_cell
from actors.jobs.context import JobContext
from actors.jobs.kinds.commanding import check_may_run
from actors.runtime import ANSWER_SECONDS, Catching, Reason
from actors.skills.items import windows

_UNOPENED = 'we could not open it, so it stays; with "data" in commandWhitelist we need not'
_ANSWER = "commands.data.block.query"
_ANY_ANSWER = ("commands.data.", "command.", "argument")
_THINKING_SECONDS, _WALKING_SECONDS = 0.3, 45.0
"""A design may have dozens that no way leads to."""


async def why_not_empty(job: JobContext[Any], cell: BlockPos) -> dict[BlockPos, str]:
    """Nothing if it is empty. We ask the server if the user allows that, and else go and look."""
    with Catching(Reason.NOT_ALLOWED):
        await check_may_run(job, "data")
        question = f"data get block {cell.x} {cell.y} {cell.z} Items"
        answer = (await job.bot.send_command(question, _ANY_ANSWER)).feedback
        if answer and answer.key == _ANSWER:
            return {} if answer.arguments[-1:] == ("[]",) else {cell: FILLED}
    why = await job.act(partial(_look, cell=cell))
    if why == _UNOPENED and all(job.world.terrain.block(cell.offset(0, n, 0)).air for n in (1, 2)):
        with Catching(Reason.NOT_ALLOWED):
            await check_may_run(job, "tp")
            why = await job.act(partial(_look_from_its_top, job, cell=cell))
    return {cell: why} if why else {}


async def _look_from_its_top(job: JobContext[Any], body: Body, cell: BlockPos) -> str | None:
    """We go back before it does."""
    world, start = body.world, body.world.pose.position

    async def teleport(to: Vec3) -> bool:
        await job.bot.send_command(f"tp @s {to.x:.4f} {to.y:.4f} {to.z:.4f}", ())
        return await world.until(lambda: world.pose.position.distance(to) < 0.5, ANSWER_SECONDS)

    if not await teleport(cell.centre.offset(0.0, 0.5, 0.0)):
        return _UNOPENED
    why = await _look(body, cell)
    return why if await teleport(start) else _UNOPENED


async def _look(body: Body, cell: BlockPos) -> str | None:
    """It changes no block on the way."""
    world, body = body.world, body.on_foot()
    body = attrs.evolve(body, rules=attrs.evolve(body.rules, think_seconds=_THINKING_SECONDS))
    site = BuildSite(world, blueprint_of({cell: Wanted(world.terrain.block(cell))}), ORIGIN, False)
    flier, act = Flier(body, site), Act(Verb.USE, cell, {})
    try:
        with trio.move_on_after(_WALKING_SECONDS), trying_cell():
            if flier.is_able and not flier.click_from_here(act, in_view=True):
                await flier.fly_for(act)
            async with windows.opened(body.naming(cell), cell, lambda _: True) as window:
                return FILLED if window.totals(window.inner) else None
    finally:
        flier.come_down()
    return _UNOPENED
