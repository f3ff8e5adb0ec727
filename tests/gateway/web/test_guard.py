"""The guard of our HTTP servers, called as ASGI with no socket."""

import pytest

from gateway.web.guard import Guard
from gateway.web.listening import Address

LOCAL = {"host": "localhost:80"}


async def outcome(headers, query=b"", kind="http", **rules):
    sent = []

    async def app(scope, receive, send):
        sent.append({"status": "passed"})

    async def send(message):
        sent.append(message)

    pairs = [(key.encode(), value.encode()) for key, value in headers.items()]
    await Guard(app, **rules)({"type": kind, "headers": pairs, "query_string": query}, None, send)
    return sent[0].get("status") or sent[0]["type"]


@pytest.mark.parametrize(
    ("headers", "rules", "expected"),
    [
        ({"host": "[::1]:80"}, {}, "passed"),
        ({}, {}, 403),
        ({"host": "localhost.other.test"}, {}, 403),
        ({"host": "localhost:80@other.test"}, {}, 403),
        ({"host": "Box.test:1"}, {"hosts": ["box.TEST"]}, "passed"),
        ({"host": "192.0.2.1"}, {}, 403),
        ({"host": "192.0.2.1"}, {"hosts": ["0.0.0.0"]}, "passed"),
        ({"host": "other.test"}, {"hosts": ["0.0.0.0"]}, 403),
        (LOCAL | {"origin": "http://localhost:80"}, {}, "passed"),
        (LOCAL | {"origin": "http://localhost:81"}, {}, 403),
        (LOCAL | {"origin": "null"}, {}, 403),
        (LOCAL | {"origin": "https://app.test"}, {}, 403),
        (LOCAL, {"token": "word"}, 401),
        (LOCAL | {"authorization": "Bearer wörd"}, {"token": "word"}, 401),
        (LOCAL | {"authorization": "bearer word"}, {"token": "word"}, "passed"),
    ],
)
async def test_host_origin_and_token(headers, rules, expected):
    assert await outcome(headers, **rules) == expected


async def test_a_websocket_needs_the_token_too():
    answers = [
        await outcome(LOCAL, q, "websocket", token="word") for q in (b"token=word", b"token=")
    ]
    assert answers == ["passed", "websocket.close"]


def test_an_address_is_on_loopback_unless_it_says_otherwise():
    urls = [Address.parse(text).url for text in ("80", ":80", "0.0.0.0:80", "[::]:80", "box:80")]
    assert urls == [*["http://127.0.0.1:80"] * 3, "http://[::1]:80", "http://box:80"]
    with pytest.raises(ValueError, match="is not a port"):
        Address.parse("box:65536")
