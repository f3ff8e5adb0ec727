"""Microsoft's device code endpoints, Xbox Live and Minecraft's services, for one person."""

import base64
import re
import struct
import time
from urllib.parse import parse_qsl

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from httpx2 import Response

from tests.connection.accounts.fake_sessions import bearer, json_body, player

CONSOLE_APP = "00000000441cc96b"
AZURE_APP = "11111111-2222-3333-4444-555555555555"
APPS = {"live": CONSOLE_APP, "azure": AZURE_APP}
SCOPES = {
    "live": "service::user.auth.xboxlive.com::MBI_SSL",
    "azure": "XboxLive.signin offline_access",
}
USER_CODE = "ABCD1234"
USER_HASH = "2535400000000000"


def _form(request):
    assert request.method == "POST"
    assert request.headers["Content-Type"] == "application/x-www-form-urlencoded"
    return dict(parse_qsl(request.content.decode(), strict_parsing=True))


def _oauth_error(code):
    return Response(400, json={"error": code, "error_description": f"AADSTS: {code}"})


def _xbox_properties(request, party="http://auth.xboxlive.com"):
    body = json_body(request, ["Properties", "RelyingParty", "TokenType"])
    assert (body["RelyingParty"], body["TokenType"]) == (party, "JWT")
    assert request.headers["Accept"] == "application/json"
    return body["Properties"]


def _verify_signature(request, jwk):
    assert (jwk["kty"], jwk["crv"], jwk["alg"], jwk["use"]) == ("EC", "P-256", "ES256", "sig")
    x, y = (int.from_bytes(base64.urlsafe_b64decode(jwk[axis] + "=")) for axis in "xy")
    header = base64.b64decode(request.headers["Signature"])
    policy, filetime, r, s = struct.unpack(">IQ32s32s", header)
    assert policy == 1
    assert abs(filetime / 1e7 - 11644473600 - time.time()) < 300
    signed = b"%b\0%b\0POST\0%b\0\0%b\0" % (
        header[:4],
        header[4:12],
        request.url.raw_path,
        request.content,
    )
    signature = encode_dss_signature(int.from_bytes(r), int.from_bytes(s))
    key = ec.EllipticCurvePublicNumbers(x, y, ec.SECP256R1()).public_key()
    key.verify(signature, signed, ec.ECDSA(hashes.SHA256()))


class FakeMicrosoft:
    def __init__(self, sessions):
        self.player = player("Alex")
        self.owns = ["product_minecraft", "game_minecraft"]
        self.xbox_error = None
        self.approved_app = True
        self.polls = []
        """The errors with which to answer the next polls, before the person accepts."""
        self.interval = 1
        self.code_seconds = 900
        self.issued = {}
        """Each live token's kind, and what it stands for."""
        self._sessions = sessions
        self._cookie = None

    def revoke(self, kind):
        self.issued = {token: held for token, held in self.issued.items() if held[0] != kind}

    def issue(self, kind, meaning):
        token = self._sessions.issue(kind)
        self.issued[token] = (kind, meaning)
        return token

    def _meaning(self, kind, token):
        held_kind, meaning = self.issued.get(token, (None, None))
        return meaning if held_kind == kind else None

    def live_device_code(self, request):
        self._cookie = f"MSPOK={self._sessions.issue('cookie')}"
        response = self._device_code("live", _form(request), response_type="device_code")
        response.headers["Set-Cookie"] = f"{self._cookie}; path=/live; HttpOnly"
        return response

    def azure_device_code(self, request):
        return self._device_code("azure", _form(request))

    def _device_code(self, flow, form, **also):
        if form["client_id"] != APPS[flow]:
            return _oauth_error("unauthorized_client")
        assert form == {"client_id": APPS[flow], "scope": SCOPES[flow], **also}
        body = {
            "device_code": self.issue("device-code", flow),
            "user_code": USER_CODE,
            "verification_uri": "https://link.invalid/code",
            "expires_in": self.code_seconds,
            "interval": self.interval,
        }
        return Response(200, json=body)

    def live_token(self, request):
        form = _form(request)
        if "device_code" in form:
            assert request.headers["Cookie"] == self._cookie
        return self._token("live", form)

    def azure_token(self, request):
        return self._token("azure", _form(request))

    def _token(self, flow, form):
        assert form.pop("client_id") == APPS[flow]
        if form["grant_type"] == "refresh_token":
            assert set(form) == {"grant_type", "refresh_token", "scope"}
            assert form["scope"] == SCOPES[flow]
            if self._meaning("refresh", form["refresh_token"]) != flow:
                return _oauth_error("invalid_grant")
            del self.issued[form["refresh_token"]]
        else:
            assert set(form) == {"grant_type", "device_code"}
            assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:device_code"
            assert self._meaning("device-code", form["device_code"]) == flow
            if self.polls:
                return _oauth_error(self.polls.pop(0))
        body = {
            "token_type": "bearer",
            "scope": SCOPES[flow],
            "expires_in": 86400,
            "access_token": self.issue("microsoft", flow),
            "refresh_token": self.issue("refresh", flow),
        }
        return Response(200, json=body)

    def _flow_of(self, properties):
        assert properties["AuthMethod"] == "RPS"
        assert properties["SiteName"] == "user.auth.xboxlive.com"
        prefix, token = properties["RpsTicket"].split("=", 1)
        flow = self._meaning("microsoft", token)
        assert prefix == {"live": "t", "azure": "d"}[flow]
        return flow

    def _xbox_token(self, kind, meaning):
        body = {
            "NotAfter": "2099-01-01T00:00:00.0000000Z",
            "Token": self.issue(kind, meaning),
            "DisplayClaims": {"xui": [{"uhs": USER_HASH}]},
        }
        return Response(200, json=body)

    def xbox_user(self, request):
        return self._xbox_token("user", self._flow_of(_xbox_properties(request)))

    def xbox_device(self, request):
        properties = _xbox_properties(request)
        assert properties["AuthMethod"] == "ProofOfPossession"
        assert (properties["DeviceType"], properties["Version"]) == ("Nintendo", "0.0.0")
        assert all(
            re.fullmatch(r"\{[-0-9a-f]{36}\}", properties[k]) for k in ("Id", "SerialNumber")
        )
        _verify_signature(request, properties["ProofKey"])
        return self._xbox_token("device", properties["ProofKey"])

    def xbox_title(self, request):
        properties = _xbox_properties(request)
        assert self._flow_of(properties) == "live"
        _verify_signature(request, self._meaning("device", properties["DeviceToken"]))
        return self._xbox_token("title", properties["DeviceToken"])

    def xbox_xsts(self, request):
        properties = _xbox_properties(request, "rp://api.minecraftservices.com/")
        assert properties["SandboxId"] == "RETAIL"
        [user_token] = properties["UserTokens"]
        flow = self._meaning("user", user_token)
        if flow == "live":
            assert self._meaning("title", properties["TitleToken"]) == properties["DeviceToken"]
            _verify_signature(request, self._meaning("device", properties["DeviceToken"]))
        else:
            assert (flow, set(properties)) == ("azure", {"SandboxId", "UserTokens"})
        if self.xbox_error:
            return Response(401, json={"Identity": "0", "XErr": self.xbox_error, "Message": ""})
        return self._xbox_token("xsts", flow)

    def minecraft_login(self, request):
        claim, token = json_body(request, ["identityToken"])["identityToken"].split(";")
        assert claim == f"XBL3.0 x={USER_HASH}"
        assert self._meaning("xsts", token)
        if not self.approved_app:
            return Response(403, json={"errorMessage": "Invalid app registration"})
        body = {"access_token": self.issue("minecraft", True), "expires_in": 86400}
        return Response(200, json=body | {"token_type": "Bearer", "roles": []})

    def entitlements(self, request):
        assert request.method == "GET"
        assert self._meaning("minecraft", bearer(request))
        return Response(200, json={"items": [{"name": name} for name in self.owns], "keyId": "1"})

    def profile(self, request):
        assert request.method == "GET"
        if not self._meaning("minecraft", bearer(request)):
            return Response(401)
        if self.player is None:
            return Response(404, json={"path": "/minecraft/profile", "error": "NOT_FOUND"})
        return Response(200, json={**self.player, "skins": [], "capes": []})

    def _player(self, token):
        return self.player if self._meaning("minecraft", token) else None

    def certificates(self, request):
        return self._sessions.certificates(request, self._player)

    def session_join(self, request):
        return self._sessions.join(request, self._player)
