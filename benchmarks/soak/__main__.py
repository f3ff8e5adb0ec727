"""A long random game through MCP: `python -m benchmarks.soak virtual|tcp`."""

import argparse
import math
import statistics
import sys
from collections import Counter
from functools import partial

import trio

from actors.sim.scenarios import run_virtually
from actors.sim.server import Profile
from benchmarks.soak import hosts, memory
from benchmarks.soak.director import soak

MINUTES = {"virtual": 240, "tcp": 20}


def _counted(counts):
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())


def report(findings):
    for name in sorted({name for name, _ in findings.endings}):
        endings = Counter({end: n for (each, end), n in findings.endings.items() if each == name})
        print(f"{name}: {_counted(endings)}")
    print(f"upsets: {_counted(findings.upsets)}; {findings.deaths} deaths in all")
    print(
        f"{findings.calls.total()} calls, the slowest {findings.least_margin:.2f} s within its "
        f"budget; {findings.judged} confirmations checked"
    )
    if len(samples := memory.settled(findings.samples)) >= memory.FEWEST_SAMPLES:
        print(f"{len(samples)} samples, {samples[0].seconds:.0f} to {samples[-1].seconds:.0f} s")
        for name in samples[0].megabytes:
            median = statistics.median(sample.megabytes[name] for sample in samples)
            peak = max(sample.megabytes[name] for sample in findings.samples)
            risen = memory.rise(samples, name)
            print(f"{name}: median {median:.1f} MB, rise {risen:+.1f}, peak of the run {peak:.1f}")
        for name in samples[0].counts:
            counts = [sample.counts[name] for sample in samples]
            print(f"{name}: {min(counts)} to {max(counts)}, at last {counts[-1]}")
    failures = Counter(check for check, _ in findings.failures)
    print(f"FAILED: {_counted(failures)}" if failures else "passed")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("clock", choices=MINUTES)
    parser.add_argument("--minutes", type=float, help="default: 240 virtual, 20 over TCP")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--profile", choices=[*map(str, Profile)], default="vanilla")
    parser.add_argument("--verbose", action="store_true", help="print every errand and upset")
    options = parser.parse_args()
    minutes = MINUTES[options.clock] if options.minutes is None else options.minutes
    if not 0 < minutes < math.inf:
        parser.error(f"--minutes must be above 0, not {minutes:g}")
    play = partial(
        soak,
        seconds=60 * minutes,
        seed=options.seed,
        verbose=options.verbose,
        profile=options.profile,
    )
    if options.clock == "tcp":
        findings = trio.run(play, hosts.launched)
    else:
        game = partial(play, hosts.embedded)
        findings = run_virtually(game, seed=options.seed, wall_seconds=300 + 60 * minutes)
    report(findings)
    return 1 if findings.failures else 0


if __name__ == "__main__":
    sys.exit(main())
