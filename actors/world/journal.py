"""Telling which block changes are the doing of the work in hand, so that it can be undone."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import attrs
import trio

from actors.game import BlockPos, Face

if TYPE_CHECKING:
    from actors.world.mirror import World

_AFTERMATH_SECONDS = 3.0
"""How long an answer may take after a cancel, and sand to land."""


@attrs.frozen
class Work:
    """A job or a call. What is changed under one key is undone together."""

    title: str
    key: str = attrs.Factory(lambda: secrets.token_hex(8))
    restores: bool = False
    """It is being undone, so whatever that changes on the way is to be restored too."""


class Journal:
    def __init__(self, world: World) -> None:
        self._world = world
        self._work: Work | None = None
        self._until = -math.inf
        self._recent: dict[BlockPos, float] = {}
        self.save: Callable[[Work, BlockPos, int, int], None] = lambda *_: None
        """Told each change, with the states before and after."""

    @contextmanager
    def recording(self, work: Work | None) -> Iterator[None]:
        self._work, self._until = work, math.inf
        try:
            yield
        finally:
            if self._work is work:
                self._until = trio.current_time() + _AFTERMATH_SECONDS

    def changed(self, before: Mapping[BlockPos, int], clicked: Container[BlockPos]) -> None:
        """One message has changed these cells from these states. Our clicks made the `clicked`."""
        world = self._world
        if self._work is None or (now := trio.current_time()) > self._until:
            return
        since = now - world.pace.scaled(_AFTERMATH_SECONDS)
        self._recent = {cell: at for cell, at in self._recent.items() if at > since}
        for cell in sorted(before, key=lambda cell: (cell not in world.predicted, cell.y)):
            old, new = before[cell], world.terrain.state(*cell)
            is_other = world.game.blocks.of_state(old) is not world.game.blocks.of_state(new)
            is_ours = is_other and (cell in clicked or self._follows(cell, old))
            if (is_ours or cell in world.predicted) and world.terrain.is_loaded(cell):
                self._recent[cell] = now
                self.save(self._work, cell, old, new)

    def _follows(self, cell: BlockPos, before: int) -> bool:
        """It broke off or fell, or landed there, because of what we have just changed."""
        blocks, new = self._world.game.blocks, self._world.terrain.block(cell)
        old = blocks.of_state(before)
        if new.falls and old.replaceable:
            return any(at[::2] == cell[::2] and at.y >= cell.y for at in self._recent)
        is_loose = old.falls or not (blocks.is_cube[before] or old.air or old.liquid)
        is_near = any(at in self._recent for at in (cell, *map(cell.beside, Face)))
        return is_loose and is_near and (new.air or new.liquid)
