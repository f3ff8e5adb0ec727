"""Which server to reach."""

import ipaddress
import re

import attrs

from actors.connection.errors import BadInput

DEFAULT_PORT = 25565
LONGEST_HOST = 255

_HOST_NAME = re.compile(r"[\w-]+(\.[\w-]+)*\.?")
_FORMS = "write host, host:port or [IPv6]:port"


@attrs.frozen
class Target:
    """Raises `BodyError` for a host, port or subserver that cannot be one."""

    host: str
    port: int | None = None
    """None looks for an SRV record, then takes the default."""
    subserver: str | None = None
    """The host name to put in the handshake, by which a proxy picks a server."""
    version: str | None = None
    """None asks the server."""

    def __attrs_post_init__(self) -> None:
        _check_host(self.host)
        if self.port is not None:
            _check_port(self.port)
        if self.subserver and not (
            self.subserver.isprintable() and len(self.subserver) <= LONGEST_HOST
        ):
            raise BadInput(f"a subserver is one line of at most {LONGEST_HOST} characters")

    def __str__(self) -> str:
        return self.host if self.port is None else join_address(self.host, self.port)


def parse_address(address: str) -> tuple[str, int | None]:
    """The host and port of "host", "host:port" or "[v6]:port". Raises `BodyError`."""
    address = address.strip()
    if "://" in address:
        raise BadInput(f"{address[:80]!r} is a URL, not a server's address", hint=_FORMS)
    host, port = _split(address)
    _check_host(host)
    if port is None:
        return host, None
    if not re.fullmatch(r"[0-9]{1,9}", port):
        raise BadInput(f"the port {port[:20]!r} is not a number from 1 to 65535", hint=_FORMS)
    _check_port(int(port))
    return host, int(port)


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def same_host(one: str, other: str) -> bool:
    return one.rstrip(".").lower() == other.rstrip(".").lower()


def is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _split(address: str) -> tuple[str, str | None]:
    if address.startswith("["):
        match = re.fullmatch(r"\[([^\]]*)\](?::(.*))?", address)
        if not match or not is_ip(match[1]):
            raise BadInput(f"{address[:80]!r} has no IPv6 address in its brackets", hint=_FORMS)
        return match[1], match[2]
    if address.count(":") == 1:
        host, port = address.split(":")
        return host, port
    return address, None


def _check_host(host: str) -> None:
    if not host:
        raise BadInput("the host is empty", hint=_FORMS)
    if len(host) > LONGEST_HOST:
        raise BadInput(f"the host is longer than {LONGEST_HOST} characters", hint=_FORMS)
    if not (is_ip(host) or _HOST_NAME.fullmatch(host)):
        raise BadInput(f"{host[:80]!r} is neither a host name nor an IP address", hint=_FORMS)


def _check_port(port: int) -> None:
    if not 1 <= port <= 65535:
        raise BadInput(f"the port {port} is not a number from 1 to 65535", hint=_FORMS)
