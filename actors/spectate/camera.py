"""Where one spectator looks from: the bot's eyes, their own flight, or a spot for a picture."""

import attrs

from actors.game import ZERO, Vec3
from actors.protocol import messages as m
from actors.protocol.replay import SPECTATOR, Recording
from actors.spectate.channel import Channel
from actors.spectate.figure import Figure
from actors.world import World
from actors.world.pose import Posture

_ABILITIES = m.Abilities(True, True, True, walking_speed=0.1 / (2 / 1.1 - 1))
"""Flight widens the client's view by a tenth, and this walking speed narrows it as much."""
_LEAP = 32.0
"""If the bot goes so far at once, a flying spectator is brought along."""
_LEASH = 8.0
"""Older clients draw the chunks around their own player, wherever the camera is."""


@attrs.frozen
class Spot:
    feet: Vec3
    yaw: float
    pitch: float

    @classmethod
    def of_eye(cls, eye: Vec3, yaw: float, pitch: float) -> "Spot":
        return cls(eye.offset(0.0, -Posture.STANDING.eye_height, 0.0), yaw, pitch)

    def is_near(self, other: "Spot") -> bool:
        turn = abs((self.yaw - other.yaw + 180) % 360 - 180) + abs(self.pitch - other.pitch)
        return self.feet.distance(other.feet) < 0.01 and turn < 0.05


class Camera:
    """For one login of the bot's. It acts only in `tick`."""

    def __init__(self, channel: Channel, recording: Recording, *, in_eyes: bool) -> None:
        self.recording = recording
        self.in_eyes = in_eyes
        self.fixed: Spot | None = None
        """While set, it holds whatever the spectator does."""
        self.hides_bot = False
        self._channel = channel
        self._figure = Figure(channel, recording)
        self._respawns: int | None = None
        self._attached = False
        self._at = self._bot_at = Spot(ZERO, 0.0, 0.0)
        self._return_to: Spot | None = None
        self._teleports = self._confirmed = 0

    def hear(self, message: m.Move | m.ConfirmTeleport) -> None:
        if isinstance(message, m.ConfirmTeleport):
            self._confirmed = message.id
        elif self._confirmed == self._teleports:
            rotation = message.rotation or (self._at.yaw, self._at.pitch)
            self._at = Spot(message.position or self._at.feet, *rotation)

    def tick(self, world: World) -> None:
        bot = Spot(world.pose.position, world.pose.yaw, world.pose.pitch)
        if self._respawns != self.recording.respawns:
            self.arrive(world)
        elif bot.feet.distance(self._bot_at.feet) > _LEAP:
            self._return_to = bot
        self._bot_at = bot
        attached = self.in_eyes and self.fixed is None
        if self._attached and not attached:
            self._attach(False)
            self._teleport(bot)
        if self.hides_bot:
            self._figure.hide()
        else:
            self._figure.show(world)
        if self.fixed:
            self._return_to = self._return_to or self._at
            if not self._at.is_near(self.fixed):
                self._teleport(self.fixed)
        elif self._return_to:
            self._teleport(self._return_to)
            self._return_to = None
        if attached and self._at.feet.distance(bot.feet) > _LEASH:
            self._teleport(bot)
        if attached and not self._attached:
            self._attach(True)

    def arrive(self, world: World) -> None:
        """What a client needs after a login or a respawn, as Paper's `PlayerList` sends it."""
        self._respawns, pose = self.recording.respawns, world.pose
        self._attach(False)
        self._figure.hide()
        self._return_to, self._bot_at = None, Spot(pose.position, pose.yaw, pose.pitch)
        # A client goes through walls only if the player list says that it is a spectator.
        listed = m.PlayerEntry(SPECTATOR.uuid, SPECTATOR.name, m.GameMode.SPECTATOR, listed=False)
        self._channel.send(m.PlayerInfo((listed,)), _ABILITIES)
        self._teleport(self._bot_at)
        self._channel.send(
            m.SpawnPosition(world.spawn or pose.position.cell),  # It ends older loading screens.
            m.GameEvent(m.GameEventKind.WAIT_FOR_CHUNKS),
            m.Health(20.0, 20, 5.0),
        )

    def _attach(self, to_bot: bool) -> None:
        recording = self.recording
        if to_bot != self._attached:
            entity_id = recording.bot_id if to_bot else recording.spectator_id
            self._channel.forward(recording.packets.camera(entity_id))
        self._attached = to_bot

    def _teleport(self, spot: Spot) -> None:
        self._at, self._teleports = spot, self._teleports + 1
        self._channel.send(m.Teleport(self._teleports, spot.feet, spot.yaw, spot.pitch))
