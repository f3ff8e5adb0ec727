"""The actor that owns our link to a server."""

from collections.abc import Callable
from pathlib import Path
from uuid import UUID

import attrs
import trio

from actors.connection.attempt import JOIN_SECONDS
from actors.connection.chat.owner import OwnerCheck
from actors.connection.chat.voice import Voice
from actors.connection.chat.wording import checked_command, pieces_of
from actors.connection.context import Context
from actors.connection.dialling import Network
from actors.connection.errors import BadInput, Transient
from actors.connection.loaders import DemandStore
from actors.connection.play import Dial, Inhabit
from actors.connection.prompts import NoPrompt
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
from actors.connection.state import ConnectionState, Phase, StateHolder
from actors.connection.target import DEFAULT_PORT, Target, same_host
from actors.connection.visit import Visit
from actors.events import EventLog, same_player
from actors.game import GameData, UnsupportedVersion, Version, version_named
from actors.protocol.wire import Tap
from actors.runtime import Actor, BodyError, Disconnected, Mailbox, Reason, Signal, WhenFull


class Connection(Actor):
    """Serves the messages of `requests`, and runs `inhabit` for each stay in a world.

    With a `dial` of the caller's own, no name is looked up. What modded servers demand is kept
    in `folder`. `tab_name` is how the player list shows a player.
    """

    def __init__(
        self,
        events: EventLog,
        inhabit: Inhabit,
        settings: ConnectionSettings,
        dial: Dial | None = None,
        folder: Path | None = None,
        tab_name: Callable[[UUID], str] = lambda uuid: "",
    ) -> None:
        super().__init__(Mailbox("the connection", capacity=64, when_full=WhenFull.REFUSE))
        self._state_holder = StateHolder()
        self.owner_check = OwnerCheck(events)
        self.tap: Callable[[GameData], Tap] | None = None
        """Makes a tap for each new link."""
        self._context = Context(
            events,
            inhabit,
            settings,
            Network.through(dial),
            self._state_holder,
            DemandStore(folder),
            self.owner_check,
            tab_name,
            lambda game: self.tap(game) if self.tap else None,
        )
        self._visit: Visit | None = None
        self._preparing: trio.CancelScope | None = None

    @property
    def state(self) -> ConnectionState:
        return self._state_holder.state

    @property
    def changed(self) -> Signal:
        return self._state_holder.changed

    async def run(self) -> None:
        """Serve until cancelled, which cuts any connection at once."""
        async with trio.open_nursery() as visits:
            await self._mailbox.serve(
                {
                    Connect: lambda request: self._connect(request, visits),
                    Disconnect: self._disconnect,
                    Say: self._say,
                    RunCommand: self._run_command,
                    Answer: self._answer,
                }
            )

    def would_leave(self, request: Connect) -> bool:
        """Whether it ends the visit that we have. Raises `BodyError`."""
        visit, version = self._visit, _version_of(request.target)
        return bool(visit and (request.force or not self._serves(visit, request, version)))

    async def _connect(self, request: Connect, visits: trio.Nursery) -> ConnectionState:
        is_served = not self.would_leave(request)
        if (settings := self._context.settings).login_server is None:
            settings = attrs.evolve(settings, login_server=request.target)
            self._context = attrs.evolve(self._context, settings=settings)
        if self._visit and is_served:
            was_online = self._visit.has_arrived
            try:
                return await self._visit.arrival()
            except BodyError:
                # A connection that was just then ending is no answer to this request.
                if not was_online:
                    raise
        visit = await self._start_visit(request, visits)
        try:
            return await visit.arrival()
        except trio.Cancelled:
            visit.abandon()
            with trio.CancelScope(shield=True):
                await visit.leave("")
            raise

    async def _start_visit(self, request: Connect, visits: trio.Nursery) -> Visit:
        self._stop_preparing()
        deadline = trio.current_time() + JOIN_SECONDS
        with trio.CancelScope(deadline=deadline) as preparing:
            self._preparing = preparing
            try:
                # First, so that a bad account does not cost the connection that we have.
                identity = await request.identity()
                if self._visit:
                    await self._visit.leave("joining again")
                await trio.lowlevel.checkpoint_if_cancelled()
            finally:
                if self._preparing is preparing:
                    self._preparing = None
            self._visit = Visit(self._context, request)
            visits.start_soon(self._visit.run, identity, deadline)
            return self._visit
        if trio.current_time() < deadline:
            raise Disconnected("a later call ended this attempt to join")
        raise Transient(
            f"not in the world after {JOIN_SECONDS:.0f} s (phase: signing in to the account)",
            reason=Reason.TIMEOUT,
            hint="check the account",
        )

    def _stop_preparing(self) -> bool:
        preparing, self._preparing = self._preparing, None
        if preparing:
            preparing.cancel()
        return preparing is not None

    def _serves(self, visit: Visit, request: Connect, version: Version | None) -> bool:
        ours, asked, state = visit.request.target, request.target, self.state
        return (
            not (visit.leaving or state.phase is Phase.WAITING)
            and request.account == visit.request.account
            and same_host(asked.host, ours.host)
            and (asked.port == ours.port or (asked.port or DEFAULT_PORT) == state.port)
            and (asked.subserver or None) == (ours.subserver or None)
            and version in (None, state.version or _version_of(ours))
        )

    async def _disconnect(self, request: Disconnect) -> Quit | None:
        was_preparing = self._stop_preparing()
        if self._visit and not self._visit.over:
            return await self._visit.leave(request.reason)
        return Quit(graceful=True, forced=False, ms=0) if was_preparing else None

    async def _say(self, request: Say) -> Said:
        pieces = pieces_of(request.text, request.to)
        is_listed = self.owner_check.owner_uuid is not None
        if not (is_listed and same_player(request.to, self._context.events.owner)):
            self._check_no_code("".join(pieces))
        return await self._voice().say(pieces, request)

    def _check_no_code(self, text: str) -> None:
        if self.owner_check.codes.within("".join(filter(str.isalnum, text))):
            raise BodyError(
                "that holds a pairing code, which nobody but the owner may see",
                reason=Reason.NOT_ALLOWED,
            )

    async def _run_command(self, request: RunCommand) -> CommandSent:
        command = checked_command(request.text)
        self._check_no_code(command)
        return await self._voice().run_command(
            command,
            request.keys,
            paced=request.paced,
            check=request.check,
            awaits_replies=request.awaits_replies,
        )

    async def _answer(self, request: Answer) -> ConnectionState:
        visit = self._visit
        if visit is None or visit.session is None:
            raise NoPrompt
        await visit.session.prompts.answer(request, visit.session.voice)
        return await visit.arrival()

    def _voice(self) -> Voice:
        session = self._visit.session if self._visit else None
        if session is None or session.voice is None:
            raise Disconnected(f"we are not in a world (phase: {self.state.phase})")
        return session.voice


def _version_of(target: Target) -> Version | None:
    try:
        return version_named(target.version) if target.version else None
    except UnsupportedVersion as error:
        raise BadInput(str(error), hint="join without a version to detect it") from None
