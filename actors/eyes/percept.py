"""What a frame shows, for putting into words."""

import math
from collections import Counter
from collections.abc import Mapping

import attrs
import numpy as np

from actors.game import BlockPos
from actors.render.atmosphere import under_water
from actors.render.edge import cross_unloaded
from actors.render.frame import Frame, Shown

_SAMPLES = 4000


@attrs.frozen
class Glimpse:
    """One pixel's worth."""

    shown: Shown
    name: str | None = None
    """Of the block, or the kind of entity."""
    cell: BlockPos | None = None
    entity: int | None = None


@attrs.frozen
class Percept:
    shares: Mapping[str, float]
    """Of the picture, largest first: blocks by name, "sky", "fog", "unloaded" and "unknown"."""
    entities: Mapping[int, tuple[int, int]]
    """By id: the column and row amid the pixels that show it."""
    centre: tuple[Glimpse, ...]
    """The one, two or four pixels at the crosshair."""
    over_unloaded: float = 0.0
    """The share that shows sky or fog through unloaded chunks, where something may stand."""


def percept_of(frame: Frame) -> Percept:
    """It blocks."""
    height, width = frame.shown.shape
    middle = ({(side - 1) // 2, side // 2} for side in (width, height))
    columns, rows = map(sorted, middle)
    centre = tuple(_glimpse(frame, column, row) for row in rows for column in columns)
    return Percept(_shares(frame), _entities(frame), centre, _over_unloaded(frame))


def _over_unloaded(frame: Frame) -> float:
    camera = frame.camera
    step = max(round(math.sqrt(frame.shown.size / _SAMPLES)), 1)
    empty = frame.shown[::step, ::step] == Shown.NOTHING
    rows, columns = np.nonzero(empty)
    rays = camera.directions(columns * step, rows * step)
    crossing = cross_unloaded(frame.scene.terrain, camera.eye, rays, camera.distance)
    return float(crossing.sum() / empty.size)


def _shares(frame: Frame) -> dict[str, float]:
    camera, blocks = frame.camera, frame.scene.game.blocks
    pixels: Counter[str] = Counter()
    by_state = np.bincount(frame.states[np.isin(frame.shown, (Shown.BLOCK, Shown.UNLOADED))])
    for state in np.flatnonzero(by_state).tolist():
        pixels[blocks.of_state(state).name] += int(by_state[state])
    pixels["water"] += int(np.count_nonzero(frame.shown == Shown.WATER))
    # Rays that rise and meet nothing are sky, if there is any here to see.
    rising = camera.directions(0, np.arange(camera.height))[:, 1] > 0
    is_sky = rising & (frame.light[0] > 0) & (not under_water(frame.scene, camera.eye))
    empty = np.count_nonzero(frame.shown == Shown.NOTHING, axis=1)
    pixels["sky"], pixels["fog"] = int(empty[is_sky].sum()), int(empty[~is_sky].sum())
    return {name: count / frame.shown.size for name, count in pixels.most_common() if count}


def _entities(frame: Frame) -> dict[int, tuple[int, int]]:
    rows, columns = np.nonzero(frame.shown == Shown.ENTITY)
    indices = frame.indices[rows, columns]
    counts, across, down = (np.bincount(indices, weights) for weights in (None, columns, rows))
    return {
        frame.scene.figures[i].id: (round(across[i] / counts[i]), round(down[i] / counts[i]))
        for i in np.flatnonzero(counts).tolist()
    }


def _glimpse(frame: Frame, column: int, row: int) -> Glimpse:
    shown, scene = Shown(frame.shown.item(row, column)), frame.scene
    if shown is Shown.NOTHING:
        return Glimpse(shown)
    if shown is Shown.ENTITY:
        figure = scene.figures[frame.indices.item(row, column)]
        return Glimpse(shown, figure.appearance.kind, figure.position.cell, figure.id)
    name = scene.game.blocks.of_state(frame.states.item(row, column)).name
    return Glimpse(shown, "water" if shown is Shown.WATER else name, frame.cell_at(column, row))
