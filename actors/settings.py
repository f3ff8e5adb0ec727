"""What the user decides about a bot."""

import attrs

from actors.auto import Reflexes
from actors.connection import ConnectionSettings
from actors.movement import TravelRules
from actors.watchdog import WatchSettings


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
