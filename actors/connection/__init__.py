"""Reaching a server, logging in, staying on and talking."""

from actors.connection.actor import Connection
from actors.connection.chat.wording import LONGEST_COMMAND, LONGEST_SPEECH
from actors.connection.errors import NetworkError
from actors.connection.lan import LanWorld, listen_for_lan
from actors.connection.outbox import Outbox
from actors.connection.play import Dial, Inhabit, Play
from actors.connection.requests import (
    Answer,
    CommandSent,
    Connect,
    Disconnect,
    Quit,
    RunCommand,
    Said,
    Say,
)
from actors.connection.settings import ConnectionSettings
from actors.connection.state import ConnectionState, Phase, Prompt, PromptField
from actors.connection.status import ServerStatus, ping
from actors.connection.target import DEFAULT_PORT, Target, parse_address

__all__ = [
    "DEFAULT_PORT",
    "LONGEST_COMMAND",
    "LONGEST_SPEECH",
    "Answer",
    "CommandSent",
    "Connect",
    "Connection",
    "ConnectionSettings",
    "ConnectionState",
    "Dial",
    "Disconnect",
    "Inhabit",
    "LanWorld",
    "NetworkError",
    "Outbox",
    "Phase",
    "Play",
    "Prompt",
    "PromptField",
    "Quit",
    "RunCommand",
    "Said",
    "Say",
    "ServerStatus",
    "Target",
    "listen_for_lan",
    "parse_address",
    "ping",
]
