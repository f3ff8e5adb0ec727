"""Pairs of pictures from seeded cameras, for measuring change detection."""

import attrs
import numpy as np

from actors.eyes import Camera, Picture, Renderer, Shown
from actors.eyes.changes.differences import differences
from actors.eyes.photo.viewpoints import is_free
from actors.game import Vec3
from gateway.pictures.changes import DISTANCE, HEIGHT, WIDTH


def edited(scene, cell, name="air", **changes):
    terrain = scene.terrain.frozen()
    terrain.update([(cell, scene.game.blocks.state(name))])
    return attrs.evolve(scene, terrain=terrain, **changes)


class Wanderer:
    """Stands at eye height over any floor in a box, and moves up to 4 blocks and 30 degrees."""

    def __init__(self, scene, look, rng, low, high):
        self.scene, self._look, self._rng = scene, look, rng
        self._bounds = list(zip(low, high, strict=True))
        self._renderer = Renderer()

    async def picture(self, scene, camera):
        return Picture.of(await self._renderer.render(scene, camera, self._look))

    def cameras(self):
        uniform, terrain = self._rng.uniform, self.scene.terrain
        while True:
            eye = Vec3(*(uniform(*bounds) for bounds in self._bounds))
            reach = self._rng.choice((0, 0.3, 1, 4))
            moved = eye.offset(*(uniform(-1, 1) * reach * share for share in (1, 0.3, 1)))
            standing = terrain.blocks.collision(terrain.state(*eye.offset(0, -2, 0).cell))
            if standing and is_free(terrain, eye) and is_free(terrain, moved):
                yaw, pitch = uniform(0, 360), uniform(-10, 35)
                turned = yaw + uniform(-30, 30), pitch + uniform(-15, 15)
                lens = WIDTH, HEIGHT, 70, DISTANCE
                return Camera(eye, yaw, pitch, *lens), Camera(moved, *turned, *lens)

    async def after_a_move(self):
        """The regions, when two seconds of daylight are all that has changed."""
        first, second = self.cameras()
        ticks = self._rng.randrange(24000)
        before = await self.picture(attrs.evolve(self.scene, time_of_day=ticks), first)
        after = await self.picture(attrs.evolve(self.scene, time_of_day=ticks + 40), second)
        return differences(before, after)

    async def after_a_theft(self, least_pixels=100):
        """The cell of a whole block that both cameras show, and the regions once it is gone."""
        while True:
            first, second = self.cameras()
            before, unchanged = [await self.picture(self.scene, each) for each in (first, second)]
            shown = [_plain_cells(each.frame, least_pixels) for each in (before, unchanged)]
            if both := sorted(shown[0] & shown[1]):
                cell = self._rng.choice(both)
                after = await self.picture(edited(self.scene, cell), second)
                return cell, differences(before, after)


def _plain_cells(frame, least_pixels):
    plain = (frame.shown == Shown.BLOCK) & frame.scene.game.blocks.is_cube[frame.states]
    rows, columns = np.nonzero(plain & (frame.depth < 28))
    _, first, counts = np.unique(
        frame.indices[rows, columns], return_index=True, return_counts=True
    )
    return {frame.cell_at(columns[at], rows[at]) for at in first[counts >= least_pixels]}
