from actors.jobs import JobStatus
from gateway.calls.jobs import attempt, ending
from gateway.calls.tool import Call, Result
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.actions.act.place import block_now
from gateway.tools.shared.places import cell_of


async def run(call: Call, arguments: ActArguments) -> Result:
    bot, point = call.bot, arguments.needed_point("break")
    call.so_far = lambda: {"broken": False, "at": cell_of(point), "now": block_now(bot, point)}
    job = await attempt(call, "mine", {"cell": point.cell, "fetch": False})
    result, dug = ending(call, job), job.result
    if job.status is not JobStatus.DONE:
        return result
    if "tool" not in dug:
        return result | {"broken": None, "note": "it was air already"}
    note = "any drop is left lying there" if dug["harvested"] else "that tool yields no drop"
    return result | {"broken": dug["dug"], "tool": dug["tool"], "digMs": dug["digMs"], "note": note}


MODE = Mode(
    "break",
    "x",
    "x,y,z within reach, leaving the drop",
    run,
    """Break the block at x,y,z from where we stand, with the best tool carried, leaving the drop.
    `broken` is the block, false, or null if it was air already. A dig that outlasts the budget
    goes on as a job, named by `taskId`.""",
    needs="x",
    as_step=lambda _, a: ("mine", {"cell": a.needed_point("break").cell, "fetch": False}),
)
