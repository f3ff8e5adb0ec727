"""Writing what is said to the event log, under the name of whoever really said it."""

import re
from collections import deque
from collections.abc import Callable
from itertools import groupby
from uuid import UUID

import attrs
import trio

from actors.events import Clickable, Event, EventKind, EventLog, one_line
from actors.protocol.messages import PlayerChat, PlayerInfo, PlayersLeft, SystemChat

UNVERIFIED = "unverified"
"""The channel of a line that only claims a speaker. A command block or plugin can claim anyone."""
ECHO_MEMORY_SECONDS = 15.0
MOST_PLAYERS = 20_000

_CLAIM = re.compile(r"<([^<>\s]{1,32})> (.*)", re.DOTALL)
_CHANNELS = {
    "msg_command_incoming": "whisper",
    "msg_command_outgoing": "whisper",
    "team_msg_command_incoming": "team",
    "team_msg_command_outgoing": "team",
    "emote_command": "emote",
}


@attrs.define(eq=False)
class Echo:
    """A piece that we sent, and whether the server has shown it since."""

    text: str
    sent_at: float
    heard: bool = False


class Hearing:
    def __init__(
        self, events: EventLog, name: str, uuid: UUID, redact: Callable[[str], str]
    ) -> None:
        self._events = events
        self._name = name
        self._uuid = uuid
        self._redact = redact
        self._players: dict[UUID, str] = {}
        self._echoes: deque[Echo] = deque(maxlen=32)
        self._our_name = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        # Chinese has no spaces, so only ASCII letters around the name make it another word.
        self._mention = re.compile(self._our_name.pattern, re.IGNORECASE | re.ASCII)

    def expect(self, piece: str) -> Echo:
        self._echoes.append(Echo(piece, trio.current_time()))
        return self._echoes[-1]

    def forget_players(self) -> None:
        self._players.clear()

    def note_players(self, message: PlayerInfo | PlayersLeft) -> None:
        if isinstance(message, PlayersLeft):
            for uuid in message.uuids:
                self._players.pop(uuid, None)
            return
        for entry in message.entries:
            if entry.name and len(self._players) < MOST_PLAYERS:
                self._players[entry.uuid] = entry.name

    def hear_player(self, chat: PlayerChat) -> Event:
        channel = _CHANNELS.get(chat.type, "public")
        if chat.sender == self._uuid:
            if channel == "public":
                self._tick_off(lambda piece: piece in chat.text)
            return self._log_chat(chat, self._name, chat.text, channel, own=True)
        whisper = channel == "whisper"
        if chat.sender is not None and chat.sender in self._players:
            who = self._players[chat.sender]
            return self._log_chat(
                chat, who, chat.text, channel, sender=chat.sender, whisper=whisper
            )
        # An outgoing whisper is ours whoever is named, and plugins put whole lines in the text.
        own = chat.type.endswith("_outgoing") or (
            chat.sender is None and self._is_echo(f"{chat.sender_name} {chat.text}")
        )
        who = chat.sender_name or "?"
        return self._log_chat(chat, who, chat.text, UNVERIFIED, own=own, whisper=whisper)

    def hear_system(self, chat: SystemChat) -> Event | None:
        if chat.overlay or not chat.text.strip():
            return None
        claim = _CLAIM.fullmatch(chat.text)
        if claim and claim[1] == self._name:
            self._tick_off(lambda piece: piece == claim[2])
            return self._log_chat(chat, self._name, claim[2], UNVERIFIED, own=True)
        if claim and claim[1] in self._players.values():
            return self._log_chat(chat, claim[1], claim[2], UNVERIFIED)
        own = not claim and self._is_echo(chat.text)
        return self._events.add(
            EventKind.SYSTEM, self._redact(chat.text), own=own, clickable=self._clickable(chat)
        )

    def _is_echo(self, line: str) -> bool:
        """Whether `line` is our name, in whatever decoration, and then a piece that we sent."""
        line = line.rstrip()
        return self._tick_off(
            lambda piece: line.endswith(f" {piece}") and self._names_us(line[: -len(piece)])
        )

    def _names_us(self, heading: str) -> bool:
        others = set(self._players.values()) - {self._name}
        return bool(self._our_name.search(heading)) and others.isdisjoint(re.split(r"\W+", heading))

    def _tick_off(self, matches: Callable[[str], bool]) -> bool:
        oldest = trio.current_time() - ECHO_MEMORY_SECONDS
        waiting = [echo for echo in self._echoes if not echo.heard and echo.sent_at >= oldest]
        matching = [echo for echo in waiting if matches(echo.text)]
        if matching:
            max(matching, key=lambda echo: (len(echo.text), echo.sent_at)).heard = True
        return bool(matching)

    def _log_chat(
        self,
        chat: PlayerChat | SystemChat,
        who: str,
        text: str,
        channel: str,
        *,
        own: bool = False,
        sender: UUID | None = None,
        whisper: bool = False,
    ) -> Event:
        return self._events.add(
            EventKind.CHAT,
            f"<{who}> {self._redact(text)}",
            who=who,
            channel=channel,
            own=own,
            sender=sender,
            addressed=not own and (whisper or bool(self._mention.search(text))),
            clickable=self._clickable(chat),
        )

    def _clickable(self, chat: PlayerChat | SystemChat) -> list[Clickable]:
        found = []
        for (command, runs), spans in groupby(chat.spans, lambda span: (span.command, span.runs)):
            label = one_line(self._redact("".join(span.text for span in spans)), 80).strip()
            if command and label and self._redact(command) == command:
                found.append(Clickable(label, command, runs))
        return found
