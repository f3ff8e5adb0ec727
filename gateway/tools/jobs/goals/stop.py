from gateway.calls.jobs import line_of
from gateway.calls.tool import Call, Result
from gateway.tools.admin.auto import check_saved
from gateway.tools.jobs.goals.row import Goal, GoalArguments


async def _stop(call: Call, arguments: GoalArguments) -> Result:
    bot, interrupted = call.bot, call.bot.doing
    if arguments.dry_run:
        return {"text": f"Would stop: {interrupted or 'nothing'}", "dryRun": True}
    following = bot.reflexes.enabled and bot.reflexes.follow
    try:
        stopped = await bot.jobs.halt("mc_goal stop")
    finally:
        if following:
            await call.session.auto.change({"follow": None})
    lines = [line_of(job) for job in stopped] or [
        f"Stopped: {interrupted or 'nothing was running'}"
    ]
    if following:
        check_saved(call.session.auto)
        lines.append("We no longer follow anyone")
    killed = [job.id for job in stopped]
    return {"text": "\n".join(lines), "interrupted": interrupted, "killedJobs": killed}


GOAL = Goal(
    "stop",
    "halt everything, stay online",
    "",
    """Cancel every running and queued job (`killedJobs`), interrupt every action, close any
    window and stop following. Only a reflex that is saving our life carries on.""",
    run=_stop,
)
