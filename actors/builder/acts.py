"""The next thing to do to one cell, and the click that does it from a given place."""

import enum
from collections.abc import Container, Iterator, Mapping

import attrs

from actors.builder.blueprint import Wanted
from actors.game import BlockPos, Box, Face, Vec3
from actors.hands import orienting
from actors.hands.aim import LEAST_DEPTH, is_usable
from actors.hands.orienting import Patch, Placement
from actors.world import Terrain
from actors.world.pose import Posture, body_box
from actors.world.sight import Hit, aims_at, in_view, outline_at

_FENCE_HEIGHT = 1.5


class Verb(enum.Enum):
    PLACE = enum.auto()
    DIG = enum.auto()
    SWING = enum.auto()
    """Open or shut."""


@attrs.frozen
class Click:
    hit: Hit
    in_view: bool


@attrs.frozen
class Act:
    verb: Verb
    cell: BlockPos
    changes: Mapping[BlockPos, int]
    """The states that it leaves."""
    wanted: Wanted | None = None
    patches: tuple[Patch, ...] = ()

    def click(
        self, terrain: Terrain, feet: Vec3, reach: float, drift: float, *, crouched: bool = False
    ) -> Click | None:
        """One on a face that is turned to us from within `drift` of `feet`; in view, if any is."""
        if self._is_blocked_by(terrain, body_box(feet).grown(drift, 0.0, drift)):
            return None
        low = feet.offset(0.0, Posture.CROUCHING.eye_height, 0.0)
        usual = low if crouched else feet.offset(0.0, Posture.STANDING.eye_height, 0.0)
        obstructed = None
        for eye, hit in self._hits(terrain, usual, low, drift):
            least = LEAST_DEPTH + drift * (hit.face in orienting.LEVEL)
            if all(
                each.distance(hit.point) <= reach - drift and hit.depth(each) >= least
                for each in {eye, usual}
            ):
                if in_view(terrain, eye, hit):
                    return Click(hit, in_view=True)
                obstructed = obstructed or Click(hit, in_view=False)
        return obstructed

    def _is_blocked_by(self, terrain: Terrain, body: Box) -> bool:
        if self.verb is Verb.DIG:
            x, y, z = self.cell
            under_it = body.intersects(Box(x, body.y0, z, x + 1, y, z + 1))
            return under_it and terrain.block(self.cell.beside(Face.UP)).falls
        for (x, y, z), state in self.changes.items():
            if shape := terrain.blocks.collision(state):
                height = _FENCE_HEIGHT if any(box.y1 > 1 for box in shape) else 1.0
                if body.intersects(Box(x, y, z, x + 1, y + height, z + 1)):
                    return True
        return False

    def _hits(
        self, terrain: Terrain, usual: Vec3, low: Vec3, drift: float
    ) -> Iterator[tuple[Vec3, Hit]]:
        """Each with where the eyes would be: `low` where we must sneak so as not to use a block."""
        if self.verb is not Verb.PLACE:
            yield from ((usual, hit) for hit in aims_at(terrain, usual, self.cell))
        for patch in self.patches:
            eye = low if is_usable(terrain.block(patch.position)) else usual
            yield from ((eye, hit) for hit in patch.hits(eye, drift))


def digging(terrain: Terrain, cell: BlockPos) -> Act:
    return Act(Verb.DIG, cell, {cell: terrain.blocks.state("air")})


def swinging(terrain: Terrain, cell: BlockPos, wanted: Wanted) -> Act:
    return Act(Verb.SWING, cell, _states(terrain, cell, wanted), wanted)


def doubling(terrain: Terrain, cell: BlockPos, wanted: Wanted) -> Act:
    """The second half of a double slab goes on the flat side of the first."""
    [box] = outline_at(terrain, cell)
    patch = Patch(cell, Face.UP if box.y0 == cell.y else Face.DOWN, box, Placement())
    return Act(Verb.PLACE, cell, _states(terrain, cell, wanted), wanted, (patch,))


def placing(terrain: Terrain, cell: BlockPos, wanted: Wanted, passing: Container[BlockPos]) -> Act:
    """It has no patches if there is nothing to click on. `passing` blocks will not stay."""
    found = [
        patch
        for placement in placements_of(terrain, wanted)
        for patch in orienting.patches(terrain, cell, wanted.block, placement)
        if not (placement.attached and patch.position in passing)
    ]
    shut = wanted.having(open="false") if "open" in wanted.properties else wanted
    return Act(Verb.PLACE, cell, _states(terrain, cell, shut), wanted, tuple(found))


def placements_of(terrain: Terrain, wanted: Wanted) -> list[Placement]:
    solid = bool(terrain.blocks.collision(wanted.block.default_state))
    return orienting.placements(wanted.block, wanted.properties, solid=solid)


def _states(terrain: Terrain, cell: BlockPos, wanted: Wanted) -> dict[BlockPos, int]:
    cells = [cell] if wanted.other_half is None else [cell, cell.beside(wanted.other_half)]
    return dict.fromkeys(cells, wanted.state(terrain.blocks))
