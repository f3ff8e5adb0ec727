"""What jobs know of the bot that runs them."""

from collections.abc import Awaitable, Callable, Collection
from typing import Protocol

import attrs

from actors.body import SkillRunner
from actors.game import BlockPos
from actors.jobs.record import Here
from actors.movement import TravelRules
from actors.recall.places import Place
from actors.runtime import BodyLock
from actors.world import World


class Memory(Protocol):
    async def locate(self, name: str) -> BlockPos:
        """Raises `BodyError` for a place that is not remembered."""

    async def places(
        self,
        kind: str | None = None,
        *,
        block: str | Collection[str] | None = None,
        ours: bool | None = None,
        limit: int = 10,
    ) -> list[Place]:
        """Nearest first."""


@attrs.frozen
class Scene:
    body_lock: BodyLock
    skill_runner: Callable[[], SkillRunner]
    """Raises `Disconnected`."""
    here: Callable[[], Here | None]
    """After a respawn, the world is the one that we were in until `settled` returns."""
    settled: Callable[[], Awaitable[World]]
    memory: Callable[[], Memory]
    rules: Callable[[], TravelRules]
    rejoined_at: Callable[[], float]
    """When we last came back by ourselves, after losing the server."""

    @property
    def world(self) -> World:
        """Raises `Disconnected`. Each login has a new one."""
        return self.skill_runner().parts.world
