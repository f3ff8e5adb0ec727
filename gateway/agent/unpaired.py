"""Telling the owner why a line in their name was not obeyed, and what to do."""

import logging
from collections.abc import Callable

from actors import BodyError
from gateway.agent.chat import Asker, ChatSender
from gateway.agent.phrases import Phrase
from gateway.agent.rate_limit import RateLimit
from gateway.session.session import Session
from gateway.session.whispering import check_may_whisper

_IN_PUBLIC_EACH_SECONDS = 300

logger = logging.getLogger(__name__)


class Unpaired:
    """Anyone can write such a line, so the answers are few. `show` reaches the operator alone."""

    def __init__(
        self, session: Session, sender: ChatSender, show: Callable[[str], None] | None
    ) -> None:
        self._session, self._sender, self._show = session, sender, show
        self._in_public = RateLimit(1, _IN_PUBLIC_EACH_SECONDS)
        self._in_private = RateLimit(2, _IN_PUBLIC_EACH_SECONDS)

    async def explain(self, asker: Asker, *, whispered: bool) -> None:
        pairing, owner = self._session.bot.pairing, self._session.environment.owner or ""
        if pairing.paired and not whispered:
            if self._in_private.left:
                self._in_private.spend()
                self._sender.tell(Asker(owner, True, asker.chinese), Phrase.WHISPER_ORDERS)
            return
        try:
            await check_may_whisper(self._session)
            if not await pairing.offer_code():
                return
        except BodyError as error:
            if not self._in_public.left:
                return
            self._in_public.spend()
            logger.warning("could not whisper a pairing code: %s", error.why)
            phrase = Phrase.CODE_ON_TERMINAL if self._show else Phrase.CANNOT_PAIR
            self._sender.tell(Asker(owner, False, asker.chinese), phrase, owner=owner)
        if self._show and self._session.bot.connection.online:
            self._show(f"To pair, {owner} can whisper this to me: {await pairing.show_code()}")
