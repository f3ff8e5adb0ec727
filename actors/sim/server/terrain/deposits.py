"""Veins of ore and blobs of rock, by depth."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.base import MIN_Y
from actors.sim.server.terrain.materials import Cells, Material
from actors.sim.server.terrain.noise import Dice

PITCH = 16
REACH = 6  # No block of a deposit is further from its centre, on any axis.
SHAPES = 32


@frozen
class Deposit:
    material: Material
    per_chunk: int
    blocks: int  # On average; sizes run from half of this to one and a half times.
    low: int
    high: int
    peaked: bool = False  # Commonest halfway between `low` and `high`, rather than even.
    hidden: int = 0  # The percentage of blocks that stay stone if they would be in the open.


# Fitted to real worlds: benchmarks/terrain.py prints the comparison.
DEPOSITS = (
    Deposit(Material.GRANITE, 3, 380, 0, 60),
    Deposit(Material.DIORITE, 3, 380, 0, 60),
    Deposit(Material.ANDESITE, 3, 380, 0, 60),
    Deposit(Material.TUFF, 3, 400, -64, 0),
    Deposit(Material.DIRT, 4, 120, 0, 112),
    Deposit(Material.GRAVEL, 5, 130, -64, 96),
    Deposit(Material.COAL_ORE, 13, 14, -2, 130, peaked=True, hidden=25),
    Deposit(Material.COPPER_ORE, 13, 8, -16, 96, peaked=True),
    Deposit(Material.COPPER_ORE, 2, 26, -16, 80, peaked=True),
    Deposit(Material.IRON_ORE, 11, 6, -24, 56, peaked=True),
    Deposit(Material.IRON_ORE, 10, 2, -64, 64),
    Deposit(Material.GOLD_ORE, 4, 6, -64, 32, peaked=True, hidden=40),
    Deposit(Material.GOLD_ORE, 1, 5, -64, -44, hidden=40),
    Deposit(Material.REDSTONE_ORE, 5, 4, -64, 14),
    Deposit(Material.REDSTONE_ORE, 8, 6, -96, -32, peaked=True),
    Deposit(Material.LAPIS_ORE, 2, 4, -32, 32, peaked=True),
    Deposit(Material.LAPIS_ORE, 5, 4, -64, 64, hidden=40),
    Deposit(Material.DIAMOND_ORE, 9, 4, -144, 16, peaked=True, hidden=69),
    Deposit(Material.DIAMOND_ORE, 1, 4, -64, -4, hidden=69),
)


class Deposits:
    def __init__(self, seed: int) -> None:
        self._places = Dice(seed, "deposits")
        self._hiding = Dice(seed, "hiding")
        self._shapes = lumps(Dice(seed, "shapes"))
        rows = [(d.material, d.blocks, d.low, d.high, d.peaked, d.hidden) for d in DEPOSITS]
        attempts = np.repeat(np.array(rows, np.int64), [d.per_chunk for d in DEPOSITS], axis=0)
        self._material, self._blocks, self._low, self._high, self._peaked, self._hidden = attempts.T

    def embed(self, cells: Cells, area: Area) -> None:
        """Replace stone in `cells`, except on their rim, where its neighbours are not known."""
        attempt, (y, z, x) = self._blocks_near(area)
        edge = area.size - 1
        inside = (x > 0) & (x < edge) & (z > 0) & (z < edge) & (y > 0) & (y < len(cells) - 1)
        rows = np.flatnonzero(inside)
        index = ((y * area.size + z) * area.size + x).take(rows).astype(np.int64)
        attempt = attempt.take(rows)
        flat = cells.reshape(-1)
        kept = (flat[index] == Material.STONE.value) & ~self._hides(cells, area, index, attempt)
        np.maximum.at(flat, index[kept], self._material[attempt[kept]].astype(np.uint8))

    def _blocks_near(self, area: Area) -> tuple[Ints, NDArray[np.int32]]:
        """Each block of the deposits that may reach `area`: its attempt and its [y, z, x]."""
        chunk_x, chunk_z = area.grown(REACH).cells(PITCH)
        chunk_x, chunk_z = chunk_x[:, None], chunk_z[:, None, None]
        bits = self._places.roll(chunk_z, chunk_x, np.arange(len(self._material)))
        x = chunk_x * PITCH + (bits & 15) - area.x
        z = chunk_z * PITCH + (bits >> 4 & 15) - area.z
        near = (np.minimum(x, z) >= -REACH) & (np.maximum(x, z) < area.size + REACH)
        attempt, bits, x, z = np.nonzero(near)[2], bits[near], x[near], z[near]

        first, second = bits >> 8 & 1023, bits >> 18 & 1023
        rise = first + np.where(self._peaked[attempt], second, first)
        y = self._low[attempt] + rise * (self._high - self._low + 1)[attempt] // 2048 - MIN_Y
        sizes = (self._blocks[attempt] * (128 + (bits >> 28 & 255)) + 128) // 256

        start = (bits >> 36) % SHAPES * (self._shapes.shape[1] // SHAPES)
        picks = np.arange(sizes.sum()) + np.repeat(start - (np.cumsum(sizes) - sizes), sizes)
        positions = np.repeat(np.stack([y, z, x]).astype(np.int32), sizes, axis=1)
        positions += self._shapes.take(picks, axis=1)
        return np.repeat(attempt, sizes), positions

    def _hides(self, cells: Cells, area: Area, index: Ints, attempt: Ints) -> Mask:
        shy = np.flatnonzero((self._hidden > 0).take(attempt))
        steps = np.array([1, area.size, area.size * area.size])
        faces = cells.take(index[shy, None] + np.concatenate([steps, -steps]))
        shy = shy[(faces <= Material.WATER).any(axis=1)]
        y, z, x = np.unravel_index(index[shy], cells.shape)
        hides = np.zeros(len(index), np.bool_)
        hides[shy] = self._hiding.roll(y, z + area.z, x + area.x) % 100 < self._hidden[attempt[shy]]
        return hides


def lumps(dice: Dice) -> NDArray[np.int8]:
    """Offsets [axis, shape and rank]. The first n of a shape make a lump of n blocks."""
    side = 2 * REACH + 1
    offsets = np.indices((side, side, side), np.int64).reshape(3, -1) - REACH
    shape = np.arange(SHAPES)[:, None]
    # Distance counts for less along one random direction, which draws the lump out.
    direction = dice.roll(shape, np.arange(3)) % 7 - 3
    along = direction @ offsets
    distance = 36 * (offsets * offsets).sum(axis=0) - along * along
    roughness = dice.roll(shape, np.arange(side**3), 1) % 32
    order = np.argsort(distance + roughness, axis=1, kind="stable")
    return offsets.astype(np.int8).take(order.reshape(-1), axis=1)
