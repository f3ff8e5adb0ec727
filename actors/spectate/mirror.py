"""The mirror's port: who may join, and who is watching."""

import json
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import trio

from actors.connection import Connection, Phase
from actors.game import VERSIONS, GameData, Vec3, game_data
from actors.protocol import ProtocolError, Side, Wire
from actors.protocol import messages as m
from actors.protocol.replay import SPECTATOR, THRESHOLD, Recorder, Recording
from actors.runtime import TICK, BodyError, Reason, off_loop, plain_failure, sole_error
from actors.spectate.camera import Camera, Spot
from actors.spectate.channel import Channel, Gone
from actors.spectate.peers import own_process_at
from actors.spectate.spectator import Spectator
from actors.world import World

HOST, PORT = "127.0.0.1", 25566
MOST_SPECTATORS, MOST_CONNECTIONS = 4, 32
_LOGIN_SECONDS, _POSING_SECONDS = 20.0, 2.5
_ENDINGS = (Gone, ProtocolError, OSError, trio.BrokenResourceError, trio.TooSlowError)
_STRANGER = (
    "Only the user who runs mcbody may watch. To join through a tunnel, a container or WSL, "
    "see docs/guides/spectating.md."
)

logger = logging.getLogger(__name__)


class NoSpectator(BodyError):
    """No game can show what was asked for."""

    reason = Reason.NO_SPECTATOR
    hint = "have the user join the mirror with their game"


class Mirror:
    """Get one from `Bot.spectate`."""

    def __init__(
        self, port: int, world: Callable[[], World | None], *, any_user: bool = False
    ) -> None:
        self.port = port
        self._world, self._any_user = world, any_user
        self._recorder: Recorder | None = None
        self._spectators: list[Spectator] = []
        self._connections = 0
        self._posing = trio.Lock()
        self._asking = trio.CapacityLimiter(1)

    @property
    def spectators(self) -> int:
        """How many are in the bot's world."""
        return sum(each.camera is not None for each in self._spectators)

    @asynccontextmanager
    async def posed(
        self, dimension: str, eye: Vec3, yaw: float, pitch: float, *, hide_bot: bool = False
    ) -> AsyncIterator[int | None]:
        """Hold the latest spectator's camera there for the block, and then give it back.

        The block begins once their game has the chunks around it, and is given that game's process
        id, if known. Raises `NoSpectator`, also afterwards if the view did not last.
        """
        async with self._posing:
            world = self._world()
            spectator = next((each for each in reversed(self._spectators) if each.camera), None)
            if not (spectator and (camera := spectator.camera) and world):
                raise NoSpectator("no game has joined the mirror")
            if world.dimension != dimension:
                raise NoSpectator("the bot is in another dimension", hint="try again")
            respawns = camera.recording.respawns
            camera.fixed, camera.hides_bot = Spot.of_eye(eye, yaw, pitch), hide_bot
            try:
                await _await_view(spectator, camera, eye)
                if world.terrain.blocks.is_cube[world.terrain.state(*eye.cell)]:
                    # From there a spectator sees caves and ores that the bot has not.
                    raise NoSpectator("the camera is inside a block", hint="move it")
                yield spectator.pid
            finally:
                camera.fixed, camera.hides_bot = None, False
            if spectator.camera is not camera or camera.recording.respawns != respawns:
                raise NoSpectator("the game left that world meanwhile", hint="try again")

    def _tap(self, game: GameData) -> Recorder:
        self._recorder = Recorder(game_data(game.version))
        return self._recorder

    def _recording(self) -> Recording | None:
        """None too on a server whose mods number things, which the user's game could not read."""
        world = self._world()
        is_plain = world and not world.game.numbering
        return self._recorder.recording if self._recorder and is_plain else None

    async def _accept(self, stream: trio.SocketStream) -> None:
        try:
            their_port = stream.socket.getpeername()[1]
        except OSError as error:
            logger.debug("a connection ended at once: %s", error)
        else:
            await self._serve(stream, their_port)

    async def _serve(self, stream: trio.abc.Stream, their_port: int) -> None:
        if self._connections >= MOST_CONNECTIONS:
            return
        self._connections += 1
        try:
            recorder = self._recorder
            game = recorder.game if recorder else await off_loop(partial(game_data, VERSIONS[-1]))
            channel = Channel(stream, Wire(game, Side.SERVER))
            async with trio.open_nursery() as nursery:
                nursery.start_soon(channel.write)
                with trio.fail_after(_LOGIN_SECONDS):
                    spectator = await self._admit(channel, their_port)
                self._spectators.append(spectator)
                try:
                    nursery.start_soon(spectator.listen)
                    await spectator.show()
                finally:
                    self._spectators.remove(spectator)
        except* _ENDINGS as errors:
            logger.debug("a spectator's link ended: %r", sole_error(errors))
        except* Exception:
            logger.exception("serving a spectator failed")
        finally:
            self._connections -= 1

    async def _admit(self, channel: Channel, their_port: int) -> Spectator:
        # Whatever a web page can send begins as HTTP or TLS does, and so is no handshake.
        if not isinstance(hello := await channel.receive(), m.Handshake):
            raise Gone("it is no game")
        version = channel.wire.game.version
        if hello.intent == m.Intent.STATUS:
            raise await self._tell_status(channel, hello)
        find = partial(own_process_at, their_port, self.port)
        pid = await off_loop(find, abandon=True, limiter=self._asking)
        if pid is None and not self._any_user:
            raise await channel.kick(_STRANGER)
        if not (world := self._world()):
            raise await channel.kick("The bot is not in a world. Join again once it is.")
        if world.game.numbering:
            raise await channel.kick("The mirror cannot show a server whose mods add things.")
        if not hello.protocol == version.protocol == world.game.version.protocol:
            releases = " or ".join(world.game.version.releases)
            raise await channel.kick(f"Join with Minecraft {releases}, as the bot's server has.")
        if not isinstance(await channel.receive(), m.LoginStart):
            raise Gone("it did not log in")
        if len(self._spectators) >= MOST_SPECTATORS:
            raise await channel.kick(f"{MOST_SPECTATORS} are watching already.")
        channel.send(m.SetCompression(THRESHOLD), SPECTATOR)
        return Spectator(channel, pid, self._recording, self._world)

    async def _tell_status(self, channel: Channel, hello: m.Handshake) -> Gone:
        """Anyone may ask, so it names neither the bot nor its server."""
        version, in_world = channel.wire.game.version, self._world() is not None
        status = {
            "version": {
                "name": version.name,
                "protocol": version.protocol if in_world else hello.protocol,
            },
            "players": {"online": self.spectators, "max": MOST_SPECTATORS},
            "description": {"text": "mcbody's mirror" + ": the bot is offline" * (not in_world)},
        }
        if isinstance(message := await channel.receive(), m.StatusRequest):
            channel.send(m.StatusResponse(json.dumps(status)))
            message = await channel.receive()
        if isinstance(message, m.StatusPing):
            channel.send(message)
            await channel.flush()
        return Gone("it asked for the status")


async def _await_view(spectator: Spectator, camera: Camera, eye: Vec3) -> None:
    (x, z), span = eye.cell.chunk, (-1, 0, 1)
    around = [(x + east, z + south) for east in span for south in span]
    why = "the server has not sent the chunks around that spot"
    with trio.move_on_after(_POSING_SECONDS):
        await trio.sleep(2 * TICK)  # The camera moves in its next tick.
        while not all(map(camera.recording.has_chunk, around)):  # noqa: ASYNC110
            await trio.sleep(TICK)
        why = "the game is too far behind"
        if spectator.camera is camera:
            await spectator.round_trip()
            return
    raise NoSpectator(why, hint="try again, or nearer to the bot")


@asynccontextmanager
async def open_mirror(
    connection: Connection, world: Callable[[], World | None], port: int, *, any_user: bool
) -> AsyncIterator[Mirror]:
    if connection.tap or connection.state.phase is not Phase.OFFLINE:
        raise BodyError(
            "a bot has one mirror, opened before it joins: a server describes its world only then",
            reason=Reason.BAD_ARGUMENT,
            hint="open the mirror, then connect",
        )
    try:
        listening = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise BodyError(
            f"cannot listen on {HOST}:{port}: {getattr(error, 'strerror', error)}",
            reason=Reason.CANNOT_LISTEN,
            hint="have the user choose another port",
        ) from None
    with trio.socket.from_stdlib_socket(listening) as listener, plain_failure():
        mirror = Mirror(listener.getsockname()[1], world, any_user=any_user)
        connection.tap = mirror._tap
        try:
            async with trio.open_nursery() as nursery:
                listeners = [trio.SocketListener(listener)]
                nursery.start_soon(trio.serve_listeners, mirror._accept, listeners)
                yield mirror
                nursery.cancel_scope.cancel()
        finally:
            connection.tap = None
            if mirror._recorder:
                mirror._recorder.stop()
