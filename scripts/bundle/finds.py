"""The loot tables of generated chests and of fishing, and what each gives on average."""

from actors.game.bundle import read_table
from actors.game.names import without_namespace
from scripts.bundle.odds import Reckoner
from scripts.bundle.release import Release
from scripts.bundle.rows import Row

_MAKES_PRECIOUS = ("enchant", "set_enchantments", "exploration_map", "set_name")
_BECOMES = {"book": "enchanted_book", "map": "filled_map"}


def found_loot_table(release: Release) -> Row:
    own = release.sources.own
    chests = own.table("loot_tables/chest_loot_tables")
    gameplay = own.table("loot_tables/gameplay_loot_tables")
    return {f"chests/{name}": chests[name] for name in sorted(chests)} | {
        f"gameplay/{name}": gameplay[name]
        for name in sorted(gameplay)
        if name.startswith(("fishing", "piglin_bartering"))
    }


def find_table(release: Release) -> Row:
    """Only plain items count, so one that always comes enchanted has an average of 0."""
    tables = read_table(release.game.version, "found_loot")
    for entry in (
        e for t in tables.values() for pool in t.get("pools", ()) for e in pool["entries"]
    ):
        functions = (without_namespace(each["function"]) for each in entry.get("functions", ()))
        if any(function.startswith(_MAKES_PRECIOUS) for function in functions):
            name = without_namespace(entry["name"])
            entry["name"] = "*" + _BECOMES.get(name, name)
    # Fishing is reckoned in open water, and in no particular biome.
    reckoner = Reckoner(lambda condition: "entity" in condition, tables)
    found: Row = {}
    for name, table in tables.items():
        loot = reckoner.loot(table)
        averages = {item[1:]: 0.0 for item in loot if item[0] == "*"}
        averages |= {item: round(odds.average, 4) for item, odds in loot.items() if item[0] != "*"}
        found[name] = {
            item: n for item, n in sorted(averages.items()) if item in release.game.items
        }
    return found
