"""Chat and commands."""

from collections.abc import Mapping
from typing import Any

from actors.protocol import messages as m
from actors.protocol.adapters.base import CLIENT, SERVER, Packets, plain, reads, writes
from actors.protocol.adapters.context import UNKNOWN, Context
from actors.protocol.codec.scalars import Fields
from actors.protocol.releases import V1_20_5
from actors.protocol.text import render_parsed

_ROOT, _LITERAL, _ARGUMENT = range(3)
# `CommandNode` does not keep the properties of parsers, so each is sent with its laxest.
_UNBOUNDED = {"flags": {"unused": 0, "min_present": 0, "max_present": 0}}
_PARSER_PROPERTIES: Mapping[str | None, Any] = {
    **{f"brigadier:{kind}": _UNBOUNDED for kind in ("float", "double", "integer", "long")},
    "brigadier:string": "GREEDY_PHRASE",
    "minecraft:entity": {"unused": 0, "onlyAllowPlayers": 0, "onlyAllowEntities": 0},
    "minecraft:score_holder": {"unused": 0, "allowMultiple": 1},
    "minecraft:time": {"min": 0},
}

PLAIN = (
    plain(SERVER, m.ResetChat, "reset_chat"),
    plain(CLIENT, m.ChatAck, "message_acknowledgement", offset="count"),
    plain(
        CLIENT,
        m.ChatSession,
        "chat_session_update",
        id="sessionUUID",
        expires_at="expireTime",
        public_key="publicKey",
        key_signature="signature",
    ),
)


@reads(SERVER, "system_chat")
def read_system_chat(fields: Fields, context: Context) -> m.SystemChat:
    content = fields["content"]
    key, arguments = context.key_of(content), context.arguments_of(content)
    overlay = fields["isActionBar"]
    spans = () if overlay else context.spans_of(content)
    return m.SystemChat(context.text_of(content), overlay, key, arguments, spans=spans)


@reads(SERVER, "action_bar")
def read_action_bar(fields: Fields, context: Context) -> m.SystemChat:
    text = fields["text"]
    return m.SystemChat(context.text_of(text), True, context.key_of(text), action_bar=True)


@writes(SERVER, m.SystemChat)
def write_system_chat(message: m.SystemChat, context: Context) -> Packets:
    content = context.component(message.text, message.key, message.spans)
    if message.action_bar:
        yield "action_bar", {"text": content}
    else:
        yield "system_chat", {"content": content, "isActionBar": message.overlay}


@reads(SERVER, "player_chat")
def read_player_chat(fields: Fields, context: Context) -> m.PlayerChat:
    # The signed text is what the player typed; the unsigned one has a plugin's decorations.
    text = render_parsed(fields["plainMessage"], {})
    shown = fields["unsignedChatContent"]
    if not text and shown is not None:
        text = context.text_of(shown)
    return m.PlayerChat(
        sender=fields["senderUuid"],
        sender_name=context.text_of(fields["networkName"]),
        text=text,
        type=_chat_type(fields["type"], context),
        signature=fields["signature"],
        index=fields["index"],
        global_index=fields.get("globalIndex", 0),
        timestamp=fields["timestamp"],
        salt=fields["salt"],
        spans=() if shown is None else context.spans_of(shown),
    )


@reads(SERVER, "profileless_chat")
def read_profileless_chat(fields: Fields, context: Context) -> m.PlayerChat:
    name, text = context.text_of(fields["name"]), context.text_of(fields["message"])
    spans, name_spans = context.spans_of(fields["message"]), context.spans_of(fields["name"])
    kind = _chat_type(fields["type"], context)
    return m.PlayerChat(None, name, text, kind, spans=spans, name_spans=name_spans)


def _chat_type(holder: int | Fields, context: Context) -> str:
    return context.name_of("chat_type", holder) if isinstance(holder, int) else UNKNOWN


@writes(SERVER, m.PlayerChat)
def write_player_chat(message: m.PlayerChat, context: Context) -> Packets:
    kind = context.id_of("chat_type", message.type)
    name = context.component(message.sender_name, spans=message.name_spans)
    if message.sender is None:
        text = context.component(message.text, spans=message.spans)
        yield "profileless_chat", {"message": text, "type": kind, "name": name}
        return
    fields = {
        "globalIndex": message.global_index,
        "senderUuid": message.sender,
        "index": message.index,
        "signature": message.signature,
        "plainMessage": message.text,
        "timestamp": message.timestamp,
        "salt": message.salt,
        "previousMessages": [],
        "filterType": 0,
        "type": kind,
        "networkName": name,
    }
    yield "player_chat", fields


@reads(SERVER, "server_data")
def read_secure_chat(fields: Fields, context: Context) -> m.SecureChatEnforced | None:
    return m.SecureChatEnforced() if fields.get("enforcesSecureChat") else None


@writes(SERVER, m.SecureChatEnforced)
def write_secure_chat(message: m.SecureChatEnforced, context: Context) -> Packets:
    if context.protocol < V1_20_5:
        yield "server_data", {"motd": context.component(""), "enforcesSecureChat": True}


@reads(SERVER, "declare_commands")
def read_commands(fields: Fields, context: Context) -> m.Commands:
    nodes = tuple(map(_read_node, fields["nodes"]))
    links = {fields["rootIndex"]}.union(*((*node.children, node.redirect or 0) for node in nodes))
    if not all(0 <= link < len(nodes) for link in links):
        raise ValueError("the command tree refers to a node that it lacks")
    return m.Commands(nodes, fields["rootIndex"])


def _read_node(node: Fields) -> m.CommandNode:
    extra = node["extraNodeData"] or {}
    return m.CommandNode(
        name=extra.get("name"),
        parser=extra["parser"].name if "parser" in extra else None,
        children=tuple(node["children"]),
        redirect=node["redirectNode"],
        executable=bool(node["flags"]["has_command"]),
    )


@writes(SERVER, m.Commands)
def write_commands(message: m.Commands, context: Context) -> Packets:
    yield "declare_commands", {"nodes": list(map(_node, message.nodes)), "rootIndex": message.root}


def _node(node: m.CommandNode) -> Fields:
    flags = {
        **dict.fromkeys(("unused", "allows_restricted", "has_custom_suggestions"), 0),
        "has_redirect_node": node.redirect is not None,
        "has_command": node.executable,
        "command_node_type": _ROOT if node.name is None else _ARGUMENT if node.parser else _LITERAL,
    }
    properties = _PARSER_PROPERTIES.get(node.parser)
    return {
        "flags": flags,
        "children": node.children,
        "redirectNode": node.redirect,
        "extraNodeData": {"name": node.name, "parser": node.parser, "properties": properties},
    }


@reads(CLIENT, "chat_message")
def read_chat_message(fields: Fields, context: Context) -> m.ChatMessage:
    signed = fields["timestamp"], fields["salt"], fields["signature"]
    return m.ChatMessage(fields["message"], *signed, _read_last_seen(fields["offset"], fields))


@writes(CLIENT, m.ChatMessage)
def write_chat_message(message: m.ChatMessage, context: Context) -> Packets:
    fields = {
        "message": message.text,
        "timestamp": message.timestamp,
        "salt": message.salt,
        "signature": message.signature,
    }
    yield "chat_message", fields | _last_seen(message.last_seen)


@reads(CLIENT, "chat_command", "chat_command_signed")
def read_chat_command(fields: Fields, context: Context) -> m.ChatCommand:
    if "timestamp" not in fields:
        return m.ChatCommand(fields["command"])
    return m.ChatCommand(
        fields["command"],
        fields["timestamp"],
        fields["salt"],
        tuple((item["argumentName"], item["signature"]) for item in fields["argumentSignatures"]),
        _read_last_seen(fields["messageCount"], fields),
    )


@writes(CLIENT, m.ChatCommand)
def write_chat_command(message: m.ChatCommand, context: Context) -> Packets:
    signed = context.protocol >= V1_20_5 and message.last_seen is not None
    fields = {
        "command": message.command,
        "timestamp": message.timestamp,
        "salt": message.salt,
        "argumentSignatures": [
            {"argumentName": name, "signature": signature} for name, signature in message.signatures
        ],
    }
    name = "chat_command_signed" if signed else "chat_command"
    yield name, fields | _last_seen(message.last_seen or m.LastSeen())


def _read_last_seen(offset: int, fields: Fields) -> m.LastSeen:
    acknowledged = int.from_bytes(fields["acknowledged"], "little")
    return m.LastSeen(offset, acknowledged, fields.get("checksum", 0))


def _last_seen(seen: m.LastSeen) -> Fields:
    return {
        "offset": seen.offset,
        "messageCount": seen.offset,
        "acknowledged": seen.acknowledged.to_bytes(3, "little"),
        "checksum": seen.checksum,
    }
