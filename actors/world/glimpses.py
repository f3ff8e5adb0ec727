"""Which ore, loot and spawners are in a line of sight from a point."""

import itertools
from collections.abc import Mapping, Sequence
from operator import is_

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Vec3
from actors.game.secrets import Secrets, secrets_of
from actors.world.terrain import Column, States, Terrain

FARTHEST_SIGHT = 64
_CLOSE = 16
"""Within this, a corner of a face counts as well as its middle."""
_STAGES = (2, 6, 20)
"""Most lines end in a wall or the ground close by, so each is first followed only this far."""
_NORMALS = np.array([(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)])
_STEPS = _NORMALS @ (1, 18 * 18, 18)
"""In a flat section with a rim of one block."""
_Index = tuple[int | slice, ...]
_OWN = slice(1, 17)
_RIMS: Sequence[tuple[_Index, _Index]] = (
    (np.s_[_OWN, _OWN, 0], np.s_[:, :, 15]),
    (np.s_[_OWN, _OWN, 17], np.s_[:, :, 0]),
    (np.s_[0, _OWN, _OWN], np.s_[15, :, :]),
    (np.s_[17, _OWN, _OWN], np.s_[0, :, :]),
    (np.s_[_OWN, 0, _OWN], np.s_[:, 15, :]),
    (np.s_[_OWN, 17, _OWN], np.s_[:, 0, :]),
)
"""For each normal, that side of the rim, and the layer of the neighbour that fills it."""
_CORNERS = 0.4 * np.array(
    [
        [np.insert(pair, face // 2, 0) for pair in itertools.product((-1, 1), repeat=2)]
        for face in range(6)
    ]
)
_OFF_FACE = 0.51

Faces = NDArray[np.int64]
"""Rows of x, y, z and an index of `_NORMALS`."""
Chunk = tuple[int, int]
Section = int | States
_NO_FACES: Faces = np.empty((0, 4), np.int64)
_Kept = tuple[Sequence[object], Faces]
"""Faces, and the objects that they were worked out from."""


def in_sight(terrain: Terrain, eye: Vec3, ends: NDArray[np.float64]) -> NDArray[np.intp]:
    """The rows of `ends` whose line from `eye` enters no opaque cell."""
    opaque, origin = secrets_of(terrain.blocks).opaque, np.array(eye)
    rows, spans = np.arange(len(ends)), ends - origin
    for most in (*_STAGES, np.inf):
        if not len(rows):
            break
        longest = np.maximum(np.abs(spans[rows]).max(axis=1, keepdims=True), 1e-9)
        parts = spans[rows] * np.minimum(most / longest, 1)
        rows = rows[~_blocked(terrain, opaque, origin, parts)]
        if longest.max() <= most:
            break
    return rows


def blocks_in_sight(terrain: Terrain, eye: Vec3, cells: NDArray[np.int64]) -> list[BlockPos]:
    """Of rows of x, y and z, at any distance: those that show the middle of a face."""
    middles = cells[:, None] + 0.5
    ends = middles + _OFF_FACE * np.where(middles < eye, 1, -1) * np.eye(3)
    shown = np.unique(in_sight(terrain, eye, ends.reshape(-1, 3)) // 3)
    return [BlockPos(*cell) for cell in cells[shown].tolist()]


def _blocked(
    terrain: Terrain,
    opaque: NDArray[np.bool_],
    origin: NDArray[np.float64],
    spans: NDArray[np.float64],
) -> NDArray[np.bool_]:
    first, lasts = np.floor(origin), np.floor(origin + spans)
    low, high = np.minimum(lasts.min(axis=0), first), np.maximum(lasts.max(axis=0), first)
    states = terrain.region(BlockPos(*map(int, low)), BlockPos(*map(int, high)))
    # One entry for each time that a line crosses into the next cell along an axis.
    counts = np.abs(lasts - first).astype(np.intp).ravel()
    line, axis = np.divmod(np.repeat(np.arange(len(counts)), counts), 3)
    passed = np.arange(len(line)) - np.repeat(counts.cumsum() - counts, counts)
    along = spans[line, axis]
    plane = first[axis] + np.where(along > 0, passed + 1, -passed)
    share = (plane - origin[axis]) / along + 1e-9
    entered = np.floor(origin[:, None] + spans.T.take(line, axis=1) * share)
    x, y, z = (entered - low[:, None]).astype(np.intp)
    cells = np.ravel_multi_index((y, z, x), states.shape, mode="clip")
    return np.bincount(line[opaque.take(states.take(cells))], minlength=len(spans)) > 0


def faces_of(cell: BlockPos) -> Faces:
    return np.array([(*cell, face) for face in range(len(_NORMALS))])


def glimpsed(terrain: Terrain, eye: Vec3, faces: Faces) -> set[BlockPos]:
    """The cells of which one of these faces shows."""
    normals = _NORMALS[faces[:, 3]]
    middles = faces[:, :3] + 0.5 + _OFF_FACE * normals
    back = np.subtract(eye, middles)
    squares = (back**2).sum(axis=1)
    turned = np.flatnonzero(((back * normals).sum(axis=1) > 0) & (squares <= FARTHEST_SIGHT**2))
    close = turned[squares[turned] <= _CLOSE**2]
    corners = middles[close, None] + _CORNERS[faces[close, 3]]
    ends = np.concatenate((middles[turned], corners.reshape(-1, 3)))
    owners = np.concatenate((turned, np.repeat(close, 4)))
    return {BlockPos(*cell) for cell in faces[owners[in_sight(terrain, eye, ends)], :3].tolist()}


class Candidates:
    """The faces that could be seen from somewhere, kept until their blocks change.

    Entries are only ever replaced whole, so the loop and a thread may both ask.
    """

    def __init__(self) -> None:
        self._chunks: dict[Chunk, tuple[_Kept, Mapping[int, _Kept], int]] = {}
        """All its faces, those of each section, and the lowest section that was in sight."""

    def around(
        self, terrain: Terrain, eye: Vec3, seen: Mapping[Chunk, Mapping[BlockPos, str]]
    ) -> Faces:
        """Within sight of `eye`, and not yet `seen`."""
        low, high = (eye.offset(d, 0, d).cell.chunk for d in (-FARTHEST_SIGHT, FARTHEST_SIGHT))
        lowest = max(eye.cell.y - FARTHEST_SIGHT - 1 - terrain.min_y >> 4, 0)
        before, kept, column_at = self._chunks, {}, terrain.column
        for x, z in itertools.product(range(low[0], high[0] + 1), range(low[1], high[1] + 1)):
            if (column := column_at((x, z))) is None:
                continue
            sides = [column_at(at) for at in ((x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1))]
            sources, entry = (column, *sides, known := seen.get((x, z))), before.get((x, z))
            if entry is None or lowest < entry[2] or not all(map(is_, entry[0][0], sources)):
                earlier = entry[1] if entry else {}
                sections = _by_section(terrain, (x, z), lowest, column, sides, earlier)
                faces = np.concatenate([_NO_FACES, *(faces for _, faces in sections.values())])
                if known and len(faces):
                    done = {at for at, name in known.items() if terrain.block(at).name == name}
                    faces = faces[[tuple(cell) not in done for cell in faces[:, :3].tolist()]]
                entry = (sources, faces), sections, lowest
            kept[x, z] = entry
        self._chunks = kept
        return np.concatenate([_NO_FACES, *(entry[0][1] for entry in kept.values())])


def _by_section(
    terrain: Terrain,
    chunk: Chunk,
    lowest: int,
    column: Column,
    sides: Sequence[Column | None],
    before: Mapping[int, _Kept],
) -> dict[int, _Kept]:
    blocks, secrets, found = terrain.blocks, secrets_of(terrain.blocks), {}
    for index, palette in enumerate(terrain.palettes(chunk) or ()):
        if index < lowest or (palette is not None and secrets.states.isdisjoint(palette)):
            continue
        west, east, north, south = (s[index] if s else blocks.unloaded_state for s in sides)
        below = column[index - 1] if index else blocks.outside_state
        above = column[index + 1] if index + 1 < len(column) else blocks.outside_state
        sources = column[index], west, east, below, above, north, south
        kept = before.get(index)
        if kept is None or not all(map(is_, kept[0], sources)):
            corner = 16 * chunk[0], terrain.min_y + 16 * index, 16 * chunk[1], 0
            kept = sources, _open_faces(secrets, sources) + corner
        found[index] = kept
    return found


def _open_faces(secrets: Secrets, sections: Sequence[Section]) -> Faces:
    """Of the first section. The others are its neighbours, in the order of `_NORMALS`."""
    padded = np.zeros((18, 18, 18), np.uint16)
    padded[_OWN, _OWN, _OWN] = sections[0]
    cells = np.flatnonzero(secrets.secret.take(padded))
    for (rim, edge), neighbour in zip(_RIMS, sections[1:], strict=True):
        padded[rim] = neighbour if isinstance(neighbour, int) else neighbour[edge]
    row, faces = np.nonzero(~secrets.opaque.take(padded.take(cells[:, None] + _STEPS)))
    if not len(row):
        return _NO_FACES
    y, z, x = np.unravel_index(cells[row], padded.shape)
    return np.column_stack((x - 1, y - 1, z - 1, faces))
