"""The keys of auto.json, and reading their values."""

from types import MappingProxyType
from typing import Any

import attrs

from actors import OnThreat, Reflexes
from actors.runtime.text import whole_characters
from gateway.common.arguments import argument, clamp, parameters
from gateway.common.values import plain
from gateway.settings.environment import FALSE_WORDS, TRUE_WORDS

_SECONDS = (5, 3600)
_LONGEST = MappingProxyType({"follow": 32, "standing": 240})


@attrs.frozen(kw_only=True)
class _Keys:
    """Named as in `Reflexes`, which has the defaults."""

    enabled: bool = argument()
    on_threat: str = argument(choices=list(OnThreat))
    danger_stop_work: bool = argument()
    auto_eat: bool = argument()
    wear_armor: bool = argument()
    pickup: bool = argument()
    avoid: bool = argument()
    watch_players: bool = argument()
    look_around: bool = argument()
    follow: str | None = argument()
    follow_distance: float = argument(clamp=(1, 10))
    player_near_radius: float = argument(clamp=(4, 64))
    quiet_after_tool_ms: float = argument(clamp=(500, 60_000))
    idle_wake: bool = argument()
    idle_wake_sec: float = argument(clamp=_SECONDS)
    idle_wake_near_player_sec: float = argument(clamp=_SECONDS)
    min_idle_gap_sec: float = argument(clamp=_SECONDS)
    idle_wake_backoff: bool = argument()
    idle_wake_max_per_hour: int = argument(clamp=(1, 720))
    standing: str | None = argument()


KEYS = MappingProxyType({parameter.key: parameter for parameter in parameters(_Keys)})


def read_value(key: str, given: object, notes: list[str]) -> Any:
    """Adds to `notes` if it was clamped or cut. Raises `BadArgument`."""
    parameter = KEYS[key]
    if key in _LONGEST:
        return None if given is None else _cut(key, parameter.read(given), notes)
    if parameter.kind is bool and isinstance(given, str | int):
        word = str(given).strip().lower()
        given = word in TRUE_WORDS if word in TRUE_WORDS + FALSE_WORDS else given
    return plain(clamp(parameter, parameter.read(given), notes, {}))


def applied(reflexes: Reflexes, values: dict[str, Any]) -> Reflexes:
    return attrs.evolve(reflexes, **{KEYS[key].attribute: value for key, value in values.items()})


def view(reflexes: Reflexes) -> dict[str, Any]:
    return {key: getattr(reflexes, parameter.attribute) for key, parameter in KEYS.items()}


def _cut(key: str, text: str | None, notes: list[str]) -> str | None:
    if text and len(text) > _LONGEST[key]:
        notes.append(f'"{key}" was cut to {_LONGEST[key]} characters')
    return text and whole_characters(text, _LONGEST[key])
