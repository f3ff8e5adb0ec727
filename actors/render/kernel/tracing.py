"""Compiled: finding the next surface along a ray."""

import math

from actors.render.kernel.layout import BLOCK, NOTHING, RUN_SHIFT, STATE_MASK, UNLOADED, WATER
from actors.render.kernel.natives import Colour, Quad, Quads, Ray, Set, Texels
from actors.runtime.compiling import compiled, inlined

Vector = Colour

_NO_FACE = 6
_SLACK = 1e-5
_FAINTEST = 16
"""A texel with less alpha is a hole."""


@inlined
def _finite(step: float) -> float:
    return step if abs(step) > 1e-12 else 1e-12


@inlined
def aim(ray: Ray, height: int, origin: Vector, direction: Vector, wet: bool) -> int:
    """Start a ray, or move it on to where it enters a stage of this `height`."""
    ray.ox, ray.oy, ray.oz = origin
    ray.dx, ray.dy, ray.dz = _finite(direction[0]), _finite(direction[1]), _finite(direction[2])
    ray.t, ray.after, ray.face, ray.before, ray.wet = 0.0, 0.0, _NO_FACE, -1, wet
    ray.y, ray.cell = math.floor(ray.oy), -1
    if ray.y >= height and ray.dy < 0:
        ray.t, ray.y, ray.face = min((height - ray.oy) / ray.dy, 1e6), height - 1, 1
    elif ray.y < 0 and ray.dy > 0:
        ray.t, ray.y, ray.face = min(-ray.oy / ray.dy, 1e6), 0, 0
    ray.x, ray.z = math.floor(ray.ox + ray.dx * ray.t), math.floor(ray.oz + ray.dz * ray.t)
    return 0


@inlined
def texel_at(texels: Texels, quad: Quad, u: float, v: float, level: int) -> int:
    start, width, height = quad.start + 0, quad.width + 0, quad.height + 0
    across, down = min(max(int(u), 0), width - 1), min(max(int(v), 0), height - 1)
    for _ in range(level):
        start += width * height
        width, height, across, down = width >> 1, height >> 1, across >> 1, down >> 1
    texel: int = texels[start + down * width + across]
    return texel


@inlined
def _touch(ray: Ray, texels: Texels, quad: Quad, x: float, y: float, z: float) -> bool:
    """Whether this point of the quad's plane is on it and no hole. If so, note its texel."""
    s = quad.sx * x + quad.sy * y + quad.sz * z + quad.s0
    t = quad.tx * x + quad.ty * y + quad.tz * z + quad.t0
    if abs(s - 0.5) > 0.5 + _SLACK or abs(t - 0.5) > 0.5 + _SLACK:
        return False
    s, t = min(max(s, 1e-4), 1 - 1e-4), min(max(t, 1e-4), 1 - 1e-4)
    u, v = quad.u0 + s * quad.us + t * quad.ut, quad.v0 + s * quad.vs + t * quad.vt
    if texel_at(texels, quad, u, v, 0) >> 24 < _FAINTEST:
        return False
    ray.u, ray.v = u, v
    return True


@compiled
def _nearest_quad(
    ray: Ray,
    quads: Quads,
    texels: Texels,
    span: tuple[int, int],
    o: Vector,
    d: Vector,
    after: float,
    before: float,
) -> float:
    """How far along the nearest of these quads is, or -1. Of two in one plane the later wins."""
    nearest = -1.0
    for index in range(span[0], span[0] + span[1]):
        quad = quads[index]
        facing = quad.nx * d[0] + quad.ny * d[1] + quad.nz * d[2]
        if facing < 0 or (quad.two_sided and facing > 0):
            t = (quad.plane - quad.nx * o[0] - quad.ny * o[1] - quad.nz * o[2]) / facing
            if after < t <= before and _touch(
                ray, texels, quad, o[0] + d[0] * t, o[1] + d[1] * t, o[2] + d[2] * t
            ):
                ray.quad, nearest, before = index, t, t + 1e-9
    return nearest


@compiled
def nearest_part(scene: Set, ray: Ray, first: int, last: int, before: float) -> tuple[float, int]:
    """How far the nearest of these `listed` parts is, and which it is; or `before` and -1."""
    found = -1
    for place in range(first, last):
        part = scene.parts[scene.listed[place]]
        x, y, z = part.centre_x - ray.ox, part.centre_y - ray.oy, part.centre_z - ray.oz
        along = x * ray.dx + y * ray.dy + z * ray.dz
        if x * x + y * y + z * z - along * along > part.radius * part.radius:
            continue
        x, y, z = ray.ox - part.x, ray.oy - part.y, ray.oz - part.z
        o = (
            part.xx * x + part.xy * y + part.xz * z,
            part.yx * x + part.yy * y + part.yz * z,
            part.zx * x + part.zy * y + part.zz * z,
        )
        d = (
            part.xx * ray.dx + part.xy * ray.dy + part.xz * ray.dz,
            part.yx * ray.dx + part.yy * ray.dy + part.yz * ray.dz,
            part.zx * ray.dx + part.zy * ray.dy + part.zz * ray.dz,
        )
        span = part.first + 0, part.count + 0
        t = _nearest_quad(ray, scene.quads, scene.texels, span, o, d, 1e-3, before)
        if t >= 0:
            before, found = t, scene.listed[place]
    return before, found


@inlined
def _sway(x: int, z: int, limit: float) -> tuple[float, float]:
    """As `Blocks.offset`."""
    seed = (((x * 3129871 + 2**31) & 2**32 - 1) - 2**31) ^ (z * 116129781)
    seed = (seed * seed * 42317861 + seed * 11) >> 16
    along_x, along_z = ((seed & 15) / 15 - 0.5) / 2, ((seed >> 8 & 15) / 15 - 0.5) / 2
    return max(-limit, min(limit, along_x)), max(-limit, min(limit, along_z))


@inlined
def _exit(cell: int, run: int, rising: int, origin: float, per: float) -> float:
    """How far along a ray leaves this cell's run, on one axis. `rising` is 1 or 0."""
    return (((cell & ~run) + rising + (run & -rising)) - origin) * per


@inlined
def trace(scene: Set, ray: Ray, limit: float, origin_x: int, origin_z: int) -> int:
    """Advance to the next surface before `limit`, and say what it is."""
    cells, shapes = scene.cells, scene.shapes
    height, depth, width = cells.shape
    ox, oy, oz, dx, dy, dz = ray.ox, ray.oy, ray.oz, ray.dx, ray.dy, ray.dz
    per_x, per_y, per_z = 1 / dx, 1 / dy, 1 / dz
    east, up, south = int(dx > 0), int(dy > 0), int(dz > 0)
    x, y, z, t, face, before, cell = ray.x, ray.y, ray.z, ray.t, ray.face, ray.before, ray.cell
    met = NOTHING
    while t < limit and 0 <= y < height and 0 <= x < width and 0 <= z < depth:
        cell = cells[y, z, x]
        state = cell & STATE_MASK
        shape = shapes[state]
        run = (1 << (cell >> RUN_SHIFT & 7)) - 1
        # Each step waits for the last, so one through air must not wait for its shape as well.
        if shape.count or shape.water > 0 or ray.wet:
            run = 0 if shape.count else run
            leave = min(
                _exit(x, run, east, ox, per_x),
                _exit(y, run, up, oy, per_y),
                _exit(z, run, south, oz, per_z),
            )
            splash, splash_face = math.inf, face
            if not ray.dry:
                wet, surface = False, -1.0
                if shape.water > 0:
                    top = (y | run) + 1
                    wet = top < height and shapes[cells[top, z, x] & STATE_MASK].water > 0
                    if not wet:
                        surface = (top - 1 + shape.water - oy) * per_y
                        wet = t < surface if up else t >= surface
                if wet != ray.wet:
                    splash = t
                elif t < surface < leave:
                    splash, splash_face = surface, 1 - up
            hit = -1.0
            if shape.cube:
                merged = before == shape.block and not shape.leafy
                if face != _NO_FACE and t > ray.after and not merged:
                    quad = scene.quads[shape.first + face]
                    at = ox + dx * t - x, oy + dy * t - y, oz + dz * t - z
                    if _touch(ray, scene.texels, quad, at[0], at[1], at[2]):
                        hit, ray.quad = t, shape.first + face
            elif shape.count:
                shift = 0.0, 0.0
                if shape.sway > 0:
                    shift = _sway(x + origin_x, z + origin_z, shape.sway)
                hit = _nearest_quad(
                    ray,
                    scene.quads,
                    scene.texels,
                    (shape.first + 0, shape.count + 0),
                    (ox - x - shift[0], oy - y, oz - z - shift[1]),
                    (dx, dy, dz),
                    max(t - 1e-3, ray.after),
                    min(leave + 1e-3, splash + 1e-6, limit),
                )
            if hit >= 0:
                t, ray.after = hit, hit + 1e-6
                met = UNLOADED if shape.unloaded else BLOCK
                break
            if splash < limit:
                t, face, ray.wet, met = splash, splash_face, not ray.wet, WATER
                break
        exit_x, exit_y = _exit(x, run, east, ox, per_x), _exit(y, run, up, oy, per_y)
        t, before = min(exit_x, exit_y, _exit(z, run, south, oz, per_z)), shape.block + 0
        x0, y0, z0 = x & ~run, y & ~run, z & ~run
        if run:
            x = min(max(int(ox + dx * t), x0), x0 + run)
            y = min(max(int(oy + dy * t), y0), y0 + run)
            z = min(max(int(oz + dz * t), z0), z0 + run)
        if t == exit_x:
            x, face = x0 - 1 + east * (run + 2), 5 - east
        elif t == exit_y:
            y, face = y0 - 1 + up * (run + 2), 1 - up
        else:
            z, face = z0 - 1 + south * (run + 2), 3 - south
    ray.x, ray.y, ray.z, ray.t, ray.face, ray.before, ray.cell = x, y, z, t, face, before, cell
    return met
