"""The sky, the light and the fog that a camera finds itself in."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actors.game import Vec3
from actors.game.daytime import DAY_TICKS
from actors.game.optics import Biome, optics_for
from actors.render.kernel import layout
from actors.render.look import pack_colour
from actors.render.scene import Camera, Quality, Scene
from actors.render.stage import Stage

_FLOOR_OUTDOORS, _FLOOR_UNDERGROUND = 0.38, 0.68
"""The brightness of total darkness. The game's is so low that a model would see nothing."""
_FOG_FROM = 0.6
_NIGHT_SKY, _NIGHT_HORIZON, _MOONLIGHT = (5, 8, 26), (16, 22, 48), (6, 26, 104)
_END_SKY = (22, 14, 32)
_RAIN = {"rain": 0.75, "thunder": 1.0}


def tints_of(scene: Scene) -> NDArray[np.int32]:
    """By biome id and kind of tint. The last row is for a biome that we do not know."""
    names = [*scene.terrain.biome_names, None]
    tints = np.zeros((len(names), layout.OWN_TINT), np.int32)
    for row, biome in zip(tints, (_biome(scene, name) for name in names), strict=True):
        row[layout.GRASS_TINT :] = list(map(pack_colour, (biome.grass, biome.foliage, biome.water)))
    return tints


def sun_angle(time_of_day: int) -> float:
    """In radians: 0 at noon, growing westwards. The sun lingers by day."""
    share = (time_of_day / DAY_TICKS - 0.25) % 1
    return 2 * math.pi * (2 * share + (1 - math.cos(share * math.pi)) / 2) / 3


def under_water(scene: Scene, eye: Vec3) -> bool:
    terrain, (x, y, z) = scene.terrain, eye.cell
    wet = terrain.blocks.is_water
    return bool(
        wet[terrain.state(x, y, z)] and (wet[terrain.state(x, y + 1, z)] or eye.y - y < 8 / 9)
    )


def air_of(scene: Scene, stage: Stage, camera: Camera, quality: Quality) -> Mapping[str, float]:
    """Fields of a `layout.VIEW`."""
    biome = _biome(scene, scene.terrain.biome_at(camera.eye.cell))
    sky_light = stage.light(camera.eye.cell)[0]
    air = _outdoors(scene, biome) if scene.has_sky else _enclosed(scene, biome)
    wet = under_water(scene, camera.eye)
    air.setdefault("open", min(sky_light / 3, 1.0))
    floor = _mix(_FLOOR_UNDERGROUND, _FLOOR_OUTDOORS, min(sky_light / 12, 1.0))
    air.setdefault("floor", float(floor))
    if quality.exposure < 1 and "skylight" in air:
        # Light is the floor and the sky's share of the rest, so both must give way.
        air["floor"] *= quality.exposure
        share = (quality.exposure - air["floor"]) / (1 - air["floor"])
        sky = [int(air["skylight"]) >> shift & 255 for shift in (0, 8, 16)]
        # Blue gives way least, or sunlit snow would pass for sand.
        air["skylight"] = pack_colour(np.multiply(sky, np.power(share, (1, 0.85, 0.3))))
    lit = air["daylight"] * (max(air["open"], 0.5) if wet else air["open"])
    return air | {
        "fog_start": camera.distance * air["fog_start"],
        "sunshine": air["sunshine"] * quality.shadows,
        "wet": wet,
        "murk": 0.042 if wet else 0.16,
        "deep": pack_colour(np.multiply(biome.water, (0.3 + 0.5 * lit) * (1 if wet else 0.7))),
    }


def _biome(scene: Scene, name: str | None) -> Biome:
    biomes = optics_for(scene.game.version).biomes
    usual = "nether_wastes" if scene.dimension == "the_nether" else "plains"
    return biomes.get(name or usual) or biomes[usual]


def _outdoors(scene: Scene, biome: Biome) -> dict[str, float]:
    angle, rain = sun_angle(scene.time_of_day), _RAIN.get(scene.weather, 0.0)
    height = math.cos(angle)
    day = min(max(2 * height + 0.5, 0.0), 1.0)
    dusk = max(1 - abs(height) / 0.4, 0.0) * (1 - rain)
    sunlight = _mix((255, 255, 255), (255, 196, 140), dusk) * (1 - 0.35 * rain)
    return {
        "sun_x": -math.sin(angle),
        "sun_y": height,
        "daylight": day * (1 - 0.5 * rain),
        "dusk": dusk,
        "stars": max(1 - 2 * day, 0.0),
        "clear": float(not rain),
        "clouds": 0.36 + 0.35 * rain,
        "sunshine": (0.25 + 0.4 * day) * min(abs(height) * 12, 1.0) * (not rain),
        "fog_start": _FOG_FROM * (1 - 0.6 * rain),
        "zenith": pack_colour(_mix(_NIGHT_SKY, _mix(biome.sky, (92, 98, 112), rain), day)),
        "horizon": pack_colour(_mix(_NIGHT_HORIZON, _mix(biome.fog, (128, 134, 146), rain), day)),
        "glow": pack_colour((255, 138, 58)),
        "skylight": pack_colour(_mix(_MOONLIGHT, sunlight, day)),
    }


def _enclosed(scene: Scene, biome: Biome) -> dict[str, float]:
    colour = pack_colour(_END_SKY if scene.dimension == "the_end" else biome.fog)
    still = {"daylight": 0.0, "sunshine": 0.0, "open": 1.0, "floor": 0.7, "fog_start": 0.3}
    return still | {"zenith": colour, "horizon": colour}


def _mix(a: ArrayLike, b: ArrayLike, share: float) -> NDArray[np.float64]:
    mixed: NDArray[np.float64] = np.multiply(a, 1 - share) + np.multiply(b, share)
    return mixed
