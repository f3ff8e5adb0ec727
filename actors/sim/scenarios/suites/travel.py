"""How often the bot arrives."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

import attrs
import trio

from actors import BlockPos, BodyError, Preempted, Progress
from actors.sim.scenarios.routes import KIT, NETHER_KIT, Pair, choose_pairs
from actors.sim.scenarios.suites.trial import Choice, Joined, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, name_of, terrain_of
from actors.sim.server import Difficulty, Profile, ServerConfig
from actors.sim.server.dimensions import NETHER, OVERWORLD

PAIRS, PAIRS_SEED, WORLDS = 200, 1, range(1, 8)
NETHER_PAIRS = 100
LIMIT_SECONDS = 300
ARRIVED_WITHIN = 2.0


async def walk(pair: Pair, *, hands: bool, profile: Profile = Profile.VANILLA) -> Result:
    """Arrival is the server's position near the goal, with no death and no correction."""
    config = ServerConfig(version=VERSION, spawn=pair.start, view_distance=6, profile=profile)
    terrain, in_nether = terrain_of(pair.region, pair.dimension), pair.dimension == NETHER
    if in_nether:
        config = attrs.evolve(
            config, difficulty=Difficulty.NORMAL, spawn_mobs=False, view_distance=4
        )
    async with joined(
        config, terrain, reflexes=in_nether, hands=hands, dimension=pair.dimension
    ) as game:
        await game.give(NETHER_KIT if in_nether else KIT)
        progress, started = Progress(), trio.current_time()
        why_not: str | None = "out of time"
        with trio.move_on_after(LIMIT_SECONDS):
            try:
                await _keep_walking(game, pair.goal, progress)
                why_not = None
            except BodyError as error:
                why_not = error.why
        off = game.player.position.distance(pair.goal.centre.offset(0, -0.5, 0))
        if game.objections:
            why_not = "the server objected"
        elif game.player.deaths:
            why_not = "died"
        elif why_not is None and off > ARRIVED_WITHIN:
            why_not = f"claimed to arrive {off:.1f} blocks away"
        figures = {
            "distance": math.dist(pair.start, pair.goal),
            "dug": len(progress.dug),
            "placed": len(progress.placed),
            "replans": progress.replans,
            "hurts": len(game.server.damage_log),
        }
        seconds = trio.current_time() - started
        return Result(why_not is None, why_not or "arrived", seconds, figures, game.objections)


async def _keep_walking(game: Joined, goal: BlockPos, progress: Progress) -> None:
    """It goes on after a reflex, as a job would."""
    while not game.player.deaths:
        try:
            await game.bot.walk_to(goal, progress=progress)
            return
        except Preempted:
            await trio.sleep(0.5)


def _trials(choice: Choice, *, saves: bool, hands: bool) -> list[Trial]:
    regions, numbers = sorted(choice.regions) if saves else WORLDS, choice.numbers(0, PAIRS)
    return _walks(choice, regions, numbers, OVERWORLD, hands)


def _nether_trials(choice: Choice, *, saves: bool) -> list[Trial]:
    regions = ([choice.nether] if choice.nether else []) if saves else WORLDS
    return _walks(choice, regions, choice.numbers(0, NETHER_PAIRS), NETHER, True)


def _walks(
    choice: Choice, regions: Sequence[Path | int], numbers: range, dimension: str, hands: bool
) -> list[Trial]:
    pairs = choose_pairs(regions, numbers.stop, PAIRS_SEED, dimension) if regions else []
    return [
        Trial(
            f"pair {number}, {name_of(pair.region)}, {pair.start} to {pair.goal}",
            partial(walk, pair, hands=hands, profile=choice.profile),
            profile=choice.profile,
        )
        for number, pair in enumerate(pairs)
        if number in numbers
    ]


def _summarise(results: Sequence[Result]) -> str:
    if not (arrived := [result for result in results if result.passed]):
        return ""
    speed = median(each.figures["distance"] / each.seconds for each in arrived)
    dug, placed = (sum(each.figures[verb] for each in arrived) for verb in ("dug", "placed"))
    return (
        f"median {median(each.seconds for each in arrived):.1f} s, {speed:.2f} blocks/s; "
        f"{dug} dug, {placed} placed"
    )


SUITE = Suite(
    "travel",
    {
        "seeded": partial(_trials, saves=False, hands=True),
        "seeded-hands-off": partial(_trials, saves=False, hands=False),
        "saves": partial(_trials, saves=True, hands=True),
        "saves-hands-off": partial(_trials, saves=True, hands=False),
        "nether-seeded": partial(_nether_trials, saves=False),
        "nether-save": partial(_nether_trials, saves=True),
    },
    _summarise,
    "Travel: arrived",
)
