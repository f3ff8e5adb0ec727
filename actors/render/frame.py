"""A finished picture, and what each of its pixels shows."""

import enum
import io

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos
from actors.render.kernel import layout
from actors.render.scene import Camera, Scene


class Shown(enum.IntEnum):
    NOTHING = layout.NOTHING
    """Within the camera's distance: sky, or fog."""
    BLOCK = layout.BLOCK
    ENTITY = layout.ENTITY
    UNLOADED = layout.UNLOADED
    WATER = layout.WATER
    """Its surface, from either side."""


@attrs.frozen(eq=False)
class Frame:
    """Arrays are indexed [row, column], and tell of the first surface drawn, however clear."""

    scene: Scene
    camera: Camera
    rgb: NDArray[np.uint8]
    depth: NDArray[np.float32]
    """Along the ray through the pixel's centre; infinite for `Shown.NOTHING`."""
    shown: NDArray[np.uint8]
    states: NDArray[np.uint16]
    """Where a cell is shown."""
    indices: NDArray[np.int32]
    """Into `scene.figures` where an entity is shown. `cells` reads the others."""
    light: tuple[int, int]
    """Sky light and block light at the camera."""
    _low: BlockPos
    _shape: tuple[int, ...]

    def cell_at(self, column: int, row: int) -> BlockPos | None:
        if self.shown[row, column] in (Shown.NOTHING, Shown.ENTITY):
            return None
        y, z, x = map(int, np.unravel_index(self.indices[row, column], self._shape))
        return self._low.offset(x, y, z)

    def cells(self) -> NDArray[np.intp]:
        """x, y and z for each pixel. They mean nothing where no cell is shown."""
        y, z, x = np.unravel_index(np.maximum(self.indices, 0), self._shape)
        return np.stack([x + self._low.x, y + self._low.y, z + self._low.z], axis=-1)

    def points(self) -> NDArray[np.float64]:
        """Where each pixel's ray ended: at the camera's distance if it met nothing."""
        camera = self.camera
        rays = camera.directions(np.arange(camera.width), np.arange(camera.height)[:, None])
        points: NDArray[np.float64] = rays * np.minimum(self.depth, camera.distance)[..., None]
        points += camera.eye
        return points

    def entity_pixels(self) -> dict[int, int]:
        """How many pixels show each entity that any does, by id."""
        counts = np.bincount(self.indices[self.shown == Shown.ENTITY]).tolist()
        return {self.scene.figures[index].id: n for index, n in enumerate(counts) if n}

    def png(self, *, crosshair: bool = False) -> bytes:
        """It blocks."""
        return encode_png(_with_crosshair(self.rgb) if crosshair else self.rgb)


def encode_png(rgb: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _with_crosshair(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """White, edged with black, so that it shows on any ground."""
    rgb = rgb.copy()
    height, width = rgb.shape[:2]
    arm, thick = max(height // 50, 2), height // 700
    for rim, shade in ((1, 0), (0, 255)):
        for tall, wide in ((arm + rim, thick + rim), (thick + rim, arm + rim)):
            rows = slice(max((height - 1) // 2 - tall, 0), height // 2 + tall + 1)
            rgb[rows, max((width - 1) // 2 - wide, 0) : width // 2 + wide + 1] = shade
    return rgb
