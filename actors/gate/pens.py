"""Whether a creature could walk away from where it stands, whatever its pen is made of."""

import heapq
import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

from actors.game import BlockPos, GameData, Vec3, per_game
from actors.gate.blocks import whose_block
from actors.world import Terrain, World
from actors.world.claims import Maker

_JUMP, _FENCE, _AFLOAT = 1.25, 1.5, 0.9
_DEEPEST_DROP = 24
_MOST_PLACES, _MOST_REMEMBERED = 2500, 256
_BARS = ("_fence_gate", "_door", "_trapdoor", "sweet_berry_bush", "cactus", "lava")
"""A gate counts as shut, since its owner may just be passing through."""
_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_at_large: WeakKeyDictionary[Terrain, tuple[int, set[object]]] = WeakKeyDictionary()
"""Who was found to have no pen, and at which revision. One plan asks about a mob many times."""


class Pen(NamedTuple):
    floor: set[BlockPos]
    """The cells that its feet can get to."""
    walls: list[BlockPos]


def pen_around(world: World, feet: Vec3, height: float, widest: int) -> Pen | None:
    """None if it can get `widest` blocks away."""
    terrain, question = world.terrain, (feet, height, widest)
    revision, known = _at_large.get(terrain, (None, set()))
    if revision != terrain.revision or len(known) >= _MOST_REMEMBERED:
        _, known = _at_large[terrain] = terrain.revision, set()
    if question in known:
        return None
    if (pen := _explore(_Ground(terrain, _tops(world.game), height), feet, widest)) is None:
        known.add(question)
    return pen


def _explore(ground: "_Ground", feet: Vec3, widest: int) -> Pen | None:
    """It heads outwards, so open land is soon done."""
    first = feet.cell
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
        terrain, tops, height = self
        highest = math.floor(feet + min(jump, height - 0.01))
        for y in range(highest, highest - _DEEPEST_DROP, -1):
            state = terrain.state(x, y, z)
            if state == terrain.blocks.unloaded_state:
                return None
            if top := tops[state]:
                if y + top > feet + jump and top != _AFLOAT:
                    return BlockPos(x, y, z)
                # Up to `highest` it has been seen to be open.
                for above in range(highest + 1, math.ceil(y + top + height)):
                    if tops[terrain.state(x, above, z)] not in (0.0, _AFLOAT):
                        return BlockPos(x, above, z)
                return y + top
        return None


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
