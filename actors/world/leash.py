"""How far the bot strays by its own choice: in a search, a hunt or a flight."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import attrs

from actors.game import BlockPos
from actors.runtime import BodyError, Reason

FROM_HOME = 256.0
"""The length, where the user has set none and there is a home."""
_SLACK = 16.0
"""A chase may end this far out. Work that begins farther out has been sent there."""


class Leashed(BodyError):
    reason = Reason.NOT_FOUND
    hint = 'lengthen "leash" in the reflexes\' settings, or go somewhere else and ask again'


@attrs.frozen
class Range:
    """A circle, at every height. It is safe to read from a thread."""

    centre: BlockPos
    length: float
    name: str
    """Of its centre."""

    def beyond(self, cell: BlockPos) -> float:
        """How many blocks; negative inside."""
        return math.dist(cell[::2], self.centre[::2]) - self.length

    def allows(self, cell: BlockPos) -> bool:
        return self.beyond(cell) <= 0

    def nearest(self, cell: BlockPos) -> BlockPos:
        """Of its cells."""
        if self.allows(cell):
            return cell
        share = self.length / math.dist(cell[::2], self.centre[::2])
        x, z = (int((cell[axis] - self.centre[axis]) * share) for axis in (0, 2))
        return self.centre.offset(x, cell.y - self.centre.y, z)

    def stop(self, what: str) -> Leashed:
        return Leashed(f"{what} within the leash, {self.length:g} blocks from {self.name}")


@attrs.define
class Leash:
    length: Callable[[], float | None] = lambda: None
    """As the user has set it."""
    player: Callable[[], BlockPos | None] = lambda: None
    """Where the one whom we follow is."""
    home: BlockPos | None = None
    _at_most: float = math.inf
    _post: Callable[[], BlockPos | None] = lambda: None

    def around(self, origin: BlockPos) -> Range:
        """For work that began at `origin`: round our post, player or home, if that was near one."""
        length = self.length() or (FROM_HOME if self.home else math.inf)
        length = min(length, self._at_most)
        ties = {"our post": self._post(), "the player we follow": self.player(), "home": self.home}
        for name, centre in ties.items():
            if centre and (tied := Range(centre, length, name)).beyond(origin) <= _SLACK:
                return tied
        return Range(origin, length, f"where we set out, {origin}")

    @contextmanager
    def held_at(self, post: Callable[[], BlockPos]) -> Iterator[None]:
        """While we guard it."""
        before, self._post = self._post, post
        try:
            yield
        finally:
            self._post = before

    @contextmanager
    def shortened(self, length: float) -> Iterator[None]:
        """For what is not worth a long search."""
        before, self._at_most = self._at_most, min(length, self._at_most)
        try:
            yield
        finally:
            self._at_most = before
