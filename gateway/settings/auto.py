"""auto.json in the memory root, and keeping the bot's reflexes in step with it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import attrs
import trio

from actors import BodyError, Bot
from actors.runtime import off_loop
from actors.runtime.files import BrokenFile, locked
from gateway.common.arguments import BadArgument
from gateway.common.values import BadValue, structure
from gateway.settings.auto_keys import KEYS, applied, read_value
from gateway.settings.config import Config
from gateway.settings.environment import Environment
from gateway.settings.file import SettingsFile

FILE_NAME = "auto.json"
VERSION = 1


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
        wanted = applied(self.defaults, self._stored | self.unsaved)
        self._bot.reflexes = attrs.evolve(wanted, enabled=wanted.enabled and self._allowed)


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
