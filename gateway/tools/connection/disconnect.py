import attrs

from gateway.calls.tool import NO_BUDGET, Call, Result, Tool
from gateway.common.arguments import argument
from gateway.tools.shared import views


@attrs.frozen(kw_only=True)
class Arguments:
    reason: str = argument(default="")


async def run(call: Call, arguments: Arguments) -> Result:
    quit = await call.bot.disconnect(arguments.reason)
    return {
        "online": call.bot.connection.online,
        "quit": views.quit_view(quit),
        "watchdog": views.watchdog_word(call.bot),
    }


TOOL = Tool(
    "mc_disconnect",
    "Leave the game; jobs pause.",
    Arguments,
    run,
    budget=NO_BUDGET,
    sets=("core", "readonly"),
    urgent=True,
    reference="""
        Ends any running action and any reconnecting, and disarms the `watchdog`. `quit` is
        `{graceful, forced, ms}`, or null if we were not connected. The socket is cut after 3 s.
    """,
)
