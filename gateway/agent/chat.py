"""Answering in the language and the channel in which we were spoken to."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import NoReturn

import attrs
import trio

from actors import Event, Reason, one_line
from gateway.agent.phrases import CHINESE_REASONS, Phrase, Words
from gateway.agent.sentences import is_chinese
from gateway.calls.results import Reply
from gateway.calls.tool import Result

CallTool = Callable[[str, Mapping[str, object]], Awaitable[Reply]]

LONGEST_ANSWER = 600
_MOST_WAITING = 32
_OPEN_CHANNELS = ("public", "emote", "discord")

logger = logging.getLogger(__name__)


@attrs.frozen
class Asker:
    name: str
    private: bool = False
    chinese: bool = False

    @classmethod
    def of(cls, event: Event) -> "Asker":
        private = (event.claimed_channel or event.channel) not in _OPEN_CHANNELS
        return cls(event.who or "", private, is_chinese(event.words))

    def wording(self, phrase: Phrase, **values: object) -> str:
        return self.reading(phrase.words(**values))

    def reading(self, words: Words) -> str:
        return words.chinese if self.chinese else words.english

    def cause(self, result: Result) -> str:
        why = one_line(str(result.get("why")), 200)
        gist = CHINESE_REASONS.get(result.get("reason", ""), "出了问题")
        return f"{gist}（{why}）" if self.chinese else why


class ChatSender:
    """Chat is paced, so nobody waits for it. With 32 answers waiting, the next is only logged."""

    def __init__(self, call: CallTool) -> None:
        self._call = call
        self._send, self._waiting = trio.open_memory_channel[tuple[Asker, str]](_MOST_WAITING)

    def tell(self, asker: Asker, phrase: Phrase, **values: object) -> None:
        self.say(asker, asker.wording(phrase, **values))

    def say(self, asker: Asker, text: str) -> None:
        line = one_line(" ".join(text.replace("§", "").split()), LONGEST_ANSWER)
        try:
            self._send.send_nowait((asker, line))
        except trio.WouldBlock:
            logger.warning("too much to say; left out: %s", line)

    async def run(self) -> NoReturn:
        while True:
            asker, line = await self._waiting.receive()
            if asker.private and not await self._whisper(asker.name, line):
                await self._speak(asker.wording(Phrase.NO_WHISPER))
            elif not asker.private:
                await self._speak(line.lstrip("/ "))

    async def _speak(self, line: str) -> None:
        reply = await self._call("mc_say", {"message": line})
        if reply.is_error:
            logger.warning("could not speak: %s", reply.fields["why"])

    async def _whisper(self, name: str, line: str) -> bool:
        """False if we may not."""
        reply = await self._call("mc_say", {"message": line, "to": name})
        if reply.is_error:
            logger.warning("could not whisper: %s", reply.fields["why"])
        return not reply.is_error or reply.fields.get("reason") == Reason.UNCONFIRMED
