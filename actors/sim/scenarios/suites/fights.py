"""Fights for what the dragon needs, on normal difficulty, with iron gear and one `obtain`.

`rods` starts in the corridor of a saved fortress, and `pearls` in a generated warped forest. A
death fails the trial.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import trio

from actors import game_data
from actors.sim.scenarios.suites.goals import following
from actors.sim.scenarios.suites.trial import Choice, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, Region, name_of, terrain_of
from actors.sim.server import Difficulty, Profile, ServerConfig
from actors.sim.server.dimensions import NETHER
from actors.sim.server.terrain import HasBiomes, Terrain, biome_ids
from actors.sim.server.terrain.base import Cell

FIRST_SEED, SEEDS = 110, 10
RODS, PEARLS = 6, 12
CORRIDOR = (-30, 53, -48)
"""In the reference save of 1.21.8, at the foot of the stairs to the spawner at -30,56,-41."""
_WORN = ("iron_helmet", "iron_chestplate", "iron_leggings", "golden_boots")
KIT = {
    **dict.fromkeys(("iron_sword", "iron_pickaxe", *_WORN), 1),
    "cooked_beef": 16,
    "cobblestone": 48,
}
_SECONDS = {"blaze_rod": 900, "ender_pearl": 3600}
_SHIELDS = {"blaze_rod": 1, "ender_pearl": 4}
"""As many as a trip for them would pack."""
_FLOORS, _FARTHEST_CHUNK = range(33, 90), 64


def _trial(world: Region, seed: int, item: str, count: int, choice: Choice) -> Trial:
    game = partial(_obtain, world, seed, item, count, choice.profile, choice.verbose)
    return Trial(name_of(seed), game, seed, choice.profile)


async def _obtain(
    world: Region, seed: int, item: str, count: int, profile: Profile, verbose: bool
) -> Result:
    terrain = terrain_of(world, NETHER)
    config = ServerConfig(
        version=VERSION,
        seed=seed,
        view_distance=5,
        difficulty=Difficulty.NORMAL,
        profile=profile,
        spawn=CORRIDOR if isinstance(world, Path) else _warped_forest(terrain),
    )
    async with joined(config, terrain, reflexes=True, dimension=NETHER) as game:
        server, player = game.server, game.player
        await game.give(KIT | {"shield": _SHIELDS[item]})
        for name in _WORN:
            await game.bot.equip(name)

        def end_at_death(_: object) -> None:
            if player.deaths:
                alive.cancel()

        start = trio.current_time()
        job = await game.bot.jobs.start("obtain", {"item": item, "count": count})
        with trio.CancelScope() as alive:
            ending = await following(game, job, _SECONDS[item], end_at_death, verbose=verbose)
        ending = f"killed by {player.last_death}" if alive.cancelled_caught else ending
        damage = sum(hurt.amount for hurt in server.damage_log if hurt.victim == player.name)
        figures = {"got": player.count(item), "damage": round(damage)}
        passed = player.count(item) >= count and not player.deaths
        return Result(passed, ending, trio.current_time() - start, figures, game.objections)


def _warped_forest(terrain: Terrain) -> Cell:
    """A place to stand in the nearest."""
    assert isinstance(terrain, HasBiomes)
    game, span = game_data(VERSION), range(-_FARTHEST_CHUNK, _FARTHEST_CHUNK, 2)
    forest, nylium = biome_ids(game)["warped_forest"], game.blocks.state("warped_nylium")
    for x, z in sorted(product(span, span), key=lambda chunk: max(map(abs, chunk))):
        if (terrain.biomes(x, z) == forest).all() and (column := terrain.column(x, z)) is not None:
            for y in _FLOORS:
                if (
                    column[y - 1, 8, 8] == nylium
                    and game.blocks.is_air[column[y : y + 2, 8, 8]].all()
                ):
                    return 16 * x + 8, y, 16 * z + 8
    raise ValueError("this Nether has no warped forest near its middle")


def _rods(choice: Choice) -> list[Trial]:
    saves = [choice.fortress] if choice.fortress else []
    seeds = choice.numbers(FIRST_SEED, SEEDS)
    return [_trial(save, seed, "blaze_rod", RODS, choice) for save in saves for seed in seeds]


def _pearls(choice: Choice) -> list[Trial]:
    return [_trial(n, n, "ender_pearl", PEARLS, choice) for n in choice.numbers(FIRST_SEED, SEEDS)]


def _summarise(results: Sequence[Result]) -> str:
    damage = median([result.figures.get("damage", 0) for result in results] or [0])
    return f"a median of {damage:.0f} damage"


SUITE = Suite("fights", {"rods": _rods, "pearls": _pearls}, _summarise, "Rods and pearls: done")
