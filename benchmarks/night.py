"""A night alone on normal difficulty: `python -m benchmarks.night`.

The bot stands at the spawn of a seeded world with a stone sword and food, from dusk (13000) to
dawn (23000). Nobody calls it. The server's count of deaths is the judge.
"""

import argparse
from collections import Counter

import attrs

from actors import Reflexes
from actors.sim.scenarios import run_virtually
from actors.sim.server import Difficulty
from actors.sim.server.terrain import SeededTerrain
from tests.playing import playing

DUSK, DAWN = 13000, 23000
KIT = {"stone_sword": 1, "bread": 16}


@attrs.frozen
class Night:
    survived: bool
    ticks: int
    damage: Counter
    violations: list
    wakeups: list


async def _night(seed, reflexes, until):
    async with playing(
        terrain=lambda game: SeededTerrain(game, seed),
        seed=seed,
        view_distance=5,
        difficulty=Difficulty.NORMAL,
        settings={"reflexes": Reflexes(enabled=reflexes)},
        legal=False,
    ) as game:
        server, player = game.server, game.player
        await game.give(**KIT)
        server.sky.set_time(DUSK)
        await server.ticked.until(lambda: player.deaths or server.sky.day_time >= until)
        damage = Counter()
        for hurt in server.damage_log:
            if hurt.victim == player.name:
                damage[hurt.attacker or hurt.type] += round(hurt.amount)
        wakeups = [wakeup.text for wakeup in game.bot.watchdog.log]
        ticks = server.sky.day_time - DUSK
        return Night(not player.deaths, ticks, damage, server.violations, wakeups)


def night(seed, *, reflexes, until=DAWN):
    return run_virtually(lambda: _night(seed, reflexes, until), seed=seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=41)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--reflexes", choices=("on", "off"), nargs="+", default=("on", "off"))
    options = parser.parse_args()
    for reflexes in options.reflexes:
        survived = 0
        for seed in range(options.first, options.first + options.seeds):
            result = night(seed, reflexes=reflexes == "on")
            survived += result.survived
            ending = "survived" if result.survived else f"died after {result.ticks} ticks"
            objections = (
                f"; {len(result.violations)} objections: {result.violations[0]}"
                if result.violations
                else ""
            )
            print(f"seed {seed}: {ending}; damage {dict(result.damage)}{objections}", flush=True)
        print(f"reflexes {reflexes}: {survived} of {options.seeds} survived")


if __name__ == "__main__":
    main()
