from gateway.calls.tool import Call, NoArguments, Result, Tool
from gateway.common.about import SESSION_ID
from gateway.tools.shared import views


async def run(call: Call, _: NoArguments) -> Result:
    row = {"agentId": SESSION_ID, **views.whereabouts(call.bot), **views.activity(call.bot)}
    row["watching"] = call.bot.watchdog.armed
    return {"note": "this server has one bot", "sessions": [row], "total": 1}


TOOL = Tool(
    "mc_sessions",
    "List this server's bots.",
    NoArguments,
    run,
    read_only=True,
    reference="`sessions` has one row: `online`, `connection`, `pendingEvents` and `watching`.",
)
