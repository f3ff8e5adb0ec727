"""Guarding somebody through a night on normal difficulty.

A second player with nothing stands still at the spawn of a seeded world, from dusk to dawn. The
bot gets one call. It passes if they live, it never hurts them, and it ends within 8 blocks.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import trio

from actors import ConnectionSettings, Reflexes, Settings, open_bot
from actors.runtime import TICK
from actors.sim.scenarios.suites.survival import DAWN, DUSK
from actors.sim.scenarios.suites.trial import Choice, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, name_of, terrain_of
from actors.sim.server import Difficulty, Profile, ServerConfig

FIRST_SEED, SEEDS = 100, 20
WARD, NEAR = "Ward", 8.0
KIT = {
    **dict.fromkeys(("iron_sword", "shield", "bow"), 1),
    **dict.fromkeys(("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots"), 1),
    "arrow": 64,
    "bread": 32,
}
_DRESSING_SECONDS = 5.0


def night(seed: int, *, until: int = DAWN, profile: Profile = Profile.VANILLA) -> Trial:
    return Trial(name_of(seed), partial(_night, seed, until, profile), seed, profile)


async def _night(seed: int, until: int, profile: Profile) -> Result:
    config = ServerConfig(
        version=VERSION, seed=seed, view_distance=5, difficulty=Difficulty.NORMAL, profile=profile
    )
    still = Settings(WARD, ConnectionSettings(view_distance=2), reflexes=Reflexes(enabled=False))
    async with (
        joined(config, terrain_of(seed), reflexes=True) as game,
        open_bot("sim", settings=still, dial=game.server.dial),
    ):
        server, guard, ward = game.server, game.player, game.server.players[WARD]
        await game.give(KIT)
        await game.bot.jobs.start("guard", {"who": WARD})
        await trio.sleep(_DRESSING_SECONDS)
        server.sky.set_time(DUSK)
        await server.ticked.until(lambda: ward.deaths or server.sky.day_time >= until)
        hurts = [hurt for hurt in server.damage_log if hurt.victim == WARD]
        blows = sum(hurt.attacker == guard.name for hurt in hurts)
        distance, ticks = guard.position.distance(ward.position), server.sky.day_time - DUSK
        figures = {
            "survived": not ward.deaths,
            "damage": round(sum(hurt.amount for hurt in hurts)),
            "blows": blows,
            "distance": round(distance, 1),
            "deaths": guard.deaths,
        }
        ending = f"survived, with the guard {distance:.0f} blocks away"
        if ward.deaths:
            ending = f"killed by {hurts[-1].attacker or hurts[-1].type} after {ticks} ticks"
        passed = not (ward.deaths or blows) and distance <= NEAR
        return Result(passed, ending, ticks * TICK, figures, game.objections)


def _trials(choice: Choice) -> list[Trial]:
    return [night(seed, profile=choice.profile) for seed in choice.numbers(FIRST_SEED, SEEDS)]


def _summarise(results: Sequence[Result]) -> str:
    totals = Counter[str]()
    for result in results:
        totals.update(result.figures)
    farthest = max((result.figures.get("distance", 0) for result in results), default=0)
    return (
        f"{totals['survived']} survived, with {totals['damage']} damage and {totals['blows']} "
        f"blows from the guard; it died {totals['deaths']} times, and ended within {farthest:.0f}"
    )


SUITE = Suite(
    "guard", {"night": _trials}, _summarise, "A night under guard: still alive", endures=True
)
