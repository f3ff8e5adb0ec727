"""Chat, unsigned as on an offline server, and the kicks that guard it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from uuid import UUID

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server import commands
from actors.sim.server.records import ChatLine, Rule

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player
    from actors.sim.server.server import Server

LONGEST_MESSAGE, LONGEST_COMMAND = 256, 32767  # in UTF-16 units
SPAM_PER_MESSAGE, SPAM_LIMIT = 20, 200  # One drains away each tick.
_ILLEGAL = re.compile("[\x00-\x1f\x7f§]")
_CHECKSUMS_OF_NOTHING = (0, 1)


def say(server: Server, name: str, uuid: UUID, text: str) -> None:
    server.chat_log.append(ChatLine(server.tick, name, text))
    for listener in server.players.values():
        listener.hear(name, uuid, text)


def message(player: Player, said: m.ChatMessage) -> None:
    if _is_acceptable(player, said.text, LONGEST_MESSAGE, said.last_seen):
        say(player.server, player.name, player.uuid, said.text)
        _count_spam(player)


def command(player: Player, typed: m.ChatCommand) -> None:
    server = player.server
    roomy = server.game.version.has(Feature.UNSIGNED_COMMANDS)
    longest = LONGEST_COMMAND if roomy else LONGEST_MESSAGE
    if _is_acceptable(player, typed.command, longest, typed.last_seen or m.LastSeen()):
        server.chat_log.append(ChatLine(server.tick, player.name, f"/{typed.command}"))
        commands.run(player, typed.command)
        _count_spam(player)


def acknowledge(player: Player, ack: m.ChatAck) -> None:
    _saw_what_was_sent(player, m.LastSeen(ack.offset))


def _is_acceptable(player: Player, text: str, longest: int, seen: m.LastSeen) -> bool:
    if (length := len(text.encode("utf-16-le", "surrogatepass")) // 2) > longest:
        player.violate(Rule.CHAT, f"{length} characters; the limit is {longest}")
        reason = f"Internal Exception: the string is too long ({length} > {longest})"
        player.connection.kick_for("disconnect.genericReason", reason)
        return False
    if illegal := _ILLEGAL.search(text):
        player.violate(Rule.CHAT, f"illegal character {illegal[0]!r}")
        player.connection.kick_for("multiplayer.disconnect.illegal_characters")
        return False
    return _saw_what_was_sent(player, seen)


def _saw_what_was_sent(player: Player, seen: m.LastSeen) -> bool:
    """Only signed messages are acknowledged, and only a test can have sent one."""
    claims = seen.offset or seen.acknowledged or seen.checksum not in _CHECKSUMS_OF_NOTHING
    if claims and not player.connection.sent_signed_chat:
        player.violate(Rule.CHAT, f"acknowledged signed messages that were never sent: {seen}")
        player.connection.kick_for("multiplayer.disconnect.chat_validation_failed")
        return False
    return True


def _count_spam(player: Player) -> None:
    player.spam += SPAM_PER_MESSAGE
    if player.spam > SPAM_LIMIT and not player.server.config.op:
        player.violate(Rule.SPAM, "more than ten messages ahead of one a second")
        player.connection.kick_for("disconnect.spam")
