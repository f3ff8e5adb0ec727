import json

import attrs

from actors import Bot, Event, EventKind
from actors.game.daytime import time_word
from gateway.calls.jobs import keys_of, line_of, unfinished_jobs
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument
from gateway.common.quoting import quoted, word
from gateway.tools.shared import views
from gateway.tools.shared.items import aside
from gateway.tools.shared.spots import label_words
from gateway.tools.shared.writings import display_lines, display_view

_MOST_NEARBY = 6
_ONLY_VERBOSE = (
    *("sub", "mode", "reconnecting", "uptimeSec"),
    *("pendingEvents", "playersTotal", "nearbyTotal"),
)
"""While we are online, the text or another key says as much, or a model has no use for it."""


@attrs.frozen(kw_only=True)
class Arguments:
    verbose: bool = argument(default=False)


async def run(call: Call, arguments: Arguments) -> Result:
    bot = call.bot
    chat = bot.events.recent((EventKind.CHAT, EventKind.SYSTEM))
    state = views.presence(bot) | views.activity(bot)
    state |= {"reconnecting": bot.connection.reconnecting, "doing": bot.doing}
    job = bot.jobs.current
    state["job"] = job and keys_of(job)
    if not state["online"]:
        state["hint"] = views.offline_hint(bot)
    else:
        near = bot.neighbours()
        state["nearby"] = [
            f"{word(n.name)} at {n.position.cell}{label_words(n.label)}"
            for n in near[:_MOST_NEARBY]
        ]
        state["nearbyTotal"] = len(near)
        if screen := display_view(bot.survey.display(), brief=True):
            state["screen"] = screen
    if arguments.verbose:
        rows = [_chat_row(event) for event in chat[-5:]]
        return state | {"watch": views.watch_view(bot), "recentChat": rows}
    lines = _online(state, aside(bot.status().held)) if state["online"] else _offline(bot)
    if not state["online"]:
        lines += await unfinished_jobs(call)
    elif job:
        lines.append(f"Job {line_of(job)}")
    if "prompt" in state:
        lines.append(
            f"The server shows a prompt: {json.dumps(state['prompt'], ensure_ascii=False)}"
        )
    lines.append(
        f"{state['pendingEvents']} unread events; watchdog {views.watchdog_word(bot)}, "
        f"reflexes {'on' if bot.reflexes.enabled else 'off'}"
    )
    if state["online"]:
        state = {key: value for key, value in state.items() if key not in _ONLY_VERBOSE}
    return state | {"text": "\n".join(lines + [views.event_line(event) for event in chat[-3:]])}


def _online(state: Result, held_as: str) -> list[str]:
    address, at = state["connection"], state["position"]
    water = f", in water with air {state['air']}/20" if state["inWater"] else ""
    others = ", ".join(map(word, state["players"]))
    nearby = "; ".join(state.get("nearby", ()))
    doing = f"; busy: {state['doing']}" if state.get("doing") else ""
    hour = time_word(state["time"])
    return [
        f"{word(state['name'])} is online at {address['host']}:{address['port']} "
        f"({state['version']}, {state['gamemode']})",
        f"At {at['x']},{at['y']},{at['z']} in {word(state['dimension'])}{water}; "
        f"{hour} ({state['time']}), {state['weather']}",
        f"Health {state['health']:g}/20, food {state['food']}/20, "
        f"holding {views.stack_words(state['held'])}{held_as}{doing}",
        f"Other players ({state['playersTotal']}): {others}" if others else "No other players",
        *([f"Nearby ({state['nearbyTotal']}): {nearby}"] if nearby else []),
        *display_lines(state.get("screen", {})),
    ]


def _offline(bot: Bot) -> list[str]:
    state = bot.connection
    lines = ["Offline" if state.phase == "offline" else f"Offline ({state.phase})"]
    return [*lines, f"Last error: {quoted(state.last_error)}"] if state.last_error else lines


def _chat_row(event: Event) -> Result:
    kind = "self" if event.own else "player" if event.kind is EventKind.CHAT else "system"
    row = {"at": event.at, "kind": kind, "who": event.who, "text": event.words}
    channels = {"channel": event.channel, "claimedChannel": event.claimed_channel}
    return row | {key: channel for key, channel in channels.items() if channel}


TOOL = Tool(
    "mc_status",
    "Position, health, time, who is near and recent chat.",
    Arguments,
    run,
    read_only=True,
    sets=("core",),
    step_names={"status": {}},
    reference="""
        A short `text` with the last 3 chat lines or, with `verbose`, JSON with the last 5 in
        `recentChat`. Online: `position` (the block that the feet are in), `yaw`, `pitch`,
        `gamemode`, `dimension`, `time`, `night`, `weather`, `health`, `food`, `air` (0-20),
        `held`, `players`, `nearby` (the nearest players in range, and mobs within 24 blocks),
        `screen` (the start of any `title`, `actionBar`, `bossBars` and `sidebar`),
        `doing` (the running action or reflex) and the running `job`. Offline: `phase`,
        `lastError`, `reconnecting`, and in `text` the unfinished jobs. `prompt` is a dialog that
        the server has open. `verbose` adds `watch`, as `mc_watch` gives it, and online
        `sub`, `mode`, `reconnecting`, `uptimeSec`, `pendingEvents`, `playersTotal` and
        `nearbyTotal`.
    """,
)
