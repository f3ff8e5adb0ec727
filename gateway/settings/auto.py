"""auto.json in the memory root, and keeping the bot's reflexes in step with it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any

import attrs
import trio

from actors import AtNight, BodyError, Bot, OnThreat, Reflexes
from actors.runtime import off_loop
from actors.runtime.files import BrokenFile, locked
from actors.runtime.text import whole_characters
from gateway.common.arguments import BadArgument, argument, clamp, parameters
from gateway.common.values import BadValue, plain, structure
from gateway.settings.config import Config
from gateway.settings.environment import FALSE_WORDS, TRUE_WORDS, Environment
from gateway.settings.file import SettingsFile

FILE_NAME = "auto.json"
VERSION = 1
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
    leash: float | None = argument(clamp=(8, 100_000))
    wake_at_dusk: bool = argument()
    wake_at_dawn: bool = argument()
    at_night: str = argument(choices=list(AtNight))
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


class AutoFile:
    """A change that cannot be saved still takes effect: the body must always be stoppable."""

    def __init__(self, bot: Bot, environment: Environment, config: Config) -> None:
        self._bot = bot
        self._allowed = environment.auto
        self._turn = trio.Lock()
        self._stored: dict[str, Any] = {}
        self.unsaved: dict[str, Any] = {}
        self.path = config.memory_root(environment) / FILE_NAME
        self.defaults = config.reflexes(environment)
        self.problems: list[str] = []
        self.faults: list[str] = []
        """Those of the problems that hide what the user wants."""

    async def load(self) -> None:
        """A file that cannot be read leaves the settings as they were."""
        async with self._turn:
            await self._load()

    async def change(self, values: Mapping[str, Any]) -> None:
        """`values` have been through `read_value`. What went wrong is in `problems`."""
        async with self._turn:
            self.unsaved |= values
            self._apply()
            faults = []
            try:
                await off_loop(partial(_save, self.path, dict(self.unsaved)))
            except BodyError as error:
                faults.append(error.why)
            else:
                self._stored, self.unsaved = self._stored | self.unsaved, {}
            await self._load()
            self.problems += [fault for fault in faults if fault not in self.problems]

    async def _load(self) -> None:
        try:
            self._stored, self.faults, notes = await off_loop(partial(read_auto, self.path))
        except BrokenFile as error:
            self.faults, notes = [error.why], []
        self.problems = self.faults + notes
        self._apply()

    def _apply(self) -> None:
        values = {KEYS[key].attribute: v for key, v in (self._stored | self.unsaved).items()}
        wanted = attrs.evolve(self.defaults, **values)
        self._bot.reflexes = attrs.evolve(wanted, enabled=wanted.enabled and self._allowed)


def read_value(key: str, given: object, notes: list[str]) -> Any:
    """Adds to `notes` if it was clamped or cut. Raises `BadArgument`."""
    parameter = KEYS[key]
    if key in _LONGEST:
        return None if given is None else _cut(key, parameter.read(given), notes)
    if key == "leash" and given is None:
        return None
    if parameter.kind is bool and isinstance(given, str | int):
        word = str(given).strip().lower()
        given = word in TRUE_WORDS if word in TRUE_WORDS + FALSE_WORDS else given
    return plain(clamp(parameter, parameter.read(given), notes, {}))


def view(reflexes: Reflexes) -> dict[str, Any]:
    return {key: getattr(reflexes, parameter.attribute) for key, parameter in KEYS.items()}


def _cut(key: str, text: str | None, notes: list[str]) -> str | None:
    if text and len(text) > _LONGEST[key]:
        notes.append(f'"{key}" was cut to {_LONGEST[key]} characters')
    return text and whole_characters(text, _LONGEST[key])


def read_auto(path: Path) -> tuple[dict[str, Any], list[str], list[str]]:
    """The usable values by key, what is wrong with the rest, and remarks. Raises `BrokenFile`."""
    file, values, remarks = SettingsFile.read(path), {}, []
    faults = list(file.misspelt(list(KEYS), besides=("version", "autoEatAt")).values())
    for key in KEYS:
        if file.values.get(key) is not None:
            notes: list[str] = []
            try:
                values[key] = read_value(key, file.values[key], notes)
            except BadArgument as error:
                faults.append(f"{file.where(key)}: {error.why}")
            remarks += [f"{file.where(key)}: {note}" for note in notes]
    if fault := _version_fault(file.values):
        remarks.append(f"{file.where('version')}: {fault}")
    return values, faults, remarks


def _save(path: Path, values: Mapping[str, Any]) -> None:
    with locked(path):
        file = SettingsFile.read(path)
        if fault := _version_fault(file.values):
            raise BrokenFile(path, fault, file.line("version"))
        if (changed := file.changed({**file.values, "version": VERSION, **values})) != file:
            changed.save(path)


def _version_fault(document: Mapping[str, Any]) -> str | None:
    given = document.get("version")
    try:
        version = VERSION if given is None else structure(given, int)
    except BadValue as error:
        return f'"version" {error}, so the file is not rewritten'
    if version > VERSION:
        return f"version {version} is newer than ours ({VERSION}), so the file is not rewritten"
    return None
