"""The next thing to do to one cell, and the click that does it from a given place."""

import enum
from collections.abc import Container, Iterator, Mapping, Sequence

import attrs

from actors.builder.blueprint import Wanted
from actors.builder.fittings import TOOLS, Use
from actors.builder.liquids import Pool
from actors.game import BlockPos, Box, Face, Vec3
from actors.game.geometry import direction_of
from actors.game.halves import other_half
from actors.hands import orienting
from actors.hands.aim import LEAST_DEPTH, is_usable
from actors.hands.orienting import Patch, Placement
from actors.world import Terrain
from actors.world.pose import Posture, body_box
from actors.world.sight import Hit, aims_at, faces, in_view, outline_at

_FENCE_HEIGHT = 1.5
_FRAME_REACH = 2.7
_BOARD_OFF_CENTRE = 7 / 16
_SOURCE = Box(0.0, 0.0, 0.0, 1.0, 8 / 9, 1.0)


class Verb(enum.Enum):
    PLACE = enum.auto()
    PLUG = enum.auto()
    """Fill a liquid with a block that is then dug."""
    DIG = enum.auto()
    USE = enum.auto()
    POUR = enum.auto()
    """Or scoop."""
    WRITE = enum.auto()
    HANG = enum.auto()
    FRAME = enum.auto()
    """Put an item into one."""


_NEED_A_VIEW = (Verb.POUR, Verb.WRITE, Verb.FRAME)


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
    """What to click on, if not the cell's own block."""
    item: str | None = None
    """To hold. It may be one of `fittings.TOOLS`."""
    faces: Container[Face] = tuple(Face)
    """Those of the cell's own block that will do."""
    sneaks: bool = False

    def click(
        self, terrain: Terrain, feet: Vec3, reach: float, drift: float, *, crouched: bool = False
    ) -> Click | None:
        """One on a face that is turned to us from within `drift` of `feet`; in view, if any is."""
        if self._is_blocked_by(terrain, body_box(feet).grown(drift, 0.0, drift)):
            return None
        if self.verb is Verb.WRITE and _before_sign(terrain, self.cell, feet) < 2 * drift:
            return None
        reach = min(reach, _FRAME_REACH) if self.verb is Verb.FRAME else reach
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
        return None if self.verb in _NEED_A_VIEW else obstructed

    def _is_blocked_by(self, terrain: Terrain, body: Box) -> bool:
        if self.verb is Verb.DIG:
            x, y, z = self.cell
            under_it = body.intersects(Box(x, body.y0, z, x + 1, y, z + 1))
            return under_it and terrain.block(self.cell.beside(Face.UP)).falls
        for (x, y, z), state in self.changes.items():
            shape = terrain.blocks.collision(state)
            if shape or terrain.blocks.of_state(state).liquid:
                height = _FENCE_HEIGHT if any(box.y1 > 1 for box in shape) else 1.0
                if body.intersects(Box(x, y, z, x + 1, y + height, z + 1)):
                    return True
        return False

    def _hits(
        self, terrain: Terrain, usual: Vec3, low: Vec3, drift: float
    ) -> Iterator[tuple[Vec3, Hit]]:
        """Each with where the eyes would be: `low` where we must sneak so as not to use a block."""
        if self.verb in (Verb.DIG, Verb.USE, Verb.POUR, Verb.WRITE) and not self.patches:
            eye = low if self.sneaks else usual
            aims = aims_at(terrain, eye, self.cell)
            yield from ((eye, hit) for hit in aims if hit.face in self.faces)
        for patch in self.patches:
            if not faces(patch.box, patch.face, usual):
                continue
            avoids_use = self.verb not in _NEED_A_VIEW and is_usable(terrain.block(patch.position))
            eye = low if self.sneaks or avoids_use else usual
            yield from ((eye, hit) for hit in patch.hits(eye, drift))


Acts = Sequence[Act]


def digging(terrain: Terrain, cell: BlockPos) -> Act:
    return Act(Verb.DIG, cell, {cell: terrain.blocks.state("air")})


def using(terrain: Terrain, cell: BlockPos, wanted: Wanted, use: Use, *, sneaks: bool) -> Act:
    changes = _states(terrain, cell, wanted)
    if use.key == "type":  # The second half of a double slab goes on the flat side of the first.
        [box] = outline_at(terrain, cell)
        patch = Patch(cell, Face.UP if box.y0 == cell.y else Face.DOWN, box, Placement())
        return Act(Verb.PLACE, cell, changes, wanted, (patch,), use.item)
    sides: tuple[Face, ...] = tuple(Face)
    if use.key == "layers":
        sides = (Face.UP,)
    elif use.item in ("hoe", "shovel"):
        sides = (Face.UP, *orienting.LEVEL)
    if use.item in TOOLS:  # We may stand on what we till.
        changes = {}
    return Act(Verb.USE, cell, changes, wanted, (), use.item, sides, sneaks)


def placing(terrain: Terrain, cell: BlockPos, wanted: Wanted, passing: Container[BlockPos]) -> Act:
    """It has no patches if there is nothing to click on. `passing` blocks will not stay."""
    first = wanted
    if wanted.properties.get("type") == "double":
        # The underside of a top slab would be hard to get at for the second.
        has_floor = not terrain.block(cell.beside(Face.DOWN)).replaceable
        first = wanted.having(type="bottom") if has_floor else wanted
    found = [
        patch
        for placement in placements_of(terrain, first)
        for patch in orienting.patches(terrain, cell, wanted.block, placement)
        if not (placement.attached and patch.position in passing)
    ]
    shut = wanted.having(open="false") if "open" in wanted.properties else wanted
    changes = _states(terrain, cell, shut)
    act = Act(Verb.PLACE, cell, changes, wanted, tuple(found), wanted.block.item)
    is_chest = wanted.block.name.endswith("chest") and "type" in wanted.properties
    return _pairing(terrain, act, wanted) if is_chest else act


def _pairing(terrain: Terrain, act: Act, chest: Wanted) -> Act:
    """A chest joins one beside it. If we sneak, it joins only one whose side we click."""
    blocks, cell = terrain.blocks, act.cell
    single = Wanted(chest.block, {**chest.properties, "type": "single"}).state(blocks)
    alone = {cell.beside(s): s for s in orienting.LEVEL if terrain.state(*cell.beside(s)) == single}
    twin = other_half(blocks, cell, chest.state(blocks))
    if twin is None or twin not in alone:
        patches = (
            p for p in act.patches if p.face not in orienting.LEVEL or p.position not in alone
        )
        return attrs.evolve(act, patches=tuple(patches), sneaks=bool(alone))
    side = orienting.patches(terrain, cell, chest.block, Placement((alone[twin].opposite,)))
    is_sure = cell.beside(alone[twin].opposite) not in alone
    plain = (p for p in act.patches if is_sure and not is_usable(terrain.block(p.position)))
    return attrs.evolve(act, patches=(*side, *plain))


def pouring(terrain: Terrain, cell: BlockPos, pool: Pool) -> Act | None:
    """None if there is nothing to aim at. We keep out of all that the liquid will fill."""
    blocks, wanted = terrain.blocks, pool.cells[cell]
    states = {each: each.state(blocks) for each in set(pool.cells.values()) if each.block.liquid}
    changes = {at: states[w] for at, w in pool.cells.items() if w.block.liquid and at.y <= cell.y}
    if not wanted.block.liquid:
        return Act(Verb.POUR, cell, changes, item=pool.bucket)
    patches = tuple(
        patch
        for patch in orienting.patches(terrain, cell, wanted.block, Placement())
        if pool.liquid == "lava" or "waterlogged" not in terrain.block(patch.position).properties
    )
    return Act(Verb.POUR, cell, changes, None, patches, pool.bucket) if patches else None


def scooping(cell: BlockPos) -> Act:
    surface = Patch(cell, Face.UP, _SOURCE.moved(*cell), Placement())
    return Act(Verb.POUR, cell, {}, patches=(surface,), item="bucket")


def framing(terrain: Terrain, cell: BlockPos, wanted: Wanted, *, is_hung: bool) -> Act:
    """It has no patches if there is no wall."""
    assert wanted.frame
    wall = Placement((Face[wanted.frame.facing.upper()],))
    patches = tuple(orienting.patches(terrain, cell, wanted.block, wall))
    verb, item = (Verb.FRAME, wanted.frame.holds) if is_hung else (Verb.HANG, wanted.frame.item)
    sneaks = not is_hung and any(is_usable(terrain.block(each.position)) for each in patches)
    return Act(verb, cell, {}, wanted, patches, item, sneaks=sneaks)


def _before_sign(terrain: Terrain, cell: BlockPos, feet: Vec3) -> float:
    """How far in front of its board the feet are. The editor opens for the side that we are on."""
    state = terrain.blocks.properties(terrain.state(*cell))
    if "rotation" in state:
        x, _, z = direction_of(int(state["rotation"]) * 22.5, 0.0)
    else:
        x, _, z = Face[state["facing"].upper()].normal
    behind = _BOARD_OFF_CENTRE * terrain.block(cell).name.endswith("_wall_sign")
    return (feet.x - cell.centre.x) * x + (feet.z - cell.centre.z) * z + behind


def placements_of(terrain: Terrain, wanted: Wanted) -> list[Placement]:
    solid = bool(terrain.blocks.collision(wanted.block.default_state))
    return orienting.placements(wanted.block, wanted.properties, solid=solid)


def _states(terrain: Terrain, cell: BlockPos, wanted: Wanted) -> dict[BlockPos, int]:
    cells = [cell] if wanted.other_half is None else [cell, cell.beside(wanted.other_half)]
    return dict.fromkeys(cells, wanted.state(terrain.blocks))
