"""Whether a creature could walk away from where it stands, whatever its pen is made of."""

import heapq
import math
from typing import NamedTuple

from actors.game import BlockPos, GameData, Vec3, per_game
from actors.gate.blocks import whose_block
from actors.world import Terrain, World
from actors.world.claims import Maker

_JUMP, _FENCE, _AFLOAT = 1.25, 1.5, 0.9
_DEEPEST_DROP = 24
_MOST_PLACES = 2500
_BARS = ("_fence_gate", "_door", "_trapdoor", "sweet_berry_bush", "cactus", "lava")
"""A gate counts as shut, since its owner may just be passing through."""
_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Pen(NamedTuple):
    floor: set[BlockPos]
    """The cells that its feet can get to."""
    walls: list[BlockPos]


def pen_around(world: World, feet: Vec3, height: float, widest: int) -> Pen | None:
    """None if it can get `widest` blocks away. It heads outwards, so open land is soon done."""
    ground, first = _Ground(world.terrain, _tops(world.game), height), feet.cell
    # A chicken that leans on a fence is inside the fence's cell.
    columns = [(first.x + dx, first.z + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)]
    columns.sort(key=lambda at: math.hypot(at[0] + 0.5 - feet.x, at[1] + 0.5 - feet.z))
    floors = ((x, ground.landing(x, z, feet.y, 0.1), z) for x, z in columns)
    start = next(((x, y, z) for x, y, z in floors if isinstance(y, float)), None)
    if start is None:
        return None
    queue, seen, walls = [(0, start)], {start}, dict[BlockPos, None]()
    while queue:
        far, (x, y, z) = heapq.heappop(queue)
        if -far >= widest or len(seen) > _MOST_PLACES:
            return None
        for dx, dz in _SIDES:
            landing = ground.landing(x + dx, z + dz, y, _JUMP)
            if landing is None:
                return None
            if isinstance(landing, BlockPos):
                walls[landing] = None
            elif (place := (x + dx, landing, z + dz)) not in seen:
                seen.add(place)
                far = max(abs(place[0] - first.x), abs(place[2] - first.z))
                heapq.heappush(queue, (-far, place))
    return Pen({Vec3(*place).cell for place in seen}, list(walls))


def is_our_pen(world: World, pen: Pen) -> bool:
    """We put up a gate and most of what shuts it in, and nobody else the rest."""
    claims = [claim for cell in pen.walls if (claim := world.claims.at(cell))]
    ours = [claim.block for claim in claims if claim.maker is Maker.US]
    has_gate = any(name.endswith("_fence_gate") for name in ours)
    is_mostly_ours = has_gate and 2 * len(ours) > len(pen.walls)
    return is_mostly_ours and all(whose_block(world, cell).is_free for cell in pen.walls)


class _Ground(NamedTuple):
    terrain: Terrain
    tops: list[float]
    height: float

    def landing(self, x: int, z: int, feet: float, jump: float) -> float | BlockPos | None:
        """Where feet come to rest in this column, or what stops them. None if we cannot tell."""
        terrain, blocks = self.terrain, self.terrain.blocks
        highest = math.floor(feet + min(jump, self.height - 0.01))
        for y in range(highest, highest - _DEEPEST_DROP, -1):
            state = terrain.state(x, y, z)
            if state == blocks.unloaded_state:
                return None
            if top := self.tops[state]:
                if y + top > feet + jump and not self._is_water(state):
                    return BlockPos(x, y, z)
                above = (BlockPos(x, h, z) for h in range(y + 1, math.ceil(y + top + self.height)))
                return next((at for at in above if self._is_solid(at)), y + top)
        return None

    def _is_water(self, state: int) -> bool:
        return self.tops[state] == _AFLOAT

    def _is_solid(self, cell: BlockPos) -> bool:
        return self.tops[self.terrain.state(*cell)] not in (0.0, _AFLOAT)


@per_game
def _tops(game: GameData) -> list[float]:
    """For each state, how high a creature must get to pass over it."""
    blocks = game.blocks
    heights = [float(max((box.y1 for box in shape), default=0.0)) for shape in blocks.shapes]
    tops = [heights[shape] for shape in blocks.collision_ids.tolist()]
    for state in blocks.is_water.nonzero()[0].tolist():
        tops[state] = tops[state] or _AFLOAT
    for block in blocks:
        if block.name.endswith(_BARS):
            tops[block.states.start : block.states.stop] = [_FENCE] * block.state_count
    return tops
