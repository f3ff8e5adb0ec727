"""Everything that follows from one `Connect`: the first attempt, reconnects, and leaving."""

import logging

import trio

from actors.connection.accounts import Identity
from actors.connection.attempt import JOIN_SECONDS, Attempt
from actors.connection.context import Context
from actors.connection.errors import may_pass
from actors.connection.requests import Connect, Quit
from actors.connection.session import Session
from actors.connection.state import ConnectionState, Phase
from actors.events import DISCONNECTED, EventKind, one_line
from actors.runtime import BodyError, Disconnected

RECONNECT_DELAYS = (5.0, 10.0, 20.0, 40.0, 60.0)
OUTAGE_SECONDS = 1800.0
"""A server that cannot be joined at all is tried for this long, at the last of the delays."""
STEADY_SECONDS = 30.0
"""A login that lasts this long earns a fresh set of tries. One that keeps dropping does not."""
GRACE_SECONDS = 3.0

logger = logging.getLogger(__name__)


class Visit:
    def __init__(self, context: Context, request: Connect) -> None:
        self.request = request
        self._context = context
        self._state_holder = context.state_holder
        self._attempt = Attempt(context, request)
        self._scope = trio.CancelScope()
        self._over = trio.Event()
        self._farewell: str | None = None
        self._error: BodyError | None = None
        self._forced = False
        self._state_holder.post(
            phase=Phase.DIALLING,
            target=request.target,
            account=request.account,
            port=request.target.port,
            version=None,
            last_error=None,
            undecoded={},
            brand=None,
            loader=None,
        )

    @property
    def over(self) -> bool:
        return self._over.is_set()

    @property
    def leaving(self) -> bool:
        return self.over or self._farewell is not None

    @property
    def has_arrived(self) -> bool:
        """The present attempt has reached the world, whether or not it is still there."""
        return self._attempt.arrived_at <= trio.current_time()

    @property
    def session(self) -> Session | None:
        return self._attempt.session

    async def run(self, identity: Identity, deadline: float) -> None:
        try:
            with self._scope:
                self._error = await self._stay_on(identity, deadline)
        finally:
            self._over.set()
            self._state_holder.post(phase=Phase.OFFLINE, reconnecting=False)
        if self._farewell:
            self._tell(self._farewell)

    async def arrival(self) -> ConnectionState:
        """Wait until we are in the world, or held by a prompt. Raises why that will not be."""
        state_holder = self._state_holder
        await state_holder.changed.until(
            lambda: (
                self.over
                or state_holder.state.online
                or state_holder.state.held_by_prompt
                or state_holder.state.phase is Phase.WAITING
            )
        )
        if self.leaving or state_holder.state.phase is Phase.WAITING:
            raise self._error or Disconnected(self._farewell or "the connection ended")
        return state_holder.state

    def abandon(self) -> None:
        self._farewell = self._farewell or f"gave up joining {self.request.target}"
        self._scope.cancel()

    async def leave(self, reason: str) -> Quit:
        """Cancelling stops only the wait: we still leave."""
        started = trio.current_time()
        if not self.leaving:
            self._farewell = f"left {self.request.target}" + (f": {reason}" if reason else "")
            if self.session is None:
                self._scope.cancel()
            else:
                self.session.leave()
                self._state_holder.post(phase=Phase.LEAVING)
                self._scope.deadline = started + GRACE_SECONDS
                self._forced = True
        await self._over.wait()
        forced = self._forced and self._scope.cancelled_caught
        return Quit(not forced, forced, round((trio.current_time() - started) * 1000))

    async def _stay_on(self, identity: Identity, deadline: float) -> BodyError | None:
        error = await self._attempt.run(identity, deadline)
        if error and not self.has_arrived:
            self._note(f"could not join {self.request.target}", error)
            return error
        tries = drops = 0
        lost_at = trio.current_time()
        while error and not self.leaving:
            now = trio.current_time()
            if self.has_arrived:
                steady = now - self._attempt.arrived_at >= STEADY_SECONDS
                tries, drops, lost_at = (0, 1, now) if steady else (tries, drops + 1, now)
            self._note(DISCONNECTED if self.has_arrived else "could not reconnect", error)
            if not (self._context.settings.reconnect and self._may_pass(error)):
                break
            if drops > len(RECONNECT_DELAYS) or now - lost_at > OUTAGE_SECONDS:
                self._tell(f"gave up reconnecting after {tries} tries; connect again to go on")
                break
            error = await self._reconnect(tries)
            tries += 1
        return error

    def _may_pass(self, error: BodyError) -> bool:
        """A proxy may turn us away because it still holds the login that we lost."""
        return may_pass(error) or (error.reason == "duplicate-login" and not self.has_arrived)

    async def _reconnect(self, tries: int) -> BodyError | None:
        delay = RECONNECT_DELAYS[min(tries, len(RECONNECT_DELAYS) - 1)]
        self._state_holder.post(phase=Phase.WAITING, reconnecting=True)
        self._tell(f"reconnecting in {delay:.0f} s (try {tries + 1})")
        await trio.sleep(delay)
        self._error = None
        self._state_holder.post(phase=Phase.DIALLING)
        self._attempt = Attempt(self._context, self.request)
        return await self._attempt.run(None, trio.current_time() + JOIN_SECONDS)

    def _note(self, what: str, error: BodyError) -> None:
        self._error = error
        self._state_holder.post(last_error=one_line(error.why, 1000))
        self._tell(f"{what}: {error.why}", what)

    def _tell(self, text: str, topic: str | None = None) -> None:
        logger.info("%s", self._context.events.add(EventKind.LIFECYCLE, text, topic=topic).text)
