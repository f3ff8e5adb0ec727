"""From empty hands to a homestead, with one plan on normal difficulty."""

from collections.abc import Sequence
from functools import partial
from statistics import median

import trio

from actors.jobs import Job
from actors.sim.scenarios.suites.goals import following
from actors.sim.scenarios.suites.holding import Holding
from actors.sim.scenarios.suites.trial import Choice, Joined, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, Region, name_of, terrain_of
from actors.sim.server import Difficulty, ServerConfig

FIRST_SEED, SEEDS = 100, 10
LIMIT_SECONDS = 120 * 60
PLAN = (
    {"id": "hut", "op": "shelter", "args": {"mode": "bed"}},
    {"id": "wood", "op": "obtain", "args": {"item": "logs", "count": 16}},
    {"id": "field", "op": "farm", "args": {"item": "wheat", "mode": "rows"}},
    {"id": "armour", "op": "obtain", "args": {"item": "iron_armor"}, "after": ["wood"]},
    {"id": "cows", "op": "breed", "args": {"who": "cow"}},
    {"id": "again", "op": "obtain", "args": {"item": "iron_armor"}},
    {"id": "chests", "op": "sort"},
)
"""As docs/guides/homestead.md gives it."""


def settle(region: Region, choice: Choice) -> Trial:
    seed = region if isinstance(region, int) else 0
    config = ServerConfig(
        version=VERSION,
        seed=seed,
        view_distance=5,
        difficulty=Difficulty.NORMAL,
        profile=choice.profile,
    )
    game = partial(_join_and_play, region, config, choice.verbose)
    return Trial(name_of(region), game, seed, choice.profile)


async def _join_and_play(region: Region, config: ServerConfig, verbose: bool) -> Result:
    async with joined(config, terrain_of(region), reflexes=True) as game:
        return await play(game, verbose=verbose)


async def play(game: Joined, *, verbose: bool = False) -> Result:
    """Its figures are the minutes to the end of each step, and the deaths."""
    began, holding = trio.current_time(), Holding(game.server, game.player)
    minutes: dict[str, float] = {}

    def watch(job: Job) -> None:
        holding.watch()
        for step in job.steps:
            if step.status == "done":
                minutes.setdefault(step.id, round((trio.current_time() - began) / 60, 1))

    job = await game.bot.jobs.start("plan", {"steps": PLAN})
    ending = await following(game, job, LIMIT_SECONDS, watch, verbose=verbose)
    lacks, figures = holding.lacks(), minutes | {"deaths": game.player.deaths}
    passed, seconds = not lacks and ending.startswith("done"), trio.current_time() - began
    return Result(passed, "; ".join([*lacks, ending]), seconds, figures, game.objections)


def _seeded(choice: Choice) -> list[Trial]:
    return [settle(seed, choice) for seed in choice.numbers(FIRST_SEED, SEEDS)]


def _saves(choice: Choice) -> list[Trial]:
    return [settle(region, choice) for region in choice.regions[: choice.count]]


def _summarise(results: Sequence[Result]) -> str:
    parts = []
    for name in (str(step["id"]) for step in PLAN):
        times = [result.figures[name] for result in results if name in result.figures]
        parts.append(
            f"{name} {len(times)}" + (f", median {median(times):.0f} min" if times else "")
        )
    deaths = sum(result.figures.get("deaths", 0) for result in results)
    return "; ".join([*parts, f"{deaths} deaths"])


SUITE = Suite(
    "settling", {"normal": _seeded, "saves": _saves}, _summarise, "From empty hands: a homestead"
)
