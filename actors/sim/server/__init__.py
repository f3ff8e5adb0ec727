"""A strict Minecraft server. It judges our client, so it shares no rules with it."""

from actors.sim.server.config import Behaviour, Difficulty, Faults, Profile, ServerConfig
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.items import ItemEntity
from actors.sim.server.entities.mobs.mob import Mob
from actors.sim.server.level import Level
from actors.sim.server.player.player import Player
from actors.sim.server.records import (
    BlockChange,
    ChatLine,
    Injury,
    Rule,
    Traced,
    Violation,
    trace_digest,
)
from actors.sim.server.server import Server, open_server

__all__ = [
    "Behaviour",
    "BlockChange",
    "ChatLine",
    "Difficulty",
    "Entity",
    "Faults",
    "Injury",
    "ItemEntity",
    "Level",
    "Mob",
    "Player",
    "Profile",
    "Rule",
    "Server",
    "ServerConfig",
    "Traced",
    "Violation",
    "open_server",
    "trace_digest",
]
