"""Deciding whether a line that the server does not attribute is the owner's.

A stranger chooses their message and their nickname, and many lines begin with a nickname. So they
can make the server send any text at all, and text proves nothing. Nor does a suggested
"/msg Name", which a plugin may build from the nickname. Two things are beyond them: a hover that
holds the sender's UUID, and a code. A line counts if it has the pinned form and one of those.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from uuid import UUID

import attrs
from attrs.validators import instance_of, min_len

from actors.connection.chat.codes import LENGTH, Code, Codes, resembles_code
from actors.connection.chat.lines import WHISPER_COMMAND, Line, Players
from actors.connection.chat.speech import Speech
from actors.events import EventKind, EventLog, same_player

PAIRING = "pairing"
"""The topic of its events."""
_CLOCK = re.compile(r"\d\d:\d\d(:\d\d)?")


@attrs.frozen
class Form:
    """How the owner's whispers begin."""

    kind: str = attrs.field(validator=instance_of(str))
    heading: str = attrs.field(validator=min_len(1))
    marks: tuple[tuple[int, str], ...]
    """The heading in stretches: the length of each, and whom its hover and its click name."""
    proves: bool = attrs.field(validator=instance_of(bool))
    """The marks hold the owner's UUID, so no code is needed."""
    whispered: bool
    """The code that pinned it was, so later ones may be."""

    def fits(self, line: Line) -> bool:
        return (self.kind, self.heading, self.marks) == _start_of(line, len(self.heading))


def _start_of(line: Line, length: int) -> tuple[str, str, tuple[tuple[int, str], ...]]:
    heading = _CLOCK.sub(lambda clock: re.sub(r"\d", "0", clock[0]), line.text[:length])
    each_letter = []
    for start, end, span in line.marks():
        click = WHISPER_COMMAND.fullmatch(span.command)
        mark = f"{span.entity or ''} {click['to'] if click else ''}".strip()
        each_letter += [mark] * (min(end, length) - start)
    each_letter += [""] * (length - len(each_letter))
    return line.kind, heading, tuple((len(list(run)), mark) for mark, run in groupby(each_letter))


class OwnerCheck:
    """Outlives every login. Its callbacks are set by whoever stores forms and sends codes."""

    def __init__(self, events: EventLog) -> None:
        self._events = events
        self.codes = Codes()
        self.owner_uuid: UUID | None = None
        """While the owner is in the player list."""
        self.form: Callable[[], Form | None] = lambda: None
        self.on_paired: Callable[[Form], None] = lambda form: None
        self.on_missing_code: Callable[[], None] = lambda: None
        self._explained = False
        self._ours = Line("")

    def note_players(self, players: Players) -> None:
        """Whoever joins under the owner's name next must not inherit what was whispered."""
        owner = self._events.owner
        listed = (uuid for uuid, name in players.accounts.items() if same_player(name, owner))
        if (uuid := next(listed, None)) != self.owner_uuid:
            self.codes.revoke([code for code in self.codes.live if code.whispered])
        self.owner_uuid = uuid

    def reset(self) -> None:
        """Codes are for one server."""
        self.owner_uuid, self._explained = None, False
        self.codes.revoke()

    def owners_words(self, line: Line, speech: Speech | None) -> str | None:
        """What the owner said, without any code; None if the line may be anyone's."""
        form = self.form()
        if form and form.fits(line):
            return self._in_form(form, line.text[len(form.heading) :])
        if speech and speech.channel == "whisper" and not speech.sent:
            return self._pair(line, speech)
        self.overheard(line.text)
        return None

    def note_ours(self, line: Line) -> None:
        """If what we send comes back in the owner's form, their UUID in it proves nothing."""
        self._ours = line
        if (form := self.form()) and form.proves and form.fits(line):
            self.on_paired(attrs.evolve(form, proves=False))

    def overheard(self, text: str) -> None:
        """Others may have read `text`."""
        if codes := self.codes.within(text):
            self.codes.revoke(codes)
            self._note("a pairing code was seen outside the owner's whispers, and is void")

    def explain(self, who: str) -> None:
        """Say once why a line to us in the owner's name is not marked as theirs."""
        if same_player(who, self._events.owner) and not self._explained:
            self._explained = True
            why = "it is not one of their paired whispers" if self.form() else "pair with them"
            self._note(f"anyone could have written that line in the owner's name; {why}")

    def _in_form(self, form: Form, text: str) -> str | None:
        code, words = self._leading_code(text, self.codes.live)
        if code and not code.used:
            self.codes.use(code)
            self.on_paired(attrs.evolve(form, whispered=code.whispered))
        if code or form.proves:
            return words
        self.on_missing_code()
        return None

    def _pair(self, line: Line, speech: Speech) -> str | None:
        if speech.known and not same_player(speech.who, self._events.owner):
            self.overheard(line.text)
            return None
        code, words = self._leading_code(speech.words, [c for c in self.codes.live if not c.used])
        if code is None or not speech.start:
            return None
        entity = line.span_at(speech.at - 1).entity
        proves = entity is not None and entity == self.owner_uuid and speech.at <= speech.start
        self.codes.use(code)
        self.on_paired(Form(*_start_of(line, speech.start), proves, code.whispered))
        self.note_ours(self._ours)
        return words

    def _leading_code(self, text: str, codes: Sequence[Code]) -> tuple[Code | None, str]:
        """The one that `text` starts with, and the rest. A wrong one counts against them all."""
        first = re.match(r"[A-Za-z0-9]*", text.lstrip())
        word = first[0].lower() if first else ""
        for code in codes:
            if word == code.text:
                return code, text.lstrip()[LENGTH:].lstrip(" ,:，：")
        for code in codes if resembles_code(word) else ():
            code.misses += 1
        return None, text

    def _note(self, text: str) -> None:
        self._events.add(EventKind.LIFECYCLE, text, topic=PAIRING)
