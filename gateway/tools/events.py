import time

import attrs

from actors import Event, EventKind
from gateway.arguments import argument
from gateway.tool import WAITING_BUDGET, Call, Result, Tool
from gateway.tools import views


@attrs.frozen(kw_only=True)
class Arguments:
    limit: int = argument(default=20, clamp=(1, 100))
    kind: str | None = argument(choices=[kind.value for kind in EventKind])
    peek: bool = argument("Leave them unread", False)
    wait_sec: float = argument("Wait up to 10 s for one", 0, clamp=(0, 10))


async def run(call: Call, arguments: Arguments) -> Result:
    log, session = call.bot.events, call.session

    def pending() -> list[Event]:
        return log.unread([EventKind(arguments.kind)]) if arguments.kind else log.unread()

    await log.added.until(pending, arguments.wait_sec)
    unread = pending()
    shown, dropped = unread[: arguments.limit], log.dropped - session.drops_reported
    if not arguments.peek:
        log.mark_read(shown)
        session.drops_reported = log.dropped
    heading = f"{len(shown)} of {len(unread)} unread events" if unread else "No unread events"
    if dropped:
        heading += f"; {dropped} older ones were dropped unread"
    lines = [f"{_clock(event)} {views.event_line(event)}" for event in shown]
    return {
        "text": "\n".join([heading, *lines]),
        "events": [_row(event) for event in shown],
        "total": len(unread),
        "dropped": dropped,
    }


def _clock(event: Event) -> str:
    return time.strftime("%H:%M:%S", time.localtime(event.at / 1000))


def _row(event: Event) -> Result:
    row = {"seq": event.seq, "at": event.at, "kind": event.kind, "text": event.text}
    speaker = {"who": event.who, "channel": event.channel}
    return row | {key: value for key, value in speaker.items() if value}


TOOL = Tool(
    "mc_events",
    "Read unread chat, damage and other events, oldest first.",
    Arguments,
    run,
    budget=WAITING_BUDGET,
    reference="""
        `text` has a line for each of `events`; `total` counts the unread ones of that `kind`. The
        newest 200 are kept, and `dropped` says how many were lost since the last read. Waiting ends
        as soon as there is something to read. Chat marked `unverified` only claims its speaker:
        a plugin or command block can write any name.
    """,
)
