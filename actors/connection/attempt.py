"""One try at a server: finding its version, logging in and following its transfers."""

import math

import trio

from actors.connection.accounts import Identity
from actors.connection.address import Address
from actors.connection.context import Context
from actors.connection.detection import Guesses
from actors.connection.dialling import Route
from actors.connection.errors import NetworkError, Transient, readable
from actors.connection.kicks import WRONG_VERSION
from actors.connection.link import load_wire, open_link
from actors.connection.loaders import Loaders, Rejoin
from actors.connection.requests import Connect
from actors.connection.session import Session
from actors.connection.state import Phase
from actors.connection.target import DEFAULT_PORT, Target, same_host
from actors.events import EventKind, one_line
from actors.game import Version, game_data, version_named
from actors.protocol.messages import Handshake, Intent, Transfer
from actors.runtime import BodyError, Reason, plain_failure

JOIN_SECONDS = 45.0
THROTTLE_SECONDS = 4.5
"""Servers turn away a second login from one address within 4 s."""
MOST_HOPS = 5
"""Transfers in a row without reaching a world."""
MOST_REFUSALS = 12
"""From which we learn. NeoForge takes up to three for each of its two phases."""
_MOST_PROBLEMS = 10
_THROTTLED = ("not-ready", "rate-limited")


class Attempt:
    def __init__(self, context: Context, request: Connect) -> None:
        self.session: Session | None = None
        self.arrived_at = math.inf
        """When we first reached the world."""
        self._context = context
        self._state_holder = context.state_holder
        self._request = request
        self._cookies: dict[str, bytes] = {}
        self._hops = 0
        self._login_route: Route | None = None
        self._counted: Session | None = None
        self._announced: str | None = None
        self._loaders: Loaders | None = None

    async def run(self, identity: Identity | None, deadline: float) -> BodyError | None:
        """Return why it ended, or None if we left."""
        try:
            with plain_failure():
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._limit_waits, deadline)
                    await self._join(identity or await self._request.identity())
                    nursery.cancel_scope.cancel()
        except Exception as error:  # noqa: BLE001 (`readable` logs what it does not expect)
            failure = readable(error)
            return self._loaders.explain(failure) if self._loaders else failure
        return None

    def note_spawn(self) -> None:
        state = self._state_holder.state
        self.arrived_at = min(self.arrived_at, trio.current_time())
        self._hops = 0
        is_new = self._counted is not self.session
        self._counted = self.session
        self._state_holder.post(
            phase=Phase.PLAY,
            online_since=trio.current_time(),
            connects=state.connects + is_new,
            reconnecting=False,
            last_error=None,
        )
        verb = "reconnected to" if state.reconnecting else "joined"
        version = state.version and state.version.name
        line = f"{verb} {self._request.target} as {state.name} ({version})"
        self._context.events.add(EventKind.LIFECYCLE, line)

    async def _limit_waits(self, deadline: float) -> None:
        """Bound each wait for the world, except while it is the server that waits for us."""

        def settled() -> bool:
            return self._state_holder.state.online or self._state_holder.state.held_by_prompt

        changed = self._state_holder.changed
        while await changed.until(settled, max(0.0, deadline - trio.current_time())):
            await changed.until(lambda: not settled())
            deadline = trio.current_time() + JOIN_SECONDS
        why = f"not in the world after {JOIN_SECONDS:.0f} s {self._whereabouts()}"
        raise Transient(why, reason=Reason.TIMEOUT)

    def _whereabouts(self) -> str:
        state = self._state_holder.state
        last = self.session.link.last_packet if self.session else "none"
        unread = f"; unreadable: {', '.join(state.undecoded)}" if state.undecoded else ""
        return one_line(f"(phase: {state.phase}; last packet: {last}{unread})")

    async def _join(self, identity: Identity) -> None:
        target = self._request.target
        self._state_holder.post(phase=Phase.DIALLING, name=identity.name)
        route = await self._context.network.route(target)
        self._state_holder.post(port=route.port)
        self._login_route = await self._find_login_route(route)
        if target.version:
            guesses, version = Guesses(), version_named(target.version)
        else:
            self._state_holder.post(phase=Phase.STATUS)
            guesses = await Guesses.by_ping(self._context.network, route)
            version, self._announced = guesses.first(), guesses.loader
        while True:
            try:
                return await self._follow(route, version, identity)
            except BodyError as error:
                if error.reason != WRONG_VERSION or self.arrived_at < math.inf:
                    raise
                other = None if target.version else guesses.after(error)
                if other is None:
                    raise guesses.explain(error, version) from error
                version = other
            await trio.sleep(THROTTLE_SECONDS)

    async def _find_login_route(self, ours: Route) -> Route | None:
        settings, asked = self._context.settings, self._request.target
        if not (settings.login_command and (home := settings.login_server)):
            return None
        if (home.host, home.port, home.subserver) == (asked.host, asked.port, asked.subserver):
            return ours  # A second look-up might pick another of its SRV records.
        return await self._context.network.route(home)

    def _login_command(self, route: Route) -> str | None:
        settings = self._context.settings
        if self._login_route is None:
            return None
        if route.is_same(self._login_route):
            return settings.login_command
        line = f"the login command is for {settings.login_server}, so {route} does not get it"
        self._context.events.add(EventKind.LIFECYCLE, line)
        return None

    async def _follow(self, route: Route, version: Version, identity: Identity) -> None:
        allowed = (self._request.target.host, route.host, *self._context.settings.transfer_hosts)
        intent = Intent.LOGIN
        while transfer := await self._insist(route, version, identity, intent):
            route = await self._context.network.route(self._destination(transfer, allowed))
            intent = Intent.TRANSFER
            self._context.events.add(EventKind.LIFECYCLE, f"following a transfer to {route}")

    def _destination(self, transfer: Transfer, allowed: tuple[str, ...]) -> Target:
        if not any(same_host(transfer.host, host) for host in allowed):
            raise BodyError(
                f"the server sent us to another host, {one_line(transfer.host, 255)!r} "
                f"port {transfer.port}, which is not among the allowed transfer hosts",
                reason="transfer-refused",
                hint="ask the user whether to allow it, or to join it directly",
            )
        self._hops += 1
        if self._hops > MOST_HOPS:
            raise BodyError(
                f"transferred {MOST_HOPS} times without reaching a world",
                reason="transfer-refused",
                hint="try to join later",
            )
        # As in the game, the default port means that an SRV record may point elsewhere.
        return Target(transfer.host, None if transfer.port == DEFAULT_PORT else transfer.port)

    async def _insist(
        self, route: Route, version: Version, identity: Identity, intent: Intent
    ) -> Transfer | None:
        """Log in again for as long as a mod loader's refusals teach us what it wants."""
        refusals, pause = 0, 0.0
        while True:
            try:
                return await self._log_in(route, version, identity, intent)
            except BodyError as error:
                is_throttled = (
                    refusals and self.arrived_at == math.inf and error.reason in _THROTTLED
                )
                if refusals == MOST_REFUSALS or not (is_throttled or isinstance(error, Rejoin)):
                    raise
                refusals, pause = refusals + 1, THROTTLE_SECONDS if is_throttled else pause
            await trio.sleep(pause)

    async def _log_in(
        self, route: Route, version: Version, identity: Identity, intent: Intent
    ) -> Transfer | None:
        self._state_holder.post(phase=Phase.DIALLING, port=route.port, version=version, loader=None)
        settings = self._context.settings
        wire = await load_wire(version, thorough=settings.thorough, mods_dir=settings.mods_dir)
        wire.tap = self._context.new_tap(wire.game)
        if self._loaders is None:  # Once, however often we are turned away.
            for problem in wire.game.mods.problems[:_MOST_PROBLEMS]:
                self._context.events.add(EventKind.LIFECYCLE, problem)
        server, store = Address.of(self._request.target), self._context.demands
        demands = await store.get(server)
        async with open_link(self._context.network, route, wire) as link:
            loaders = self._loaders = Loaders(link, self._state_holder, demands, self._announced)
            host = route.greeting + loaders.host_mark
            handshake = Handshake(version.protocol, host, route.port, intent)
            session = self.session = Session(
                self._context,
                link,
                game_data(version),
                identity,
                self._cookies,
                self.note_spawn,
                self._login_command(route),
                loaders,
            )
            try:
                return await session.run(handshake)
            except NetworkError as error:  # in play it comes wrapped in a group
                why = f"{error.why} {self._whereabouts()}"
                # Some servers refuse a session with a kick that is not yet encrypted.
                refused = link.last_packet == "encryption_begin"
                hint = "it may have refused the account: refresh it" if refused else None
                raise NetworkError(why, error.code, reason=error.reason, hint=hint) from error
            finally:
                self.session = None
                self._state_holder.post(prompt=None, encrypted=False)
                with trio.CancelScope(shield=True):
                    await store.put(server, loaders.demands)
