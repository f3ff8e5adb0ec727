"""The reflexes' settings, which outlive every login, and running the reflexes in each."""

from collections.abc import Callable
from typing import NoReturn

from actors.auto.habits import followed
from actors.auto.runner import ReflexRunner
from actors.auto.settings import Reflexes
from actors.body import SkillRunner
from actors.game import BlockPos
from actors.movement import TravelRules
from actors.runtime import Actor, BodyLock, Mailbox, WhenFull
from actors.watchdog import Watchdog
from actors.world import World


class Auto(Actor):
    """Reads its mailbox every tick. If 8 settings wait, the next sender has them taken in."""

    def __init__(
        self,
        settings: Reflexes,
        body_lock: BodyLock,
        watchdog: Watchdog,
        rules: Callable[[], TravelRules],
    ) -> None:
        told = {Reflexes: self._configure}
        super().__init__(Mailbox("the reflexes", capacity=8, when_full=WhenFull.WAIT, told=told))
        self._settings, self._rules = settings, rules
        self._body_lock, self._watchdog = body_lock, watchdog

    def settings(self) -> Reflexes:
        """The last that it was told."""
        self._mailbox.catch_up()
        return self._settings

    async def tie_leash(self, world: World) -> None:
        """To the settings. It holds even while the reflexes are off."""

        def player() -> BlockPos | None:
            leader = followed(world, self._settings)
            return leader.position.cell if leader else None

        world.leash.length, world.leash.player = lambda: self._settings.leash, player

    async def run(self, skills: SkillRunner) -> NoReturn:
        """For one stay in a world."""
        await ReflexRunner(
            skills, self._body_lock, self._watchdog, self.settings, self._rules
        ).run()

    def _configure(self, settings: Reflexes) -> None:
        self._settings = settings
