"""What crosses the feed. docs/guides/live.md is its reference."""

import enum
import json
from collections.abc import Mapping
from typing import Any, TypeVar

import attrs

from actors import COARSE_KINDS, EventKind
from gateway.common.quoting import quoted

PROTOCOL = 1
LONGEST_REQUEST = 1024

Message = str | bytes
Choice = TypeVar("Choice", bound=enum.StrEnum)


class Topic(enum.StrEnum):
    EVENTS = "events"
    STATE = "state"
    FRAME = "frame"
    MAP = "map"


PICTURES = (Topic.FRAME, Topic.MAP)


class BadRequest(Exception):
    """The viewer is told why, and keeps its subscription."""


@attrs.frozen
class Subscribe:
    topics: tuple[Topic, ...] = ()
    kinds: tuple[EventKind, ...] = COARSE_KINDS
    cursor: str | None = None


@attrs.frozen
class Next:
    topic: Topic


def text(type_: str, /, **fields: object) -> str:
    document = {"type": type_, **fields}
    try:
        return json.dumps(document, allow_nan=False, separators=(",", ":"))
    except ValueError:
        # JSON has no word for NaN or infinity.
        return text(type_, **json.loads(json.dumps(fields), parse_constant=lambda _: None))


def picture(topic: Topic, mime: str, data: bytes, **fields: object) -> bytes:
    return b"\n".join([text(topic, mime=mime, **fields).encode(), data])


def parse(message: str | None) -> Subscribe | Next:
    """`message` is None for a binary one. Raises `BadRequest`."""
    try:
        request = json.loads(message or "")
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise BadRequest("a request is one JSON object, sent as text")
    if request.get("type") == "next":
        _check_keys(request, "topic")
        return Next(_choice(request.get("topic"), "topic", PICTURES))
    if request.get("type") != "subscribe":
        raise BadRequest('"type" must be subscribe or next; the feed is read-only')
    _check_keys(request, "topics", "kinds", "cursor")
    kinds, cursor = request.get("kinds"), request.get("cursor")
    if not isinstance(cursor, str | None):
        raise BadRequest('"cursor" must be a string that the feed gave')
    return Subscribe(
        _choices(request.get("topics"), "topics", tuple(Topic)),
        COARSE_KINDS if kinds is None else _choices(kinds, "kinds", tuple(EventKind)),
        cursor,
    )


def _check_keys(request: Mapping[str, Any], *known: str) -> None:
    for key in request:
        if key not in ("type", *known):
            raise BadRequest(f"{request['type']} takes {', '.join(known)}, not {quoted(key, 40)}")


def _choices(given: object, key: str, known: tuple[Choice, ...]) -> tuple[Choice, ...]:
    if not isinstance(given, list):
        raise BadRequest(f'"{key}" must be a list of: {", ".join(known)}')
    return tuple(dict.fromkeys(_choice(each, key, known) for each in given))


def _choice(given: object, key: str, known: tuple[Choice, ...]) -> Choice:
    if given not in known:
        raise BadRequest(f'"{key}" takes {", ".join(known)}, not {quoted(str(given), 40)}')
    return next(each for each in known if each == given)
