"""What every part of one bot's connection shares."""

from collections.abc import Callable
from uuid import UUID

import attrs

from actors.connection.chat.owner import OwnerCheck
from actors.connection.dialling import Network
from actors.connection.loaders import DemandStore
from actors.connection.play import Inhabit
from actors.connection.settings import ConnectionSettings
from actors.connection.state import StateHolder
from actors.events import EventLog
from actors.game import GameData
from actors.protocol.wire import Tap


@attrs.frozen
class Context:
    events: EventLog
    inhabit: Inhabit
    settings: ConnectionSettings
    network: Network
    state_holder: StateHolder
    demands: DemandStore
    owner_check: OwnerCheck
    tab_name: Callable[[UUID], str]
    new_tap: Callable[[GameData], Tap | None] = lambda game: None

    def redact(self, text: str) -> str:
        """`text` without pairing codes or the login command's arguments."""
        return self.settings.redact(self.owner_check.codes.redact(text))
