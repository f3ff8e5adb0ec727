"""Keeping the bot's limits in step with the files of settings, so that none fails open."""

import os
from pathlib import Path

import attrs
import trio

from actors.runtime import off_loop
from gateway.common.arguments import parameters
from gateway.session.session import Session
from gateway.settings.config import Config, ConfigFile, read_config
from gateway.settings.memory_config import location

_RELOADED = ("walk", "pf", "moveBudgetMs", "collectBudgetMs", "protectedAreas")
"""How the keys begin that apply without a restart once a file that halted us is mended."""


class LimitsReloader:
    """A new protected area holds at once. While all is well, lifting one takes a restart."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._newest = session.config
        self._areas = session.config.areas
        self._stamps: object = None
        self._needs_restart: str | None = None
        self._turn = trio.Lock()

    async def refresh(self) -> None:
        """Before each call. If no file has changed it does not wait, so calls keep their order."""
        session = self._session
        stamps = _stamp(location(session.environment)), _stamp(session.auto.path)
        if stamps == self._stamps and not session.bot.limits.halted:
            return
        async with self._turn:
            self._take(await off_loop(lambda: read_config(session.environment)))
            await session.auto.load()
            self._stamps = stamps
            self._apply()

    def _apply(self) -> None:
        session, bot = self._session, self._session.bot
        faults = [
            *self._newest.problems,
            *session.auto.faults,
            *filter(None, [self._needs_restart]),
        ]
        limits = attrs.evolve(
            bot.settings.limits,
            protected=self._areas,
            shared=self._newest.values.shared,
            allow_all_commands=self._newest.values.allows_all_commands,
            halted="; ".join(faults) or None,
        )
        if limits != bot.settings.limits:
            bot.set_limits(limits, session.config.values.settings(session.environment).travel)

    def _take(self, config: ConfigFile) -> None:
        session, values = self._session, self._session.config.values
        if self._is_mended_by(config):
            self._areas = ()
            taken = [
                each.attribute for each in parameters(Config) if each.key.startswith(_RELOADED)
            ]
            values = attrs.evolve(values, **{name: getattr(config.values, name) for name in taken})
            session.auto.defaults = config.values.reflexes(session.environment)
            # The auto.json that we read is not the user's if the memory root was a guess.
            roots = {each.memory_root(session.environment) for each in (values, config.values)}
            restart = f'{config.path} is mended, but its "memoryDir" needs a restart'
            self._needs_restart = restart if len(roots) > 1 else None
        self._areas = tuple(dict.fromkeys((*config.areas, *self._areas)))
        self._newest = config
        session.config = attrs.evolve(config, values=values)

    def _is_mended_by(self, config: ConfigFile) -> bool:
        bot = self._session.bot
        named_no_dimension = bot.limits.halted != bot.settings.limits.halted
        return not config.problems and bool(
            self._newest.problems or self._needs_restart or named_no_dimension
        )


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)
    except OSError as error:
        return error.errno
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
