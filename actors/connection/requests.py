"""What the connection can be asked, and its replies. Each failure is a `BodyError`."""

from collections.abc import Awaitable, Callable, Mapping

import attrs

from actors.connection.accounts import Identity
from actors.connection.state import ConnectionState
from actors.connection.target import Target
from actors.runtime import Request

CommandCheck = Callable[[str], None]
"""Given the command without its slash, just before it is sent. Raises `BodyError` to stop it."""


@attrs.frozen
class Connect(Request[ConnectionState]):
    """Join, and reply once spawned or once a prompt holds us. Cancelling abandons the attempt."""

    target: Target
    identity: Callable[[], Awaitable[Identity]]
    """Called for each login, so that a reconnect gets fresh tokens."""
    account: str
    """Asking again for the same target and account changes nothing, unless `force` is set."""
    force: bool = False


@attrs.frozen
class Quit:
    graceful: bool
    forced: bool
    ms: int


@attrs.frozen
class Disconnect(Request[Quit | None]):
    """Leave, or stop connecting or reconnecting. The reply is None if there was nothing to end."""

    reason: str = ""


@attrs.frozen
class Said:
    pieces: tuple[str, ...]
    confirmed: bool
    """The server echoed every piece."""


@attrs.frozen
class Say(Request[Said]):
    """Speak in public chat, or whisper `to` a player. Cancelling leaves the later pieces unsaid."""

    text: str = attrs.field(repr=False)
    sent: list[str] = attrs.field(factory=list, repr=False)
    """The caller's own list. Each piece is appended as it goes out."""
    to: str | None = None
    check: CommandCheck | None = None
    """For each piece of a whisper."""


@attrs.frozen
class Feedback:
    """A translated system line. Players can type its words, but cannot give them its key."""

    key: str
    arguments: tuple[str, ...]
    text: str


@attrs.frozen
class CommandSent:
    command: str
    """With its slash."""
    replies: tuple[str, ...]
    """The system lines that followed, which need not be about the command."""
    feedback: Feedback | None = None


@attrs.frozen
class RunCommand(Request[CommandSent]):
    """Send any command; the slash is optional. Which are allowed is the caller's business."""

    text: str
    keys: tuple[str, ...] = ()
    """Wait for the first line whose translation key starts with one of these, and no longer."""
    paced: bool = True
    """False is honoured only for an operator, whom servers do not kick for spam."""
    check: CommandCheck | None = None
    awaits_replies: bool = True


@attrs.frozen
class Answer(Request[ConnectionState]):
    """Press a button of the open prompt, then wait as `Connect` does."""

    button: str | None = None
    """Its label. May be left out if there is only one."""
    values: Mapping[str, str | bool | float] = attrs.field(factory=dict, repr=False)
    """By field key. A field left out keeps its initial value."""
    check: CommandCheck | None = None
    """For a button that runs a command."""
