"""One spectator who has logged in. Nothing here can reach the bot's own link."""

import math
from collections.abc import Callable

import trio

from actors.game import Feature
from actors.protocol import State
from actors.protocol import messages as m
from actors.protocol.replay import Recording
from actors.runtime import Metronome, Signal
from actors.spectate.camera import Camera
from actors.spectate.channel import Channel
from actors.world import World

_KEEP_ALIVE_SECONDS = 5.0
_HELP = "You are only watching. Sneak or type /fly to fly; /eyes returns to the bot's eyes."
_COMMANDS = m.Commands(
    (
        m.CommandNode(None, None, (1, 2)),
        *(m.CommandNode(name, None, executable=True) for name in ("eyes", "fly")),
    ),
    0,
)


class Spectator:
    """`recording` and `world` give the bot's present ones, or None while it has none."""

    def __init__(
        self,
        channel: Channel,
        pid: int | None,
        recording: Callable[[], Recording | None],
        world: Callable[[], World | None],
    ) -> None:
        self.pid = pid
        self.camera: Camera | None = None
        """None until it is in a world."""
        self._channel, self._wire = channel, channel.wire
        self._recording, self._world = recording, world
        self._heard = Signal()
        self._pings = self._pong = 0
        self._metronome = Metronome()
        self._kept_alive_at = -math.inf
        self._in_eyes = True

    async def listen(self) -> None:
        while True:
            match message := await self._channel.receive():
                case m.Pong():
                    self._pong = message.id
                case _ if self.camera is None:
                    pass
                case m.Move() | m.ConfirmTeleport():
                    self.camera.hear(message)
                case m.Sneak(on=True) | m.Keys(sneak=True) | m.ChatCommand(command="fly"):
                    self.camera.in_eyes = False
                case m.ChatCommand(command="eyes"):
                    self.camera.in_eyes = True
                case m.ChatCommand() | m.ChatMessage():
                    self._say(_HELP)
            self._heard.fire()

    async def show(self) -> None:
        """Each world that the bot logs in to, in turn."""
        channel, shown = self._channel, None
        while True:
            recording = await self._next_recording()
            if recording.game.version != self._wire.game.version:
                raise await channel.kick(f"The bot now plays {recording.game.version.name}.")
            await self._configure(recording, shown)
            await channel.flush()  # So that only one replay is ever waiting.
            while not (world := self._world_now()) and recording is self._recording():
                await self._beat()
            if world and recording is self._recording():
                await self._show(recording, world, again=shown is not None)
                shown = recording

    async def round_trip(self) -> None:
        """Wait until the client has dealt with all that it was sent."""
        number = self._pings = self._pings + 1
        self._channel.send(m.Ping(number))
        await self._heard.until(lambda: self._pong >= number)

    async def _next_recording(self) -> Recording:
        while not (self._world_now() and (recording := self._recording())):
            await self._beat()
        return recording

    async def _configure(self, recording: Recording, shown: Recording | None) -> None:
        channel, wire = self._channel, self._wire
        if not recording.game.version.has(Feature.CONFIGURATION):
            channel.forward(shown.unlist_players() if shown else b"")
            return
        if wire.outgoing is State.PLAY:
            channel.send(m.StartConfiguration())
        await self._heard.until(lambda: wire.incoming is State.CONFIGURATION)
        channel.replay(recording.configuration)
        channel.send(m.FinishConfiguration())
        await self._heard.until(lambda: wire.incoming is State.PLAY)

    async def _show(self, recording: Recording, world: World, *, again: bool) -> None:
        channel = self._channel
        camera = Camera(channel, recording, in_eyes=self._in_eyes)
        channel.replay(recording.join(again=again))
        channel.send(_COMMANDS)
        camera.arrive(world)
        channel.replay(recording.replay(world.pose.position.cell.chunk))
        self._say("The bot is back." if again else _HELP)
        self.camera = camera
        recording.listeners.append(channel.forward)
        try:
            while recording is self._recording():
                if now := self._world_now():
                    camera.tick(now)
                await self._beat()
        finally:
            recording.listeners.remove(channel.forward)
            self.camera, self._in_eyes = None, camera.in_eyes
        self._say("The bot has left this world. Stay, and you will follow it to its next.")

    def _world_now(self) -> World | None:
        """None too while the bot does not yet know where it is."""
        world = self._world()
        return world if world and world.arrival.settled else None

    async def _beat(self) -> None:
        await self._metronome.beat()
        now, wire = trio.current_time(), self._wire
        if now - self._kept_alive_at > _KEEP_ALIVE_SECONDS and wire.incoming is wire.outgoing:
            self._kept_alive_at = now
            self._channel.send(m.KeepAlive(int(now)))

    def _say(self, text: str) -> None:
        self._channel.send(m.SystemChat(text))
