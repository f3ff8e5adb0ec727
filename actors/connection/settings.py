"""What the user decides about every connection."""

from pathlib import Path

import attrs

from actors.connection.chat.patterns import check_chat_patterns
from actors.connection.chat.wording import checked_command
from actors.connection.errors import BadInput
from actors.connection.target import Target

NEAREST_VIEW, FARTHEST_VIEW = 2, 32


@attrs.frozen
class ConnectionSettings:
    """Raises `BodyError` for a view distance or login command that a server would refuse, and
    for a chat pattern that cannot be used.
    """

    view_distance: int = 8
    reconnect: bool = True
    transfer_hosts: tuple[str, ...] = ()
    """Where a server may send us, besides its own host."""
    accept_resource_packs: bool = True
    """Packs are reported as loaded, but never downloaded."""
    accept_code_of_conduct: bool = False
    login_command: str | None = attrs.field(default=None, repr=False)
    """Sent on each join of `login_server`, such as "/login password"."""
    thorough: bool = False
    """Also decode the packets that we have no use for, to report those that cannot be read."""
    login_server: Target | None = None
    """The only one that gets `login_command`. With None, the first that we are asked to join."""
    mods_dir: Path | None = None
    """A copy of the server's mods, from whose jars recipes, names and drops are read."""
    chat_patterns: tuple[str, ...] = ()
    """Formats of chat, as "channel: regex" with the groups `who` and `text`. They come first."""

    def __attrs_post_init__(self) -> None:
        if not NEAREST_VIEW <= self.view_distance <= FARTHEST_VIEW:
            raise BadInput(
                f"the view distance {self.view_distance} is not "
                f"from {NEAREST_VIEW} to {FARTHEST_VIEW} chunks"
            )
        check_chat_patterns(self.chat_patterns)
        if self.login_command:
            checked_command(self.login_command)

    def redact(self, text: str) -> str:
        """`text` without the login command's arguments: servers quote commands they reject."""
        arguments = (self.login_command or "").split()[1:]
        for secret in sorted(arguments, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text
