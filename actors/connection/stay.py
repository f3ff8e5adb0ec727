"""One stay in a world: the body and our voice, from `JoinGame` until the server moves us on."""

import logging
from collections.abc import Callable, Mapping

import trio

from actors.connection.accounts import Identity
from actors.connection.chat.hearing import Hearing
from actors.connection.chat.pacing import Pacer
from actors.connection.chat.voice import Voice
from actors.connection.chat.wording import checked_command
from actors.connection.context import Context
from actors.connection.link import Link
from actors.connection.outbox import Outbox
from actors.connection.play import CHUNKS_PER_TICK, Play
from actors.game import GameData
from actors.protocol import messages as m
from actors.runtime import BodyError, Disconnected, Reason, plain_failure

MOST_UNREAD = 256
"""Messages that the body has yet to take. When full, reading waits."""

logger = logging.getLogger(__name__)


class Stay:
    def __init__(
        self,
        context: Context,
        link: Link,
        game: GameData,
        profile: m.LoginSuccess,
        join: m.JoinGame,
        registries: Mapping[str, m.Registry],
        tags: Mapping[str, Mapping[str, tuple[int, ...]]],
        hearing: Hearing,
        pacer: Pacer,
        *,
        switched: bool,
    ) -> None:
        self._context = context
        self._link = link
        self._ended = False
        self._batches_unanswered = 0
        self._deliver, incoming = trio.open_memory_channel[m.Message](MOST_UNREAD)
        outbox = Outbox(self._write)
        self._play = Play(
            game,
            profile.name,
            profile.uuid,
            join,
            registries,
            tags,
            incoming,
            outbox,
            switched,
            redact=context.redact,
        )
        self.voice = Voice(self._play, hearing, pacer, context.state_holder)

    def start(
        self,
        nursery: trio.Nursery,
        identity: Identity,
        on_spawn: Callable[[], None],
        login_command: str | None,
    ) -> None:
        nursery.start_soon(self._host_body, on_spawn)
        nursery.start_soon(self.voice.keep_session, identity)
        if login_command:
            nursery.start_soon(self._log_in, checked_command(login_command))

    async def deliver(self, message: m.Message) -> None:
        self.voice.hear(message)
        self._batches_unanswered += isinstance(message, m.ChunkBatchFinished)
        try:
            try:
                self._deliver.send_nowait(message)
            except trio.WouldBlock:
                await self._deliver.send(message)
        except trio.BrokenResourceError:
            await trio.sleep_forever()  # the body is going down, and will say why

    def acknowledge(self) -> None:
        """Before configuration. A server that still waits to hear of a batch sends no more."""
        self.voice.acknowledge()
        for _ in range(self._batches_unanswered):
            self._write(m.ChunkBatchReceived(CHUNKS_PER_TICK))

    def _write(self, message: m.Message) -> None:
        self._batches_unanswered -= isinstance(message, m.ChunkBatchReceived)
        self._link.send(message)

    def end(self) -> None:
        """From here on nothing of this stay reaches the wire, not even the body's cleanup."""
        self._ended = True
        self._play.outbox.close()
        self.voice.end()

    async def _host_body(self, on_spawn: Callable[[], None]) -> None:
        try:
            with plain_failure():
                async with trio.open_nursery() as nursery:
                    await nursery.start(self._context.inhabit, self._play)
                    if not self._ended:
                        on_spawn()
        except Exception as error:
            logger.exception("the body failed")
            raise _crash(f"{type(error).__name__}: {error}") from error
        if not self._ended:
            logger.error("the body stopped while we were in the world")
            raise _crash("it stopped while we were in the world")

    async def _log_in(self, command: str) -> None:
        try:
            await self.voice.run_command(command)
        except Disconnected:
            logger.debug("the stay ended before the login command was sent")


def _crash(why: str) -> BodyError:
    return BodyError(
        f"the body failed: {why}",
        reason=Reason.CRASHED,
        hint="join again; the log has the details",
    )
