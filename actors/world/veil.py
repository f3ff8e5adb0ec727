"""The terrain as a fair player knows it: without the ore, loot and spawners not yet seen."""

import functools
from collections.abc import Collection, Mapping

import attrs
import numpy as np

from actors.game import BlockPos, Blocks
from actors.game.secrets import is_secret, secrets_of
from actors.world.terrain import States, Terrain

Sightings = Mapping[tuple[int, int], Mapping[BlockPos, str]]
"""By chunk, the block that was seen in each cell."""

_SIDES = np.array([(0, 0, -1), (0, 0, 1), (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0)])
_THICKEST_VEIN = 3
_EVERYWHERE = 2**30


@attrs.frozen(eq=False)
class Veil:
    """One moment, safe to read from a thread."""

    terrain: Terrain
    """As it really is."""
    seen: Sightings | None
    """None with `xray`."""

    def hides(self, cell: BlockPos) -> bool:
        name = self.terrain.block(cell).name
        if self.seen is None or not is_secret(name):
            return False
        return self.seen.get(cell.chunk, {}).get(cell) != name

    def among(self, names: Collection[str]) -> list[BlockPos] | None:
        """Where we have seen these blocks. None if none of them needs to be seen."""
        if self.seen is None or not any(map(is_secret, names)):
            return None
        wanted = frozenset(names)
        chunks = (cells for cells in self.seen.values() if not wanted.isdisjoint(cells.values()))
        seen = (each for cells in chunks for each in cells.items())
        return [cell for cell, name in seen if name in wanted and not self.hides(cell)]

    def around(self, centre: BlockPos, radius: int, height: int) -> Terrain:
        low, high = (centre.offset(s * radius, s * height, s * radius) for s in (-1, 1))
        return self.over(low, high)

    @functools.cached_property
    def whole(self) -> Terrain:
        return self.around(BlockPos(0, 0, 0), _EVERYWHERE, _EVERYWHERE)

    def over(self, low: BlockPos, high: BlockPos) -> Terrain:
        """A copy in which what is hidden within that box reads as what surrounds it."""
        terrain, secrets = self.terrain.frozen(), secrets_of(self.terrain.blocks)
        if self.seen is None:
            return terrain
        layers = range((low.y - terrain.min_y) >> 4, ((high.y - terrain.min_y) >> 4) + 1)
        for x, z in terrain.chunks:
            if not (low.x >> 4 <= x <= high.x >> 4 and low.z >> 4 <= z <= high.z >> 4):
                continue
            column = list(terrain.column((x, z)) or ())
            palettes = list(terrain.palettes((x, z)) or ())
            shown = [at for at in self.seen.get((x, z), ()) if not self.hides(at)]
            changed = False
            for index, palette in enumerate(palettes):
                if index in layers and (palette is None or not secrets.states.isdisjoint(palette)):
                    kept = [at for at in shown if (at.y - terrain.min_y) >> 4 == index]
                    if (section := _disguised(terrain.blocks, column[index], kept)) is not None:
                        column[index], palettes[index], changed = section, None, True
            if changed:
                terrain.load((x, z), tuple(column), palettes=palettes)
        return terrain


def _disguised(blocks: Blocks, section: int | States, kept: Collection[BlockPos]) -> States | None:
    """Each hidden block becomes its commonest neighbour. None if there is none to hide."""
    secrets = secrets_of(blocks)
    states = np.broadcast_to(section, (16, 16, 16)).astype(np.uint16)
    hidden = secrets.secret.take(states)
    for x, y, z in kept:
        hidden[y & 15, z & 15, x & 15] = False
    cells = np.column_stack(np.unravel_index(np.flatnonzero(hidden), hidden.shape))
    if not len(cells):
        return None
    for _ in range(_THICKEST_VEIN):
        y, z, x = np.clip(cells[:, None] + _SIDES, 0, 15).transpose(2, 0, 1)
        beside, own = states[y, z, x], states[*cells.T]
        fits = secrets.rock[beside]
        if (loose := ~secrets.embedded[own]).any():
            near = beside[loose]
            plain = blocks.is_air[near] | blocks.is_cube[near] | (near == blocks.state("water"))
            fits[loose] = plain & ~secrets.secret[near]
        votes = (beside[:, :, None] == beside[:, None, :]).sum(axis=2) * fits
        done = fits.any(axis=1)
        states[*cells[done].T] = beside[np.arange(len(cells)), votes.argmax(axis=1)][done]
        if not len(cells := cells[~done]):
            break
    states[*cells.T] = secrets.host[states[*cells.T]]
    return states
