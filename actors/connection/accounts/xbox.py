"""Trading a Microsoft token for the Xbox token that Minecraft's services accept."""

import base64
import json
import struct
import time
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

from actors.connection.accounts.replies import Reply
from actors.connection.accounts.web import Web
from actors.runtime import BodyError

XBOX_PARTY = "http://auth.xboxlive.com"
MINECRAFT_PARTY = "rp://api.minecraftservices.com/"
SIGNATURE_POLICY = 1
SECONDS_FROM_1601_TO_1970 = 11_644_473_600

_FAMILY = "an adult can change this at https://account.microsoft.com/family"
_VISIT = "sign in once at https://www.xbox.com and follow its steps"
_REFUSALS = {
    2148916227: ("account-banned", "is banned from Xbox", "use another account"),
    2148916229: ("child-account", "is not allowed to play online by its family settings", _FAMILY),
    2148916233: ("no-xbox-profile", "has no Xbox profile", _VISIT),
    2148916234: ("xbox-terms", "has not accepted Xbox's terms", _VISIT),
    2148916235: ("xbox-region", "is from a country where Xbox is not offered", "use another one"),
    2148916236: ("age-check", "needs its age verified", _VISIT),
    2148916237: ("age-check", "needs its age verified, or has used up its play time", _VISIT),
    2148916238: ("child-account", "is a child's and is not part of a Microsoft family", _FAMILY),
}


class ProofKey:
    """Signs requests, as a console proves that its device token is its own."""

    def __init__(self) -> None:
        self._key = ec.generate_private_key(ec.SECP256R1())

    def jwk(self) -> dict[str, str]:
        point = self._key.public_key().public_numbers()
        x, y = (base64.urlsafe_b64encode(n.to_bytes(32)).rstrip(b"=") for n in (point.x, point.y))
        kind = {"kty": "EC", "crv": "P-256", "alg": "ES256", "use": "sig"}
        return {**kind, "x": x.decode(), "y": y.decode()}

    def signature(self, url: str, body: bytes) -> str:
        policy = struct.pack(">I", SIGNATURE_POLICY)
        filetime = struct.pack(">Q", (int(time.time()) + SECONDS_FROM_1601_TO_1970) * 10**7)
        no_authorization = b""
        parts = (policy, filetime, b"POST", urlsplit(url).path.encode(), no_authorization, body)
        signed = self._key.sign(b"\0".join(parts) + b"\0", ec.ECDSA(hashes.SHA256()))
        r, s = decode_dss_signature(signed)
        return base64.b64encode(policy + filetime + r.to_bytes(32) + s.to_bytes(32)).decode()


async def identity_token(web: Web, microsoft_token: str) -> str:
    """What `login_with_xbox` asks for."""
    services = web.services
    key = None if services.uses_azure else ProofKey()
    ticket = {
        "AuthMethod": "RPS",
        "SiteName": "user.auth.xboxlive.com",
        "RpsTicket": f"{'d' if services.uses_azure else 't'}={microsoft_token}",
    }
    user = await _ask(web, services.xbox_user, ticket, key, contract=2)
    claims = {"SandboxId": "RETAIL", "UserTokens": [user.token("Token")]}
    console = await _console_claims(web, ticket, key) if key else {}
    xsts = await _ask(web, services.xbox_xsts, claims | console, key, party=MINECRAFT_PARTY)
    return f"XBL3.0 x={xsts.token('DisplayClaims', 'xui', 0, 'uhs')};{xsts.token('Token')}"


async def _console_claims(web: Web, ticket: dict[str, str], key: ProofKey) -> dict[str, Any]:
    """The default client id is a console title, so it comes with a device and a title token."""
    console = {
        "AuthMethod": "ProofOfPossession",
        "Id": f"{{{uuid4()}}}",
        "DeviceType": "Nintendo",
        "SerialNumber": f"{{{uuid4()}}}",
        "Version": "0.0.0",
        "ProofKey": key.jwk(),
    }
    device = await _ask(web, web.services.xbox_device, console, key)
    proof = {"DeviceToken": device.token("Token"), "ProofKey": key.jwk()}
    title = await _ask(web, web.services.xbox_title, {**ticket, **proof}, key)
    return {**proof, "TitleToken": title.token("Token")}


async def _ask(
    web: Web,
    url: str,
    properties: dict[str, Any],
    key: ProofKey | None,
    *,
    party: str = XBOX_PARTY,
    contract: int = 1,
) -> Reply:
    request = {"RelyingParty": party, "TokenType": "JWT", "Properties": properties}
    body = json.dumps(request).encode()
    headers = {"x-xbl-contract-version": str(contract)}
    if key:
        headers["Signature"] = key.signature(url, body)
    reply = await web.post(url, body, headers=headers)
    if not reply.ok:
        raise _refusal(reply)
    return reply


def _refusal(reply: Reply) -> BodyError:
    code = reply.get("XErr")
    if isinstance(code, int) and code in _REFUSALS:
        reason, fault, hint = _REFUSALS[code]
        return BodyError(f"this Microsoft account {fault}", reason=reason, hint=hint)
    detail = f"XErr {code}" if isinstance(code, int) else f"HTTP {reply.status}"
    return BodyError(
        f"Xbox refused the sign-in ({detail} from {reply.service})",
        reason="auth-refused",
        hint="check this computer's clock, then run `mcbody accounts login` again",
    )
