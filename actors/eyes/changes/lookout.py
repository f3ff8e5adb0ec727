"""Comparing each picture with the one before, knowing what we did meanwhile."""

from collections.abc import Iterable
from functools import partial

from actors.eyes.changes.differences import Doings, Region, differences
from actors.eyes.changes.residual import Picture
from actors.game import BlockPos
from actors.runtime import off_loop

_DROPS = frozenset({"item", "experience_orb", "falling_block"})
_SCATTER = 3.5
"""How far from its block, or from us, a drop of ours is first seen."""
_ANSWER_SECONDS = 5.0
"""The server may show the effect of a click this much later."""


class Lookout:
    def __init__(self) -> None:
        self._last: tuple[Picture, float] | None = None
        self._drops: set[int] = set()

    def forget(self) -> None:
        """The next picture is compared with nothing."""
        self._last = None

    async def compare(
        self, picture: Picture, taken_at: float, clicks: Iterable[tuple[float, BlockPos]]
    ) -> list[Region]:
        """`clicks` are when and where we dug, placed or used a block, on Trio's clock."""
        last, self._last = self._last, (picture, taken_at)
        since = (last[1] if last else taken_at) - _ANSWER_SECONDS
        cells = {cell for at, cell in clicks if at >= since}
        drops = self._drops
        self._drops = await off_loop(partial(_our_drops, picture, cells, drops))
        if last is None:
            return []
        ours = Doings(cells, drops | self._drops)
        return await off_loop(partial(differences, last[0], picture, ours), abandon=True)


def _our_drops(picture: Picture, cells: set[BlockPos], known: set[int]) -> set[int]:
    """Once ours, always ours. They fall, so height does not count."""
    sources = [*(cell.centre for cell in cells), picture.frame.camera.eye]
    return {
        figure.id
        for figure in picture.frame.scene.figures
        if figure.appearance.kind in _DROPS
        if figure.id in known
        or any(
            source.distance(figure.position._replace(y=source.y)) < _SCATTER for source in sources
        )
    }
