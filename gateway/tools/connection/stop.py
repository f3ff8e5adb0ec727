from gateway.calls.tool import NO_BUDGET, Call, Result, Tool
from gateway.common.about import SESSION_ID
from gateway.tools.connection.disconnect import Arguments
from gateway.tools.shared import views


async def run(call: Call, arguments: Arguments) -> Result:
    interrupted = call.bot.doing
    try:
        killed = await call.bot.jobs.stop("mc_stop")
    finally:
        quit = await call.bot.disconnect(arguments.reason)
    return {
        "sessionId": SESSION_ID,
        "reason": arguments.reason or None,
        "order": ["jobs", "watchdog", "quit"],
        "interrupted": interrupted,
        "quit": views.quit_view(quit),
        "quitOk": not call.bot.connection.online,
        "watchdog": views.watchdog_word(call.bot),
        "killedJobs": [job.id for job in killed],
        "stoppedLLM": False,
        "finalStopLLM": False,
        "stopLLMError": None,
    }


TOOL = Tool(
    "mc_stop",
    "Cancel all jobs and leave the game.",
    Arguments,
    run,
    budget=NO_BUDGET,
    sets=("core",),
    urgent=True,
    reference="""
        Running and queued actions fail at once. `interrupted` names the one that was running, and
        `quit` and `watchdog` are as in `mc_disconnect`. `killedJobs` are the jobs that were
        cancelled; `mc_disconnect` only pauses them. To halt and stay, use `mc_goal` `stop`.
    """,
)
