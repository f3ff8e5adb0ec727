from gateway.calls.tool import Call, Result
from gateway.common.quoting import quoted
from gateway.tools.jobs.goals.row import Goal, GoalArguments

_ROWS = 20


async def _list(call: Call, arguments: GoalArguments) -> Result:
    known = await call.bot.recall.works.all()
    builds = [each for each in known if each.name]
    shown = builds[: arguments.given_count or _ROWS]
    lines, rows = [f"{len(shown)} of {len(builds)} builds" if builds else "No builds"], []
    for build in shown:
        rest = "" if build.blueprint else "; undone, but for what an undo may still restore"
        place = f"at {build.origin} in {build.dimension}"
        lines.append(f"{quoted(build.name or '')}: {build.title} {place}{rest}")
        origin = build.origin._asdict() if build.origin else {}
        row = {"name": build.name, "dimension": build.dimension, "stands": bool(build.blueprint)}
        rows.append(row | origin)
    if last := next((each for each in known if not each.is_undone), None):
        lines.append(f"With no name, undo takes back {quoted(last.name or last.title, 80)}")
    return {"text": "\n".join(lines), "builds": rows, "total": len(builds)}


GOAL = Goal(
    "builds",
    "list them",
    "count",
    """List this world's [builds](../guides/building.md#changing-a-build), the latest first
    (`count`, 20): each one's `name`, `dimension`, `x`, `y` and `z`.""",
    run=_list,
)
