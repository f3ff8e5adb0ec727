import math

import attrs

from actors import BlockPos, Reason, UnknownName, Vec3
from actors.builder import Blueprint, BuildReport
from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import BadArgument, argument
from gateway.tools.shared.views import held

_MOST_CELLS = 4096


@attrs.frozen(kw_only=True)
class Arguments:
    x1: float = argument(required=True)
    y1: float = argument(required=True)
    z1: float = argument(required=True)
    x2: float = argument(required=True)
    y2: float = argument(required=True)
    z2: float = argument(required=True)
    name: str | None = argument(also=("block",))
    max: int = argument("Most cells", 64, clamp=(1, _MOST_CELLS))
    replace: bool = argument("Break crafted blocks", False)


async def run(call: Call, arguments: Arguments) -> Result:
    origin, size = _bounds(arguments)
    bot, report, volume = call.bot, BuildReport(), math.prod(size)
    blueprint, before = _box(call, size, arguments.name or bot.builder.filler(origin)), held(bot)

    empties = all(wanted.block.air for wanted in blueprint.cells.values())

    def so_far() -> Result:
        right = volume - len(report.wrong) if report.is_surveyed else 0
        placed = 0 if empties else right
        failed, skipped = len(report.failed), len(report.skipped)
        counts = {"requested": volume, "placed": placed, "failed": failed, "failures": []}
        extras = {"cleared": right - placed, "skipped": skipped, "used": dict(report.used)}
        hand = {"held": held(bot)} | ({"heldBefore": before} if before != held(bot) else {})
        return counts | report.particulars() | {k: v for k, v in extras.items() if v} | hand

    call.so_far = lambda: (
        so_far() | {"remaining": report.remaining if report.is_surveyed else volume}
    )
    call.to_continue = lambda: "resend the same box to continue; mc_goal build needs only one call"
    # The counts stand for the list of every block placed.
    progress = attrs.evolve(call.progress, placed=[], opened=[])
    await bot.builder.build(
        blueprint, origin, replace=arguments.replace, report=report, progress=progress
    )
    return {**so_far(), **CONFIRMED}


def _bounds(arguments: Arguments) -> tuple[BlockPos, BlockPos]:
    """The lowest corner, and the size."""
    a = Vec3(arguments.x1, arguments.y1, arguments.z1).cell
    b = Vec3(arguments.x2, arguments.y2, arguments.z2).cell
    size = BlockPos(*(abs(p - q) + 1 for p, q in zip(a, b, strict=True)))
    if (volume := math.prod(size)) > arguments.max:
        raise BadArgument(
            f'the box has {volume} cells, and "max" is {arguments.max}',
            hint=f'raise "max", up to {_MOST_CELLS}, or use mc_goal build',
        )
    return BlockPos(*map(min, a, b)), size


def _box(call: Call, size: BlockPos, name: str) -> Blueprint:
    try:
        return call.bot.builder.box(size, name)
    except ValueError as error:
        reason = Reason.UNKNOWN_NAME if isinstance(error, UnknownName) else None
        raise BadArgument(f'"name": {error}', reason=reason) from None


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    _, size = _bounds(arguments)
    if arguments.name:
        _box(call, size, arguments.name)
    return Repeat()


TOOL = Tool(
    "mc_build",
    "Fill a box with the block name. For a design: mc_goal build.",
    Arguments,
    run,
    acts=True,
    gated=True,
    as_step=as_step,
    reference="""
        Corners are inclusive, in either order. `name` may have a state, as in `oak_log[axis=x]`,
        and `air` empties the box; without it we use the full block in hand, else a common one.
        It refuses at once if we carry too few; in creative they are conjured. `placed` counts the
        blocks that the server shows to be right, `cleared` the emptied cells, and `failed` and
        `skipped` the others, with their causes
        in `failures` and `skippedWhy`. Natural blocks in the box are cleared, crafted ones
        only with `replace`. It stops after five failures in a row. See
        [building](../guides/building.md).
    """,
)
