"""Asking a server about itself, without logging in."""

import json
import logging
from collections.abc import Mapping
from typing import Any

import attrs
import trio

from actors.connection.dialling import Network, Route, timed_out
from actors.connection.errors import NetworkError
from actors.connection.link import Link, load_wire, open_link
from actors.connection.play import Dial
from actors.connection.target import Target
from actors.events import one_line
from actors.game import NEWEST, game_data
from actors.protocol import Wire
from actors.protocol.errors import ProtocolError
from actors.protocol.messages import Handshake, Intent, StatusPing, StatusRequest, StatusResponse
from actors.protocol.text import render

ECHO_SECONDS = 1.0
MOST_SAMPLED = 12
LONGEST_RAW_MOTD = 2000

logger = logging.getLogger(__name__)


@attrs.frozen
class ServerStatus:
    """Every string here is the server's own text, cut to a bounded line."""

    host: str
    port: int
    """As dialled."""
    version: str
    protocol: int | None
    players_online: int | None
    players_max: int | None
    sample: tuple[str, ...]
    motd: str
    motd_raw: str
    """The description as sent: a string as it is, a component as JSON."""
    has_favicon: bool
    handshake_ms: int
    status_ms: int
    latency_ms: int | None
    """None if the server did not echo the ping."""
    elapsed_ms: int
    loader: str | None = None
    """Forge and NeoForge show here, as "forge" and "neoforge". Fabric does not."""


async def ping(target: Target, timeout: float = 5.0, dial: Dial | None = None) -> ServerStatus:
    """Raises `NetworkError`, at the latest after `timeout` seconds on the network."""
    network = Network.through(dial)
    wire = await load_wire(NEWEST)
    deadline = trio.current_time() + timeout
    with trio.move_on_at(deadline) as looking:
        route = await network.route(target)
    if looking.cancelled_caught:
        raise timed_out(str(target))
    return await ask_status(network, route, wire, deadline)


async def ask_status(
    network: Network, route: Route, wire: Wire, deadline: float, *, echo: bool = True
) -> ServerStatus:
    """A server that takes the connection but gives no status fails with reason "no-status"."""
    started = trio.current_time()
    dialled = status = None
    with trio.move_on_at(deadline):
        try:
            async with open_link(network, route, wire) as link:
                dialled = trio.current_time()
                status = _status(await _fetch(link, route), route, started, dialled)
                if echo:
                    status = attrs.evolve(status, latency_ms=await _latency(link))
        except ProtocolError as error:
            raise _no_status(route, str(error), "EPROTO") from error
        except NetworkError as error:
            if dialled is None:
                raise
            raise _no_status(route, error.why, error.code) from error
    if dialled is None:
        raise timed_out(str(route))
    if status is None:
        raise _no_status(route, "it did not answer in time", "ETIMEDOUT")
    return attrs.evolve(status, elapsed_ms=_ms_since(started))


async def _fetch(link: Link, route: Route) -> Mapping[str, Any]:
    link.send(Handshake(NEWEST.protocol, route.greeting, route.port, Intent.STATUS))
    link.send(StatusRequest())
    response = await link.receive()
    if not isinstance(response, StatusResponse):
        raise ProtocolError("its answer is not a status")
    try:
        document = json.loads(response.json)
    except (ValueError, RecursionError):
        raise ProtocolError("its answer is not JSON") from None
    if not isinstance(document, dict):
        raise ProtocolError("its answer is not a JSON object")
    return document


async def _latency(link: Link) -> int | None:
    sent = trio.current_time()
    link.send(StatusPing(1))
    with trio.move_on_after(ECHO_SECONDS):
        try:
            if isinstance(await link.receive(), StatusPing):
                return _ms_since(sent)
        except (NetworkError, ProtocolError) as error:
            logger.debug("the ping was not echoed: %s", error)
    return None


def _status(
    document: Mapping[str, Any], route: Route, started: float, dialled: float
) -> ServerStatus:
    language = game_data(NEWEST).language
    version = _field(document, "version", dict)
    players = _field(document, "players", dict)
    sample = (_field(players, "sample", list) or [])[:MOST_SAMPLED]
    names = [_field(player, "name", str) for player in sample]
    motd = document.get("description", "")
    raw = motd if isinstance(motd, str) else json.dumps(motd, ensure_ascii=False)
    return ServerStatus(
        host=route.host,
        port=route.port,
        version=one_line(render(_field(version, "name", str), language), 100),
        protocol=_field(version, "protocol", int),
        players_online=_field(players, "online", int),
        players_max=_field(players, "max", int),
        sample=tuple(one_line(render(name, language), 64) for name in names if name),
        motd=one_line(" ".join(render(motd, language).split())),
        motd_raw=one_line(raw, LONGEST_RAW_MOTD),
        has_favicon=bool(document.get("favicon")),
        handshake_ms=round((dialled - started) * 1000),
        status_ms=_ms_since(dialled),
        latency_ms=None,
        elapsed_ms=0,
        loader=_loader(document),
    )


def _loader(document: Mapping[str, Any]) -> str | None:
    if _field(document, "forgeData", dict):
        return "forge"
    return "neoforge" if _field(document, "isModded", bool) else None


def _field(holder: Any, key: str, kind: type) -> Any:
    """Plugins put anything anywhere, so a value of the wrong type counts as missing."""
    value = holder.get(key) if isinstance(holder, dict) else None
    if type(value) is int and abs(value) >= 2**31:
        return None
    return value if type(value) is kind else None


def _no_status(route: Route, why: str, code: str) -> NetworkError:
    return NetworkError(
        f"{route} took the connection but gave no status: {why}",
        code,
        reason="no-status",
        hint="it may not be a Java Edition server, or may hide its status; try to join it",
    )


def _ms_since(moment: float) -> int:
    return round((trio.current_time() - moment) * 1000)
