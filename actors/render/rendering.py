"""From a scene and a camera to a frame. It needs no bot."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

import attrs
import numpy as np
import trio
from numpy.typing import NDArray

from actors.render.atmosphere import air_of, tints_of
from actors.render.frame import Frame
from actors.render.kernel import KERNEL, layout
from actors.render.kernel.natives import Set
from actors.render.look import Look, PackedPart
from actors.render.models import rotation
from actors.render.scene import NORMAL, Camera, Figure, Quality, Scene
from actors.render.slices import run_slices
from actors.render.stage import Stage, set_stage
from actors.runtime import Actor, Mailbox, Request, WhenFull, off_loop
from actors.runtime.kernels import Kernels

MOST_FIGURES = 256
"""The nearest are drawn."""
_MOST_CASTERS = 32
"""The nearest parts cast shadows and are reflected."""
_RAYS_A_SLICE = 20_000
_KEPT_SECONDS = 15.0


@attrs.frozen
class _Draw(Request[Frame]):
    scene: Scene
    camera: Camera
    look: Look
    quality: Quality


class Renderer(Actor):
    """Keeps the lit terrain between frames: some 30 MB at 96 blocks.

    Its mailbox holds one frame, and the next waits. One that nobody runs draws in the asker's task.
    """

    def __init__(self) -> None:
        super().__init__(Mailbox("the renderer", capacity=1, when_full=WhenFull.WAIT))
        self._stage: Stage | None = None
        self._frames = 0
        self._running = False

    async def run(self) -> NoReturn:
        self._running = True
        try:
            await self._mailbox.serve({_Draw: self._draw})
        finally:
            self._running = False

    async def render(
        self, scene: Scene, camera: Camera, look: Look, quality: Quality = NORMAL
    ) -> Frame:
        """Cancelling stops it within a slice."""
        request = _Draw(scene, camera, look, quality)
        return await (self.ask(request) if self._running else self._draw(request))

    async def _draw(self, request: _Draw) -> Frame:
        kernel, scene, camera = await KERNEL.load(), request.scene, request.camera
        self._frames += 1
        stage = self._stage = await set_stage(scene, camera.eye, camera.distance, self._stage)
        plan = partial(_plan, kernel, scene, stage, camera, request.look, request.quality)
        frame, slices = await off_loop(plan, abandon=True)
        await run_slices(slices)
        return frame

    async def forget_when_idle(self) -> NoReturn:
        """Run this beside it, or the terrain is kept for ever."""
        try:
            while True:
                kept = self._frames
                await trio.sleep(_KEPT_SECONDS)
                if self._frames == kept:
                    self._stage = None
        finally:
            self._stage = None


async def render(scene: Scene, camera: Camera, look: Look, quality: Quality = NORMAL) -> Frame:
    """One frame. For several, a `Renderer` saves lighting the terrain each time."""
    return await Renderer().render(scene, camera, look, quality)


def _plan(
    kernel: Kernels, scene: Scene, stage: Stage, camera: Camera, look: Look, quality: Quality
) -> tuple[Frame, list[Callable[[], None]]]:
    """An empty frame, and the work that will fill it."""
    if look.game.blocks is not scene.terrain.blocks:
        raise ValueError("the look and the scene are of different versions")
    near = _nearest(scene.figures, camera)
    appearances = [scene.figures[index].appearance for index in near]
    packed = look.pack(np.flatnonzero(stage.present).tolist(), appearances)
    placed = [
        _placed(part, scene.figures[index], index, stage, camera)
        for index, parts in zip(near, packed.parts, strict=True)
        for part in parts
    ]
    parts, casters = np.array(placed, layout.PART), min(len(placed), _MOST_CASTERS)
    view = _view(scene, stage, camera, quality)
    view["casters"], view["water"] = casters, packed.water
    tints = tints_of(scene)
    look.recolour(tints, scene.terrain.biome_names)
    terrain = stage.cells, np.minimum(stage.biomes, np.uint16(min(len(tints) - 1, 0xFFFF))), tints

    size = camera.height, camera.width
    rgb, depth = np.empty((*size, 3), np.uint8), np.empty(size, np.float32)
    hits = np.empty(size, np.uint8), np.empty(size, np.uint16), np.empty(size, np.int32)

    def draw(top: int, bottom: int) -> None:
        listed = np.arange(casters + len(parts), dtype=np.int32)
        there = Set(*terrain, packed.shapes, packed.quads, packed.texels, parts, listed)
        kernel["draw_rows"](there, view, np.zeros(3, layout.RAY), top, bottom, rgb, depth, *hits)

    rays = camera.width * quality.samples * (1 + quality.shadows)
    step = max(_RAYS_A_SLICE // rays, 1)
    tops = range(0, camera.height, step)
    light = stage.light(camera.eye.cell)
    frame = Frame(scene, camera, rgb, depth, *hits, light, stage.low, stage.cells.shape)
    return frame, [partial(draw, top, min(top + step, camera.height)) for top in tops]


def _nearest(figures: Sequence[Figure], camera: Camera) -> list[int]:
    gaps = {index: figure.position.distance(camera.eye) for index, figure in enumerate(figures)}
    within = [index for index, gap in gaps.items() if gap <= camera.distance + 4]
    return sorted(within, key=gaps.__getitem__)[:MOST_FIGURES]


def _placed(
    part: PackedPart, figure: Figure, index: int, stage: Stage, camera: Camera
) -> tuple[float, ...]:
    """A `layout.PART`."""
    yaw = camera.yaw + 180 if part.source.faces_camera else figure.yaw
    turn, origin = rotation(1, -yaw), np.subtract(figure.position, stage.low)
    if neck := part.source.neck:
        nodded = turn @ rotation(0, figure.pitch)
        turn, origin = nodded, origin + (turn - nodded) @ neck * figure.scale
    centre = origin + turn @ part.centre * figure.scale
    inverse = (turn.T / figure.scale).ravel()
    return *origin, *inverse, *centre, part.radius * figure.scale, part.first, part.count, index


def _view(scene: Scene, stage: Stage, camera: Camera, quality: Quality) -> NDArray[Any]:
    view = np.zeros(1, layout.VIEW)
    right, up, forward = camera.axes
    for prefix, vector in (
        ("", np.subtract(camera.eye, stage.low)),
        ("origin_", stage.low),
        ("forward_", forward),
        ("right_", right * camera.pixel),
        ("up_", up * camera.pixel),
    ):
        view[f"{prefix}x"], view[f"{prefix}y"], view[f"{prefix}z"] = vector
    view["pixel"], view["reach"], view["samples"] = camera.pixel, camera.distance, quality.samples
    view["occlusion"], view["reflections"] = quality.occlusion, quality.reflections
    for field, value in air_of(scene, stage, camera, quality).items():
        view[field] = value
    return view
