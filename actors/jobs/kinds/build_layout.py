"""Where a blueprint will stand, and what a dry run says of it there."""

import attrs

from actors.builder.blueprint import Blueprint
from actors.builder.report import summarise
from actors.builder.site import Bill
from actors.game import BlockPos
from actors.jobs.context import JobView
from actors.jobs.kind import Preview
from actors.jobs.kinds.build_request import BuildRequest
from actors.jobs.kinds.materials import gathering_first
from actors.runtime import BodyError, Reason


@attrs.frozen
class Layout:
    blueprint: Blueprint
    origin: BlockPos


async def lay_out(view: JobView, request: BuildRequest, blueprint: Blueprint) -> Layout:
    """A job asks once, before it changes a block, and keeps the answer. Raises `BodyError`."""
    if request.origin is None:
        raise BodyError("a build needs x, y and z", reason=Reason.BAD_ARGUMENT)
    return Layout(blueprint, BlockPos(*request.origin))


async def preview_of(view: JobView, request: BuildRequest, layout: Layout, bill: Bill) -> Preview:
    steps = [f"clear {bill.to_clear} cells"] if bill.to_clear else []
    if bill.needed:
        size = " x ".join(map(str, bill.size))
        steps.append(f"place {bill.needed.total()} blocks, {size} from {layout.origin}")
    work = Preview(steps, dict(bill.needed.most_common()), summarise(bill.skipped))
    if request.gather and bill.missing:
        return await gathering_first(view, bill.needed, work)
    lacking = [f"{count} more {name}" for name, count in bill.missing.most_common()]
    return attrs.evolve(work, shortages=[*lacking, *work.shortages])
