"""Addresses to listen on; and for --http, its bots and the token that it demands."""

import argparse
import ipaddress
import re
from collections.abc import Mapping

import attrs

from gateway.settings.environment import PREFIX, Misuse, port_number, port_variable, variable
from gateway.settings.flags import names_in

LOOPBACK, HTTP_PORT = "127.0.0.1", 3921
TOKEN, ALLOWED_HOSTS = "MCBODY_HTTP_TOKEN", "MCBODY_HTTP_ALLOWED_HOSTS"
SHORTEST_TOKEN = 16
MOST_BOTS = 200
_ADDRESS = re.compile(r"(?:(?:\[([0-9a-fA-F:.]+)\]|([\w.-]{1,253}))?:)?([0-9]{1,5})")


@attrs.frozen
class Address:
    host: str = LOOPBACK
    port: int = 0
    """0 is any free one."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """From "port", "host:port" or "[v6]:port". Raises ValueError."""
        match = _ADDRESS.fullmatch(text.strip())
        if match is None or int(match[3]) > 65535:
            raise ValueError(f"{text[:60]!r} is not a port, host:port or [v6]:port")
        return cls(match[1] or match[2] or cls().host, int(match[3]))

    @property
    def url(self) -> str:
        """For a browser on this machine."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{attrs.evolve(self, host=host)}"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@attrs.frozen
class Listening:
    port: int
    host: str = LOOPBACK
    token: str | None = attrs.field(default=None, repr=False)
    names: tuple[str, ...] = ()
    """Host names that clients may call us by, besides `host` and localhost."""

    def url(self, bot: str = "") -> str:
        """Of a bot's MCP endpoint, for a client on this machine."""
        return Address(self.host, self.port).url + path_of(bot)


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--http", nargs="?", const="")
    parser.add_argument("--host")
    parser.add_argument("--bots", action="append")


def read_listening(flags: argparse.Namespace, variables: Mapping[str, str]) -> Listening:
    """Raises `Misuse`, also for an address beyond this machine that has no token."""
    if flags.http:
        port = port_number(flags.http, "--http")
    else:
        port = port_variable(variables, f"{PREFIX}HTTP_PORT") or HTTP_PORT
    host = LOOPBACK if flags.host is None else _host(flags.host, "--host")
    token = read_token(variables)
    if token is None and not is_loopback(host):
        raise Misuse(f"other machines can reach {host}, so set a bearer token in {TOKEN}")
    names = variable(variables, ALLOWED_HOSTS)
    allowed = (
        [_host(name, ALLOWED_HOSTS) for name in names_in(names, ALLOWED_HOSTS)] if names else []
    )
    return Listening(port, host, token, tuple(allowed))


def read_token(variables: Mapping[str, str]) -> str | None:
    """Raises `Misuse`, without quoting it."""
    token = variable(variables, TOKEN)
    if token is not None and not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},1024}}", token):
        raise Misuse(f"{TOKEN} must be {SHORTEST_TOKEN} to 1024 ASCII characters, with no spaces")
    return token


def read_bots(flags: argparse.Namespace) -> tuple[str, ...]:
    """Raises `Misuse`. Each is a player's name, part of a URL and a folder."""
    if flags.bots is None:
        return ()
    if flags.http is None:
        raise Misuse("--bots needs --http")
    bots, seen = names_in(",".join(flags.bots), "--bots"), set()
    if len(bots) > MOST_BOTS:
        raise Misuse(f"--bots takes at most {MOST_BOTS} names")
    for name in bots:
        check_name(name, "--bots")
        if name.lower() in seen:
            raise Misuse(f"--bots names {name} twice; letter case makes no difference")
        seen.add(name.lower())
    return bots


def check_name(player: str, flag: str) -> None:
    if not re.fullmatch("[A-Za-z0-9_]{1,16}", player):
        raise Misuse(f"{flag}: {player[:40]!r} is not 1 to 16 letters, digits or underscores")


def path_of(bot: str) -> str:
    return f"/mcp/{bot}" if bot else "/mcp"


def is_loopback(host: str) -> bool:
    """No other name is trusted to stay on this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _host(text: str, source: str) -> str:
    host = text.strip().lower().removeprefix("[").removesuffix("]")
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        if not re.fullmatch(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*", host):
            raise Misuse(
                f"{source} must be an address or a host name, with no port, not {text[:60]!r}"
            ) from None
    return host
