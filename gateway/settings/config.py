"""config.json in the state directory, as it is read. `edit` changes it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from actors import (
    Area,
    BodyError,
    ConnectionSettings,
    Limits,
    OnThreat,
    Reason,
    Reflexes,
    Settings,
    Target,
    TravelRules,
    parse_address,
)
from actors.runtime import BUDGET_SECONDS, off_loop
from actors.runtime.files import BrokenFile
from gateway.common.arguments import BadArgument, Parameter, argument, parameters
from gateway.common.quoting import quoted
from gateway.common.values import BadValue, near_matches
from gateway.settings.environment import LIMIT_VARIABLES, Environment, Misuse
from gateway.settings.file import REMARKS, SettingsFile
from gateway.settings.memory_config import MemoryConfig, location, read_value
from gateway.settings.whitelist import DEFAULT_WHITELIST, Whitelist

BUDGET_MS = round(BUDGET_SECONDS * 1000)
BUDGET_RANGE = (200, BUDGET_MS)
LONGEST_DIG_SECONDS = BUDGET_SECONDS - 1
"""A dig that is cut off starts again from nothing, so a longer one could never finish."""

COMMAND_KEYS = ("commandWhitelist", "allowAllCommands")
"""Read afresh for each command."""
INERT_KEYS = ("pathfinder", "mcModePresets", "mcPlusPresets", "ensureMcPreset", "mcMode")
"""mcp-mc-agent's, which mean nothing to us. They stay in the file."""
_MISNAMED = ("config.json.txt", "config.json.json", "config.jsonc", "config.json5", "Config.json")
_ABOUT_AREAS = re.compile(r"protect|(-?\d+[\s,，]+){5}-?\d", re.IGNORECASE)
_TRAVEL, _CONNECTION, _REFLEXES, _LIMITS = TravelRules(), ConnectionSettings(), Reflexes(), Limits()


@attrs.frozen(kw_only=True)
class Config(MemoryConfig):
    """docs/reference/configuration.md explains each key."""

    command_whitelist: tuple[str, ...] = argument(default=DEFAULT_WHITELIST)
    allow_all_commands: bool = argument(default=False)
    view_distance: int = argument(default=_CONNECTION.view_distance, within=(2, 32))
    reconnect: bool = argument(default=_CONNECTION.reconnect)
    transfer_hosts: tuple[str, ...] = argument(default=_CONNECTION.transfer_hosts)
    chat_patterns: tuple[str, ...] = argument(default=())
    accept_resource_packs: bool = argument(default=_CONNECTION.accept_resource_packs)
    accept_code_of_conduct: bool = argument(default=_CONNECTION.accept_code_of_conduct)
    walk_can_dig: bool = argument(default=_TRAVEL.dig)
    walk_can_place: bool = argument(default=_TRAVEL.place)
    walk_break_crafted: bool = argument(default=_TRAVEL.break_crafted)
    walk_can_ride: bool = argument(default=_TRAVEL.ride)
    walk_via_nether: bool = argument(default=_TRAVEL.via_nether)
    walk_allow_parkour: bool = argument(default=_TRAVEL.parkour)
    walk_dig_cost: float = argument(default=_TRAVEL.dig_cost, within=(1, 1000))
    walk_place_cost: float = argument(default=_TRAVEL.place_cost, within=(1, 1000))
    walk_max_drop_down: float = argument(default=_TRAVEL.max_drop, within=(0, 20))
    pf_think_timeout_ms: float = argument(default=_TRAVEL.think_seconds * 1000, within=(100, 60000))
    pf_search_radius: int = argument(default=_TRAVEL.search_radius, within=(8, 512))
    move_budget_ms: int = argument(default=BUDGET_MS, within=BUDGET_RANGE)
    collect_budget_ms: int = argument(default=BUDGET_MS, within=BUDGET_RANGE)
    xray: bool = argument(default=False)
    on_threat: str = argument(default=_REFLEXES.on_threat, choices=list(OnThreat))
    auto_eat_at: int = argument(default=_REFLEXES.auto_eat_at, within=(0, 19))
    protected_areas: tuple[str, ...] = argument(default=())
    shared_areas: tuple[str, ...] = argument(default=())
    resource_packs: tuple[str, ...] = argument(default=())
    express_enabled: bool = argument(default=False)
    express_base: str = argument(default="")
    change_detection: bool = argument(default=False)

    @property
    def allows_all_commands(self) -> bool:
        return self.allow_all_commands or "*" in self.command_whitelist

    @property
    def shared(self) -> tuple[Area, ...]:
        return tuple(map(Area.parse, self.shared_areas))

    def reflexes(self, environment: Environment) -> Reflexes:
        """Before auto.json has its say."""
        return Reflexes(
            enabled=environment.auto,
            on_threat=OnThreat(self.on_threat),
            auto_eat_at=self.auto_eat_at,
        )

    def settings(self, environment: Environment) -> Settings:
        """Raises `Misuse` for a login command that no server would take."""
        travel = TravelRules(
            dig=self.walk_can_dig,
            place=self.walk_can_place,
            break_crafted=self.walk_break_crafted,
            ride=self.walk_can_ride,
            via_nether=self.walk_via_nether,
            parkour=self.walk_allow_parkour,
            dig_cost=self.walk_dig_cost,
            place_cost=self.walk_place_cost,
            max_drop=self.walk_max_drop_down,
            search_radius=self.pf_search_radius,
            think_seconds=self.pf_think_timeout_ms / 1000,
            longest_dig=LONGEST_DIG_SECONDS,
        )
        home = _login_server(environment)
        try:
            connection = ConnectionSettings(
                view_distance=self.view_distance,
                reconnect=self.reconnect,
                transfer_hosts=self.transfer_hosts,
                accept_resource_packs=self.accept_resource_packs,
                accept_code_of_conduct=self.accept_code_of_conduct,
                login_command=environment.login_command,
                login_server=home,
                mods_dir=environment.mods_dir,
                chat_patterns=self.chat_patterns,
            )
        except BodyError as error:
            raise Misuse(f"MC_LOGIN_COMMAND: {error.why}") from None
        if home is None:
            connection = attrs.evolve(connection, login_command=None)
        return Settings(
            username=environment.username or Settings().username,
            connection=connection,
            travel=travel,
            reflexes=self.reflexes(environment),
            allow_pvp=environment.allow_pvp,
            xray=self.xray,
            limits=self._limits(environment),
            # The embedded world is new at each start, so its jobs and places end with it.
            memory_dir=None if environment.simulated else self.memory_root(environment),
            owner=environment.owner,
        )

    def _limits(self, environment: Environment) -> Limits:
        return Limits(
            allow_drop_items=environment.allow_drop_items,
            max_action_distance=environment.max_action_distance or _LIMITS.max_action_distance,
            max_plan_steps=environment.max_plan_steps or _LIMITS.max_plan_steps,
            protected=tuple(map(Area.parse, self.protected_areas)),
            shared=self.shared,
            allow_all_commands=self.allows_all_commands,
        )


def _login_server(environment: Environment) -> Target | None:
    """Only the user can say whose password it is: the model may be talked into any host."""
    if not (environment.login_command and environment.host):
        return None
    try:
        host, port = parse_address(environment.host)
        return Target(host, port or environment.port, environment.subserver)
    except BodyError as error:
        raise Misuse(f"MC_HOST: {error.why}") from None


@attrs.frozen
class ConfigFile:
    """While it has `problems`, the world is not changed: a default might allow more."""

    path: Path
    values: Config
    problems_by_key: Mapping[str, str] = attrs.Factory(dict)
    commands_problem: str | None = None
    """Why we cannot tell which commands are allowed."""
    areas: tuple[Area, ...] = ()
    """Each with its line."""

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(self.problems_by_key.values())

    def settings(self, environment: Environment) -> Settings:
        """Raises `Misuse`."""
        usual = self.values.settings(environment)
        halted = "; ".join(self.problems) or None
        return attrs.evolve(
            usual,
            limits=attrs.evolve(usual.limits, protected=self.areas, halted=halted),
            check_command_name=partial(check_whitelisted, environment),
        )

    def whitelist(self) -> Whitelist:
        """Raises `BodyError` if the file does not clearly say."""
        if self.commands_problem:
            raise BodyError(
                f"no command is run until this is fixed: {self.commands_problem}",
                reason=Reason.BROKEN_FILE,
                hint="ask the user to fix config.json; no restart is needed",
            )
        return Whitelist(["*"] if self.values.allow_all_commands else self.values.command_whitelist)


async def check_whitelisted(environment: Environment, command: str) -> None:
    """By its name, as the file is now. Raises `BodyError`."""
    config = await off_loop(lambda: read_config(environment))
    if not config.whitelist().allows(command):
        raise BodyError(
            f"/{command} is not on the command whitelist",
            reason=Reason.NOT_ALLOWED,
            hint="only the user may change commandWhitelist",
        )


def read_config(environment: Environment) -> ConfigFile:
    """Blocks, so call it through `off_loop`."""
    path = location(environment)
    try:
        for name in () if os.path.lexists(path) else _MISNAMED:
            if os.path.isfile(other := path.with_name(name)):
                raise BrokenFile(other, f"is not read under that name; rename it {path.name}")
        return config_of(SettingsFile.read(path))
    except BrokenFile as error:
        return ConfigFile(path, Config(), {path.name: error.why}, error.why)


def migrated(document: Mapping[str, Any]) -> dict[str, Any]:
    current = {key: value for key, value in document.items() if key != "expressMode"}
    if "expressMode" in document and current.get("expressEnabled") is None:
        current["expressEnabled"] = str(document["expressMode"]).strip().lower() == "online"
    return current


def config_of(file: SettingsFile) -> ConfigFile:
    document, keys = migrated(file.values), [each.key for each in parameters(Config)]
    values, areas = {}, []
    problems = file.misspelt(keys, besides=(*INERT_KEYS, "expressMode"))
    for key in (key for key in document if key not in (*keys, *INERT_KEYS)):
        if (fault := _misplaced(key, document[key], keys)) and not near_matches(key, problems, 0.7):
            problems[key] = f"{file.where(key)}: {fault}"
    for parameter in parameters(Config):
        key = parameter.key
        if document.get(key) is None:
            continue
        where = file.where(key)
        try:
            if key == "protectedAreas":
                texts = read_value(parameter, document[key])
                for text, where in zip(texts, file.where_each(key), strict=True):
                    areas.append(attrs.evolve(_area(key, text), source=where))
            values[parameter.attribute] = read_key(parameter, document[key])
        except BadArgument as error:
            problems[key] = f"{where}: {error.why}"
    about_commands = next((problems[key] for key in COMMAND_KEYS if key in problems), None)
    return ConfigFile(file.path, Config(**values), problems, about_commands, tuple(areas))


def _misplaced(key: str, value: object, keys: list[str]) -> str | None:
    """Why a key that we do not know must have been meant as a setting. Others are left alone."""
    name = quoted(key, 40)
    if key == "loginCommand":
        return f"{name} is a secret, so only MC_LOGIN_COMMAND sets it"
    if key.lower().startswith(REMARKS):
        return None
    if near := near_matches(key, ("ALLOW_PVP", *LIMIT_VARIABLES), 0.8):
        return f"{name} is no key; set the environment variable {near[0]}"
    if inner := [each for each in keys if isinstance(value, dict) and each in value]:
        return f'"{inner[0]}" belongs at the top, not inside {name}'
    if _ABOUT_AREAS.search(f"{key} {value}"):
        return f'{name} is no key; did you mean "protectedAreas"?'
    return None


def _area(key: str, text: str) -> Area:
    try:
        return Area.parse(text)
    except ValueError as error:
        raise BadArgument(f'"{key}": {error}') from None


def read_key(parameter: Parameter, given: object) -> Any:
    """Raises `BadArgument`."""
    value = read_value(parameter, given)
    if parameter.key in ("protectedAreas", "sharedAreas"):
        for area in value:
            _area(parameter.key, area)
    if parameter.key == "chatPatterns":
        try:
            ConnectionSettings(chat_patterns=value)
        except BodyError as error:
            raise BadArgument(f'"{parameter.key}": {error.why}') from None
    if parameter.key == "commandWhitelist":
        try:
            Whitelist(value)
        except BadValue as error:
            raise BadArgument(f'"{parameter.key}" {error}') from None
    return value


@contextmanager
def reading_variables() -> Iterator[None]:
    """Turn a `Misuse` into a `BodyError`, for variables that are read during a call."""
    try:
        yield
    except Misuse as error:
        hint = "have the user correct it and restart"
        raise BodyError(str(error), reason="bad-setting", hint=hint) from None
