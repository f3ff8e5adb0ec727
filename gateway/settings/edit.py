"""Showing and changing config.json in the state directory. It blocks: use `off_loop`."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

from actors import BodyError, Reason
from actors.runtime.files import locked
from gateway.common.arguments import BadArgument, Parameter, parameters
from gateway.common.quoting import quoted
from gateway.common.values import did_you_mean, plain
from gateway.settings import config
from gateway.settings.config import Config
from gateway.settings.environment import Environment
from gateway.settings.file import SettingsFile
from gateway.settings.memory_config import FILE_NAME, location
from gateway.settings.permissions import widened

Document = dict[str, Any]


KEYS: Mapping[str, Parameter] = MappingProxyType({each.key: each for each in parameters(Config)})


def known_key(typed: str) -> str:
    """The key that `typed` names, in any case. Raises `BadArgument`."""
    if key := next((key for key in KEYS if key.lower() == typed.lower()), None):
        return key
    raise BadArgument(
        f'"path": there is no key {quoted(typed, 60)}{did_you_mean(typed, KEYS)}',
        hint='action "list" shows the keys; PVP, the owner and secrets are environment variables',
    )


def shown(values: Config) -> Document:
    return {key: plain(getattr(values, each.attribute)) for key, each in KEYS.items()}


def set_key(environment: Environment, key: str, given: object) -> None:
    value = config.read_key(KEYS[key], given if KEYS[key].kind is str else _decoded(given))
    _edit(environment, lambda document: document | {key: plain(value)})


def unset_keys(environment: Environment, only: str | None = None) -> None:
    """Remove every key that we know, or `only` that one. Other keys stay."""
    gone = [only] if only else KEYS
    _edit(environment, lambda document: {k: v for k, v in document.items() if k not in gone})


def needing_restart(started: Config, now: Config) -> list[str]:
    return [
        each.key
        for each in parameters(Config)
        if each.key not in (*config.COMMAND_KEYS, "sharedAreas")
        and getattr(started, each.attribute) != getattr(now, each.attribute)
    ]


def _edit(environment: Environment, change: Callable[[Document], Document]) -> None:
    path = environment.state_dir / FILE_NAME
    with locked(path):
        # A new file hides the legacy one, so it must start with all that the legacy one says.
        file = SettingsFile.read(location(environment))
        before = config.migrated(file.values)
        after = change(before)
        changed = file.changed(after)
        keys = widened(config.read_config(environment), config.config_of(changed))
        if keys and not environment.allow_admin:
            raise BodyError(
                f"that would widen your own permissions ({', '.join(keys)}); nothing was changed",
                reason=Reason.NOT_ALLOWED,
                hint="the user can edit config.json, or start the server with --allow-admin",
            )
        if json.dumps(after) != json.dumps(before):
            changed.save(path)


def _decoded(given: object) -> object:
    """Some clients send an argument that has no type as JSON in a string."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            return json.loads(given)
    return given
