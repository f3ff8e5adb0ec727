"""The game's own saves as a client's terrain."""

import itertools

import numpy as np

from actors.game import Vec3, game_data
from actors.render.kernel import layout
from actors.render.scene import Scene
from actors.render.stage import set_stage
from actors.sim.saves import terrain_from
from actors.sim.server.terrain import AnvilTerrain
from actors.sim.server.terrain.regions import find_regions


def saved_scene(folder, chunks=None, version="1.21.11"):
    """The finished chunks of a region folder, or those of them in `chunks`."""
    game = game_data(version)
    saved = AnvilTerrain(game, folder)
    chunks = saved.saved_chunks() if chunks is None else chunks
    return Scene(game, terrain_from(game, saved, chunks))


def saved_light(folder, chunk):
    """By section number and "SkyLight" or "BlockLight": what the game stored, as [y, z, x]."""
    saved = find_regions(folder)[chunk[0] // 32, chunk[1] // 32].read(*chunk)
    light = {}
    for section in saved["sections"]:
        for kind in ("SkyLight", "BlockLight"):
            if kind in section:
                pairs = np.array(section[kind], np.int8).view(np.uint8)
                nibbles = np.stack([pairs & 15, pairs >> 4], axis=-1)
                light[section["Y"], kind] = nibbles.reshape(16, 16, 16)
    return light


async def light_agreement(folder, scene, middle, reach):
    """Cells that agree, and cells compared, by kind of light, within `reach` chunks of `middle`.

    Cells that both call dark, or both call open sky, are left out: they agree for nothing.
    """
    eye = Vec3(middle[0] * 16 + 8, 48, middle[1] * 16 + 8)
    stage = await set_stage(scene, eye, 112)
    tally = {"SkyLight": np.zeros(2, int), "BlockLight": np.zeros(2, int)}
    for chunk in itertools.product(*(range(at - reach, at + reach + 1) for at in middle)):
        x, z = chunk[0] * 16 - stage.low.x, chunk[1] * 16 - stage.low.z
        for (number, kind), theirs in saved_light(folder, chunk).items():
            if 0 <= (y := number * 16 - stage.low.y) < len(stage.cells):
                shift = layout.SKY_SHIFT if kind == "SkyLight" else layout.LAMP_SHIFT
                ours = stage.cells[y : y + 16, z : z + 16, x : x + 16] >> shift & 15
                telling = (ours | theirs) > 0
                if kind == "SkyLight":
                    telling &= (ours & theirs) < 15
                tally[kind] += (ours == theirs)[telling].sum(), telling.sum()
    return {kind: tuple(counts.tolist()) for kind, counts in tally.items()}
