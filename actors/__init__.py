"""A Minecraft player for Trio programs. Start with `open_bot`; only these names are public."""

from actors.bot import Bot, open_bot
from actors.connection import (
    ConnectionSettings,
    ConnectionState,
    NetworkError,
    listen_for_lan,
    parse_address,
)
from actors.connection.accounts import AccountStore, AuthServices
from actors.events import Event
from actors.events import Kind as EventKind
from actors.game import VERSIONS, BlockPos, Stack, UnknownName, Vec3
from actors.inventory import BodyPart
from actors.movement import TravelRules
from actors.reports import Belongings, Status
from actors.runtime import BodyError, Disconnected, Preempted, Unconfirmed
from actors.settings import Settings
from actors.world import Progress

__all__ = [
    "VERSIONS",
    "AccountStore",
    "AuthServices",
    "Belongings",
    "BlockPos",
    "BodyError",
    "BodyPart",
    "Bot",
    "ConnectionSettings",
    "ConnectionState",
    "Disconnected",
    "Event",
    "EventKind",
    "NetworkError",
    "Preempted",
    "Progress",
    "Settings",
    "Stack",
    "Status",
    "TravelRules",
    "Unconfirmed",
    "UnknownName",
    "Vec3",
    "listen_for_lan",
    "open_bot",
    "parse_address",
]
