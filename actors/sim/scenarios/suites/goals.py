"""From empty hands to a diamond pickaxe.

One `obtain` for each world, with `xray` off and the reflexes on. The server's inventory says when
each pickaxe is first held.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

import trio

from actors.jobs import Job
from actors.sim.scenarios.suites.trial import Choice, Joined, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, Region, name_of, terrain_of
from actors.sim.server import Difficulty, Profile, ServerConfig

FIRST_SEED = 101
PICKAXES = ("stone_pickaxe", "iron_pickaxe", "diamond_pickaxe")
LIMIT_SECONDS = 45 * 60
_UNDER_WAY = ("running", "waiting", "paused")
"""One that is paused goes on by itself once the bot is back."""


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
        began = trio.current_time()

        def note_pickaxes(_: Job) -> None:
            for name in {stack.name for stack in game.player.slots if stack} & set(PICKAXES):
                minutes.setdefault(name, (trio.current_time() - began) / 60)

        job = await game.bot.jobs.start("obtain", {"item": PICKAXES[-1]})
        ending = await following(game, job, LIMIT_SECONDS, note_pickaxes, verbose=verbose)
        figures = dict(sorted(minutes.items())) | {"deaths": game.player.deaths}
        seconds = trio.current_time() - began
        return Result(PICKAXES[-1] in minutes, ending, seconds, figures, game.objections)


async def following(
    game: Joined,
    job: Job,
    seconds: float,
    each_second: Callable[[Job], None] = lambda job: None,
    *,
    verbose: bool,
) -> str:
    """Wait up to `seconds` for the end of a job, and say how it went."""
    began, bot, phase, deaths = trio.current_time(), game.bot, None, list[str]()
    while job.status in _UNDER_WAY and trio.current_time() < began + seconds:
        doing, job = job.phase, await bot.jobs.wait(job.id, 1)
        await trio.sleep(job.status == "paused")
        now = (trio.current_time() - began) / 60
        each_second(job)
        if game.player.deaths > len(deaths):
            deaths.append(f"died at {now:.1f} min ({game.player.last_death}), during: {doing}")
        if verbose and phase != (phase := (job.phase, bot.doing)):
            print(f"{now:6.2f} {game.player.position.cell}", job.phase, bot.doing, flush=True)
    status = "out of time" if job.status in _UNDER_WAY else job.status
    why = job.error.why if job.status == "blocked" and job.error else job.remark or job.phase
    return "; ".join([f"{status}: {why}", *deaths])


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
