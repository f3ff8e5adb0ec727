"""Pairing with the owner, for servers that do not say who sent a whisper."""

import logging
import math
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import attrs
import trio

from actors.body import BodyParts
from actors.connection import Said, Say
from actors.connection.chat.codes import FRESH_SECONDS
from actors.connection.chat.owner import PAIRING, Form, OwnerCheck
from actors.context import BotContext
from actors.events import EventKind
from actors.runtime import BodyError, Reason, Signal, off_loop
from actors.runtime.files import BrokenFile, edit_json, read_json_object
from actors.watchdog import Cause
from actors.world import World

FILE_NAME, VERSION = "pairings.json", 1
MOST_OFFERS, OFFER_GAP_SECONDS = 3, 5.0
"""That other players can bring about in the life of a fresh code, and how far apart."""
_MOST_KEPT = 200
_TO_PAIR = (
    "I can't tell who is speaking on this server, so I take no orders yet. "
    "Whisper {code} to me to pair, and tell it to nobody else."
)
_TO_ORDER = (
    "Anyone could take your name here, so I ignored a line in it. "
    "Start each whispered order with {code} and tell it to nobody else."
)
_PAIRED = "Paired. I take your orders by whisper only."
_PAIRED_WITH_CODE = (
    "Paired. Anyone could take your name here, so start each whisper with that code."
)

logger = logging.getLogger(__name__)


class Pairing:
    """Lets the owner's whispers count as theirs where a plugin rewrites chat.

    The owner whispers a code to us, which pins the form of their whispers on this world.
    """

    def __init__(
        self, context: BotContext, check: OwnerCheck, say: Callable[[Say], Awaitable[Said]]
    ) -> None:
        self._context, self._check, self._say = context, check, say
        folder = context.settings.memory_dir
        self._path = folder and folder / FILE_NAME
        self._forms: dict[str, Form] = {}
        self._unsaved: dict[str, Form] = {}
        self._offered_at = deque([-math.inf] * MOST_OFFERS, maxlen=MOST_OFFERS)
        self._code_wanted = False
        self._stirred = Signal()
        check.form, check.on_paired, check.on_missing_code = self._form, self._pin, self._want_code
        if context.settings.owner:
            context.arrivals.append(self._load)
            context.session_tasks["pairing"] = self._answer

    @property
    def paired(self) -> bool:
        """On this world."""
        return self._form() is not None

    @property
    def needs_code(self) -> bool:
        """The pinned form shows only a name, so each order must start with a code."""
        return (form := self._form()) is not None and not form.proves

    async def whisper_code(self) -> bool:
        """Whisper a code to the owner's account. True if the server showed it back.

        Raises `BodyError` unless they are in the player list, since a server may otherwise
        deliver it to whoever has a similar name or that nickname.
        """
        owner = await self._owner()
        self._check_listed()
        text = _TO_ORDER if self.needs_code else _TO_PAIR
        code = self._check.codes.issue(whispered=True)
        request = Say(text.format(code=code), to=owner, check=lambda _: self._check_listed())
        return (await self._say(request)).confirmed

    async def offer_code(self) -> bool:
        """`whisper_code`, for when anyone can bring it about. False if it is too soon for that."""
        now, (oldest, *_, last) = trio.current_time(), self._offered_at
        if now - oldest < FRESH_SECONDS or now - last < OFFER_GAP_SECONDS:
            return False
        self._offered_at.append(now)
        await self.whisper_code()
        return True

    async def show_code(self) -> str:
        """A code that is sent nowhere, for you to hand to the owner. Raises `BodyError`."""
        await self._owner()
        return self._check.codes.issue(whispered=False)

    async def forget(self) -> None:
        """Undo the pairing on this world, and void every code. Raises `BodyError`."""
        await self._owner()
        keys = self._keys()
        self._check.codes.revoke()
        for key in keys:
            self._forms.pop(key, None)
            self._unsaved.pop(key, None)
        if self._path:
            await off_loop(partial(_save, self._path, dict.fromkeys(keys)))

    async def _owner(self) -> str:
        if not (owner := self._context.settings.owner):
            raise BodyError(
                "no owner is set", reason=Reason.NOT_ALLOWED, hint="the user sets MC_OWNER"
            )
        await self._context.settled()
        return owner

    def _check_listed(self) -> None:
        if self._check.owner_uuid is None:
            raise BodyError(
                "the owner is not in the player list, so a whisper could reach somebody else",
                reason=Reason.NO_TARGET,
                hint="wait for them to join, or show a code to the user instead",
            )

    def _keys(self) -> list[str]:
        """The world's own first. A heading may hold our name as well as the owner's."""
        here, pair = self._context.whereabouts, self._context.settings.owner or ""
        pair = f"{pair} {self._context.connection().name}".lower()
        return [f"{pair} {world}" for world in (here.key, *sorted(here.names))]

    def _form(self) -> Form | None:
        if not (self._context.in_world and self._context.world.arrival.settled):
            return None
        return next(filter(None, map(self._forms.get, self._keys())), None)

    def _pin(self, form: Form) -> None:
        key = self._keys()[0]
        self._forms[key] = self._unsaved[key] = form
        self._stirred.fire()

    def _want_code(self) -> None:
        self._code_wanted = True
        self._stirred.fire()

    async def _load(self, _: World) -> None:
        if self._path:
            try:
                self._forms = await off_loop(partial(_read, self._path)) | self._unsaved
            except BodyError as error:
                self._note(f"no pairing could be read: {error.why}")

    async def _answer(self, _: BodyParts) -> NoReturn:
        while True:
            await self._stirred.until(lambda: self._unsaved or self._code_wanted)
            wanted, self._code_wanted = self._code_wanted, False
            try:
                if self._unsaved:
                    await self._confirm()
                elif wanted and (form := self._form()) and form.whispered:
                    await self.offer_code()
            except BodyError as error:
                logger.warning("could not whisper to the owner: %s", error.why)

    async def _confirm(self) -> None:
        forms = dict(self._unsaved)
        try:
            if self._path:
                await off_loop(partial(_save, self._path, dict(forms)))
        except BodyError as error:
            self._note(f"the pairing could not be saved: {error.why}")
        self._unsaved = {
            key: new for key, new in self._unsaved.items() if new is not forms.get(key)
        }
        which = "that start with their code " * self.needs_code
        self._context.watchdog.trigger(Cause.NOTICE, f"paired: the owner's whispers {which}count")
        self._check_listed()
        text = _PAIRED_WITH_CODE if self.needs_code else _PAIRED
        await self._say(Say(text, to=self._context.settings.owner))

    def _note(self, text: str) -> None:
        logger.warning("%s", text)
        self._context.events.add(EventKind.LIFECYCLE, text, topic=PAIRING)


def _forms_in(document: dict[str, Any], path: Path) -> dict[str, Form]:
    if document and document.get("version") != VERSION:
        raise BrokenFile(path, f"is not of version {VERSION}; a newer release may have written it")
    try:
        return {
            key: Form(**form | {"marks": tuple(map(tuple, form["marks"]))})
            for key, form in document.get("forms", {}).items()
        }
    except (TypeError, ValueError, KeyError, AttributeError):
        raise BrokenFile(path, "does not hold pairings") from None


def _read(path: Path) -> dict[str, Form]:
    return _forms_in(read_json_object(path), path)


def _save(path: Path, changes: dict[str, Form | None]) -> None:
    with edit_json(path, private=True) as document:
        others = {
            key: form for key, form in _forms_in(document, path).items() if key not in changes
        }
        forms = [(key, attrs.asdict(form)) for key, form in (others | changes).items() if form]
        document.update(version=VERSION, forms=dict(forms[-_MOST_KEPT:]))
