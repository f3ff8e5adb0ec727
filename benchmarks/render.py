"""Pictures of the vanilla forest, in real time: `python -m benchmarks.render [FOLDER_OF_SAVES]`.

Also the latest tick while a bot renders, and our light against what the game stored.
"""

import argparse
import gc
import statistics
import time
from functools import partial
from pathlib import Path

import attrs
import trio

from actors import Vec3
from actors.eyes import FINE, NORMAL, Camera, Look, built_in_style
from actors.render.rendering import Renderer
from actors.runtime import TICK, off_loop
from actors.runtime.offloop import cores
from actors.sim.scenarios.worlds import VERSION, saved
from benchmarks.common import DEFAULT_SAVES
from tests.render.saves import light_agreement, saved_scene
from tests.support.playing import playing

FOREST = "forest-1.19.4"
EYES = {"on the ground": Vec3(96.0, 68.6, 96.0), "over the trees": Vec3(96.0, 92.0, 96.0)}
PICTURES = {"854x480": ((854, 480), NORMAL), "1280x720 fine": ((1280, 720), FINE)}
LIT = {
    FOREST: ((5, 5), 4),
    "forest-1.21.1": ((1, 1), 0),
    "jungle-1.21": ((5, 4), 3),
    "ocean-1.19.4": ((6, 5), 4),
    "village-1.20.1": ((-23, -38), 4),
}
"""A middle chunk, and how many around it have all their neighbours."""


async def print_speed(scene):
    look = Look(scene.game, built_in_style(scene.game))
    await Renderer().render(scene, Camera(EYES["on the ground"], 0, 0), look)
    print(f"At 96 blocks on {cores()} cores, in ms: median, longest, median of CPU")
    for place, eye in EYES.items():
        for label, (size, quality) in PICTURES.items():
            cameras = [Camera(eye, yaw, 10, *size) for yaw in range(0, 360, 90)]
            renderer = Renderer()
            for light in ("computed", "kept") if quality is NORMAL else ("computed",):
                walls, cpus = [], []
                for camera in cameras:
                    if light == "computed":
                        renderer = Renderer()
                    wall, cpu = time.perf_counter(), time.process_time()
                    await renderer.render(scene, camera, look, quality)
                    walls.append(1000 * (time.perf_counter() - wall))
                    cpus.append(1000 * (time.process_time() - cpu))
                figures = statistics.median(walls), max(walls), statistics.median(cpus)
                print(f"{label} {place}, light {light}:", *(f"{ms:.0f}" for ms in figures))


async def print_ticks(region):
    """Run first, so that it includes loading the kernel and drawing the textures."""
    async with playing(VERSION, terrain=lambda _: saved(region), view_distance=7) as game:
        await trio.sleep(6)
        gc.freeze()  # As the server does once it has started.
        eyes = game.bot.eyes

        async def photograph():
            frame = await eyes.render(eyes.scene(), eyes.camera(1280, 720), FINE)
            await off_loop(frame.png)

        async def look_around():
            for yaw in range(0, 360, 30):
                await eyes.render(eyes.scene(), attrs.evolve(eyes.camera(), yaw=yaw))

        for label, work in {
            "idle": partial(trio.sleep, 60 * TICK),
            "the first picture": eyes.see,
            "12 more": look_around,
            "a fine one": photograph,
        }.items():
            print(f"latest tick, {label}: {await latest_tick(work) * 1000:.1f} ms")


async def latest_tick(work):
    """The beat is quicker than the game's, so that a short stall cannot fall between two."""
    lateness = []

    async def beat():
        while True:
            due = trio.current_time() + TICK / 10
            await trio.sleep_until(due)
            lateness.append(trio.current_time() - due)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(beat)
        await work()
        await trio.sleep(TICK)
        nursery.cancel_scope.cancel()
    return max(lateness)


async def print_light(saves):
    for name, (middle, reach) in LIT.items():
        tally = await light_agreement(saves / name, saved_scene(saves / name), middle, reach)
        shares = (f"{kind} {same / (n or 1):.3%} of {n:,}" for kind, (same, n) in tally.items())
        print(f"{name}: {', '.join(shares)}")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saves", nargs="?", type=Path, default=DEFAULT_SAVES)
    parser.add_argument("--only", choices=("ticks", "speed", "light"))
    given = parser.parse_args()
    if given.only in (None, "ticks"):
        await print_ticks(given.saves / FOREST)
    if given.only in (None, "speed"):
        await print_speed(saved_scene(given.saves / FOREST))
    if given.only in (None, "light"):
        await print_light(given.saves)


if __name__ == "__main__":
    trio.run(main)
