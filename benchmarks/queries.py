"""The time of each question and map, on a saved world: `python -m benchmarks.queries REGION_DIR`.

We stand at seeded places on the ground and in caves. The times are of the CPU.
"""

import argparse
import inspect
import random
import statistics
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import trio

from actors import Settings, game_data
from actors.sim.scenarios.worlds import VERSION
from actors.sim.server.terrain import AnvilTerrain
from actors.survey import Scope, Survey
from tests.world.saved import saved_world

SPREAD = 32


def places(world, survey, count):
    dice, middle, found = random.Random(1), world.pose.position.cell, []
    while len(found) < count:
        top = middle.offset(dice.randint(-SPREAD, SPREAD), 40, dice.randint(-SPREAD, SPREAD))
        gaps = [run for run in survey.column(top, 160) if run.name == "air"]
        cell = top._replace(y=dice.choice(gaps).bottom) if gaps else top
        if survey.can_stand(cell).possible:
            found.append(cell.centre.offset(0, -0.5, 0))
    return found


def questions(survey):
    async def picture(radius, scale):
        return await (await survey.map(Scope(mode="surface", radius=radius))).png(scale)

    async def characters():
        return (await survey.map(Scope(mode="floor"))).glyphs()

    return {
        "surroundings": lambda here: survey.surroundings(),
        "block": survey.block,
        "ray": lambda here: survey.ray(here.offset(30, 9, 20)),
        "can_see": lambda here: survey.can_see(here.offset(30, 0, 20)),
        "can_stand": survey.can_stand,
        "slice": survey.slice,
        "map, radius 32, characters": lambda here: characters(),
        "map, radius 32, picture": lambda here: picture(32, 4),
        "map, radius 96, picture": lambda here: picture(96, 4),
    }


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("region", type=Path, help="a folder of region files")
    parser.add_argument("--places", type=int, default=40)
    options = parser.parse_args()
    spawn = AnvilTerrain(game_data(VERSION), options.region).spawn()
    world = saved_world(options.region, spawn, 8, VERSION)
    survey = Survey(SimpleNamespace(world=world, settings=Settings()))
    stands = places(world, survey, options.places + 1)
    print("| question | first ms | median ms | 95th percentile |\n|---|---|---|---|")
    for name, ask in questions(survey).items():
        times = []
        for world.pose.position in stands:
            started = time.process_time()
            if inspect.isawaitable(answer := ask(world.pose.position)):
                await answer
            times.append((time.process_time() - started) * 1000)
        first, *others = times
        median, slow = statistics.median(others), np.percentile(others, 95)
        print(f"| {name} | {first:.1f} | {median:.1f} | {slow:.1f} |")


if __name__ == "__main__":
    trio.run(main)
