"""Whose a block is: by who placed it, what the user has shared, and how it stands."""

import copy
import functools
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData
from actors.game.secrets import is_ore
from actors.gate.grid import WIDTH, Cells, unpack
from actors.gate.materials import Material, materials_of
from actors.gate.owner import OURS, WILD, Owner, Whose
from actors.gate.signs import Sign, read_signs
from actors.gate.structures import disown, mark_portal_frames
from actors.runtime import BodyError, Reason
from actors.world import Terrain, World
from actors.world.claims import Claim, Claims, Maker
from actors.world.limits import Area

Section = tuple[int, int, int]
"""A cell's x, y and z, each divided by 16."""
Search = Callable[[Terrain], Iterable[BlockPos]]
_Readings = dict[tuple[Section, bool], NDArray[np.uint8]]

_SIDE, _BELOW, _ABOVE = (WIDTH - 16) // 2, 8, 16
"""How far round a section we look."""
_OVERHEAD = (12, 36)
_SIGNS = (None, *Sign)
_AS_FOUND = frozenset(range(Material.SOIL, Material.CROWN + 1))
_HIGHEST_ROOM = 6
_HARVESTED = ("nether_wart", "cocoa")
_WILD_TAGS = ("c:ores", "forge:ores", "base_stone_overworld", "overworld_natural_logs", "leaves")
_MOST_READINGS, _MOST_SIFTINGS = 256, 12
_latest: WeakKeyDictionary[Terrain, tuple[object, _Readings]] = WeakKeyDictionary()


class Sifted(NamedTuple):
    taken: list[BlockPos]
    spared: BlockPos | None
    """The first that we may not take."""


def whose_block(world: World, cell: BlockPos) -> Whose:
    """Of an empty cell, whose room or land it is in."""
    return Land.of(world).whose(cell)


def section_of(cell: BlockPos) -> Section:
    return cell.x >> 4, cell.y >> 4, cell.z >> 4


@functools.lru_cache(4)
def _signs_in(box: bytes, overhead: bytes, walled_in: bool) -> Mapping[Sign, Cells]:
    """Our own digging and placing leave the land as we found it, so it is often read again."""
    near, far = (
        np.frombuffer(each, np.uint8).reshape(-1, WIDTH, WIDTH) for each in (box, overhead)
    )
    return read_signs(near, far, walled_in=walled_in)


def _stands(claim: Claim, walled_in: bool) -> bool:
    return claim.maker is not Maker.SCAFFOLD and not (walled_in and claim.ours)


class Land:
    """Judges a section at a time, when first asked. It holds until the world changes."""

    ADVICE = "look farther off, or ask its owner; a call that gives its x,y,z may dig there"

    def __init__(
        self,
        game: GameData,
        terrain: Terrain,
        claims: Claims,
        staged: tuple[Area, ...] = (),
        dimension: str = "overworld",
    ) -> None:
        self._staged, self._dimension = staged, dimension
        self._game, self._terrain, self._claims = game, terrain, claims
        self._materials = materials_of(game)
        stamp = terrain.revision, id(claims), claims.revision, staged
        if terrain not in _latest or _latest[terrain][0] != stamp:
            _latest[terrain] = stamp, {}
        self._readings = _latest[terrain][1]

    @classmethod
    def of(cls, world: World) -> "Land":
        return cls(
            world.game, world.terrain, world.claims, world.limits.staged, world.dimension_type
        )

    def frozen(self) -> "Land":
        """A copy of this moment, safe to use in a thread."""
        twin = copy.copy(self)
        twin._terrain, twin._claims = self._terrain.frozen(), self._claims.frozen()
        return twin

    def whose(self, cell: BlockPos) -> Whose:
        claim = self._claims.at(cell)
        if (claim and claim.ours) or self._is_shared_crop(cell):
            return OURS
        if claim:
            return Whose(Owner.SOMEBODYS, f"{claim.player or 'somebody'} put it there")
        if (block := self._terrain.block(cell)).modded and not self._grows_wild(block.name):
            return Whose(Owner.SOMEBODYS, "it is a mod's block, which may be anything")
        return Whose(Owner.SOMEBODYS, sign.value) if (sign := self.sign(cell)) else WILD

    def sign(self, cell: BlockPos) -> Sign | None:
        """What shows it to be somebody's, if anything does."""
        return _SIGNS[self._read(section_of(cell)).item(cell.y & 15, cell.z & 15, cell.x & 15)]

    def may_take(self, cell: BlockPos) -> bool:
        """Whether it may be a target that no call has named. What we placed is not."""
        if self._claims.is_ours(cell):
            return self._is_crop(cell)
        return self.whose(cell).is_free and not self._is_our_floor(cell)

    def sift(self, terrain: Terrain, search: Search, most: int) -> Sifted:
        """The first that we may take of what `search` finds in a frozen copy of the terrain.

        A search gives only the nearest, which may all be a house. So what is spared is hidden in
        `terrain`, a section at a time, and it is asked again.
        """
        spared, hidden = None, self._game.blocks.state("bedrock")
        for _ in range(_MOST_SIFTINGS):
            taken, passed = [], []
            for cell in search(terrain):
                if self.may_take(cell):
                    taken.append(cell)
                    if len(taken) == most:
                        break
                else:
                    passed.append(cell)
            spared = spared or next(iter(passed), None)
            if taken or not passed:
                break
            kinds = self._game.blocks.flags({self._terrain.block(cell).name for cell in passed})
            for section in set(map(section_of, passed)):
                corner = BlockPos(*(16 * part for part in section))
                states = terrain.region(corner, corner.offset(15, 15, 15))
                alike = (corner.offset(x, y, z) for y, z, x in np.argwhere(kinds[states]).tolist())
                terrain.update([(cell, hidden) for cell in alike if not self.may_take(cell)])
        return Sifted(taken, spared)

    def refusal(self, cell: BlockPos) -> BodyError:
        """For when nothing would do but a block that we may not take, such as this one."""
        whose, name = self.whose(cell), self._terrain.block(cell).name
        why = (
            "is part of what we have built"
            if whose.is_free
            else f"looks like somebody's: {whose.why}"
        )
        return BodyError(
            f"we see no wild {name}; the one at {cell} {why}",
            reason=Reason.NOT_OURS,
            hint=self.ADVICE,
        )

    def spares(self, cell: BlockPos, *, walled_in: bool = False) -> bool:
        """Whether a route neither digs nor places there. To get out, it may do more."""
        if claim := self._claims.at(cell):
            return _stands(claim, walled_in)
        if not walled_in and self._is_our_floor(cell):
            return True
        reading = self._read(section_of(cell), walled_in)
        return bool(reading[cell.y & 15, cell.z & 15, cell.x & 15])

    def spared(self, section: Section, *, walled_in: bool = False) -> NDArray[np.bool_]:
        """`spares` for a whole section, indexed [y, z, x]."""
        spared = self._read(section, walled_in) > 0
        for placed in self._claims.in_chunk(section[::2]):
            for cell in (placed.offset(0, -depth, 0) for depth in range(_HIGHEST_ROOM + 1)):
                if cell.y >> 4 == section[1]:
                    at = cell.y & 15, cell.z & 15, cell.x & 15
                    spared[at] = self.spares(cell, walled_in=walled_in)
        return spared

    def _grows_wild(self, name: str) -> bool:
        return is_ore(name) or any(name in self._game.tagged(tag) for tag in _WILD_TAGS)

    def _is_our_floor(self, cell: BlockPos) -> bool:
        """Ground that something of ours stands on, or that is under our roof."""
        terrain = self._terrain
        for rise in range(1, _HIGHEST_ROOM + 1):
            if not terrain.block(above := cell.offset(0, rise, 0)).replaceable:
                claim = self._claims.at(above)
                if claim is None or claim.maker is not Maker.US or terrain.block(cell).replaceable:
                    return False
                return rise == 1 or self._materials.item(terrain.state(*above)) != Material.TORCH
        return False

    def _is_crop(self, cell: BlockPos) -> bool:
        block = self._terrain.block(cell)
        grown = block.name in self._game.block_tags["crops"] or block.name in _HARVESTED
        return grown or self._materials[block.default_state] == Material.PLANT

    def _is_shared_crop(self, cell: BlockPos) -> bool:
        return self._claims.is_shared(cell) and self._is_crop(cell)

    def _read(self, section: Section, walled_in: bool = False) -> NDArray[np.uint8]:
        """For each cell, its place in `_SIGNS`."""
        if (reading := self._readings.get((section, walled_in))) is None:
            box, overhead = self._as_found(section)
            signs = _signs_in(box.tobytes(), overhead.tobytes(), walled_in)
            reading = np.zeros((16, 16, 16), np.uint8)
            for number, sign in reversed(list(enumerate(Sign, 1))):
                if sign in signs and signs[sign].any():
                    rows = signs[sign][_BELOW : _BELOW + 16, _SIDE : _SIDE + 16]
                    cells = unpack(rows)[..., _SIDE : _SIDE + 16]
                    reading[cells & self._logs(section) if sign is Sign.TIMBER else cells] = number
            if len(self._readings) >= _MOST_READINGS:
                self._readings.clear()
            self._readings[section, walled_in] = reading
        return reading

    def _logs(self, section: Section) -> NDArray[np.bool_]:
        """Those that still stand. Where we felled one is no timber once the leaves have gone."""
        corner = BlockPos(*(16 * part for part in section))
        states = self._terrain.region(corner, corner.offset(15, 15, 15))
        logs: NDArray[np.bool_] = self._materials.take(states) == Material.LOG
        return logs

    def _as_found(self, section: Section) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """The materials round a section without our own doing, which would look like work."""
        corner = BlockPos(*(16 * part for part in section))
        low = corner.offset(-_SIDE, -_BELOW, -_SIDE)
        high = corner.offset(15 + _SIDE, 15 + _ABOVE, 15 + _SIDE)
        box = self._materials.take(states := self._terrain.region(low, high))
        mark_portal_frames(self._game, states, box)

        for area in self._staged:
            if part := area.shared_with(Area(low, high)):
                xs, ys, zs = (
                    slice(a - o, b - o + 1)
                    for a, b, o in zip(part.low, part.high, low, strict=True)
                )
                box[ys, zs, xs] = Material.OPEN

        def put(cell: BlockPos, material: int) -> None:
            y, z, x = cell.y - low.y, cell.z - low.z, cell.x - low.x
            if 0 <= y < len(box) and 0 <= z < WIDTH and 0 <= x < WIDTH:
                box[y, z, x] = material

        (west, north), (east, south) = low.chunk, high.chunk
        for chunk in itertools.product(range(west, east + 1), range(north, south + 1)):
            placed = self._claims.in_chunk(chunk)
            for cell, claim in placed.items():
                if claim.ours:
                    put(cell, Material.OPEN)
                elif self._materials[self._terrain.state(*cell)] < Material.TORCH:
                    put(cell, Material.MADE)
            for cell, state in self._claims.dug_in_chunk(chunk).items():
                if low.y <= cell.y <= high.y and self._materials.item(state) in _AS_FOUND:
                    ours = cell in placed and placed[cell].ours
                    if ours or self._terrain.block(cell).replaceable:
                        put(cell, self._materials.item(state))
        disown(self._game, self._dimension, states, box)
        layers = [
            self._terrain.region(low._replace(y=y), high._replace(y=y))[0]
            for y in (high.y + rise for rise in _OVERHEAD)
        ]
        return box, self._materials.take(layers)
