from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

import attrs

from actors import SWITCHABLE, Cause, WatchSettings
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, argument, parameters
from gateway.common.quoting import quoted
from gateway.common.values import BadValue, Patch, did_you_mean, plain, structure


@attrs.frozen(kw_only=True)
class _Keys:
    """Named as in `WatchSettings`, which has the defaults."""

    auto_arm: bool = argument()
    notify_on_disarm: bool = argument()
    near_radius: float = argument(within=(1, 128))
    heartbeat_sec: float = argument(within=(5, 86_400))
    observe_window_ms: float = argument(within=(0, 60_000))
    topic_window_sec: float = argument(within=(0, 3600))
    follow_up_after_sec: float = argument(within=(0, 3600))
    max_wake_per_minute: int = argument(within=(1, 600))
    mention_patterns: tuple[str, ...] = argument()


KEYS = MappingProxyType({parameter.key: parameter for parameter in parameters(_Keys)})
_SWITCHES = MappingProxyType({f"wakeOn.{cause}": cause for cause in SWITCHABLE})


@attrs.frozen(kw_only=True)
class Arguments:
    patch: Mapping[str, object] | None = argument('Such as {"wakeOn.anyChat":false}')
    reset: bool = argument(default=False)


async def run(call: Call, arguments: Arguments) -> Result:
    watchdog, defaults, extras = call.bot.watchdog, call.bot.settings.watch, Result()
    if arguments.reset:
        watchdog.settings, extras = defaults, {"reset": True}
        if arguments.patch:
            call.notes.append('"patch" was ignored, since "reset" is set')
    elif arguments.patch:
        watchdog.settings = _patched(watchdog.settings, arguments.patch)
        extras = {"note": "changed until the server exits"}
    return extras | {
        "config": settings_view(watchdog.settings),
        "defaults": settings_view(defaults),
    }


def settings_view(settings: WatchSettings) -> Result:
    values = {key: getattr(settings, parameter.attribute) for key, parameter in KEYS.items()}
    return values | {"wakeOn": {cause: cause in settings.wake_on for cause in SWITCHABLE}}


def _patched(settings: WatchSettings, patch: Patch) -> WatchSettings:
    values, wake_on = {}, set[Cause](settings.wake_on)
    for key, given in _dotted(patch):
        if key in KEYS:
            values[KEYS[key].attribute] = plain(KEYS[key].read(given))
        elif key in _SWITCHES:
            (wake_on.add if _read(key, given, bool) else wake_on.discard)(_SWITCHES[key])
        else:
            near = did_you_mean(key, [*KEYS, *_SWITCHES]) or did_you_mean(
                f"wakeOn.{key}", _SWITCHES
            )
            raise BadArgument(
                f'"patch" has the unknown key {quoted(key, 40)}{near}',
                hint="nothing was changed; mc_config with no arguments lists the keys",
            )
    if "" in values.get("mention_patterns", ()):
        raise BadArgument('"mentionPatterns" has an empty pattern, which would match all chat')
    return attrs.evolve(settings, wake_on=frozenset(wake_on), **values)


def _dotted(patch: Patch) -> Iterator[tuple[str, object]]:
    for key, given in patch.items():
        if key == "wakeOn":
            yield from ((f"{key}.{name}", on) for name, on in _read(key, given, Patch).items())
        else:
            yield key, given


def _read(key: str, given: object, kind: object) -> Any:
    try:
        return structure(given, kind)
    except BadValue as error:
        raise BadArgument(f'"{key}" {error}') from None


TOOL = Tool(
    "mc_config",
    "Read or change what wakes you.",
    Arguments,
    run,
    reference="""
        Returns the watchdog's `config` and its `defaults`.
        [The keys](configuration.md#the-watchdog) are never saved.
        `wakeOn` takes an object or dotted keys. One unknown key or bad value
        refuses the whole patch. `reset` wins over `patch`.
    """,
)
