"""Fixtures and helpers for the tests of accounts, here and in the gateway."""

import contextlib
import json
import logging
import os
import re
import traceback

import httpx2
import pytest

from actors.connection.accounts import AccountStore
from actors.runtime import BodyError
from tests.connection.accounts.fake_sessions import SECRET
from tests.connection.accounts.fakes import FakeAuth

LOGIN = "steve@example.com"
PASSWORD = f'{SECRET} "pä$$" 密码'


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Fails a test, before any look-up or connection, if it asks for any host but 127.0.0.1."""
    send = httpx2.AsyncHTTPTransport.handle_async_request

    async def guarded(self, request):
        if request.url.host != "127.0.0.1":
            pytest.fail(f"a test tried to reach {request.url.host}")
        return await send(self, request)

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", guarded)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def no_secret_is_logged(caplog):
    caplog.set_level(logging.DEBUG)
    yield
    assert not [line for r in caplog.get_records("call") if SECRET in (line := r.getMessage())]


@pytest.fixture
def offline_auth():
    """The fakes with no sockets, for virtual time."""
    auth = FakeAuth()
    auth.yggdrasil.add_user(LOGIN, PASSWORD, "Steve")
    yield auth
    auth.check()


@pytest.fixture
def auth(offline_auth):
    with offline_auth.on_loopback():
        yield offline_auth


@pytest.fixture
def state(tmp_path):
    return tmp_path / ".mcp-mc-agent"


@pytest.fixture
def legacy(tmp_path):
    return tmp_path / "mcp-mc-agent"


@pytest.fixture
def store(state, legacy, auth):
    return AccountStore(state, legacy, auth.services())


@contextlib.contextmanager
def fails(reason, saying=""):
    """Expects a `BodyError` that has a hint and, in all of its traceback, no secret."""
    with pytest.raises(BodyError) as caught:
        yield
    error = caught.value
    assert error.reason == reason, error.why
    assert error.hint
    assert re.search(saying, f"{error.why} | {error.hint}")
    chain = [line for line in traceback.format_exception(error) if not line.startswith("  File")]
    assert SECRET not in f"{chain} {error!r} {error.hint}"


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")


@contextlib.contextmanager
def editing(path):
    document = load(path)
    yield document
    save(path, document)


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


def files_with_secrets(folder):
    return sorted(p.name for p, (data, _) in snapshot(folder).items() if SECRET.encode() in data)
