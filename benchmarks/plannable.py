"""How much of the game can be planned from empty hands: `python -m benchmarks.plannable`."""

import argparse
from collections import defaultdict
from pathlib import Path

from actors.game import game_data
from actors.obtain.journey import plan_from_nothing
from actors.sim.scenarios.suites.items import read_lists

# Survival play cannot have these at all, however it tries.
_CREATIVE_ONLY = ("_spawn_egg", "command_block", "command_block_minecart", "spawner")
_AT_HOME, _ABROAD = "planned in the overworld", "planned with a trip"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("versions", nargs="*", default=["1.20.1", "1.21.11", "26.3"])
    parser.add_argument("--items", type=Path, help="only those of these lists, each named")
    arguments = parser.parse_args()
    listed = arguments.items and frozenset().union(*read_lists(arguments.items).values())
    for version in arguments.versions:
        game, causes = game_data(version), defaultdict(list)
        names = sorted(listed or (item.name for item in game.items if item.name != "air"))
        for name in names:
            causes[_cause(game, name)].append(name)
        planned = len(causes[_AT_HOME]) + len(causes[_ABROAD])
        print(f"{version}: {planned} of {len(names)} items, {planned / len(names):.0%}")
        for cause, items in sorted(causes.items(), key=lambda each: -len(each[1])):
            shown = f": {' '.join(items)}" if listed and cause != _AT_HOME else ""
            print(f"  {len(items):4} {cause}{shown}")


def _cause(game, name):
    if name.endswith(_CREATIVE_ONLY):
        return "spawn eggs and the like"
    if name not in game.items:
        return "not in this version"
    plan = plan_from_nothing(game, {name: 1})
    return plan.shortages[0].why if plan.shortages else _ABROAD if plan.destinations else _AT_HOME


if __name__ == "__main__":
    main()
