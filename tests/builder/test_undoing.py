"""Any small blueprint on any site, built and then undone, leaves the site and our bags as found."""

import itertools
import os
import random
import shutil
from collections import Counter
from functools import partial

import pytest
import trio

from actors import BlockPos, ConnectionSettings, Reflexes, Settings, game_data, open_bot
from actors.sim.scenarios import run_virtually
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from tests.support.playing import FEET, GROUND, NAME

SEEDS = range(*map(int, os.environ.get("MCBODY_UNDO_SEEDS", "2,5").split(",")))
BLOCKS = (
    *("oak_planks", "cobblestone", "dirt", "air", "air", "glass", "oak_log[axis=x]", "oak_fence"),
    *("oak_stairs[facing=east]", "oak_slab[type=double]", "stone_brick_slab[type=top]", "barrel"),
)
GROUNDS = ("dirt", "dirt", "grass_block", "sand", "andesite", "air")
ON_TOP = ("torch", "oak_door[facing=north]", "white_carpet")
TOOLS = ("iron_pickaxe", "iron_axe", "iron_shovel")


def design(chance):
    """Up to 3 x 2 x 3, and sometimes a thing that needs a block under it."""
    size = [chance.randint(1, most) for most in (3, 2, 3)]
    cells = [(x, y, z) for x in range(size[0]) for y in range(size[1]) for z in range(size[2])]
    blocks = {cell: chance.choice(BLOCKS) for cell in cells if chance.random() < 0.8}
    blocks[0, size[1] - 1, 0] = "oak_planks"
    if chance.random() < 0.6:
        blocks[0, size[1], 0] = chance.choice(ON_TOP)
    return "\n".join(f"box {b} {x},{y},{z} {x},{y},{z}" for (x, y, z), b in blocks.items())


def roughen(server, chance):
    """Humps, hollows and flowers on and round the site."""
    for x, z in ((x, z) for x in range(1, 6) for z in range(-1, 4) if chance.random() < 0.4):
        ground = chance.choice(GROUNDS)
        top = GROUND if ground == "air" else GROUND + chance.randint(0, 2)
        server.fill((x, GROUND, z), (x, top, z), ground)
        if ground == "grass_block" and chance.random() < 0.5:
            server.set_block((x, top + 1, z), "poppy")


def blocks_round(server):
    """Grass may come back as dirt."""
    cells = itertools.product(range(-4, 12), range(GROUND - 3, FEET + 6), range(-6, 9))
    return {cell: server.block_name(cell).replace("grass_block", "dirt") for cell in cells}


def changed(server, was):
    return {
        cell: (was[cell], now) for cell, now in blocks_round(server).items() if now != was[cell]
    }


def on_disk(folder, copy):
    """What a killed process leaves, since it writes nothing on its way out."""
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir()
    shutil.copy(folder / "tasks.json", copy)
    for part in folder.glob("memory.db*"):
        shutil.copy(part, copy)


async def build_and_undo(seed, tmp_path):
    chance, folder, copy = random.Random(seed), tmp_path / "state", tmp_path / "killed"
    settings = Settings(
        NAME,
        ConnectionSettings(view_distance=2),
        reflexes=Reflexes(enabled=False),
        memory_dir=folder,
    )
    config = ServerConfig(
        view_distance=2, spawn=(-1, FEET, 0), random_tick_speed=0, profile="anticheat"
    )
    origin = BlockPos(2, FEET + chance.choice((-1, -1, 0)), 0)
    build = {"origin": origin, "text": design(chance), "called": "it"}
    todo, job = [("build", build), ("undo", {"called": chance.choice(("it", None))})], None
    lives = [chance.uniform(0.1, 8), chance.uniform(0.1, 8)]
    async with open_server(config, FlatTerrain(game_data(config.version), GROUND)) as server:
        roughen(server, chance)
        had = None
        while True:
            with trio.CancelScope() as process:
                async with open_bot("sim", settings=settings, dial=server.dial) as bot:
                    player = server.players[NAME]
                    if had is None:
                        was = blocks_round(server)
                        needed = Counter((await bot.jobs.preview("build", build)).materials)
                        had = needed + Counter(TOOLS) + Counter(dirt=8)
                        for name, count in had.items():
                            player.give(name, count)
                        await trio.sleep(0.3)
                    while todo:
                        is_new = job is None
                        job = job or await bot.jobs.start(*todo[0])
                        job = await bot.jobs.wait(job.id, lives.pop() if is_new else 300)
                        if is_new and job.status == "running":
                            on_disk(folder, copy)
                            player.cut()
                            process.cancel()
                            await trio.sleep_forever()
                        assert job.status == "done", (job.error, build)
                        last, job, todo = job, None, todo[1:]
                    await trio.sleep(0.3)
                    assert changed(server, was) == {}, (last.result, build)
                    del had["glass"]
                    carried = {name: player.count(name) for name in had}
                    assert carried == had, (last.result, build)
                    assert await bot.recall.works.all() == [] and not server.violations
                    return
            shutil.rmtree(folder)
            copy.rename(folder)


@pytest.mark.parametrize(
    "seed", [0, 31, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (40, 87, *SEEDS))]
)
def test_a_build_is_undone_whenever_the_process_is_killed(seed, tmp_path):
    run_virtually(partial(build_and_undo, seed, tmp_path), seed=seed, wall_seconds=200)
