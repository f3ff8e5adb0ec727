"""A server as in authlib-injector's Yggdrasil specification."""

import attrs
from httpx2 import Response

from tests.connection.accounts.fake_sessions import forbidden, json_body, player

LOCATION = "X-Authlib-Injector-API-Location"


@attrs.define
class User:
    password: str
    players: list
    id: str = "0123456789abcdef0123456789abcdef"


@attrs.define
class Token:
    client: str
    user: User
    player: dict | None
    stale: bool = False
    """Temporarily invalid: good only for refreshing."""


class FakeYggdrasil:
    def __init__(self, sessions, api):
        self.users = {}
        self.tokens = {}
        self.issues_chat_keys = True
        self.binds_first_player = False
        self._sessions = sessions
        self._api = api

    def add_user(self, login, password, *names):
        self.users[login] = User(password, [player(name) for name in names])
        return self.users[login]

    def age_tokens(self):
        for token in self.tokens.values():
            token.stale = True

    def routes(self):
        sessions = self._sessions
        routes = {
            "/": self.metadata,
            "/authserver/authenticate": self.authenticate,
            "/authserver/refresh": self.refresh,
            "/authserver/validate": self.validate,
            "/sessionserver/session/minecraft/join": lambda r: sessions.join(r, self._player),
            "/sessionserver/session/minecraft/hasJoined": sessions.has_joined,
            "/minecraftservices/player/certificates": self.certificates,
        }
        return {"/": self.home} | {self._api + path: route for path, route in routes.items()}

    def home(self, request):
        assert request.method == "GET"
        return Response(200, html="<p>Skins</p>", headers={LOCATION: f"{self._api}/"})

    def metadata(self, request):
        assert request.method == "GET"
        meta = {"serverName": "Fake Skins", "feature.enable_profile_key": self.issues_chat_keys}
        return Response(200, json={"meta": meta, "skinDomains": []})

    def authenticate(self, request):
        body = json_body(request, ["username", "password", "agent"], ["clientToken", "requestUser"])
        assert body["agent"] == {"name": "Minecraft", "version": 1}
        user = self.users.get(body["username"])
        if user is None or user.password != body["password"]:
            return forbidden("Invalid credentials. Invalid username or password.")
        bound = user.players[0] if len(user.players) == 1 or self.binds_first_player else None
        token = Token(body.get("clientToken") or self._sessions.issue("client"), user, bound)
        return self._issue(token, body, availableProfiles=user.players)

    def refresh(self, request):
        optional = ["clientToken", "requestUser", "selectedProfile"]
        body = json_body(request, ["accessToken"], optional)
        if (old := self._token(body)) is None:
            return forbidden()
        chosen = old.player
        if "selectedProfile" in body:
            assert chosen is None, "Access token already has a profile assigned."
            chosen = old.user.players[old.user.players.index(body["selectedProfile"])]
        del self.tokens[body["accessToken"]]
        return self._issue(Token(old.client, old.user, chosen), body)

    def validate(self, request):
        token = self._token(json_body(request, ["accessToken"], ["clientToken"]))
        return forbidden() if token is None or token.stale else Response(204)

    def certificates(self, request):
        assert self.issues_chat_keys
        return self._sessions.certificates(request, self._player)

    def _token(self, body):
        token = self.tokens.get(body["accessToken"])
        return token if token and body.get("clientToken", token.client) == token.client else None

    def _player(self, access_token):
        token = self.tokens.get(access_token)
        return token.player if token and not token.stale else None

    def _issue(self, token, request, **reply):
        access_token = self._sessions.issue("yggdrasil")
        self.tokens[access_token] = token
        if token.player:
            reply["selectedProfile"] = token.player
        if request.get("requestUser"):
            reply["user"] = {"id": token.user.id, "properties": []}
        return Response(
            200, json={"accessToken": access_token, "clientToken": token.client} | reply
        )
