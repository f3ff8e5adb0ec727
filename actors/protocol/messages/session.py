"""Handshake, status, login and configuration, and what configuration shares with play."""

import enum
from collections.abc import Mapping
from typing import Any
from uuid import UUID

import attrs

from actors.protocol.messages.base import Message


class Intent(enum.IntEnum):
    STATUS = 1
    LOGIN = 2
    TRANSFER = 3


@attrs.frozen
class Handshake(Message):
    protocol: int
    host: str
    port: int
    intent: Intent


@attrs.frozen
class StatusRequest(Message):
    pass


@attrs.frozen
class StatusResponse(Message):
    json: str


@attrs.frozen
class StatusPing(Message):
    """Both ways: the server echoes it."""

    token: int


@attrs.frozen
class LoginStart(Message):
    name: str
    uuid: UUID | None


@attrs.frozen
class EncryptionRequest(Message):
    server_id: str
    public_key: bytes
    verify_token: bytes
    authenticate: bool = True


@attrs.frozen
class EncryptionResponse(Message):
    shared_secret: bytes
    verify_token: bytes


@attrs.frozen
class SetCompression(Message):
    threshold: int


@attrs.frozen
class LoginPluginRequest(Message):
    id: int
    channel: str
    data: bytes


@attrs.frozen
class LoginPluginResponse(Message):
    id: int
    data: bytes | None = None


@attrs.frozen
class LoginSuccess(Message):
    uuid: UUID
    name: str


@attrs.frozen
class LoginAcknowledged(Message):
    pass


@attrs.frozen
class Kick(Message):
    reason: str
    key: str | None = None
    """The translation key, when the reason was one; it is then what gets sent."""


@attrs.frozen
class KeepAlive(Message):
    """Both ways: the client echoes it."""

    id: int


@attrs.frozen
class Ping(Message):
    id: int


@attrs.frozen
class Pong(Message):
    id: int


@attrs.frozen
class PingRequest(Message):
    """Ours, in play. Vanilla answers it at once, ahead of what was sent before it."""

    id: int


@attrs.frozen
class PingResponse(Message):
    id: int


@attrs.frozen
class PluginMessage(Message):
    """Both ways."""

    channel: str
    data: bytes


@attrs.frozen
class ClientSettings(Message):
    view_distance: int
    locale: str = "en_us"


@attrs.frozen
class KnownPacks(Message):
    """Both ways: (namespace, id, version) of the data packs on offer, or those we have."""

    packs: tuple[tuple[str, str, str], ...]


Registry = Mapping[str, Any]
"""Entry name to its NBT value (None if left to a known pack), in id order."""


@attrs.frozen
class Registries(Message):
    """Some registries by name. Sending it makes as many packets as the version needs."""

    registries: Mapping[str, Registry]


@attrs.frozen
class Tags(Message):
    tags: Mapping[str, Mapping[str, tuple[int, ...]]]
    """Registry ("block") to tag ("logs") to ids."""


@attrs.frozen
class FeatureFlags(Message):
    features: tuple[str, ...]


@attrs.frozen
class FinishConfiguration(Message):
    """Both ways."""


@attrs.frozen
class StartConfiguration(Message):
    pass


@attrs.frozen
class ConfigurationAcknowledged(Message):
    pass


@attrs.frozen
class ResourcePack(Message):
    id: UUID | None
    url: str
    hash: str = ""
    required: bool = False


class PackResult(enum.IntEnum):
    """A result that a version lacks is not sent."""

    LOADED = 0
    DECLINED = 1
    FAILED_DOWNLOAD = 2
    ACCEPTED = 3
    DOWNLOADED = 4
    INVALID_URL = 5
    FAILED_RELOAD = 6
    DISCARDED = 7


@attrs.frozen
class ResourcePackStatus(Message):
    id: UUID | None
    result: PackResult


@attrs.frozen
class StoreCookie(Message):
    key: str
    value: bytes


@attrs.frozen
class CookieRequest(Message):
    key: str


@attrs.frozen
class CookieResponse(Message):
    key: str
    value: bytes | None


@attrs.frozen
class Transfer(Message):
    host: str
    port: int


@attrs.frozen
class ShowDialog(Message):
    dialog: Mapping[str, Any] | int
    """Its NBT, or its id in the dialog registry."""


@attrs.frozen
class ClearDialog(Message):
    pass


@attrs.frozen
class DialogAnswer(Message):
    id: str
    payload: Any = None


@attrs.frozen
class CodeOfConduct(Message):
    text: str


@attrs.frozen
class AcceptCodeOfConduct(Message):
    pass
