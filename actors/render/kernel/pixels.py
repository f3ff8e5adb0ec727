"""Compiled: a few rows of a picture. This module offers the compiler both entry points."""

import math

from actors.render.kernel.air import add, ramp
from actors.render.kernel.lighting import light_tile
from actors.render.kernel.natives import (
    Bytes2,
    Bytes3,
    Colour,
    Depths,
    Numbers2,
    Ray,
    Rays,
    Set,
    States2,
    View,
    Views,
)
from actors.render.kernel.shading import colour_along
from actors.render.kernel.tracing import aim
from actors.runtime.compiling import borrowed, compiled, entry_point, inlined

__all__ = ["draw_rows", "light_tile"]

_SAMPLE_X = 0.0, -0.38, 0.14, 0.36, -0.2
_SAMPLE_Y = 0.0, 0.18, 0.4, -0.24, -0.38
"""Within a pixel. The first, its centre, also gives the depth."""


@inlined
def _unit(x: float, y: float, z: float) -> Colour:
    scale = 1 / math.sqrt(x * x + y * y + z * z)
    return x * scale, y * scale, z * scale


@compiled
def _list_parts(scene: Set, view: View, rise: float) -> int:
    """List, after the casters, the parts that the plane of this row cuts. Returns their end."""
    x, y, z = add(
        (view.forward_x, view.forward_y, view.forward_z), (view.up_x, view.up_y, view.up_z), rise
    )
    nx, ny, nz = _unit(
        y * view.right_z - z * view.right_y,
        z * view.right_x - x * view.right_z,
        x * view.right_y - y * view.right_x,
    )
    last: int = view.casters
    for index in range(len(scene.parts)):
        part = scene.parts[index]
        x, y, z = part.centre_x - view.x, part.centre_y - view.y, part.centre_z - view.z
        ahead = x * view.forward_x + y * view.forward_y + z * view.forward_z
        slack = part.radius + abs(ahead) * view.pixel
        if ahead > -part.radius and abs(x * nx + y * ny + z * nz) < slack:
            scene.listed[last] = index
            last += 1
    return last


@compiled
def _reflection(scene: Set, view: View, ray: Ray, mirrored: Ray, spare: Ray) -> Colour:
    x, y, z = add((ray.ox, ray.oy, ray.oz), (ray.dx, ray.dy, ray.dz), ray.mirror_t)
    east, south = x + view.origin_x, z + view.origin_z
    ripple_x = 0.012 * math.sin(east * 3.1 + 1.7 * math.sin(south * 1.3))
    ripple_z = 0.012 * math.sin(south * 3.7 + 1.9 * math.sin(east * 1.1))
    rise = -ray.dy * (1 + 5 * (ripple_x + ripple_z))
    direction = _unit(ray.dx + ripple_x, rise, ray.dz + ripple_z)
    aim(mirrored, scene.cells.shape[0], (x, y + 1e-3, z), direction, False)
    return colour_along(scene, view, mirrored, spare, 0, view.casters)


@entry_point
def draw_rows(
    scene: Set,
    views: Views,
    rays: Rays,
    top: int,
    bottom: int,
    rgb: Bytes3,
    depth: Depths,
    kinds: Bytes2,
    states: States2,
    indices: Numbers2,
) -> None:
    """`rays` is scratch for three."""
    scene = Set(
        borrowed(scene.cells),
        borrowed(scene.biomes),
        borrowed(scene.tints),
        borrowed(scene.shapes),
        borrowed(scene.quads),
        borrowed(scene.texels),
        borrowed(scene.parts),
        borrowed(scene.listed),
    )
    view, ray, spare = views[0], rays[0], rays[1]
    height, width = depth.shape
    eye = view.x, view.y, view.z
    for row in range(top, bottom):
        rise = height / 2 - row - 0.5
        last = _list_parts(scene, view, rise)
        for column in range(width):
            total = 0.0, 0.0, 0.0
            for sample in range(view.samples):
                a, b = column + 0.5 - width / 2 + _SAMPLE_X[sample], rise + _SAMPLE_Y[sample]
                direction = _unit(
                    view.forward_x + view.right_x * a + view.up_x * b,
                    view.forward_y + view.right_y * a + view.up_y * b,
                    view.forward_z + view.right_z * a + view.up_z * b,
                )
                aim(ray, scene.cells.shape[0], eye, direction, view.wet)
                total = add(total, colour_along(scene, view, ray, spare, view.casters, last), 1.0)
                if ray.mirror_share > 0:
                    mirrored = _reflection(scene, view, ray, rays[2], spare)
                    total = add(total, mirrored, ray.mirror_share)
                if sample == 0:
                    depth[row, column], kinds[row, column] = ray.depth, ray.first_kind
                    states[row, column], indices[row, column] = ray.first_state, ray.first_index
            share = 1 / view.samples
            for channel in range(3):
                rgb[row, column, channel] = int(ramp(total[channel] * share) * 255 + 0.5)
