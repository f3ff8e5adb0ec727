from itertools import groupby, pairwise
from types import MappingProxyType

import attrs

from actors import BlockPos, BodyError, Plan, Reason, Waypoint
from gateway.calls.results import CONFIRMED, unfinished
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument
from gateway.tools.shared.places import Place, cell_of, distance_to

MOST_ROWS = 50
_REACHABLE = MappingProxyType({"goal": True, "no_path": False})
_NOTES = MappingProxyType(
    {
        "goal": "there is a way",
        "no_path": "there is no way",
        "unloaded": "the route stops at unloaded terrain; go to its end and ask again",
        "gave_up": "the search gave up; go to the route's end and ask again",
    }
)


@attrs.frozen(kw_only=True)
class Arguments(Place):
    execute: str | None = argument(choices=("step", "all"), true_means="all")


async def run(call: Call, arguments: Arguments) -> Result:
    if arguments.execute:
        return await _execute(call, arguments)
    call.so_far = lambda: {"reachable": None}
    call.to_continue = lambda: "ask about a nearer point"
    start = call.bot.status().position.cell
    return _plan_view(await call.bot.find_path(arguments.destination), start)


async def _execute(call: Call, arguments: Arguments) -> Result:
    bot, target, one_step = call.bot, arguments.destination, arguments.execute == "step"

    def so_far() -> Result:
        here = bot.status().position
        left = distance_to(bot.ground_at(target), here)
        return {"arrived": False, "position": cell_of(here), "remaining": left}

    call.so_far = so_far
    call.shorten_budget(call.session.config.values.move_budget_ms)
    left = await bot.follow_path(target, 1 if one_step else None, progress=call.progress)
    if left.ending == "no_path":
        raise BodyError(
            f"there is no way on to {bot.ground_at(target).cell}",
            reason=Reason.UNREACHABLE,
            hint="call it without execute to see where the route ends",
        )
    result = _plan_view(left, bot.status().position.cell) | so_far()
    result["arrived"] = left.arrives and not left.steps
    if result["arrived"] or (one_step and left.steps):
        return result | CONFIRMED
    reason = "unfinished" if left.arrives else left.ending.replace("_", "-")
    edge = "where the loaded terrain ended" if left.ending == "unloaded" else "short of the target"
    hint = "repeat the call to go on, or use mc_goal goto"
    return result | unfinished(reason, f"we stopped {edge}", hint)


def ending_view(plan: Plan) -> Result:
    return {
        "reachable": _REACHABLE.get(plan.ending),
        "ending": plan.ending,
        "note": _NOTES[plan.ending],
        "end": plan.end._asdict(),
        "seconds": round(plan.seconds, 1),
    }


def _plan_view(plan: Plan, start: BlockPos) -> Result:
    runs = _runs(plan, start)
    omitted = sum(run["count"] for run in runs[MOST_ROWS:])
    return ending_view(plan) | {
        "steps": runs[:MOST_ROWS],
        "total": len(plan.steps),
        **({"omitted": omitted} if omitted else {}),
        "dig": [f"{each.block} at {each.position}" for each in plan.dig[:MOST_ROWS]],
        "digTotal": len(plan.dig),
        "place": [str(cell) for cell in plan.place[:MOST_ROWS]],
        "placeTotal": len(plan.place),
    }


def _runs(plan: Plan, start: BlockPos) -> list[Result]:
    """Steps of one kind in one direction become one row."""

    def heading(pair: tuple[Waypoint, Waypoint]) -> tuple[object, ...]:
        before, step = pair
        return step.move, *(b - a for a, b in zip(before.position, step.position, strict=True))

    pairs = pairwise([Waypoint("start", start), *plan.steps])
    runs = [[step for _, step in run] for _, run in groupby(pairs, heading)]
    return [{"move": run[0].move, "count": len(run), "to": str(run[-1].position)} for run in runs]


TOOL = Tool(
    "mc_find_path",
    "Plan a route to x,y,z: steps, time, blocks to dig or place.",
    Arguments,
    run,
    acts=True,
    reference="""
        The keys of `mc_reachable`, for the route that `mc_move` would start on, and `steps`
        (`{move, count, to}`, straight runs merged), `total` (single steps), `dig` and `place`.
        Each list stops at 50 rows; see `omitted`, `digTotal` and `placeTotal`.

        `execute` walks one single step or `all` (or true), then returns `arrived`, `position` and
        the plan that is left. Unlike `mc_move`, it stops where the loaded terrain ended, with
        outcome `unknown` and reason `unloaded`.
    """,
)
