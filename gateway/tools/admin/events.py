import time
from collections.abc import Sequence

import attrs

from actors import COARSE_KINDS, Event, EventKind
from gateway.calls.jobs import FOLLOWING_BUDGET, LONGEST_WAIT
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, argument
from gateway.common.values import LARGEST_NUMBER
from gateway.tools.shared.memories import event_line, event_row


@attrs.frozen(kw_only=True)
class Arguments:
    limit: int = argument(default=20, clamp=(1, 100))
    kind: str | None = argument(choices=[kind.value for kind in EventKind])
    peek: bool = argument(default=False)
    wait_sec: float = argument("Wait for one, up to 50", 0, clamp=(0, LONGEST_WAIT))
    since: int | None = argument("A cursor: replay from it", within=(0, LARGEST_NUMBER))

    @property
    def kinds(self) -> Sequence[EventKind]:
        return [EventKind(self.kind)] if self.kind else COARSE_KINDS


async def run(call: Call, arguments: Arguments) -> Result:
    log, watchdog = call.bot.events, call.bot.watchdog
    if (arguments.since or 0) > log.last_seq:
        raise BadArgument(
            f'"since" is past the newest event, {log.last_seq}',
            hint="cursors start again when the server does; use 0",
        )
    call.listening, call.peeking = True, arguments.peek
    await log.added.until(lambda: watchdog.unread or _wanted(call, arguments), arguments.wait_sec)
    call.on_delivery = lambda: _read(call, arguments)
    return {}


def _wanted(call: Call, arguments: Arguments) -> list[Event]:
    if arguments.since is None:
        return call.bot.events.unread(arguments.kinds)
    return call.bot.events.recent(arguments.kinds, arguments.since)


def _read(call: Call, arguments: Arguments) -> Result:
    log, wanted = call.bot.events, _wanted(call, arguments)
    shown = call.events_shown = wanted[: arguments.limit]
    cursor = shown[-1].seq if len(shown) < len(wanted) else log.last_seq
    if arguments.since is None:
        what, lost = "unread events", {"dropped": _dropped(call, arguments)}
        ending = f"; {lost['dropped']} older ones were dropped unread" if lost["dropped"] else ""
        call.events_read = () if arguments.peek else shown
    else:
        what = f"events since {arguments.since}"
        lost = {"missed": log.missed(arguments.kinds, arguments.since)}
        ending = f"; {lost['missed']} older ones were missed" if lost["missed"] else ""
        ending += f"; next cursor {cursor}"
    heading = f"{len(shown)} of {len(wanted)} {what}" if wanted else f"No {what}"
    lines = [f"{_clock(event)} {event_line(event)}" for event in shown]
    return {
        "text": "\n".join([heading + ending, *lines]),
        "events": [{"seq": event.seq} | event_row(event) for event in shown],
        "total": len(wanted),
        "cursor": cursor,
        **lost,
    }


def _dropped(call: Call, arguments: Arguments) -> int:
    """Since the last read of these kinds."""
    ever = {kind: call.bot.events.dropped_of([kind]) for kind in arguments.kinds}
    reported = call.session.drops_reported
    dropped = sum(count - reported.get(kind, 0) for kind, count in ever.items())
    if not arguments.peek:
        reported.update(ever)
    return dropped


def _clock(event: Event) -> str:
    return time.strftime("%H:%M:%S", time.localtime(event.at / 1000))


TOOL = Tool(
    "mc_events",
    "Read unread chat, damage and other events, oldest first.",
    Arguments,
    run,
    budget=FOLLOWING_BUDGET,
    sets=("core",),
    reference="""
        `text` has a line for each of `events`; `total` counts the unread ones of that `kind`.
        `block` (changes nearby) and `entity` (mobs and players that come, go or die) are shown only
        when asked for. The newest 200 of those are kept, and 200 of the rest; `dropped` says how
        many were lost since the last read. Chat marked `unverified` only claims its speaker: a
        plugin or command block can write any name, and `claimedChannel` is where it seems to have
        been said. A chat row has `who`, `channel`, `own`, `owner`, `addressed` and `scene`;
        see [memory](../guides/memory.md#chat).

        Waiting ends as soon as there is something to read, or at any wake-up whatever the `kind`.
        A wake-up is a `lifecycle` event; one that is not among `events` is in `wakeups`. `peek`
        leaves both unread, except that an idle prompt is given only once.

        `since` replays what came after that `cursor` (0 for all), read or not, and leaves events
        unread; wake-ups count as delivered. `missed` says how many are no longer kept.
    """,
)
