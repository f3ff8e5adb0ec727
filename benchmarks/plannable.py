"""How much of the game can be planned from empty hands: `python -m benchmarks.plannable`."""

import argparse
from collections import Counter

from actors.game import game_data
from actors.obtain.methods import ways_of
from actors.planning import make_plan

# Survival play cannot have these at all, however it tries.
_CREATIVE_ONLY = ("_spawn_egg", "command_block", "command_block_minecart", "spawner")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("versions", nargs="*", default=["1.20.1", "1.21.11", "26.3"])
    for version in parser.parse_args().versions:
        game, causes = game_data(version), Counter()
        names = [item.name for item in game.items if item.name != "air"]
        for name in names:
            shortages = make_plan(ways_of(game), {name: 1}, {}).shortages
            cause = shortages[0].why if shortages else "planned"
            causes["spawn eggs and the like" if name.endswith(_CREATIVE_ONLY) else cause] += 1
        print(f"{version}: {causes['planned'] / len(names):.0%} of {len(names)} items")
        for cause, count in causes.most_common():
            print(f"  {count:4} {cause}")


if __name__ == "__main__":
    main()
