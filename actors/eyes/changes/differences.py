"""What changed between two pictures, other than by our own doing."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.eyes.changes.residual import Picture, Sign, contradictions
from actors.game import BlockPos
from actors.render.frame import Shown

Kind = Literal["appeared", "vanished", "moved", "changed", "relit"]

LEAST_PIXELS = 10
_LIGHT_REACH = 15
_NEIGHBOURS = tuple(itertools.product((-1, 0, 1), repeat=3))
_TALLEST_FALL = 32


@attrs.frozen
class Doings:
    """Ours, between two pictures."""

    cells: Collection[BlockPos] = ()
    """Dug, placed or used."""
    drops: Collection[int] = ()
    """Entities, by id."""


@attrs.frozen
class Region:
    kind: Kind
    name: str | None
    """Of the block or the kind of entity, if what the server said accounts for it."""
    cell: BlockPos
    box: tuple[int, int, int, int]
    """In the later picture: left, top, and just past the right and the bottom."""
    pixels: int
    entity: int | None = None


@attrs.frozen(eq=False)
class _Clue:
    """The pixels of one picture that show one cell or figure, and bear one sign."""

    kind: Kind
    name: str | None
    cell: BlockPos
    entity: int | None
    pixels: NDArray[np.float64]
    """Columns and rows in the later picture."""


def differences(before: Picture, after: Picture, ours: Doings | None = None) -> list[Region]:
    """Largest first. It blocks."""
    if before.frame.scene.dimension != after.frame.scene.dimension:
        return []
    ours = ours or Doings()
    worked = _with_consequences(ours.cells, before, after)
    clues = [
        clue
        for picture in (after, before)
        for clue in _clues(picture, before, after)
        if clue.entity not in ours.drops and (clue.entity is not None or clue.cell not in worked)
    ]
    causes = [clue for clue in clues if clue.kind != "relit"]
    lamps = {*ours.cells, *(clue.cell for clue in causes if clue.entity is None)}
    lights = [clue for clue in clues if clue.kind == "relit"]
    unexplained = list(itertools.compress(lights, ~_lit_by(lights, lamps)))
    regions = (_region(group, after) for kept in (causes, unexplained) for group in _groups(kept))
    large = (region for region in regions if region.pixels >= LEAST_PIXELS)
    return sorted(large, key=lambda region: region.pixels, reverse=True)


def _clues(picture: Picture, before: Picture, after: Picture) -> Iterator[_Clue]:
    later, frame = picture is after, picture.frame
    other = before if later else after
    signs = contradictions(picture, other, colours=later)
    rows, columns = np.nonzero(signs)
    if not len(rows):
        return
    points = picture.points[rows, columns]
    # Another renderer's depth can show what the server never told us of.
    known = np.abs(picture.depth[rows, columns] - frame.depth[rows, columns]) < 0.5
    inside = np.floor(points + 0.02 * frame.camera.directions(columns, rows)).astype(np.intp)
    cells = np.where(known[:, None], frame.cells()[rows, columns], inside)
    is_entity = known & (frame.shown[rows, columns] == Shown.ENTITY)
    figures = np.where(is_entity, frame.indices[rows, columns], -1)
    keys = np.column_stack([signs[rows, columns], figures, cells * ~is_entity[:, None]])
    unique, which, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    pixels = after.frame.camera.project(points)[np.argsort(which.ravel()), :2]
    others = {figure.id for figure in other.frame.scene.figures}
    absent: Kind = "appeared" if later else "vanished"
    for (sign, index, *place), own in zip(
        unique.tolist(), np.split(pixels, np.cumsum(counts)[:-1]), strict=True
    ):
        if index >= 0:
            figure = frame.scene.figures[index]
            kind: Kind = "moved" if figure.id in others else absent
            yield _Clue(kind, figure.appearance.kind, figure.position.cell, figure.id, own)
            continue
        cell = BlockPos(*place)
        here, there = (each.frame.scene.terrain.state(*cell) for each in (picture, other))
        blocks = frame.scene.game.blocks
        # Far off, every ray of one picture can miss a thin thing that never left.
        missed = here == there and not (blocks.is_cube[here] or blocks.is_air[here])
        if there != blocks.unloaded_state and not (missed and sign == Sign.ABSENT):
            name = None if here == there else blocks.of_state(here).name
            kind = absent if sign == Sign.ABSENT else "changed" if name else "relit"
            yield _Clue(kind, name, cell, None, own)


def _with_consequences(
    cells: Collection[BlockPos], before: Picture, after: Picture
) -> set[BlockPos]:
    """A door's other half, a fence's new arm, and whatever stood on a block and fell."""
    was, now = before.frame.scene.terrain, after.frame.scene.terrain
    worked = {cell.offset(*step) for cell in cells for step in _NEIGHBOURS}
    for cell, rise in itertools.product(cells, range(2, _TALLEST_FALL)):
        above = cell.offset(0, rise, 0)
        if was.state(*above) != now.state(*above) and _is_loose(was.block(above).name):
            worked.add(above)
    return worked


def _is_loose(name: str) -> bool:
    return name.endswith(("sand", "gravel", "_powder", "sugar_cane", "bamboo", "cactus"))


def _lit_by(clues: Sequence[_Clue], cells: Collection[BlockPos]) -> NDArray[np.bool_]:
    """Light spreads fifteen blocks, and sky light falls any distance first."""
    places = np.array([clue.cell for clue in clues], np.intp).reshape(-1, 3)
    lit = np.zeros(len(clues), np.bool_)
    for cell in cells:
        x, y, z = (places - cell).T
        lit |= np.abs(x) + np.maximum(y, 0) + np.abs(z) <= _LIGHT_REACH + 1
    return lit


def _groups(clues: Sequence[_Clue]) -> Iterator[list[_Clue]]:
    """Each figure by itself, and blocks with those that they touch."""
    by_entity: dict[int, list[_Clue]] = {}
    by_cell: dict[BlockPos, list[_Clue]] = {}
    for clue in clues:
        if clue.entity is None:
            by_cell.setdefault(clue.cell, []).append(clue)
        else:
            by_entity.setdefault(clue.entity, []).append(clue)
    yield from by_entity.values()
    while by_cell:
        start, group = by_cell.popitem()
        frontier = [start]
        while frontier:
            for near in itertools.starmap(frontier.pop().offset, _NEIGHBOURS):
                if near in by_cell:
                    group += by_cell.pop(near)
                    frontier.append(near)
        yield group


def _region(group: list[_Clue], after: Picture) -> Region:
    votes = Counter[tuple[Kind, str | None]]()
    for clue in group:
        votes[clue.kind, clue.name] += len(clue.pixels)
    kind, name = max(votes, key=lambda vote: (vote[1] is not None, votes[vote]))
    leading = [clue for clue in group if (clue.kind, clue.name) == (kind, name)]
    # A figure's first clue is from the later picture, if it shows there.
    lead = max(leading, key=lambda clue: len(clue.pixels) * (clue.entity is None))
    pixels = np.rint(np.concatenate([clue.pixels for clue in group])).astype(np.intp)
    camera = after.frame.camera
    left, top = np.maximum(pixels.min(axis=0), 0).tolist()
    right, bottom = np.minimum(pixels.max(axis=0) + 1, (camera.width, camera.height)).tolist()
    return Region(kind, name, lead.cell, (left, top, right, bottom), len(pixels), lead.entity)
