import attrs

from actors import BlockPos
from actors.jobs import Spec
from gateway.calls.jobs import attempt, ending
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, Reading, argument, missing, naming
from gateway.common.quoting import word
from gateway.tools.shared.places import Located, cell_of

_FULL_INVENTORY = 36 * 64
_ALWAYS_A_JOB = 4
_USUAL_DISTANCE = 16


@attrs.frozen(kw_only=True)
class Arguments(Located):
    name: str | None = argument(also=("block",))
    count: int = argument("Drops to gain", 1, clamp=(1, _FULL_INVENTORY))
    max_distance: int = argument(default=_USUAL_DISTANCE, clamp=(1, 64))


async def run(call: Call, arguments: Arguments) -> Result:
    call.shorten_budget(call.session.config.values.collect_budget_ms)
    _, spec = await as_step(call, arguments)
    return await (
        _mine(call, spec, arguments.max_distance) if arguments.point else _collect(call, spec)
    )


async def _collect(call: Call, spec: Spec) -> Result:
    with naming("name"):
        job = await attempt(call, "dig", spec, record=spec["count"] >= _ALWAYS_A_JOB)
    line = f"Collected {job.done} of {job.total} from {word(spec['item'])}"
    counts = {"collected": job.done, "remaining": max(job.total - job.done, 0)}
    call.so_far = lambda: _report(call, line) | counts
    return ending(call, job)


async def _mine(call: Call, spec: Spec, most: int) -> Result:
    cell: BlockPos = spec["cell"]
    if most != _USUAL_DISTANCE and call.bot.status().position.distance(cell.centre) > most + 1:
        raise BadArgument(f'{cell} is farther off than "maxDistance", {most}')
    line, remaining = f"Did not dig {cell}", 1
    call.so_far = lambda: _report(call, line) | {"remaining": remaining}
    with naming("name"):
        job = await attempt(call, "mine", spec)
    if job.done:
        line, remaining = f"Dug the {job.result.get('dug', 'block')} at {cell}", 0
    elif job.status.live:
        line = f"Not yet through {cell}"
    return ending(call, job)


def _report(call: Call, line: str) -> Result:
    here = call.bot.status().position
    lines = [line, f"We are at {here.cell}"]
    return {"text": "\n".join(lines), "result": lines, "position": cell_of(here)}


def reads(arguments: Arguments) -> Reading:
    return Reading("digging", "name x|count maxDistance")


async def as_step(call: Call, arguments: Arguments) -> tuple[str, Spec]:
    """The job that does the digging, in a call too."""
    if arguments.point is not None:
        return "mine", {"cell": arguments.point.cell, "block": arguments.name}
    if arguments.name is None:
        raise missing("name", "give a block id, or x, y and z")
    return "dig", {
        "item": arguments.name,
        "count": arguments.count,
        "radius": arguments.max_distance,
    }


TOOL = Tool(
    "mc_dig",
    "Walk to, mine and collect the nearest blocks called name, or the one at x,y,z.",
    Arguments,
    run,
    reads=reads,
    acts=True,
    sets=("core",),
    gated=True,
    step_names={"dig": {}, "mine": {}},
    as_step=as_step,
    reference="""
        Counts by what the inventory `gained` (stone gives cobblestone); `collected` and `remaining`
        say how far it got, and `changes` lists every block dug. It refuses at once if no tool that
        we carry yields the drop, as for glass without Silk Touch or leaves without shears. By
        `name` it takes only ripe crops.
        Ore and loot not yet seen are left alone unless `xray` is
        set in config.json. Work that outlasts the budget goes on as a [job](../guides/jobs.md),
        named by `taskId`; repeating the call joins it. A `count` of 4 or more is always in the
        ledger.
    """,
)
