"""How often the bot arrives on real terrain: `python -m benchmarks.travel REGIONS_DIR`."""

import argparse
import math
import statistics
from pathlib import Path

import attrs
import trio

from actors import BodyError, Progress
from actors.sim.scenarios import run_virtually
from benchmarks.routes import KIT, VERSION, choose_pairs, saved
from tests.playing import playing

LIMIT_SECONDS = 300
ARRIVED_WITHIN = 2.0


@attrs.frozen
class Outcome:
    why_not: str | None
    seconds: float
    distance: float
    progress: Progress


async def walk(pair, **rules):
    """Arrival is the server's position near the goal, with no death and no correction."""
    async with playing(
        VERSION,
        terrain=lambda _: saved(pair.region),
        spawn=pair.start,
        view_distance=6,
        rules=rules,
        legal=False,
    ) as game:
        await game.give(**KIT)
        progress, started, why_not = Progress(), trio.current_time(), "out of time"
        with trio.move_on_after(LIMIT_SECONDS):
            try:
                await game.bot.walk_to(pair.goal, progress=progress)
                why_not = None
            except BodyError as error:
                why_not = error.why
        off = game.player.position.distance(pair.goal.centre.offset(0, -0.5, 0))
        if game.server.violations:
            why_not = f"the server objected: {game.server.violations[0]}"
        elif why_not is None and off > ARRIVED_WITHIN:
            why_not = f"claimed to arrive {off:.1f} blocks away"
        seconds = trio.current_time() - started
        return Outcome(why_not, seconds, math.dist(pair.start, pair.goal), progress)


def run(pair, **rules):
    return run_virtually(lambda: walk(pair, **rules))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("regions", type=Path, help="a folder of region folders")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of the pairs to run")
    parser.add_argument("--hands-off", action="store_true", help="no digging or placing")
    options = parser.parse_args()
    pairs = choose_pairs(sorted(options.regions.iterdir()), options.pairs, options.seed)
    outcomes = []
    for number in options.only or range(len(pairs)):
        pair = pairs[number]
        outcome = run(pair, dig=not options.hands_off, place=not options.hands_off)
        outcomes.append(outcome)
        if outcome.why_not or options.only or outcome.progress.replans > 2:
            print(
                f"{number} {pair.region.name} {pair.start} to {pair.goal}: "
                f"{outcome.why_not or 'arrived'} ({outcome.seconds:.0f} s, "
                f"{outcome.progress.replans} replans)",
                flush=True,
            )
    arrived = [outcome for outcome in outcomes if outcome.why_not is None]
    print(f"{len(arrived)} of {len(outcomes)} arrived")
    if arrived:
        print(
            f"median {statistics.median(o.seconds for o in arrived):.1f} s, "
            f"{statistics.median(o.distance / o.seconds for o in arrived):.2f} blocks/s as the "
            f"crow flies; {sum(len(o.progress.dug) for o in arrived)} dug, "
            f"{sum(len(o.progress.placed) for o in arrived)} placed"
        )


if __name__ == "__main__":
    main()
