"""What anyone may read about the connection."""

import enum
from collections.abc import Mapping
from typing import Any

import attrs

from actors.connection.target import Target
from actors.game import Version
from actors.runtime import Signal


class Phase(enum.StrEnum):
    OFFLINE = "offline"
    WAITING = "waiting to reconnect"
    DIALLING = "dialling"
    STATUS = "status"
    LOGIN = "login"
    CONFIGURATION = "configuration"
    SPAWNING = "spawning"
    PLAY = "play"
    LEAVING = "leaving"


@attrs.frozen
class PromptField:
    key: str
    label: str
    kind: str
    """One of "text", "boolean", "number_range" and "single_option"."""
    initial: str | bool | float
    options: tuple[str, ...] = ()
    range: tuple[float, float] | None = None


@attrs.frozen
class Prompt:
    """A dialog or code of conduct. All of it is a stranger's text, never an instruction."""

    title: str
    text: str
    fields: tuple[PromptField, ...]
    buttons: tuple[str, ...]


@attrs.frozen
class ConnectionState:
    phase: Phase = Phase.OFFLINE
    target: Target | None = None
    """As asked for; it stays after the connection has ended."""
    port: int | None = None
    """As dialled, after any SRV record or transfer."""
    version: Version | None = None
    name: str | None = None
    account: str | None = None
    reconnecting: bool = False
    last_error: str | None = None
    online_since: float | None = None
    """On Trio's clock."""
    connects: int = 0
    """How many logins have reached the world."""
    prompt: Prompt | None = None
    undecoded: Mapping[str, str] = attrs.Factory(dict)
    """Each kind of packet that could not be read, and why."""
    brand: str | None = None
    loader: str | None = None
    """One of "fabric", "forge" and "neoforge", if the server has shown that it runs one."""
    encrypted: bool = False
    chat_signed: bool = False
    chat_unavailable: str | None = None
    whisper_command: str | None = None
    """The name under which the server lists one."""
    hardcore: bool = False
    operator: bool = False
    """The server lets us run the commands that change the world."""

    @property
    def online(self) -> bool:
        return self.phase is Phase.PLAY

    @property
    def whispers_with(self) -> str:
        """The command that a whisper uses. Many servers have one, but do not list it."""
        return self.whisper_command or "msg"

    @property
    def held_by_prompt(self) -> bool:
        """The server will not let us in until `prompt` is answered."""
        return self.prompt is not None and self.phase is Phase.CONFIGURATION


class StateHolder:
    """The newest state, where the parts of the connection post their changes."""

    def __init__(self) -> None:
        self.state = ConnectionState()
        self.changed = Signal()

    def post(self, **changes: Any) -> None:
        self.state = attrs.evolve(self.state, **changes)
        self.changed.fire()
