"""The two ends of a connection and the phases it goes through."""

from enum import Enum


class Side(Enum):
    CLIENT = "client"
    SERVER = "server"

    @property
    def peer(self) -> "Side":
        return Side.SERVER if self is Side.CLIENT else Side.CLIENT


class State(Enum):
    HANDSHAKE = "handshaking"
    STATUS = "status"
    LOGIN = "login"
    CONFIGURATION = "configuration"
    PLAY = "play"
