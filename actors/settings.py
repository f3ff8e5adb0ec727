"""What the user decides about a bot."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import attrs

from actors.auto import Reflexes
from actors.connection import ConnectionSettings
from actors.movement import TravelRules
from actors.watchdog import WatchSettings
from actors.world.limits import Limits


@attrs.frozen
class Settings:
    username: str = "mcbody"
    """The offline player that we join as when `Bot.connect` is given no account."""
    connection: ConnectionSettings = attrs.Factory(ConnectionSettings)
    travel: TravelRules = attrs.Factory(TravelRules)
    watch: WatchSettings = attrs.Factory(WatchSettings)
    reflexes: Reflexes = attrs.Factory(Reflexes)
    """How they start out; `Bot.reflexes` can be set at any time."""
    allow_pvp: bool = False
    xray: bool = False
    """Whether ores that no air or water touches may be targets. Most servers forbid that."""
    limits: Limits = attrs.Factory(Limits)
    memory_dir: Path | None = None
    """Where jobs, places and skins are kept. With None they last only as long as the bot."""
    owner: str | None = None
    """The player whose words are marked as the owner's."""
    check_command_name: Callable[[str], Awaitable[None]] | None = attrs.field(
        default=None, eq=False
    )
    """Asked before a job runs a command, such as "fill". It raises `BodyError` to forbid that."""
