"""Where a server answers, written one way however it was typed."""

import ipaddress
from typing import NamedTuple

from actors.connection.target import DEFAULT_PORT, Target, is_ip, join_address

_THIS_MACHINE = "localhost"
_HOME_NETWORKS = (".local", ".lan", ".home.arpa")


class Address(NamedTuple):
    host: str
    port: int
    subserver: str = ""

    @classmethod
    def of(cls, target: Target) -> "Address":
        return cls(
            _host(target.host), target.port or DEFAULT_PORT, (target.subserver or "").lower()
        )

    @classmethod
    def read(cls, stored: str) -> "Address":
        """From "host:port/subserver". Anything else is taken for a host."""
        server, _, subserver = stored.partition("/")
        host, _, port = server.rpartition(":")
        if not port.isdecimal():
            host, port = server, str(DEFAULT_PORT)
        return cls(_host(host.strip("[]")), int(port), subserver.lower())

    def __str__(self) -> str:
        server = join_address(self.host, self.port)
        return f"{server}/{self.subserver}" if self.subserver else server

    @property
    def is_local(self) -> bool:
        """On this machine or its network, where ports and addresses are handed out anew."""
        if is_ip(self.host):
            return ipaddress.ip_address(self.host).is_private
        return "." not in self.host or self.host.endswith(_HOME_NETWORKS)

    def is_beside(self, other: "Address") -> bool:
        """They differ by the port at most."""
        return (self.host, self.subserver) == (other.host, other.subserver)


def _host(typed: str) -> str:
    host = typed.rstrip(".").lower()
    if not is_ip(host):
        return host
    number = ipaddress.ip_address(host)
    number = getattr(number, "ipv4_mapped", None) or number
    return _THIS_MACHINE if number.is_loopback or number.is_unspecified else str(number)
