"""The parts that several tools' results share."""

import json
import math
import time

import attrs
import trio

from actors import Bot, Disconnected, Event, EventKind, Prompt, Quit, Stack, Status
from gateway.calls.tool import Result
from gateway.calls.wakeups import is_wakeup
from gateway.common.quoting import quoted, word
from gateway.tools.shared.places import cell_of, radians

MOST_PLAYERS = 50
_AIR_TICKS_PER_POINT = 15
_FROM_THE_SERVER = (EventKind.SYSTEM, EventKind.DISPLAY)
_WITHHELD = "unseen ore and loot"


def status_or_none(bot: Bot) -> Status | None:
    try:
        return bot.status()
    except Disconnected:
        return None


def presence(bot: Bot) -> Result:
    """Where we are connected and, if we are in a world, how we are."""
    state, status = bot.connection, status_or_none(bot)
    link = whereabouts(bot) | ({"prompt": prompt_view(state.prompt)} if state.prompt else {})
    if status is None:
        return link | {"phase": state.phase, "lastError": state.last_error}
    now = trio.current_time()
    return link | {
        "name": status.name,
        "version": state.version and state.version.name,
        **({"loader": state.loader} if state.loader else {}),
        "position": cell_of(status.position),
        **radians(status.yaw, status.pitch),
        "gamemode": status.game_mode,
        "dimension": status.dimension,
        "time": status.time_of_day,
        "night": status.night,
        "weather": status.weather,
        "health": round(status.health, 1),
        "food": status.food,
        "players": status.players[:MOST_PLAYERS],
        "playersTotal": len(status.players),
        "held": stack_label(status.held),
        "uptimeSec": round(now - (now if state.online_since is None else state.online_since)),
        "inWater": status.in_water,
        "air": air_points(status),
        "submerged": status.submerged,
    }


def whereabouts(bot: Bot) -> Result:
    state = bot.connection
    target = state.target
    return {
        "online": status_or_none(bot) is not None,
        "sub": target and target.subserver,
        "connection": target
        and {"host": target.host, "port": state.port, "subserver": target.subserver},
    }


def activity(bot: Bot) -> Result:
    return {
        "mode": "active" if bot.connection.online else "standby",
        # Wake-ups leave with this very result.
        "pendingEvents": sum(not is_wakeup(event) for event in bot.events.unread()),
    }


def watchdog_word(bot: Bot) -> str:
    return "armed" if bot.watchdog.armed else "disarmed"


def watch_view(bot: Bot) -> Result:
    watchdog = bot.watchdog
    last = watchdog.wakeups[-1] if watchdog.wakeups else None
    return {
        "armed": watchdog.armed,
        "jobId": None,
        "startedAt": watchdog.armed_at,
        "uptimeSec": max(round(time.time() - watchdog.armed_at / 1000), 0)
        if watchdog.armed_at
        else 0,
        "pending": watchdog.pending,
        "lastWakeAt": last and last.at,
        "lastWakeKind": last and last.cause,
        "stats": attrs.asdict(watchdog.tally),
    }


def offline_hint(bot: Bot) -> str:
    if bot.connection.prompt:
        return 'answer the prompt: call mc_connect with "button", and "values" for its fields'
    if bot.connection.reconnecting:
        return "reconnecting; wait with mc_events"
    return "call mc_connect"


def prompt_view(prompt: Prompt) -> Result:
    fields = [
        {"key": field.key, "label": field.label, "kind": field.kind, "initial": field.initial}
        | ({"options": field.options} if field.options else {})
        | ({"range": field.range} if field.range else {})
        for field in prompt.fields
    ]
    return {
        "source": "server",
        "title": prompt.title,
        "text": prompt.text,
        "fields": fields,
        "buttons": prompt.buttons,
    }


def quit_view(quit: Quit | None) -> Result | None:
    return None if quit is None else attrs.asdict(quit)


def stack_label(stack: Stack | None) -> str | None:
    return None if stack is None else f"{stack.name}x{stack.count}"


def stack_words(label: str | None) -> str:
    """A `stack_label` for a sentence: "1 iron_pickaxe"."""
    if label is None:
        return "nothing"
    name, _, count = label.rpartition("x")
    return f"{count} {name}"


def settings_words(values: Result) -> str:
    return ", ".join(
        f"{key} {json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"
        for key, value in values.items()
    )


def held(bot: Bot) -> str | None:
    return stack_label(bot.status().held)


def air_points(status: Status) -> int:
    """From 0 to 20."""
    return min(max(math.ceil(status.air / _AIR_TICKS_PER_POINT), 0), 20)


def event_line(event: Event) -> str:
    """Every text is quoted, since even a death or a kick carries the server's own words."""
    if event.kind is not EventKind.CHAT:
        source = "from the server" if event.kind in _FROM_THE_SERVER else "event"
        return f"{event.kind} {source}: {quoted(event.text)}"
    speaker = "ourselves" if event.own else f"player {word(event.who or '?')}"
    named = [each for each in (event.channel, event.claimed_channel) if each and each != "public"]
    channel = f" ({' '.join(named)})" if named else ""
    return f"chat from {speaker}{channel}: {quoted(event.words)}"


def withholding(bot: Bot, result: Result) -> Result:
    """Say that `result` leaves out what the bot has not seen.

    The words are the same whether or not anything is hidden, or they would give it away.
    """
    if bot.settings.xray:
        return result
    if "text" in result:
        return result | {"text": f"{result['text']}\nwithheld: {_WITHHELD}"}
    return result | {"withheld": _WITHHELD}
