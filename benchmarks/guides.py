"""CPU time to index and search tenfold numbers of guides: `python -m benchmarks.guides`.

The guides are generated: 4 KB each, half in English and half in Chinese.
"""

import argparse
import random
import tempfile
from functools import partial
from pathlib import Path

from actors import game_data
from actors.game.chinese import CHINESE_NAMES
from actors.knowledge import Guides
from benchmarks.common import cpu_ms


def write_guides(folder, count):
    dice = random.Random(1)
    english = [name.replace("_", " ") for name in game_data("1.21.11").items.by_name]
    for number in range(count):
        words, gap = (english, " ") if number % 2 else (list(CHINESE_NAMES), "")
        sections = (
            f"## {dice.choice(words)}\n{gap.join(dice.choices(words, k=45))}\n" for _ in range(7)
        )
        path = folder / str(number // 100) / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(sections), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[100, 1000, 10_000])
    print("| Guides | Index, ms | Unchanged, ms | English search, ms | Chinese search, ms |")
    for count in parser.parse_args().counts:
        with tempfile.TemporaryDirectory() as scratch:
            folder, guides = Path(scratch, "guides"), Guides(scratch)
            write_guides(folder, count)
            works = [partial(guides.index, folder)] * 2
            works += [partial(guides.search, query) for query in ("iron golem", "怎么做钻石镐")]
            times = [f"{cpu_ms(work):.0f}" for work in works]
            print(f"| {count} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
