"""The key exchange of a login, and proving who we are to the session server."""

import hashlib
import secrets

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key

from actors.connection.accounts import Identity
from actors.connection.link import Link
from actors.protocol.errors import ProtocolError
from actors.protocol.messages import EncryptionRequest, EncryptionResponse


async def start_encryption(link: Link, request: EncryptionRequest, identity: Identity) -> None:
    """An offline player answers too, since a world opened to LAN lets in unverified names."""
    secret = secrets.token_bytes(16)
    response = _response(request, secret)
    if request.authenticate and identity.online:
        await identity.join_session(server_hash(request.server_id, secret, request.public_key))
    link.send(response)
    link.encrypt(secret)


def server_hash(server_id: str, secret: bytes, public_key: bytes) -> str:
    """SHA-1, printed as Java prints a signed number."""
    digest = hashlib.sha1(server_id.encode("latin-1", "replace") + secret + public_key).digest()
    return format(int.from_bytes(digest, signed=True), "x")


def _response(request: EncryptionRequest, secret: bytes) -> EncryptionResponse:
    try:
        key = load_der_public_key(request.public_key)
        if not isinstance(key, RSAPublicKey):
            raise ProtocolError("its public key is not an RSA key")
        return EncryptionResponse(
            key.encrypt(secret, PKCS1v15()), key.encrypt(request.verify_token, PKCS1v15())
        )
    except (ValueError, UnsupportedAlgorithm) as error:
        raise ProtocolError("its public key is unusable") from error
