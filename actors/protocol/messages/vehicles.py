"""Steering what a player rides."""

import attrs

from actors.game import Vec3
from actors.protocol.messages.base import Message


@attrs.frozen
class MoveVehicle(Message):
    """From its driver, where it now is. From the server, where it is put back."""

    position: Vec3
    yaw: float
    pitch: float = 0.0
    on_ground: bool = False
    """Only the client says, from 1.21.4."""


@attrs.frozen
class Paddle(Message):
    left: bool
    right: bool


@attrs.frozen
class Steer(Message):
    """A passenger's keys, on every tick. From 1.21.2 it is not sent, since `Keys` is."""

    left: float = 0.0
    ahead: float = 0.0
    jump: bool = False
    sneak: bool = False
