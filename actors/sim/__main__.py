"""`python -m actors.sim` plays random scenarios; `bench` scores the suites; `serve` is a server."""

import argparse
import random
import sys
import traceback
from collections import Counter

from actors.sim import serve
from actors.sim.scenarios.bench import command as bench
from actors.sim.scenarios.invariants import Broken
from actors.sim.scenarios.neighbour import play_beside_homestead
from actors.sim.scenarios.play import play
from actors.sim.scenarios.script import random_scenario
from actors.sim.server import Profile


def main(argv: list[str]) -> int:
    if argv[:1] == ["serve"]:
        return serve.main(argv[1:])
    if argv[:1] == ["bench"]:
        return bench.main(argv[1:])
    parser = argparse.ArgumentParser(
        prog="python -m actors.sim",
        description="Play random scenarios in virtual time and check the invariants.",
        epilog="There are also `python -m actors.sim bench` and `serve`, each with a --help.",
    )
    parser.add_argument("--seed", type=int, help="of the first run; the next ones count up from it")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--profile", choices=[*map(str, Profile)], help="default: each in turn")
    options = parser.parse_args(argv)
    if options.runs < 1:
        parser.error(f"--runs must be at least 1, not {options.runs}")
    first = random.randrange(10**6) if options.seed is None else options.seed
    profile = options.profile and Profile(options.profile)
    replay = "--runs 1" + (f" --profile {profile}" if profile else "")
    failed, outcomes = 0, Counter[str]()
    for seed in range(first, first + options.runs):
        try:
            outcomes += _play_seed(seed, profile)
        except Exception as error:  # noqa: BLE001 (any crash is a finding, reported with its seed)
            failed += 1
            if not isinstance(error, Broken):
                traceback.print_exc()
            print(f"FAILED: {error}\n  replay: python -m actors.sim --seed {seed} {replay}")
    print("calls: " + ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    print(f"{options.runs - failed} passed, {failed} failed")
    return 1 if failed else 0


def _play_seed(seed: int, profile: Profile | None) -> Counter[str]:
    scenario = random_scenario(seed, profile=profile)
    record = play(scenario)
    if play(scenario).trace != record.trace:
        raise Broken("one seed gave two packet traces")
    jobs = ", ".join(f"{n} {ending}" for ending, n in play_beside_homestead(scenario).items())
    server = f"{scenario.version} {scenario.profile}"
    print(
        f"seed {seed}: {server}, lag {scenario.lag} s, {record.ticks} ticks; jobs: {jobs}",
        flush=True,
    )
    return record.outcomes


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
