"""What the user decides about a bot."""

import attrs

from actors.connection import ConnectionSettings
from actors.movement import TravelRules


@attrs.frozen
class Settings:
    username: str = "mcbody"
    """The offline player that we join as when `Bot.connect` is given no account."""
    connection: ConnectionSettings = attrs.Factory(ConnectionSettings)
    travel: TravelRules = attrs.Factory(TravelRules)
    xray: bool = False
    """Whether ores that no air or water touches may be targets. Most servers forbid that."""
