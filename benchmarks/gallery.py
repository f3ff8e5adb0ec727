"""A contact sheet of each look: `python -m benchmarks.gallery OUT [--pack PATH]... [--saves DIR]`.

Without `--pack`, the pack is npm's minecraft-assets, as installed in tests/interop. A picture made
with the game's textures must not be committed.
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import attrs
import trio
from PIL import Image, ImageDraw

from actors import Vec3
from actors.eyes import FINE, Camera, Look, Packs, Renderer, built_in_style
from benchmarks.common import DEFAULT_SAVES
from tests.render.assets import write_jar
from tests.render.saves import saved_scene
from tests.render.scenes import GAME, NORTH, figure, flat, put

WIDTH, HEIGHT, COLUMNS = 640, 360, 3
TALL = "horse enderman iron_golem zombie skeleton creeper villager pillager"
SHORT = "cow pig sheep chicken wolf spider"
DROPS = "oak_log diamond iron_ingot diamond_sword apple torch"
BLOCKS = """
    crafting_table furnace bookshelf glass diamond_ore birch_log tnt oak_stairs cactus anvil
    chest,type=left chest,type=right chest red_bed,part=head,facing=south oak_sign,rotation=8 bell
    campfire oak_fence torch lantern poppy wheat,age=7 rail redstone_wire,power=15 lava cauldron
"""


def aimed(eye, target, distance=64, fov=70):
    return Camera(Vec3(*eye), 0, 0, WIDTH, HEIGHT, fov, distance).aimed_at(Vec3(*target))


def crowd():
    rows = ((TALL, 1.7, 8), (SHORT, 1.6, 5))
    figures = [
        figure(kind, ((len(kinds.split()) / 2 - 0.5 - place) * gap, 64, z), NORTH - 25)
        for kinds, gap, z in rows
        for place, kind in enumerate(kinds.split())
    ]
    return flat("grass_block", 4, figures=figures)


def player():
    drops = enumerate(DROPS.split())
    figures = [figure("item", (1.9 - 0.75 * place, 64, 2.6), item=item) for place, item in drops]
    figures.append(figure("player", (0, 64, 3.6), NORTH - 15))
    return flat("grass_block", 4, figures=figures)


def showroom():
    scene = flat("smooth_stone", 4)
    for place, words in enumerate(BLOCKS.split()):
        name, *pairs = words.split(",")
        row, column = divmod(place, 9)
        properties = dict(pair.split("=") for pair in pairs)
        put(scene, (column - 4, 64, 9 - 3 * row), name, **properties)
        if name == "red_bed":
            put(scene, (column - 4, 64, 8 - 3 * row), name, **properties | {"part": "foot"})
    return scene


def views(saves):
    forest = saved_scene(saves / "forest-1.19.4")
    yield "forest", forest, aimed((96, 69.6, 96), (110, 68, 60), 90)
    yield "from above", forest, aimed((96, 92, 96), (40, 76, 106), 90)
    yield "cave", forest, aimed((71.5, 30, 95.5), (70.5, 28, 102), 48)
    yield "mineshaft", forest, aimed((102.5, -35.4, 60.5), (106, -36, 66), 48)
    yield "unloaded edge", forest, aimed((40, 84, 60), (0, 74, 40), 96)
    village = saved_scene(
        saves / "village-1.20.1", itertools.product(range(-30, -16), range(-42, -28))
    )
    yield "village", village, aimed((-345, 76, -530), (-365, 64, -555))
    street = aimed((-346, 68, -547), (-366, 65, -553), 56)
    yield "street", village, street
    yield "night", attrs.evolve(village, time_of_day=15000), street
    ocean = saved_scene(saves / "ocean-1.19.4")
    yield "under water", ocean, aimed((80.5, 58, 82.5), (74, 54, 101), 48)
    yield "player and drops", player(), aimed((0, 65.6, 0), (0, 64.8, 3.6), 60, 50)
    yield "mobs", crowd(), aimed((0, 67.2, -1.5), (0, 64.9, 7), 60, 46)
    yield "blocks", showroom(), aimed((0.5, 68.5, -2), (0.5, 64, 5.5), 60, 46)


async def draw_sheets(out, saves, packs):
    looks = {"builtin": Look(GAME, built_in_style(GAME)), "pack": Look(GAME, packs(GAME))}
    sheets = {name: Image.new("RGB", (COLUMNS * WIDTH, 4 * HEIGHT)) for name in looks}
    for place, (title, scene, camera) in enumerate(views(saves)):
        renderer, (row, column) = Renderer(), divmod(place, COLUMNS)
        for name, look in looks.items():
            picture = Image.fromarray((await renderer.render(scene, camera, look, FINE)).rgb)
            ImageDraw.Draw(picture).text((6, 4), title, font_size=16, stroke_width=2, stroke_fill=0)
            sheets[name].paste(picture, (column * WIDTH, row * HEIGHT))
    for name, sheet in sheets.items():
        sheet.save(out / f"sheet-{name}.png")
    print(f"Saved two sheets in {out}. The pack is {packs.name}", *packs.problems, sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pack", type=Path, action="append")
    parser.add_argument("--saves", type=Path, default=DEFAULT_SAVES)
    flags = parser.parse_args()
    flags.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        packs = Packs(flags.pack or [write_jar(Path(folder))])
        trio.run(draw_sheets, flags.out, flags.saves, packs)


if __name__ == "__main__":
    main()
