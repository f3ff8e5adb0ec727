"""An online account, and the server's side of the key exchange and of secure chat."""

import functools
import struct
import time
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_der_public_key

from actors.connection.accounts import ChatKeys
from actors.protocol import messages as m


@functools.cache
def rsa_key(owner):
    return rsa.generate_private_key(65537, 2048)


def public_der(key):
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def chat_keys(owner="player", seconds=86400):
    key = rsa_key(owner)
    return ChatKeys(key, public_der(key), b"vouched", int((time.time() + seconds) * 1000))


class OnlineIdentity:
    name, uuid, online = "Bot", UUID(int=2**100 + 42), True

    def __init__(self, keys):
        self.keys = keys
        self.hashes = []

    async def join_session(self, server_hash):
        self.hashes.append(server_hash)

    async def chat_keys(self):
        if isinstance(self.keys, Exception):
            raise self.keys
        return self.keys


async def encrypt(peer, authenticate=True):
    key = rsa_key("server")
    await peer.send(m.EncryptionRequest("", public_der(key), b"abcd", authenticate))
    response = await peer.expect(m.EncryptionResponse)
    assert key.decrypt(response.verify_token, PKCS1v15()) == b"abcd"
    secret = key.decrypt(response.shared_secret, PKCS1v15())
    peer.wire.enable_encryption(secret)
    return secret


async def join_online(rig, keys, version="1.21.11", **options):
    rig.identity = OnlineIdentity(keys)
    call = rig.connect(version)
    peer = await rig.accept()
    await encrypt(peer)
    await peer.admit(**options)
    await call.reply()
    await peer.drain()
    return peer


def verify(session, index, packet, text, signature, seen=()):
    """Raises unless `signature` is the `index`th of `session`, over `text` and `seen`."""
    signed = b"".join(
        [
            struct.pack(">i", 1),
            OnlineIdentity.uuid.bytes,
            session.id.bytes,
            struct.pack(">iqqi", index, packet.salt, packet.timestamp // 1000, len(text.encode())),
            text.encode(),
            struct.pack(">i", len(seen)),
            *seen,
        ]
    )
    load_der_public_key(session.public_key).verify(signature, signed, PKCS1v15(), SHA256())
