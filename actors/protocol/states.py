"""The two ends of a connection and the phases it goes through."""

from enum import StrEnum


class Side(StrEnum):
    CLIENT = "client"
    SERVER = "server"

    @property
    def peer(self) -> "Side":
        return Side.SERVER if self is Side.CLIENT else Side.CLIENT


class State(StrEnum):
    HANDSHAKE = "handshaking"
    STATUS = "status"
    LOGIN = "login"
    CONFIGURATION = "configuration"
    PLAY = "play"
