"""The trees, grass and flowers of the wood that every world starts in."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import MIN_Y
from actors.sim.server.terrain.landscape import SEA_LEVEL, Relief
from actors.sim.server.terrain.materials import Cells, Material
from actors.sim.server.terrain.noise import Dice

CROWN = 2  # How far leaves reach from the trunk.
TALLEST = 8  # From the ground to the top leaf.
# Trunks stay five blocks apart, so each leaf is nearest to its own and its distance is known.
PITCH = 7
JITTER = PITCH - 2 * CROWN

# The crown from its lowest layer up: how many steps sideways from the trunk its leaves reach,
# and how far on one axis. The last layer is above the top log.
_LAYERS = ((3, 2), (3, 2), (2, 1), (1, 1))
_LEAVES = tuple(
    (dy, dz, dx, abs(dx) + abs(dz) + (dy == len(_LAYERS) - 1))
    for dy, (steps, radius) in enumerate(_LAYERS)
    for dz in range(-radius, radius + 1)
    for dx in range(-radius, radius + 1)
    if abs(dx) + abs(dz) <= steps and (dx or dz or dy == len(_LAYERS) - 1)
)
_FLOWERS = (Material.DANDELION, Material.POPPY, Material.OXEYE_DAISY)


@frozen
class Tree:
    x: int
    z: int
    ground: int
    logs: int
    birch: bool

    @property
    def crown_y(self) -> int:
        return self.ground + self.logs - 2


class Plants:
    def __init__(self, seed: int) -> None:
        self._trees = Dice(seed, "trees")
        self._rows = Dice(seed, "rows")
        self._herbs = Dice(seed, "herbs")
        self._leaves = np.array(_LEAVES, np.int64).T

    def grow(self, cells: Cells, area: Area, relief: Relief) -> None:
        """Plant `area`. `relief` must reach two crowns' widths beyond it."""
        if not relief.in_wood.any():
            return
        for tree in self._trees_in(area.grown(CROWN), relief):
            self._raise_tree(cells, area, tree)
        self._sow(cells, relief.cropped(area))

    def _trees_in(self, area: Area, relief: Relief) -> Iterator[Tree]:
        columns, rows = area.grown(PITCH).cells(PITCH)
        rows = rows[:, None]
        bits = self._trees.roll(rows, columns)
        # Each row is shifted by its own amount, or the wood would look like an orchard.
        xs = columns * PITCH + self._rows.roll(rows) % PITCH + (bits & 255) % JITTER
        zs = rows * PITCH + (bits >> 8 & 255) % JITTER
        inside = area.holds(xs, zs)
        for x, z, roll in np.stack([xs, zs, bits >> 16])[:, inside].T.tolist():
            site = relief.cropped(Area(x, z, 1).grown(CROWN))
            birch = (roll >> 8) % 4 == 0
            logs = 4 + birch + (roll >> 16) % 3
            tree = Tree(x, z, int(site.ground[CROWN, CROWN]), logs, birch)
            wanted = roll % 256 < 256 * site.woods[CROWN, CROWN]
            rooted = tree.ground >= SEA_LEVEL and site.roof[CROWN, CROWN] > 0
            if (
                wanted
                and rooted
                and site.in_wood[CROWN, CROWN]
                and site.ground.max() < tree.crown_y
            ):
                yield tree

    def _raise_tree(self, cells: Cells, area: Area, tree: Tree) -> None:
        dy, dz, dx, distance = self._leaves
        x, z = tree.x - area.x, tree.z - area.z
        nearest = Material.BIRCH_LEAVES_1 if tree.birch else Material.OAK_LEAVES_1
        ys, zs, xs = dy + (tree.crown_y - MIN_Y), dz + z, dx + x
        inside = area.holds(dx + tree.x, dz + tree.z)
        cells[ys[inside], zs[inside], xs[inside]] = distance[inside] + (nearest - 1)
        if 0 <= x < area.size and 0 <= z < area.size:
            root = tree.ground - MIN_Y
            log = Material.BIRCH_LOG if tree.birch else Material.OAK_LOG
            cells[root, z, x] = Material.DIRT
            cells[root + 1 : root + 1 + tree.logs, z, x] = log

    def _sow(self, cells: Cells, relief: Relief) -> None:
        bits = self._herbs.roll(relief.area.zs[:, None], relief.area.xs)
        flower = (bits & 255) < 60 * (relief.patches - 0.25)
        grass = (bits >> 8 & 255) < 30 - 50 * relief.patches
        z, x = np.nonzero((flower | grass) & relief.in_wood)
        y = relief.ground[z, x] - MIN_Y
        kind = np.where(flower, np.take(_FLOWERS, (bits >> 16) % 3), Material.SHORT_GRASS)[z, x]
        free = (cells[y, z, x] == Material.GRASS_BLOCK) & (cells[y + 1, z, x] == Material.AIR)
        cells[y[free] + 1, z[free], x[free]] = kind[free]
