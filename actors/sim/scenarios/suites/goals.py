"""From empty hands to a diamond pickaxe.

One `obtain` for each world, with `xray` off and the reflexes on. The server's inventory says when
each pickaxe is first held.
"""

import math
from collections.abc import Sequence
from functools import partial
from statistics import median

import trio

from actors.sim.scenarios.suites.trial import Choice, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, Region, name_of, terrain_of
from actors.sim.server import Difficulty, Profile, ServerConfig

FIRST_SEED = 101
PICKAXES = ("stone_pickaxe", "iron_pickaxe", "diamond_pickaxe")
LIMIT_SECONDS = 45 * 60


def diamond_trial(
    region: Region,
    difficulty: Difficulty = Difficulty.PEACEFUL,
    *,
    verbose: bool = False,
    xray: bool = False,
    profile: Profile = Profile.VANILLA,
) -> Trial:
    seed = region if isinstance(region, int) else 0
    config = ServerConfig(
        version=VERSION, seed=seed, view_distance=5, difficulty=difficulty, profile=profile
    )
    return Trial(name_of(region), partial(_play, region, config, verbose, xray), seed, profile)


async def _play(region: Region, config: ServerConfig, verbose: bool, xray: bool) -> Result:
    """Its figures are the minutes to each pickaxe, and the deaths."""
    minutes: dict[str, float] = {}
    async with joined(config, terrain_of(region), reflexes=True, xray=xray) as game:
        began, bot, phase = trio.current_time(), game.bot, None
        job = await bot.jobs.start("obtain", {"item": PICKAXES[-1]})
        while job.status in ("running", "waiting") and trio.current_time() < began + LIMIT_SECONDS:
            job = await bot.jobs.wait(job.id, 1)
            now = (trio.current_time() - began) / 60
            held = {stack.name for stack in game.player.slots if stack}
            minutes = {name: now for name in PICKAXES if name in held} | minutes
            if verbose and phase != (phase := (job.phase, bot.doing)):
                print(f"{now:6.2f} {game.player.position.cell}", job.phase, bot.doing, flush=True)
        return Result(
            PICKAXES[-1] in minutes,
            f"{job.status}: {job.remark or job.phase}",
            trio.current_time() - began,
            minutes | {"deaths": game.player.deaths},
            game.objections,
        )


def _seeded(choice: Choice, *, difficulty: Difficulty, seeds: int) -> list[Trial]:
    numbers = choice.numbers(FIRST_SEED, seeds)
    return [
        diamond_trial(seed, difficulty, verbose=choice.verbose, profile=choice.profile)
        for seed in numbers
    ]


def _saves(choice: Choice) -> list[Trial]:
    return [
        diamond_trial(region, verbose=choice.verbose, profile=choice.profile)
        for region in choice.regions[: choice.count]
    ]


def _summarise(results: Sequence[Result]) -> str:
    parts = []
    for name in PICKAXES:
        # A run that never got there counts as the slowest.
        times = [result.figures.get(name, math.inf) for result in results]
        held, middle = sum(map(math.isfinite, times)), median(times)
        time = f"{middle:.1f} min" if math.isfinite(middle) else "never"
        parts.append(f"{name.removesuffix('_pickaxe')} {held}, median {time}")
    deaths = sum(result.figures.get("deaths", 0) for result in results)
    return "; ".join([*parts, f"{deaths} deaths"])


SUITE = Suite(
    "goals",
    {
        "peaceful": partial(_seeded, difficulty=Difficulty.PEACEFUL, seeds=20),
        "normal": partial(_seeded, difficulty=Difficulty.NORMAL, seeds=10),
        "saves": _saves,
    },
    _summarise,
    "From empty hands: holding a diamond pickaxe",
)
