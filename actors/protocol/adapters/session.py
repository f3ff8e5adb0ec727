"""Handshake, status, login and configuration, and what configuration shares with play."""

from uuid import UUID

from actors.game.names import with_namespace, without_namespace
from actors.protocol import messages as m
from actors.protocol.adapters import registries
from actors.protocol.adapters.base import CLIENT, SERVER, Packets, plain, reads, writes
from actors.protocol.adapters.context import Context
from actors.protocol.codec.scalars import Fields
from actors.protocol.releases import V1_20_2, V1_20_3, V1_20_5
from actors.protocol.states import State

_NIL = UUID(int=0)
_ALL_SKIN_PARTS = 0x7F
_RIGHT_HANDED = 1

PLAIN = (
    plain(CLIENT, m.StatusRequest, "ping_start"),
    plain(SERVER, m.StatusResponse, "server_info", json="response"),
    plain(
        CLIENT,
        m.EncryptionResponse,
        "encryption_begin",
        shared_secret="sharedSecret",
        verify_token="verifyToken",
    ),
    plain(SERVER, m.SetCompression, "compress", threshold="threshold"),
    plain(
        SERVER,
        m.LoginPluginRequest,
        "login_plugin_request",
        id="messageId",
        channel="channel",
        data="data",
    ),
    plain(CLIENT, m.LoginPluginResponse, "login_plugin_response", id="messageId", data="data"),
    plain(CLIENT, m.LoginAcknowledged, "login_acknowledged"),
    plain(SERVER, m.Ping, "ping", id="id"),
    plain(CLIENT, m.Pong, "pong", id="id"),
    plain(CLIENT, m.PingRequest, "ping_request", id="id"),
    plain(SERVER, m.PingResponse, "ping_response", id="id"),
    plain(SERVER, m.StartConfiguration, "start_configuration"),
    plain(CLIENT, m.ConfigurationAcknowledged, "configuration_acknowledged"),
    plain(SERVER, m.StoreCookie, "store_cookie", key="key", value="value"),
    plain(SERVER, m.CookieRequest, "cookie_request", key="cookie"),
    plain(CLIENT, m.CookieResponse, "cookie_response", key="key", value="value"),
    plain(SERVER, m.Transfer, "transfer", host="host", port="port"),
    plain(SERVER, m.ClearDialog, "clear_dialog"),
    plain(CLIENT, m.DialogAnswer, "custom_click_action", id="id", payload="nbt"),
    plain(SERVER, m.CodeOfConduct, "code_of_conduct", text="contents"),
    plain(CLIENT, m.AcceptCodeOfConduct, "accept_code_of_conduct"),
    *(
        adapters
        for side in (CLIENT, SERVER)
        for adapters in (
            plain(side, m.StatusPing, "status.ping", token="time"),
            plain(side, m.KeepAlive, "keep_alive", id="keepAliveId"),
            plain(side, m.PluginMessage, "custom_payload", channel="channel", data="data"),
            plain(side, m.FinishConfiguration, "finish_configuration"),
        )
    ),
)


@reads(CLIENT, "set_protocol")
def read_handshake(fields: Fields, context: Context) -> m.Handshake:
    address = fields["serverHost"], fields["serverPort"]
    return m.Handshake(fields["protocolVersion"], *address, m.Intent(fields["nextState"]))


@writes(CLIENT, m.Handshake)
def write_handshake(message: m.Handshake, context: Context) -> Packets:
    address = {"serverHost": message.host, "serverPort": message.port}
    yield (
        "set_protocol",
        {"protocolVersion": message.protocol, "nextState": message.intent} | address,
    )


@reads(CLIENT, "login_start")
def read_login_start(fields: Fields, context: Context) -> m.LoginStart:
    return m.LoginStart(fields["username"], fields["playerUUID"])


@writes(CLIENT, m.LoginStart)
def write_login_start(message: m.LoginStart, context: Context) -> Packets:
    absent = _NIL if context.protocol >= V1_20_2 else None
    yield "login_start", {"username": message.name, "playerUUID": message.uuid or absent}


@reads(SERVER, "encryption_begin")
def read_encryption_request(fields: Fields, context: Context) -> m.EncryptionRequest:
    keys = fields["serverId"], fields["publicKey"], fields["verifyToken"]
    return m.EncryptionRequest(*keys, fields.get("shouldAuthenticate", True))


@writes(SERVER, m.EncryptionRequest)
def write_encryption_request(message: m.EncryptionRequest, context: Context) -> Packets:
    fields = {
        "serverId": message.server_id,
        "publicKey": message.public_key,
        "verifyToken": message.verify_token,
        "shouldAuthenticate": message.authenticate,
    }
    yield "encryption_begin", fields


@reads(SERVER, "success", until="username")
def read_login_success(fields: Fields, context: Context) -> m.LoginSuccess:
    return m.LoginSuccess(fields["uuid"], fields["username"])


@writes(SERVER, m.LoginSuccess)
def write_login_success(message: m.LoginSuccess, context: Context) -> Packets:
    unused: Fields = {"properties": [], "strictErrorHandling": False, "sessionId": _NIL}
    yield "success", {"uuid": message.uuid, "username": message.name} | unused


@reads(SERVER, "disconnect", "kick_disconnect")
def read_kick(fields: Fields, context: Context) -> m.Kick:
    return m.Kick(context.text_of(fields["reason"]), context.key_of(fields["reason"]))


@writes(SERVER, m.Kick)
def write_kick(message: m.Kick, context: Context) -> Packets:
    name = "kick_disconnect" if context.state is State.PLAY else "disconnect"
    yield name, {"reason": context.component(message.reason, message.key)}


@reads(CLIENT, "settings")
def read_settings(fields: Fields, context: Context) -> m.ClientSettings:
    return m.ClientSettings(fields["viewDistance"], fields["locale"])


@writes(CLIENT, m.ClientSettings)
def write_settings(message: m.ClientSettings, context: Context) -> Packets:
    fields = {
        "locale": message.locale,
        "viewDistance": message.view_distance,
        "chatFlags": 0,
        "chatColors": True,
        "skinParts": _ALL_SKIN_PARTS,
        "mainHand": _RIGHT_HANDED,
        "enableTextFiltering": False,
        "enableServerListing": True,
        "particleStatus": "minimal",
    }
    yield "settings", fields


def _read_known_packs(fields: Fields, context: Context) -> m.KnownPacks:
    packs = fields["packs"]
    return m.KnownPacks(tuple((pack["namespace"], pack["id"], pack["version"]) for pack in packs))


def _write_known_packs(message: m.KnownPacks, context: Context) -> Packets:
    packs = [dict(zip(("namespace", "id", "version"), pack, strict=True)) for pack in message.packs]
    yield "select_known_packs", {"packs": packs}


read_offered_packs = reads(SERVER, "select_known_packs")(_read_known_packs)
read_owned_packs = reads(CLIENT, "select_known_packs")(_read_known_packs)
write_offered_packs = writes(SERVER, m.KnownPacks)(_write_known_packs)
write_owned_packs = writes(CLIENT, m.KnownPacks)(_write_known_packs)


@reads(SERVER, "registry_data")
def read_registries(fields: Fields, context: Context) -> m.Registries:
    if "codec" in fields:
        return m.Registries(registries.from_codec(fields["codec"]))
    entries = {without_namespace(entry["key"]): entry["value"] for entry in fields["entries"]}
    return m.Registries({without_namespace(fields["id"]): entries})


@writes(SERVER, m.Registries)
def write_registries(message: m.Registries, context: Context) -> Packets:
    if context.protocol < V1_20_5:
        yield "registry_data", {"codec": registries.to_codec(message.registries)}
        return
    for name, registry in message.registries.items():
        entries = [{"key": with_namespace(key), "value": value} for key, value in registry.items()]
        yield "registry_data", {"id": with_namespace(name), "entries": entries}


@reads(SERVER, "tags")
def read_tags(fields: Fields, context: Context) -> m.Tags:
    tags = {
        without_namespace(group["tagType"]): {
            without_namespace(tag["tagName"]): tuple(tag["entries"]) for tag in group["tags"]
        }
        for group in fields["tags"]
    }
    return m.Tags(tags)


@writes(SERVER, m.Tags)
def write_tags(message: m.Tags, context: Context) -> Packets:
    groups = [
        {
            "tagType": with_namespace(registry),
            "tags": [{"tagName": with_namespace(tag), "entries": ids} for tag, ids in tags.items()],
        }
        for registry, tags in message.tags.items()
    ]
    yield "tags", {"tags": groups}


@reads(SERVER, "feature_flags")
def read_feature_flags(fields: Fields, context: Context) -> m.FeatureFlags:
    return m.FeatureFlags(tuple(map(without_namespace, fields["features"])))


@writes(SERVER, m.FeatureFlags)
def write_feature_flags(message: m.FeatureFlags, context: Context) -> Packets:
    yield "feature_flags", {"features": list(map(with_namespace, message.features))}


@reads(SERVER, "resource_pack_send", "add_resource_pack", until="forced")
def read_resource_pack(fields: Fields, context: Context) -> m.ResourcePack:
    return m.ResourcePack(fields.get("uuid"), fields["url"], fields["hash"], fields["forced"])


@writes(SERVER, m.ResourcePack)
def write_resource_pack(message: m.ResourcePack, context: Context) -> Packets:
    name = "add_resource_pack" if context.protocol >= V1_20_3 else "resource_pack_send"
    source = {"url": message.url, "hash": message.hash}
    yield name, {"uuid": message.id or _NIL, "forced": message.required} | source


@reads(CLIENT, "resource_pack_receive")
def read_pack_status(fields: Fields, context: Context) -> m.ResourcePackStatus:
    return m.ResourcePackStatus(fields.get("uuid"), m.PackResult(fields["result"]))


@writes(CLIENT, m.ResourcePackStatus)
def write_pack_status(message: m.ResourcePackStatus, context: Context) -> Packets:
    if context.protocol >= V1_20_3 or message.result <= m.PackResult.ACCEPTED:
        yield "resource_pack_receive", {"uuid": message.id or _NIL, "result": message.result}


@reads(SERVER, "show_dialog")
def read_dialog(fields: Fields, context: Context) -> m.ShowDialog:
    dialog = fields["dialog"]
    if context.state is State.PLAY:
        if isinstance(dialog, int):
            return m.ShowDialog(dialog)
        dialog = dialog["inline"]
    if not isinstance(dialog, dict):
        raise TypeError("a dialog must be a compound")
    return m.ShowDialog(dialog)


@writes(SERVER, m.ShowDialog)
def write_dialog(message: m.ShowDialog, context: Context) -> Packets:
    by_id = isinstance(message.dialog, int)
    if by_id and context.state is not State.PLAY:
        raise ValueError("a dialog can be given by id only in play")
    bare_value = by_id or context.state is not State.PLAY
    yield "show_dialog", {"dialog": message.dialog if bare_value else {"inline": message.dialog}}
