import argparse
import json
import lzma
from pathlib import Path

from actors.game import VERSIONS
from scripts.bundle.sources import RELEASES, minestom, prismarine
from scripts.bundle.tables import Sources, tables

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild actors/game/data. Needs npm and mvn.")
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/bundle")
    cache = parser.parse_args().cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    newest = minestom(list(RELEASES.values())[-1][1], cache)
    latest_listed = ""
    for version in VERSIONS:
        listed, release = RELEASES[version.name]
        latest_listed = listed or latest_listed
        sources = Sources(
            minestom(release, cache), newest, prismarine(latest_listed, cache), listed is not None
        )
        for name, table in tables(sources).items():
            _write(ROOT / "actors/game/data" / version.name / f"{name}.json.xz", table)
        print(version.name)


def _write(path: Path, table: object) -> None:
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":")).encode()))
    partial.replace(path)


if __name__ == "__main__":
    main()
