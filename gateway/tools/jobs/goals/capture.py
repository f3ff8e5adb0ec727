import math
from functools import partial
from pathlib import Path

import attrs

from actors import BlockPos, BodyError, Reason
from actors.builder import SUFFIXES, to_text
from actors.runtime import off_loop
from gateway.calls.tool import Call, Result
from gateway.common.arguments import BadArgument, argument, missing
from gateway.common.quoting import quoted
from gateway.tools.jobs.goals.build import BuildArguments
from gateway.tools.jobs.goals.row import Goal
from gateway.tools.shared.places import WORLD

_LONGEST_SHOWN = 4096


@attrs.frozen(kw_only=True)
class _Capture(BuildArguments):
    y2: float | None = argument(within=WORLD)


async def _capture(call: Call, arguments: _Capture) -> Result:
    first, corner = arguments.needed_point("capture").cell, arguments.far_corner
    if corner is None or arguments.y2 is None:
        raise missing("y2" if corner else "x2", "capture needs x2, y2 and z2")
    path = None if arguments.file is None else await off_loop(partial(_target, call, arguments))
    builder = call.bot.builder
    blueprint = await builder.capture(
        first, BlockPos(corner[0], math.floor(arguments.y2), corner[1])
    )
    counts = await off_loop(blueprint.cells.counts)
    size, blocks = blueprint.size, sum(count for kind, count in counts if not kind.block.air)
    facts: Result = {"size": size._asdict(), "blocks": blocks}
    if unknown := math.prod(size) - sum(count for _, count in counts):
        call.notes.append(f"{unknown} blocks of mods are unknown, so their cells are left alone")
    if path is None:
        if len(text := await off_loop(partial(to_text, blueprint))) > _LONGEST_SHOWN:
            raise BadArgument(f'as a text it has {len(text):,} characters, so give a "file"')
        return {"text": text, **facts}
    if not arguments.dry_run:
        await builder.save(blueprint, path)
    done = f"{'Would save' if arguments.dry_run else 'Saved'} {blocks} blocks"
    facts |= {"dryRun": True} if arguments.dry_run else {}
    return {"text": f"{done}, {' x '.join(map(str, size))}, as {path}", "file": str(path), **facts}


def _target(call: Call, arguments: _Capture) -> Path:
    given = arguments.needed("file")
    path = call.session.workspace.resolve(given)
    if path.suffix.lower() not in SUFFIXES:
        raise BadArgument(f"{quoted(given, 120)} must end in one of {', '.join(SUFFIXES)}")
    if path.exists() and not arguments.replace:
        raise BodyError(
            f"{quoted(given, 120)} exists already",
            reason=Reason.NOT_ALLOWED,
            hint='give another "file", or "replace":true; it has not been changed',
        )
    return path


GOAL = Goal(
    "capture",
    "to x2,y2,z2, file?",
    "x x2 y2 z2 file replace",
    """[Capture](../guides/blueprints.md#capturing) the blocks between two corners, at once and as
    no job. Without `file` it returns a blueprint's text. With one, it saves a `.txt`, `.schem` or
    `.litematic` in the workspace, over another file only with `replace`. All of the region must be
    loaded. Returns `size`, `blocks` and `file`.""",
    run=_capture,
    arguments=_Capture,
)
