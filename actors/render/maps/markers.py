"""What is drawn over the ground."""

import enum

import attrs

from actors.game import Vec3


class Role(enum.StrEnum):
    US = "you"
    TARGET = "target"
    PLAYER = "player"
    HOSTILE = "hostile"
    MOB = "mob"
    NPC = "npc"


@attrs.frozen
class Marker:
    role: Role
    name: str
    position: Vec3
    yaw: float = 0.0
