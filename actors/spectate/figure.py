"""The bot as a spectator sees it. A server tells a player nothing of its own looks or moves."""

from actors.game import Stack
from actors.protocol import messages as m
from actors.protocol.replay import Recording
from actors.spectate.channel import Channel
from actors.world import World
from actors.world.slots import CHEST, FEET, HEAD, LEGS, OFF_HAND

_ALL_SKIN_PARTS = 0x7F


class Figure:
    def __init__(self, channel: Channel, recording: Recording) -> None:
        self._channel, self._recording = channel, recording
        self._id = recording.bot_id
        self._place: m.PlaceEntity | None = None
        self._equipment: m.Equipment | None = None

    @property
    def is_shown(self) -> bool:
        return self._place is not None

    def hide(self) -> None:
        if self.is_shown:
            self._channel.send(m.RemoveEntities((self._id,)))
        self._place = self._equipment = None

    def show(self, world: World) -> None:
        """Send what has changed."""
        if not self.is_shown:
            self._spawn(world)
        pose, slots = world.pose, world.slots
        place = m.PlaceEntity(self._id, pose.position, pose.yaw, pose.pitch, pose.on_ground)
        if place != self._place:
            self._channel.send(place)
            self._channel.forward(self._recording.packets.head(self._id, pose.yaw))
        # Bare items, for a book or a name may hold anything.
        worn = (slots[slot] for slot in (slots.held_slot, OFF_HAND, FEET, LEGS, CHEST, HEAD))
        bare = {number: stack and Stack(stack.item) for number, stack in enumerate(worn)}
        if (equipment := m.Equipment(self._id, bare)) != self._equipment:
            self._channel.send(equipment)
        self._place, self._equipment = place, equipment

    def _spawn(self, world: World) -> None:
        recording, pose = self._recording, world.pose
        player, bot = recording.game.entities.named("player"), recording.bot
        spawn = m.SpawnEntity(self._id, bot.uuid, player, pose.position, pose.yaw, pose.pitch)
        if not recording.lists_bot:  # A client refuses to spawn a player that is not listed.
            self._channel.send(m.PlayerInfo((m.PlayerEntry(bot.uuid, bot.name),)))
        skin = {player.metadata.index("player_mode_customisation"): ("byte", _ALL_SKIN_PARTS)}
        self._channel.send(spawn, m.EntityData(self._id, skin))
        for frame in recording.about_bot():
            self._channel.forward(frame)
