"""Where config.json is, and the part of it that can be read before the body is imported."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from actors.runtime.files import BrokenFile
from actors.runtime.text import is_visible
from gateway.common.arguments import BadArgument, Parameter, argument, parameters
from gateway.settings.environment import MEMORY_FOLDER, Environment
from gateway.settings.file import SettingsFile
from gateway.settings.workspace import Workspace

FILE_NAME = "config.json"


@attrs.frozen(kw_only=True)
class MemoryConfig:
    memory_dir: str | None = argument()
    memory_per_session: bool = argument(default=False)

    def memory_root(self, environment: Environment) -> Path:
        own = os.path.expanduser(self.memory_dir or MEMORY_FOLDER)
        root = environment.memory_dir or environment.workspace / own
        return root / "sessions" / "mcp" if self.memory_per_session else root

    def workspace(self, environment: Environment) -> Workspace:
        return Workspace(
            environment.workspace,
            self.memory_root(environment),
            environment.state_dir,
            environment.legacy_dir,
            environment.env_file,
        )


def read_memory_config(environment: Environment) -> MemoryConfig:
    """It blocks. What cannot be used keeps its default, and `config.read_config` says why."""
    try:
        document = SettingsFile.read(location(environment)).values
    except BrokenFile:
        return MemoryConfig()
    values = {}
    for parameter in parameters(MemoryConfig):
        with suppress(BadArgument):
            values[parameter.attribute] = read_value(parameter, document.get(parameter.key))
    return MemoryConfig(**values)


def location(environment: Environment) -> Path:
    own = environment.state_dir / FILE_NAME
    legacy = environment.legacy_dir / FILE_NAME if environment.legacy_dir else own
    try:
        return legacy if not os.path.lexists(own) and legacy.exists() else own
    except OSError:  # Reading it will say why.
        return own


def read_value(parameter: Parameter, given: object) -> Any:
    """Raises `BadArgument`."""
    value = parameter.read(given)
    if parameter.key == "memoryDir" and value and not is_visible(value):
        raise BadArgument(
            '"memoryDir" has a control character; in JSON a backslash is written twice'
        )
    return value
