"""Hearing the worlds that players have opened to LAN. Nothing is ever sent."""

import ipaddress
import re
import socket

import attrs
import trio

from actors.connection.errors import NetworkError, code_of
from actors.events import one_line
from actors.protocol.text import render

GROUP, PORT = "224.0.2.60", 4445
MOST_WORLDS = 20

_ANNOUNCEMENT = re.compile(r"\[MOTD\](.*)\[/MOTD\]\[AD\]([0-9]{1,5})\[/AD\]", re.DOTALL)
_LONGEST_DATAGRAM = 2**16  # Windows raises when a datagram does not fit
_LONGEST_ANNOUNCEMENT = 1024


@attrs.frozen
class LanWorld:
    host: str
    port: int
    motd: str


async def listen_for_lan(seconds: float, *, group: str = GROUP, port: int = PORT) -> list[LanWorld]:
    """The first `MOST_WORLDS` worlds announced within `seconds`. Raises `NetworkError`.

    A `group` that is not a multicast address is listened on as an ordinary one.
    """
    worlds: dict[tuple[str, int], LanWorld] = {}
    try:
        with trio.socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
            await _bind(listener, group, port)
            with trio.move_on_after(seconds):
                while len(worlds) < MOST_WORLDS:
                    datagram, (host, _) = await listener.recvfrom(_LONGEST_DATAGRAM)
                    if world := _announced(datagram, host):
                        worlds[world.host, world.port] = world
    except OSError as error:
        raise NetworkError(
            f"cannot listen for LAN worlds on {group}:{port}: {error}",
            code_of(error),
            hint="the game shows the port in chat on Open to LAN; join with that port",
        ) from error
    return list(worlds.values())


async def _bind(listener: trio.socket.SocketType, group: str, port: int) -> None:
    if not ipaddress.ip_address(group).is_multicast:
        await listener.bind((group, port))
        return
    # The game on this machine listens on the same port.
    for option in ("SO_REUSEADDR", "SO_REUSEPORT"):
        if hasattr(socket, option):
            listener.setsockopt(socket.SOL_SOCKET, getattr(socket, option), 1)
    await listener.bind(("", port))
    on_any_interface = socket.inet_aton(group) + bytes(4)
    listener.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, on_any_interface)


def _announced(datagram: bytes, host: str) -> LanWorld | None:
    match = _ANNOUNCEMENT.match(datagram[:_LONGEST_ANNOUNCEMENT].decode(errors="replace"))
    if not match or not 1 <= int(match[2]) <= 65535:
        return None
    return LanWorld(host, int(match[2]), one_line(render(match[1], {}), 200))
