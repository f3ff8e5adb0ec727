import argparse
import json
import lzma
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from actors.game import game_data, version_named
from actors.runtime.files import write_atomic
from scripts.bundle.derive import derive
from scripts.bundle.drops import drop_table, entity_loot_table
from scripts.bundle.finds import find_table, found_loot_table
from scripts.bundle.legacy import legacy_table
from scripts.bundle.optics import optics_table
from scripts.bundle.recipes import recipe_table
from scripts.bundle.release import Release
from scripts.bundle.release_26_3 import CHANGES_26_3
from scripts.bundle.rows import Row
from scripts.bundle.sources import RELEASES, sources_for
from scripts.bundle.tables import tables

ROOT = Path(__file__).resolve().parents[2]

# Versions that no package describes yet.
DERIVED = {"26.3": CHANGES_26_3}

BASE_TABLES = ("game", "protocol", "loot", "registries")
LATER_TABLES: dict[str, Callable[[Release], Row]] = {
    "recipes": recipe_table,
    "optics": optics_table,
    "entity_loot": entity_loot_table,
    "drops": drop_table,
    "found_loot": found_loot_table,
    "finds": find_table,
}
TABLES = (*BASE_TABLES, *LATER_TABLES)


def main() -> None:
    known = [*RELEASES, *DERIVED]
    parser = argparse.ArgumentParser(description="Rebuild actors/game/data. Needs npm and mvn.")
    parser.add_argument("versions", nargs="*", help=f"any of {', '.join(known)}; default: all")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES, help="default: all")
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/bundle")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.versions if name not in known]:
        parser.error(f"no sources for {', '.join(unknown)}; choose from {', '.join(known)}")
    cache = arguments.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    _write(ROOT / "actors/game/data/legacy_blocks.json.xz", legacy_table(cache))
    for version in arguments.versions or known:
        for name, table in _chosen(version, arguments.tables, cache):
            _write(ROOT / "actors/game/data" / version / f"{name}.json.xz", table)
        print(version)


def _chosen(version: str, names: Collection[str], cache: Path) -> Iterator[tuple[str, Any]]:
    """Each must be written before the next is asked for, since later ones read the bundle."""
    if set(names) & set(BASE_TABLES):
        yield from (pair for pair in _build(version, cache).items() if pair[0] in names)
    changes = DERIVED.get(version)
    sources = sources_for(version_named(changes.base if changes else version), cache)
    for name, build in LATER_TABLES.items():
        if name in names:
            yield name, build(Release(game_data(version), sources, changes))


def _build(version: str, cache: Path) -> dict[str, Any]:
    if changes := DERIVED.get(version):
        return derive(_build(changes.base, cache), changes)
    return tables(sources_for(version_named(version), cache))


def _write(path: Path, table: object) -> None:
    write_atomic(path, lzma.compress(json.dumps(table, separators=(",", ":")).encode()))


if __name__ == "__main__":
    main()
