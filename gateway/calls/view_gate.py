"""Demanding a recent look before acting."""

import logging
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import attrs
import trio

from actors import BodyError
from actors.runtime import off_loop
from actors.runtime.files import BrokenFile
from gateway.calls.tool import Tool
from gateway.common.arguments import BadArgument, argument, parse, typos
from gateway.common.values import did_you_mean
from gateway.session.session import Session
from gateway.settings.config import reading_variables
from gateway.settings.environment import (
    FALSE_WORDS,
    PREFIX,
    TRUE_WORDS,
    switch,
    variable,
    whole_number,
)
from gateway.settings.file import SettingsFile

FILE_NAME = "view.json"
_LOOK = "mc_observe"

logger = logging.getLogger(__name__)


@attrs.frozen(kw_only=True)
class Rules:
    gate: bool = argument(default=False)
    max_actions: int = argument(default=4, within=(1, 10**9))
    max_age_ms: int = argument(default=60_000, within=(0, 10**12))
    """0 never expires."""


class ViewGate:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._turn = trio.Lock()
        self._looked_at: float | None = None
        self._actions = 0
        named = variable(session.environment.variables, f"{PREFIX}VIEW_GATED")
        self._listed = frozenset(re.findall(r"[^,\s]+", named.lower())) if named else None
        for name in sorted((self._listed or frozenset()) - set(session.tool_names)):
            guess = did_you_mean(name, session.tool_names)
            logger.warning("%sVIEW_GATED: there is no tool named %r%s", PREFIX, name, guess)

    def looked(self) -> None:
        self._looked_at, self._actions = trio.current_time(), 0

    def covers(self, tool: Tool[Any]) -> bool:
        gated = tool.gated if self._listed is None else tool.name in self._listed
        can_look = tool.name != _LOOK and _LOOK in self._session.tool_names
        return gated and can_look and not tool.urgent

    async def check(self, tool: Tool[Any]) -> None:
        """Raises `BodyError` if `tool` needs a fresh mc_observe first, or the rules are broken."""
        session = self._session
        if not self.covers(tool):
            return
        path, variables = session.workspace.memory / FILE_NAME, session.environment.variables
        # The lock is fair, so calls keep their order.
        async with self._turn:
            rules = await off_loop(partial(read_rules, path, variables))
        since = session.bot.connection.online_since
        if rules.gate and session.bot.connection.online and (lack := self._lack(rules, since)):
            raise BodyError(
                f"the view gate is on, and {lack}",
                reason="look-first",
                hint=f"call {_LOOK}, then repeat the call",
            )
        self._actions += 1

    def _lack(self, rules: Rules, online_since: float | None) -> str | None:
        if self._looked_at is None or self._looked_at < (online_since or self._looked_at):
            return "you have not looked since joining"
        if self._actions >= rules.max_actions:
            return f"you have acted {self._actions} times since you looked"
        age = trio.current_time() - self._looked_at
        return f"you looked {age:.0f} s ago" if 0 < rules.max_age_ms < age * 1000 else None


def read_rules(path: Path, variables: Mapping[str, str]) -> Rules:
    """The file, over the variables, over the defaults. Raises `BodyError`."""
    with reading_variables():
        defaults = {
            "gate": switch(variables, f"{PREFIX}VIEW_GATE", default=False),
            "maxActions": whole_number(variables, f"{PREFIX}VIEW_MAX_ACTIONS"),
            "maxAgeMs": whole_number(variables, f"{PREFIX}VIEW_MAX_AGE_MS", least=0),
        }
    document = SettingsFile.read(path).values
    if mistyped := typos(document, list(defaults)):
        raise BrokenFile(path, f'a key is misspelt; did you mean "{next(iter(mistyped))}"?')
    stated = (*defaults.items(), *document.items())
    given = {key: value for key, value in stated if key in defaults and value is not None}
    if (spelt := str(given["gate"]).strip().lower()) in TRUE_WORDS + FALSE_WORDS:
        given["gate"] = spelt in TRUE_WORDS
    try:
        return parse(Rules, given, [], {})
    except BadArgument as error:
        raise BrokenFile(path, error.why) from None
