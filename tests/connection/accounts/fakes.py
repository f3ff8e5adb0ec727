"""Auth services written from their public documentation, strict about what they are sent.

    auth = FakeAuth()
    auth.yggdrasil.add_user("steve@example.com", "a password", "Steve")
    with auth.on_loopback():
        store = AccountStore(folder, services=auth.services())
        await store.add_yggdrasil(auth.yggdrasil_url, "steve@example.com", "a password")
        # A game server checks the join at auth.has_joined_url.

Outside `on_loopback`, `services()` carries requests in memory, so a virtual clock may be used.
Every secret that the fakes issue starts with `SECRET`.
"""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2

from actors.connection.accounts import AuthServices
from tests.connection.accounts.fake_microsoft import FakeMicrosoft
from tests.connection.accounts.fake_sessions import Sessions
from tests.connection.accounts.fake_yggdrasil import FakeYggdrasil

PATHS = {
    "live_device_code": "/live/oauth20_connect.srf",
    "live_token": "/live/oauth20_token.srf",
    "azure_device_code": "/consumers/oauth2/v2.0/devicecode",
    "azure_token": "/consumers/oauth2/v2.0/token",
    "xbox_user": "/user/authenticate",
    "xbox_device": "/device/authenticate",
    "xbox_title": "/title/authenticate",
    "xbox_xsts": "/xsts/authorize",
    "minecraft_login": "/authentication/login_with_xbox",
    "entitlements": "/entitlements/mcstore",
    "profile": "/minecraft/profile",
    "certificates": "/player/certificates",
    "session_join": "/session/minecraft/join",
}
API = "/api/yggdrasil"


class FakeAuth:
    def __init__(self):
        self.sessions = Sessions()
        self.yggdrasil = FakeYggdrasil(self.sessions, API)
        self.microsoft = FakeMicrosoft(self.sessions)
        self.url = "https://auth.invalid"
        self.requests = []
        self.faults = []
        """Requests that broke the documented form. They are answered with 418."""
        self._scripted = {}
        self._in_memory = True
        self._one_at_a_time = threading.Lock()
        self._routes = {
            **{path: getattr(self.microsoft, name) for name, path in PATHS.items()},
            **self.yggdrasil.routes(),
            "/session/minecraft/hasJoined": self.sessions.has_joined,
        }

    @property
    def yggdrasil_url(self):
        return self.url + API

    @property
    def has_joined_url(self):
        """Knows the joins of both kinds of account."""
        return self.url + "/session/minecraft/hasJoined"

    def services(self, **changes):
        urls = {name: self.url + path for name, path in PATHS.items()}
        transport = httpx2.MockTransport(self.handle) if self._in_memory else None
        return AuthServices(**{**urls, "transport": transport, **changes})

    def script(self, path, *responses):
        """Answer the next requests to `path` with these; None lets one through."""
        self._scripted.setdefault(path, []).extend(responses)

    def calls(self, ending):
        return [request for request in self.requests if request.url.path.endswith(ending)]

    def handle(self, request):
        with self._one_at_a_time:
            self.requests.append(request)
            path = request.url.path
            if self._scripted.get(path) and (response := self._scripted[path].pop(0)):
                return response
            if path not in self._routes:
                return httpx2.Response(404, json={"error": "Not Found"})
            try:
                return self._routes[path](request)
            except Exception as fault:  # noqa: BLE001 - raised again by `check`
                self.faults.append(fault)
                return httpx2.Response(418)

    def check(self):
        if self.faults:
            raise self.faults[0]

    @contextlib.contextmanager
    def on_loopback(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        self.url, self._in_memory = f"http://127.0.0.1:{server.server_port}", False
        try:
            yield self
        finally:
            server.shutdown()
            thread.join()
            server.server_close()
        self.check()


def _handler(auth):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = list(self.headers.items())
            request = httpx2.Request(
                self.command, auth.url + self.path, headers=headers, content=body
            )
            response = auth.handle(request)
            self.send_response(response.status_code)
            for name, value in response.headers.multi_items():
                self.send_header(name, value)
            self.end_headers()
            with contextlib.suppress(ConnectionError):  # A client may stop reading a long reply.
                self.wfile.write(b"".join(response.stream))

        do_GET = do_POST = answer

        def log_message(self, *_):
            """Tests are quiet."""

    return Handler
