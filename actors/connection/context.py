"""What every part of one bot's connection shares."""

import attrs

from actors.connection.dialling import Network
from actors.connection.loaders import DemandStore
from actors.connection.play import Inhabit
from actors.connection.settings import ConnectionSettings
from actors.connection.state import StateHolder
from actors.events import EventLog


@attrs.frozen
class Context:
    events: EventLog
    inhabit: Inhabit
    settings: ConnectionSettings
    network: Network
    state_holder: StateHolder
    demands: DemandStore
