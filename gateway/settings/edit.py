"""Showing and changing config.json in the state directory. It blocks: use `off_loop`."""

import copy
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

import attrs

from actors import BodyError, Reason
from actors.runtime.files import BrokenFile, locked
from gateway.common.arguments import BadArgument, Parameter, argument, parameters
from gateway.common.quoting import quoted
from gateway.common.values import BadValue, Patch, did_you_mean, plain, structure
from gateway.settings import config
from gateway.settings.config import Config, ConfigFile
from gateway.settings.environment import Environment
from gateway.settings.file import SettingsFile
from gateway.settings.memory_config import FILE_NAME, location
from gateway.settings.permissions import widened

Document = dict[str, Any]


@attrs.frozen(kw_only=True)
class _Inert:
    """mcp-mc-agent's keys that mean nothing to us. They are checked and kept."""

    pathfinder: bool = argument(default=True)
    mc_mode_presets: tuple[str, ...] = argument(
        default=("minecraft", "minecraft-plus", "mcp-mc-agent")
    )
    mc_plus_presets: tuple[str, ...] = argument(default=("minecraft-plus",))
    ensure_mc_preset: bool = argument(default=True)
    allow_other_tools: tuple[str, ...] = argument(default=(), key="mcMode.allowOtherTools")
    hide_admin_tools: bool = argument(default=True, key="mcMode.hideAdminTools")


_GROUP = "mcMode"
KEYS: Mapping[str, Parameter] = MappingProxyType(
    {each.key: each for each in (*parameters(Config), *parameters(_Inert))}
)


@attrs.frozen
class View:
    config: ConfigFile
    values: Mapping[str, Any]
    """What applies at the next start, by dotted key."""


def known_key(typed: str) -> str:
    keys = [*KEYS, _GROUP]
    if key := next((key for key in keys if key.lower() == typed.lower()), None):
        return key
    raise BadArgument(
        f'"path": there is no key {quoted(typed, 60)}{did_you_mean(typed, keys)}',
        hint='action "list" shows the keys; PVP, the owner and secrets are environment variables',
    )


def view(environment: Environment) -> View:
    current, document = config.read_config(environment), Document()
    with suppress(BrokenFile):  # It is among the problems of `current`.
        document = dict(SettingsFile.read(current.path).values)
    values = {each.key: getattr(current.values, each.attribute) for each in parameters(Config)}
    for each in parameters(_Inert):
        holder, name = _holder(document, each.key)
        values[each.key] = each.default
        with suppress(BadArgument):  # Missing or wrong, it changes nothing that we do.
            values[each.key] = each.read(holder.get(name))
    return View(current, values)


def nested(values: Mapping[str, Any]) -> Document:
    document = Document()
    for key, value in values.items():
        _put(document, key, plain(value))
    return document


def set_key(environment: Environment, key: str, given: object) -> None:
    try:
        parts = structure(_decoded(given), Patch) if key == _GROUP else None
    except BadValue as error:
        raise BadArgument(f'"{key}" {error}') from None
    asked = {key: given} if parts is None else {f"{key}.{name}": parts[name] for name in parts}
    values = {known_key(name): _value(KEYS[known_key(name)], asked[name]) for name in asked}

    def change(document: Document) -> None:
        for name, value in values.items():
            _put(document, name, value)

    _edit(environment, change)


def unset_keys(environment: Environment, only: str | None = None) -> None:
    """Every key that we know, or `only` that one. Other keys stay."""

    def change(document: Document) -> None:
        for key in KEYS:
            if only in (None, key, key.partition(".")[0]):
                holder, name = _holder(document, key)
                holder.pop(name, None)
        if document.get(_GROUP) == {}:
            del document[_GROUP]

    _edit(environment, change)


def needing_restart(started: Config, now: Config) -> list[str]:
    return [
        each.key
        for each in parameters(Config)
        if each.key not in (*config.COMMAND_KEYS, "sharedAreas")
        and getattr(started, each.attribute) != getattr(now, each.attribute)
    ]


def _edit(environment: Environment, change: Callable[[Document], None]) -> None:
    path = environment.state_dir / FILE_NAME
    with locked(path):
        # A new file hides the legacy one, so it must start with all that the legacy one says.
        file = SettingsFile.read(location(environment))
        before = config.migrated(file.values)
        after = copy.deepcopy(before)
        change(after)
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


def _value(parameter: Parameter, given: object) -> Any:
    return plain(config.read_key(parameter, given if parameter.kind is str else _decoded(given)))


def _decoded(given: object) -> object:
    """Some clients send an argument that has no type as JSON in a string."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            return json.loads(given)
    return given


def _holder(document: Document, key: str) -> tuple[Document, str]:
    group, _, name = key.rpartition(".")
    holder = document.get(group) if group else document
    return holder if isinstance(holder, dict) else {}, name


def _put(document: Document, key: str, value: object) -> None:
    holder, name = _holder(document, key)
    holder[name] = list(value) if isinstance(value, tuple) else value
    if name != key:
        document[key.partition(".")[0]] = holder
