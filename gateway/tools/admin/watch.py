import attrs

from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument, by_action
from gateway.tools.admin.config import settings_view
from gateway.tools.shared import views

RECENT_ROWS = 30


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(default="status", choices=("status", "arm", "disarm", "log"))
    reason: str = argument(default="")


async def run(call: Call, arguments: Arguments) -> Result:
    watchdog, extras = call.bot.watchdog, Result()
    match arguments.action:
        case "log":
            rows = [{"at": row.at, "kind": row.cause, "text": row.text} for row in watchdog.log]
            summary = {"armed": watchdog.armed, "stats": attrs.asdict(watchdog.tally)}
            return summary | {"recent": rows[-RECENT_ROWS:], "total": len(rows)}
        case "arm":
            extras = {"note": "it was armed already" if watchdog.armed else "armed"}
            watchdog.arm()
        case "disarm":
            extras = (
                {"reason": arguments.reason or None} if watchdog.armed else {"alreadyOff": True}
            )
            watchdog.disarm(arguments.reason, notify=True)
    return views.watch_view(call.bot) | {"config": settings_view(watchdog.settings)} | extras


TOOL = Tool(
    "mc_watch",
    "The watchdog, which makes wake-ups.",
    Arguments,
    run,
    reads=by_action(status="", arm="", disarm="reason", log=""),
    reference="""
        `armed`, `startedAt`, `pending` (triggers waiting in a batch), `lastWakeAt`, `lastWakeKind`
        and `config`. `stats` counts triggers `fired`, wake-ups made of them (`injected`), and
        triggers `dropped` by the limit per minute or `suppressed` by a switch. `log` returns the
        last 30 triggers in `recent`, oldest first. Joining arms it; emergencies wake even when it
        is disarmed. See [what wakes the model](../guides/reflexes.md).
    """,
)
