"""From a target to an open stream."""

import logging
import socket
from collections.abc import Awaitable, Callable

import attrs
import trio

from actors.connection.errors import NetworkError, code_of
from actors.connection.play import Dial
from actors.connection.target import DEFAULT_PORT, Target, is_ip, join_address, same_host
from actors.runtime import Reason

SRV_SECONDS = 2.0
DIAL_SECONDS = 7.0

FindService = Callable[[str], Awaitable[tuple[str, int] | None]]

logger = logging.getLogger(__name__)


@attrs.frozen
class Route:
    host: str
    port: int
    greeting: str
    """The host name for the handshake."""

    def is_same(self, other: "Route") -> bool:
        """A shared host tells its servers apart by the port, or by the name in the handshake."""
        names = same_host(self.host, other.host) and same_host(self.greeting, other.greeting)
        return names and self.port == other.port

    def __str__(self) -> str:
        return join_address(self.host, self.port)


async def find_service(
    host: str, nameserver: tuple[str, int] | None = None
) -> tuple[str, int] | None:
    """Where `host`'s SRV record points, or None if it has none or DNS does not answer."""
    # Slow to import, and most people join by port.
    import dns.asyncresolver
    import dns.exception

    try:
        resolver = dns.asyncresolver.Resolver(configure=nameserver is None)
        if nameserver is not None:
            resolver.port, resolver.nameservers = nameserver[1], [nameserver[0]]
        records = await resolver.resolve(f"_minecraft._tcp.{host}", "SRV", lifetime=SRV_SECONDS)
    except (dns.exception.DNSException, OSError) as error:
        logger.debug("no SRV record for %s: %s", host, error)
        return None
    best = min(records, key=lambda record: (record.priority, -record.weight))
    name = best.target.to_text().rstrip(".")
    return (name, best.port) if name else None


@attrs.frozen
class Network:
    dial: Dial = trio.open_tcp_stream  # Trio's TCP streams have TCP_NODELAY set
    find_service: FindService | None = find_service

    @classmethod
    def through(cls, dial: Dial | None) -> "Network":
        """The real network, or only `dial` with no DNS."""
        return cls() if dial is None else cls(dial, None)

    async def route(self, target: Target) -> Route:
        host, port = target.host, target.port or DEFAULT_PORT
        if self.find_service and target.port is None and "." in host and not is_ip(host):
            with trio.move_on_after(SRV_SECONDS):
                host, port = await self.find_service(host) or (host, port)
        return Route(host, port, target.subserver or host)

    async def open(self, route: Route) -> trio.abc.Stream:
        """Raises `NetworkError`."""
        try:
            with trio.move_on_after(DIAL_SECONDS):
                return await self.dial(route.host, route.port)
        except (OSError, UnicodeError) as error:
            raise _explain(error, route) from error
        raise timed_out(str(route))


def timed_out(address: str) -> NetworkError:
    return NetworkError(
        f"{address} did not answer in time",
        "ETIMEDOUT",
        reason=Reason.TIMEOUT,
        hint="check the address, and that no firewall is in the way, then ping it",
    )


def _explain(error: BaseException, route: Route) -> NetworkError:
    causes = _causes(error)
    if any(isinstance(cause, socket.gaierror | UnicodeError) for cause in causes):
        return NetworkError(
            f"the host {route.host} is unknown",
            "ENOTFOUND",
            reason="unknown-host",
            hint="check its spelling, or list the LAN worlds open on this network",
        )
    if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        return NetworkError(
            f"{route} refused the connection: no server is listening on that port",
            "ECONNREFUSED",
            reason="refused",
            hint="Open to LAN picks a new port each time and shows it in chat; look for LAN worlds",
        )
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return timed_out(str(route))
    return NetworkError(f"{route} cannot be reached: {causes[0]}", code_of(causes[0]))


def _causes(error: BaseException) -> list[BaseException]:
    """Trio tries each address of a host, and raises one OSError from all their failures."""
    if isinstance(error, BaseExceptionGroup):
        return [cause for member in error.exceptions for cause in _causes(member)]
    if error.__cause__ is not None and getattr(error, "errno", None) is None:
        return _causes(error.__cause__)
    return [error]
