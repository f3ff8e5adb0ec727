"""Writing what is said to the event log, under the name of whoever really said it."""

import re
from collections import deque
from collections.abc import Callable
from itertools import groupby
from types import MappingProxyType
from uuid import UUID

import attrs
import trio

from actors.connection.chat.lines import Line, Players
from actors.connection.chat.patterns import SENT
from actors.connection.chat.speech import TELEPORT_REQUEST, Speech, attributed, recognise
from actors.connection.context import Context
from actors.events import Clickable, Event, EventKind, one_line, same_player
from actors.protocol.messages import PlayerChat, PlayerInfo, PlayersLeft, Span, SystemChat

UNVERIFIED = "unverified"
"""The channel of a line that only claims a speaker. A command block or plugin can claim anyone."""
ECHO_MEMORY_SECONDS = 15.0
MOST_PLAYERS = 20_000

_NPC_UUID_VERSION = 2
_LEAST_ALIKE = 4
_TYPES = MappingProxyType(
    {
        **dict.fromkeys(("chat", "say_command"), "public"),
        **dict.fromkeys(("msg_command_incoming", "msg_command_outgoing"), "whisper"),
        **dict.fromkeys(("team_msg_command_incoming", "team_msg_command_outgoing"), "team"),
        "emote_command": "emote",
    }
)
_KEYS = MappingProxyType(
    {
        **dict.fromkeys(("chat.type.text", "chat.type.announcement"), "public"),
        **dict.fromkeys(("chat.type.team.text", "chat.type.team.sent"), "team"),
        "chat.type.emote": "emote",
        "commands.message.display.incoming": "whisper",
        "commands.message.display.outgoing": SENT,
    }
)
"""Their last two arguments are a player and the words."""
_NOT_SPEECH = ("death.", "multiplayer.", "command.", "commands.", "chat.type.")


@attrs.define(eq=False)
class Echo:
    """A piece that we sent, and whether the server has shown it since."""

    text: str = attrs.field(repr=False)
    to: str | None
    sent_at: float
    heard: bool = False


class Hearing:
    def __init__(self, context: Context, name: str, uuid: UUID) -> None:
        self._context = context
        self._events = context.events
        self._owner = context.owner_check
        self._name = name
        self._uuid = uuid
        self._accounts: dict[UUID, str] = {}
        self._players = Players(name, self._accounts, context.tab_name)
        self._echoes: deque[Echo] = deque(maxlen=32)
        # Chinese has no spaces, so only ASCII letters around the name make it another word.
        self._mention = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE | re.ASCII)
        self._owner.reset()

    def expect(self, piece: str, to: str | None = None) -> Echo:
        self._echoes.append(Echo(piece, to, trio.current_time()))
        return self._echoes[-1]

    def forget_players(self) -> None:
        self._accounts.clear()
        self._owner.reset()

    def note_players(self, message: PlayerInfo | PlayersLeft) -> None:
        if isinstance(message, PlayersLeft):
            for uuid in message.uuids:
                self._accounts.pop(uuid, None)
        elif not any(entry.name for entry in message.entries):
            return
        else:
            for entry in message.entries:
                is_person = entry.uuid.version != _NPC_UUID_VERSION
                if entry.name and is_person and len(self._accounts) < MOST_PLAYERS:
                    self._accounts[entry.uuid] = entry.name
        self._owner.note_players(self._players)

    def shown(self, text: str) -> str:
        """As the event log would have it."""
        return one_line(self._context.redact(text))

    def hear_player(self, chat: PlayerChat) -> Event | None:
        channel = _TYPES.get(chat.type, "public")
        # An outgoing whisper is ours whoever is named.
        if chat.sender == self._uuid or chat.type.endswith("_outgoing"):
            if channel in ("public", "whisper"):
                private = channel == "whisper"
                self._tick_off(lambda echo: bool(echo.to) == private and echo.text in chat.text)
            if chat.sender == self._uuid:
                return self._log(chat, self._name, chat.text, channel, own=True)
            return self._log(chat, self._name, chat.text, UNVERIFIED, own=True, claimed=channel)
        if chat.sender is not None and chat.sender in self._accounts:
            who = self._accounts[chat.sender]
            if channel != "whisper" or not same_player(who, self._events.owner):
                self._owner.overheard(chat.text)
            return self._log(chat, who, chat.text, channel, sender=chat.sender)
        if chat.type not in _TYPES or not chat.sender_name:  # The text may be the whole line.
            line = Line(chat.text, chat.spans if chat.sender is None else (), chat.type)
            if speech := recognise(line, self._players, self._context.settings.chat_patterns):
                return self._hear(chat, line, speech)
        name = chat.sender_name or "?"
        spans = chat.name_spans or (Span(name, entity=chat.sender),)
        line = Line(f"{name} {chat.text}", spans, chat.type)
        return self._hear(chat, line, attributed(line, self._players, name, chat.text, channel))

    def hear_system(self, chat: SystemChat) -> Event | None:
        if chat.overlay or not chat.text.strip():
            return None
        key, speech = chat.key or "", None
        line = Line(chat.text, chat.spans, f"system {key}".strip())
        if key in _KEYS and len(chat.arguments) > 1 and chat.text.endswith(chat.arguments[-1]):
            name, words = chat.arguments[-2:]
            speech = attributed(line, self._players, name, words, _KEYS[key])
        elif key in _KEYS or not key.startswith(_NOT_SPEECH):
            speech = recognise(line, self._players, self._context.settings.chat_patterns)
        return self._hear(chat, line, speech)

    def _hear(
        self, chat: PlayerChat | SystemChat, line: Line, speech: Speech | None
    ) -> Event | None:
        echoed = self._tick_off(lambda echo: self._is_echo(echo, line, speech))
        # Some plugins show a whisper of ours just as they show one to us.
        may_be_ours = echoed or any(
            echo.to and echo.text in line.text and self._may_be_copy(echo, speech)
            for echo in self._waiting()
        )
        if may_be_ours:
            self._owner.note_ours(line)
        elif (words := self._owner.owners_words(line, speech)) is not None:
            owner = self._events.owner or ""
            who = self._players.account_named(owner) or owner
            return self._log(chat, who, words, "whisper", paired=True) if words else None
        if speech is None:
            text, clickable = self._context.redact(line.text), self._clickable(chat)
            return self._events.add(EventKind.SYSTEM, text, own=echoed, clickable=clickable)
        own = may_be_ours or speech.sent or speech.who == self._name
        who = self._name if own else self._speaker(speech)
        event = self._log(chat, who, speech.words, UNVERIFIED, own=own, claimed=speech.channel)
        if event.addressed and speech.channel != TELEPORT_REQUEST:
            self._owner.explain(who)
        return event

    def _speaker(self, speech: Speech) -> str:
        """A nickname is the only other player's, or else the only one's whose name it is like."""
        tab_names = map(self._context.tab_name, self._accounts)
        if not speech.who.startswith("~") or sum(speech.who in each for each in tab_names) > 1:
            return speech.who
        others = set(self._accounts.values()) - {self._name}
        if len(others) > 1:
            others = {name for name in others if _is_like(speech.who[1:].lower(), name.lower())}
        return others.pop() if len(others) == 1 else speech.who

    def _is_echo(self, echo: Echo, line: Line, speech: Speech | None) -> bool:
        if speech is None:
            return self._ends_with(echo, line.text.rstrip())
        if speech.words.strip() != echo.text:
            return False
        if echo.to:
            return speech.sent and (not speech.known or speech.who.lower() == echo.to.lower())
        is_us = speech.who == self._name or speech.who.startswith("~")
        return is_us and speech.channel != "whisper"

    def _ends_with(self, echo: Echo, text: str) -> bool:
        """Whether it is the right name, in whatever decoration, and then the piece."""
        if not text.endswith(f" {echo.text}"):
            return False
        heading, name = text[: -len(echo.text)], echo.to or self._name
        if echo.to and heading.rstrip()[-1:].isalnum():  # A refusal that quotes the command.
            return False
        words = {word.lower() for word in re.split(r"[^\w.*]+", heading)}
        others = {each.lower() for each in self._accounts.values()}
        return name.lower() in words and words.isdisjoint(
            others - {name.lower(), self._name.lower()}
        )

    def _may_be_copy(self, echo: Echo, speech: Speech | None) -> bool:
        """Not if it shows that the whisper went astray."""
        if speech is None:
            return True
        is_theirs = not speech.known or speech.who.lower() == (echo.to or "").lower()
        return speech.channel == "whisper" and is_theirs and speech.words.strip() == echo.text

    def _waiting(self) -> list[Echo]:
        oldest = trio.current_time() - ECHO_MEMORY_SECONDS
        return [echo for echo in self._echoes if not echo.heard and echo.sent_at >= oldest]

    def _tick_off(self, matches: Callable[[Echo], bool]) -> bool:
        matching = list(filter(matches, self._waiting()))
        if matching:
            max(matching, key=lambda echo: (len(echo.text), echo.sent_at)).heard = True
        return bool(matching)

    def _log(
        self,
        chat: PlayerChat | SystemChat,
        who: str,
        text: str,
        channel: str,
        *,
        own: bool = False,
        sender: UUID | None = None,
        claimed: str | None = None,
        paired: bool = False,
    ) -> Event:
        to_us = (claimed or channel) in ("whisper", TELEPORT_REQUEST) or self._mention.search(text)
        who = one_line(self._context.redact(who) if claimed and not own else who, 64)
        return self._events.add(
            EventKind.CHAT,
            f"<{who}> {self._context.redact(text)}",
            who=who,
            channel=channel,
            own=own,
            sender=self._owner.owner_uuid if paired else sender,
            paired=paired,
            addressed=not own and bool(to_us),
            clickable=self._clickable(chat),
            claimed_channel=claimed,
        )

    def _clickable(self, chat: PlayerChat | SystemChat) -> list[Clickable]:
        found, redact = [], self._context.redact
        for (command, runs), spans in groupby(chat.spans, lambda span: (span.command, span.runs)):
            label = one_line(redact("".join(span.text for span in spans)), 80).strip()
            if command and label and redact(command) == command:
                found.append(Clickable(label, command, runs))
        return found


def _is_like(nickname: str, name: str) -> bool:
    """Whether one has all of the other, or starts with all but its last letter."""
    short, long = sorted((nickname, name), key=len)
    return len(short) >= _LEAST_ALIKE and (
        short in long or long.startswith(short[: max(len(short) - 1, _LEAST_ALIKE)])
    )
