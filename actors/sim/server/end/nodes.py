"""The 24 points that the dragon flies between, from Pumpkin's ender_dragon.rs."""

import heapq
import math

from actors.game import Vec3
from actors.sim.server.blocks.world import World

OUTER, MIDDLE = 12, 8
_RINGS = ((OUTER, 60, 5), (MIDDLE, 40, 15), (4, 20, 5))
"""How many, how far out, and how high above the ground."""
_LOWEST = 73
_NEIGHBOURS = (
    *(6146, 8197, 8202, 16404, 32808, 32848, 65696, 131392, 131712, 263424, 526848, 525313),
    *(1581057, 3166214, 2138120, 6373424, 4358208, 12910976, 9044480, 9706496),
    *(15216640, 13688832, 11763712, 8257536),
)
"""A bit for each."""


class Nodes:
    """Without crystals, the dragon keeps `inside` the outer ring."""

    def __init__(self, world: World) -> None:
        self.points = []
        for count, radius, clearance in _RINGS:
            for angle in (math.tau * n / count for n in range(count)):
                x, z = int(radius * math.cos(angle)), int(radius * math.sin(angle))
                self.points.append(Vec3(x, max(world.roof(x, z) + 1 + clearance, _LOWEST), z))

    def closest(self, point: Vec3, *, inside: bool) -> int:
        return min(self._usable(inside), key=lambda n: self.points[n].distance(point))

    def path(self, start: int, end: int, *, inside: bool) -> list[Vec3]:
        """The shortest, without its start. It ends as near to `end` as it may."""
        points, end = self.points, self.closest(self.points[end], inside=inside)
        queue, done = [(0.0, [start])], set()
        while (best := heapq.heappop(queue))[1][-1] != end:
            length, way = best
            if (last := way[-1]) not in done:
                done.add(last)
                for n in (n for n in self._usable(inside) if _NEIGHBOURS[last] >> n & 1):
                    heapq.heappush(queue, (length + points[last].distance(points[n]), [*way, n]))
        return [points[n] for n in best[1][1:]]

    def _usable(self, inside: bool) -> range:
        return range(OUTER * inside, len(self.points))
