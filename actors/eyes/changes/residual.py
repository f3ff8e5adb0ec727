"""Which pixels of one picture the other contradicts, once reprojected by depth and camera."""

import enum
import functools
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game.optics import optics_of
from actors.render.atmosphere import under_water
from actors.render.frame import Frame, Shown

Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]

CLEAR_SHARE = 0.55
"""Of the camera's distance. Beyond it, fog changes colours as we move."""
_DEPTH_SLACK, _DEPTH_SLACK_A_BLOCK = 0.12, 0.01
_COLOUR_SLACK = 26
_NEAREST = 0.2
_LEAST_DETAIL = 0.4
"""A surface that the other picture shows any smaller is blurred there."""


class Sign(enum.IntEnum):
    NONE = 0
    RECOLOURED = 1
    """The other picture has a surface here too, in another colour."""
    ABSENT = 2
    """The other picture looks right through this place."""


@attrs.frozen(eq=False)
class Picture:
    """Our frame says what each pixel shows. Its colours and depth may come from elsewhere."""

    frame: Frame
    rgb: NDArray[np.uint8]
    depth: Floats

    @classmethod
    def of(
        cls, frame: Frame, rgb: NDArray[np.uint8] | None = None, depth: Floats | None = None
    ) -> "Picture":
        return cls(
            frame, frame.rgb if rgb is None else rgb, frame.depth if depth is None else depth
        )

    @functools.cached_property
    def points(self) -> NDArray[np.float64]:
        return attrs.evolve(self.frame, depth=self.depth).points()

    @functools.cached_property
    def things(self) -> NDArray[np.int64]:
        """A number for each pixel, equal in any picture for the same block or the same figure."""
        frame = self.frame
        x, y, z = np.moveaxis(frame.cells() & 1023, -1, 0)
        things: NDArray[np.int64] = (x << 36 | y << 26 | z << 16 | frame.states).astype(np.int64)
        figures = [hash((each.id, each.position, each.yaw)) for each in frame.scene.figures]
        is_entity = frame.shown == Shown.ENTITY
        things[is_entity] = np.array(figures, np.int64)[frame.indices[is_entity]]
        return things


def contradictions(one: Picture, other: Picture, *, colours: bool) -> NDArray[np.uint8]:
    """A `Sign` for each pixel of `one`. What `other` could not have seen has none."""
    camera, clear = other.frame.camera, CLEAR_SHARE * other.frame.camera.distance
    column, row, ahead = np.moveaxis(camera.project(one.points), -1, 0)
    away = np.linalg.norm(one.points - camera.eye, axis=-1)
    judged = (ahead > _NEAREST) & (away < clear) & (one.depth < clear)
    judged &= (column > 1) & (column < camera.width - 2) & (row > 1) & (row < camera.height - 2)
    there = tuple(np.where(judged, np.rint(along), 0).astype(np.intp) for along in (row, column))
    judged &= one.frame.shown != Shown.UNLOADED
    judged &= ~_around(np.maximum, other.frame.shown == Shown.UNLOADED)[there]
    judged &= ~_sheer_in_both(one, other)

    # A point falls between pixels, so it need only agree with the range of the nine around it.
    slack = _DEPTH_SLACK + _DEPTH_SLACK_A_BLOCK * away
    nearest, farthest = (_around(pick, other.depth)[there] for pick in (np.minimum, np.maximum))
    signs = np.zeros(one.depth.shape, np.uint8)
    if colours and _alike_lit(one.frame, other.frame):
        same = judged & (away < farthest + slack) & (away < other.depth[there] + 4 * slack)
        same &= (one.frame.shown != Shown.WATER) & (_magnification(column, row) > _LEAST_DETAIL)
        same &= ~_sheer_in_both(other, one)[there]
        signs[_without_specks(_recoloured(one, other, there, same), 3)] = Sign.RECOLOURED
    signs[_without_specks(judged & (away < nearest - slack), 2)] = Sign.ABSENT
    return signs


def _magnification(column: NDArray[np.float64], row: NDArray[np.float64]) -> NDArray[np.float64]:
    """The other picture's pixels for each of ours. Negative where a surface had its back to it."""
    if min(column.shape) < 2:
        return np.zeros(column.shape)
    (column_down, column_across), (row_down, row_across) = np.gradient(column), np.gradient(row)
    return np.asarray(column_across * row_down - column_down * row_across)


def _sheer_in_both(one: Picture, other: Picture) -> Mask:
    """Thin, holed or clear: one ray meets it and the next does not, or its colour is borrowed."""
    frame, game = one.frame, one.frame.scene.game
    plain = game.blocks.is_cube & (optics_of(game).opacity == 15)
    sheer: Mask = ~plain[frame.states] | (frame.shown != Shown.BLOCK)
    sheer[sheer] = np.isin(one.things[sheer], other.things)
    return sheer


def _alike_lit(one: Frame, other: Frame) -> bool:
    """Darkness is drawn by the sky light at the camera, and water dims with distance."""
    if one.scene.weather != other.scene.weather:
        return False
    if any(under_water(frame.scene, frame.camera.eye) for frame in (one, other)):
        return one.camera.eye == other.camera.eye
    return abs(min(one.light[0], 12) - min(other.light[0], 12)) <= 1


def _recoloured(
    one: Picture, other: Picture, there: tuple[NDArray[np.intp], ...], same: Mask
) -> Mask:
    recoloured = np.zeros_like(same)
    if not same.any():
        return recoloured
    at = tuple(along[same] for along in there)
    colour = one.rgb[same].astype(np.float32)
    low, high = (_around(pick, other.rgb)[at] for pick in (np.minimum, np.maximum))
    # Daylight scales what it reaches, and leaves what a lamp lights as it was.
    gain = np.median((colour + 8) / (other.rgb[at] + np.float32(8)), axis=0)
    excess = np.maximum(low * np.minimum(gain, 1) - colour, colour - high * np.maximum(gain, 1))
    differs = excess.max(axis=-1) > _COLOUR_SLACK
    if one.frame.camera.eye != other.frame.camera.eye:
        # A texture blurs with distance, but keeps its mean.
        which = np.unique(one.things[same], return_inverse=True)[1]
        sums = [np.bincount(which, channel) for channel in (colour - other.rgb[at] * gain).T]
        differs &= (np.abs(sums).max(axis=0) / np.bincount(which))[which] > _COLOUR_SLACK * 0.75
    recoloured[same] = differs
    return recoloured


def _around(pick: Callable[..., NDArray[Any]], values: NDArray[Any]) -> NDArray[Any]:
    """The least or the greatest of each pixel and its eight neighbours."""
    padded = np.pad(values, [(1, 1), (1, 1)] + [(0, 0)] * (values.ndim - 2), "edge")
    rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    return pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])


def _without_specks(mask: Mask, side: int) -> Mask:
    """Only the pixels of whole squares of this side."""
    height, width = (max(length - side + 1, 0) for length in mask.shape)
    windows = [
        (slice(row, row + height), slice(column, column + width))
        for row in range(side)
        for column in range(side)
    ]
    whole = np.logical_and.reduce([mask[window] for window in windows])
    kept = np.zeros_like(mask)
    for window in windows:
        kept[window] |= whole
    return kept
