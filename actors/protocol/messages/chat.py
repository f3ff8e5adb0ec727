"""Chat and commands. Text components arrive rendered as plain text."""

from uuid import UUID

import attrs

from actors.protocol.messages.base import Message
from actors.protocol.text import Span as Span


@attrs.frozen
class SystemChat(Message):
    text: str
    overlay: bool = False
    key: str | None = None
    """The translation key, when the text was one."""
    arguments: tuple[str, ...] = attrs.field(default=(), eq=False, repr=False)
    """The key's, as read. They are written from `text`."""
    action_bar: bool = False
    """An overlay that travels in the action bar's own packet, as plugins send it."""
    spans: tuple[Span, ...] = attrs.field(default=(), eq=False, repr=False)
    """`text` in parts, if any has a click or a hover."""


@attrs.frozen
class PlayerChat(Message):
    sender: UUID | None
    """None when a console or command block spoke."""
    sender_name: str
    """As displayed, with whatever a plugin put around it."""
    text: str
    type: str = "chat"
    """A name in the chat_type registry, such as "msg_command_incoming"."""
    signature: bytes | None = None
    index: int = 0
    global_index: int = 0
    timestamp: int = 0
    salt: int = 0
    spans: tuple[Span, ...] = attrs.field(default=(), eq=False, repr=False)
    """The message as shown, in parts, if any has a click or a hover."""
    name_spans: tuple[Span, ...] = attrs.field(default=(), eq=False, repr=False)
    """Likewise for `sender_name`, when there is no `sender`."""


@attrs.frozen
class CommandNode:
    name: str | None
    """None for the root."""
    parser: str | None
    """None unless an argument; "minecraft:message" arguments are signed."""
    children: tuple[int, ...] = ()
    redirect: int | None = None
    executable: bool = False


@attrs.frozen
class Commands(Message):
    nodes: tuple[CommandNode, ...]
    root: int


@attrs.frozen
class SecureChatEnforced(Message):
    """Follows `JoinGame` in versions where that has no `enforces_secure_chat`."""


@attrs.frozen
class ResetChat(Message):
    pass


@attrs.frozen
class LastSeen:
    offset: int = 0
    acknowledged: int = 0
    """Twenty bits; bit 0 is the oldest entry."""
    checksum: int = 0
    """Unsigned; 0 asks the server not to check."""


@attrs.frozen
class ChatMessage(Message):
    text: str
    timestamp: int = 0
    salt: int = 0
    signature: bytes | None = None
    last_seen: LastSeen = attrs.Factory(LastSeen)


@attrs.frozen
class ChatCommand(Message):
    command: str
    """Without the slash."""
    timestamp: int = 0
    salt: int = 0
    signatures: tuple[tuple[str, bytes], ...] = ()
    last_seen: LastSeen | None = None
    """None sends the unsigned packet, which exists with `Feature.UNSIGNED_COMMANDS`."""


@attrs.frozen
class ChatSession(Message):
    id: UUID
    expires_at: int
    public_key: bytes
    key_signature: bytes


@attrs.frozen
class ChatAck(Message):
    offset: int
