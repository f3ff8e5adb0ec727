"""What the fake Yggdrasil and Microsoft services share: tokens, joins and chat certificates."""

import base64
import functools
import hashlib
import itertools
import json
import struct
import time
from datetime import UTC, datetime

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from httpx2 import Response

SECRET = "SECRET"


def json_body(request, required, optional=()):
    assert request.method == "POST"
    assert request.headers["Content-Type"].startswith("application/json")
    body = json.loads(request.content)
    assert set(required) <= set(body) <= {*required, *optional}
    assert None not in body.values()
    return body


def player(name):
    return {"id": hashlib.md5(name.encode()).hexdigest(), "name": name}


def forbidden(message="Invalid token.", error="ForbiddenOperationException"):
    return Response(403, json={"error": error, "errorMessage": message})


@functools.cache
def rsa_key(owner):
    return rsa.generate_private_key(65537, 2048)


def _pem(label, der):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(der).decode()}-----END {label}-----\n"


def _iso(ms):
    whole = datetime.fromtimestamp(ms // 1000, UTC)
    return f"{whole:%Y-%m-%dT%H:%M:%S}.{ms % 1000:03}999999Z"


class Sessions:
    def __init__(self):
        self.joins = {}
        self.restriction = None
        """An `error` with which to refuse joins."""
        self.keys_fresh_ms = 40 * 3_600_000
        self.keys_last_ms = 48 * 3_600_000
        self._serial = itertools.count(1)

    @property
    def service_key(self):
        """Verifies the signature on a player's chat key."""
        return rsa_key("service").public_key()

    def issue(self, kind):
        return f"{SECRET}.{kind}+{next(self._serial)}/="

    def join(self, request, player_of):
        body = json_body(request, ["accessToken", "selectedProfile", "serverId"])
        assert len(body["selectedProfile"]) == 32
        profile = player_of(body["accessToken"])
        if profile is None or profile["id"] != body["selectedProfile"]:
            return forbidden()
        if self.restriction:
            return forbidden("Forbidden", self.restriction)
        self.joins[body["serverId"]] = profile
        return Response(204)

    def has_joined(self, request):
        assert request.method == "GET"
        profile = self.joins.get(request.url.params["serverId"])
        if profile is None or profile["name"] != request.url.params["username"]:
            return Response(204)
        return Response(200, json={**profile, "properties": []})

    def certificates(self, request, player_of):
        assert (request.method, request.content) == ("POST", b"")
        profile = player_of(bearer(request))
        if profile is None:
            return Response(401)
        now, key = int(time.time() * 1000), rsa_key("player")
        expires = now + self.keys_last_ms
        public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        private = key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
        signed = bytes.fromhex(profile["id"]) + struct.pack(">q", expires) + public
        signature = rsa_key("service").sign(signed, padding.PKCS1v15(), hashes.SHA1())
        pair = {
            "privateKey": _pem("RSA PRIVATE KEY", private),
            "publicKey": _pem("RSA PUBLIC KEY", public),
        }
        body = {
            "keyPair": pair,
            "publicKeySignature": base64.b64encode(b"for 1.19 only").decode(),
            "publicKeySignatureV2": base64.b64encode(signature).decode(),
            "expiresAt": _iso(expires),
            "refreshedAfter": _iso(now + self.keys_fresh_ms),
        }
        return Response(200, json=body)


def bearer(request):
    scheme, token = request.headers["Authorization"].split(" ")
    assert scheme == "Bearer"
    return token
