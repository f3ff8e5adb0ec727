"""The dragon, on normal difficulty: its crystals, the fight alone, and the whole game.

Each trial is one `dragon` call. All but the whole game start on the arrival platform, with what
the job would have brought: a bow, or for `climb` only blocks. The server says what was done.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import median

import attrs
import trio

from actors import Vec3, game_data
from actors.jobs import Job
from actors.jobs.kinds.dragon import STAGES
from actors.jobs.kinds.dragon_kit import BLOCKS, GEAR
from actors.jobs.kinds.dragon_supplies import ARROWS, MEALS
from actors.sim.scenarios.suites.goals import following
from actors.sim.scenarios.suites.trial import Choice, Joined, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, Region, name_of, terrain_of
from actors.sim.server import Difficulty, ServerConfig
from actors.sim.server.dimensions import END
from actors.sim.server.end.fight import Fight
from actors.sim.server.terrain import FlatTerrain

FIRST_SEED, FIRST_GAME, SEEDS = 100, 110, 10
FIGHT_SECONDS, GAME_SECONDS = 30 * 60, 235 * 60
_PORTAL = Vec3(8.5, 64.0, 8.5)
_KIT = dict.fromkeys(GEAR, 1) | {"cooked_beef": MEALS, "cobblestone": BLOCKS}
TO_SHOOT, TO_CLIMB = _KIT | {"bow": 1, "arrow": ARROWS}, _KIT | {"dirt": 4 * BLOCKS}


async def _in_the_end(
    region: Region,
    mode: str,
    config: ServerConfig,
    verbose: bool,
    kit: Mapping[str, int] = TO_SHOOT,
) -> Result:
    """The overworld is a plain, so there is no second try after a death."""
    async with joined(config, FlatTerrain(game_data(VERSION)), reflexes=True) as game:
        await game.give(kit)
        game.server.add_level(END, terrain_of(region, END))
        game.server.set_block(_PORTAL.cell, "end_portal")
        game.player.teleport(_PORTAL)
        await trio.sleep(2)
        return await _play(game, mode, FIGHT_SECONDS, verbose)


async def _whole_game(config: ServerConfig, verbose: bool) -> Result:
    async with joined(config, terrain_of(config.seed), reflexes=True) as game:
        return await _play(game, "home", GAME_SECONDS, verbose)


async def _play(game: Joined, mode: str, limit: float, verbose: bool) -> Result:
    """Its figures are the minutes of each stage and until the dragon was `dead`, and two counts."""
    began, stage, dead = trio.current_time(), "", dict[str, float]()

    def watch(job: Job) -> None:
        nonlocal stage
        stage = now if (now := (job.phase or "").partition(":")[0]) in STAGES else stage
        if (fight := _fight(game)) and fight.won:
            dead.setdefault("dead", round((trio.current_time() - began) / 60, 1))

    job = await game.bot.jobs.start("dragon", {"mode": mode})
    ending = await following(game, job, limit, watch, verbose=verbose)
    job, fight = await game.bot.jobs.wait(job.id, 0), _fight(game)
    broken = 10 - len(fight.crystals) if fight and fight.fountain else 0
    stages = job.result.get("stage_seconds", {})
    figures = {name: round(seconds / 60, 1) for name, seconds in stages.items()}
    figures |= dead | {"broken": broken, "deaths": game.player.deaths}
    passed = broken == 10 if mode == "crystals" else bool(dead)
    ending = ending if job.status == "done" else f"in {stage}, {ending}"
    return Result(passed, ending, trio.current_time() - began, figures, game.objections)


def _fight(game: Joined) -> Fight | None:
    return game.server.levels[END].fight if END in game.server.levels else None


def _config(choice: Choice, seed: int) -> ServerConfig:
    config = ServerConfig(version=VERSION, view_distance=5, difficulty=Difficulty.NORMAL)
    return attrs.evolve(config, seed=seed, profile=choice.profile)


def _islands(choice: Choice) -> list[Trial]:
    if (end := choice.end) is None:
        return []
    play = partial(_in_the_end, end, "crystals", verbose=choice.verbose)
    return [
        Trial(f"{end.name} {n}", partial(play, _config(choice, n)), n, choice.profile)
        for n in choice.numbers(FIRST_SEED, SEEDS)
    ]


def _fights(choice: Choice, kit: Mapping[str, int] = TO_SHOOT) -> list[Trial]:
    play = partial(_in_the_end, mode="fight", verbose=choice.verbose, kit=kit)
    return [
        Trial(name_of(n), partial(play, n, config=_config(choice, n)), n, choice.profile)
        for n in choice.numbers(FIRST_SEED, SEEDS)
    ]


def _games(choice: Choice) -> list[Trial]:
    return [
        Trial(
            name_of(n), partial(_whole_game, _config(choice, n), choice.verbose), n, choice.profile
        )
        for n in choice.numbers(FIRST_GAME, SEEDS)
    ]


def _summarise(results: Sequence[Result]) -> str:
    """A run that failed counts as the slowest."""
    whole = median(result.seconds / 60 if result.passed else math.inf for result in results)
    parts = [f"median {whole:.1f} min" if math.isfinite(whole) else "median never"]
    dead = median(r.figures.get("dead", math.inf) if r.passed else math.inf for r in results)
    parts += [f"dead after {dead:.1f}"] * math.isfinite(dead)
    for stage in (*STAGES, "recovery"):
        if times := [result.figures[stage] for result in results if stage in result.figures]:
            parts.append(f"{stage} {median(times):.1f}")
    broken, deaths = (sum(r.figures.get(key, 0) for r in results) for key in ("broken", "deaths"))
    return "; ".join([*parts, f"{broken} crystals broken", f"{deaths} deaths"])


SUITE = Suite(
    "dragon",
    {"island": _islands, "fight": _fights, "climb": partial(_fights, kit=TO_CLIMB), "game": _games},
    _summarise,
    "Our simulator's dragon: dead",
    long_rows=("game",),
)
