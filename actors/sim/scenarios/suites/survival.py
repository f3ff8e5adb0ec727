"""A night alone on normal difficulty.

The bot stands at the spawn of a seeded world with a stone sword and food, from dusk to dawn.
Nobody calls it. The server's count of deaths is the judge.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from actors.runtime import TICK
from actors.sim.scenarios.suites.trial import Choice, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, name_of, terrain_of
from actors.sim.server import Difficulty, Profile, ServerConfig

FIRST_SEED, SEEDS = 41, 20
DUSK, DAWN = 13000, 23000
KIT = {"stone_sword": 1, "bread": 16}


def night(
    seed: int, *, reflexes: bool, until: int = DAWN, profile: Profile = Profile.VANILLA
) -> Trial:
    return Trial(name_of(seed), partial(_night, seed, reflexes, until, profile), seed, profile)


async def _night(seed: int, reflexes: bool, until: int, profile: Profile) -> Result:
    config = ServerConfig(
        version=VERSION, seed=seed, view_distance=5, difficulty=Difficulty.NORMAL, profile=profile
    )
    async with joined(config, terrain_of(seed), reflexes=reflexes) as game:
        server, player = game.server, game.player
        await game.give(KIT)
        server.sky.set_time(DUSK)
        await server.ticked.until(lambda: player.deaths or server.sky.day_time >= until)
        damage = Counter[str]()
        for hurt in server.damage_log:
            if hurt.victim == player.name:
                damage[hurt.attacker or hurt.type] += round(hurt.amount)
        ticks = server.sky.day_time - DUSK
        ending = f"died after {ticks} ticks" if player.deaths else "survived"
        return Result(not player.deaths, ending, ticks * TICK, dict(damage), game.objections)


def _trials(choice: Choice, *, reflexes: bool) -> list[Trial]:
    seeds = choice.numbers(FIRST_SEED, SEEDS)
    return [night(seed, reflexes=reflexes, profile=choice.profile) for seed in seeds]


def _summarise(results: Sequence[Result]) -> str:
    damage = sum((Counter(result.figures) for result in results), Counter[str]())
    return "damage: " + (", ".join(f"{n} {cause}" for cause, n in damage.most_common(3)) or "none")


SUITE = Suite(
    "survival",
    {
        "reflexes-on": partial(_trials, reflexes=True),
        "reflexes-off": partial(_trials, reflexes=False),
    },
    _summarise,
    "A night alone: still alive",
    endures=True,
)
