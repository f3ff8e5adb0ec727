"""The tables of one version."""

from collections.abc import Collection
from typing import Any

from actors.game.names import without_namespace
from scripts.bundle.blocks import block_table
from scripts.bundle.registries import registries
from scripts.bundle.rows import RENAMED, Row, lookup
from scripts.bundle.sources import Minestom, Sources

_LANGUAGE_PREFIXES = (
    "argument.", "block.minecraft.bed.", "block.minecraft.set_spawn", "block.minecraft.spawn.",
    "build.", "chat.", "command.", "commands.", "container.", "death.", "disconnect.", "entity.",
    "gameMode.", "multiplayer.", "sleep.",
)  # fmt: skip
# Kinds that minecraft-data does not describe yet.
_CATEGORIES = {"sulfur_cube": "mob"}


def tables(sources: Sources) -> dict[str, Any]:
    facts = sources.own.table("block", "blocks")
    loot, sent = _loot(sources, facts), registries(sources)
    game = block_table(facts, sources.newest.table("block"), loot, sources.listing("blocks"))
    blocks = {row["name"] for row in game["blocks"]}
    items = _items(sources, blocks)
    enchantments = sent.get("enchantment") or sources.names("enchantments", {})
    game |= {
        "items": items,
        "entities": _entities(sources),
        "attributes": _attributes(sources),
        "effects": _effects(sources),
        "enchantments": list(enchantments),
        "block_tags": _block_tags(sources, blocks, items),
        "item_tags": tags_of(sources.own, "item", {row["name"] for row in items}),
        "language": {
            key: text
            for key, text in sources.prismarine.table("language").items()
            if key.startswith(_LANGUAGE_PREFIXES)
        },
    }
    found = {"game": game, "registries": sent}
    found["loot"] = {name: table for name, table in loot.items() if name in blocks}
    return found | ({"protocol": sources.prismarine.table("protocol")} if sources.listed else {})


def _loot(sources: Sources, blocks: Collection[str]) -> Row:
    loot = sources.own.table("loot_tables/block_loot_tables")
    # Torches, signs, banners, heads and fans on a wall use the table of their standing form.
    shared = {name: name.replace("wall_", "") for name in blocks if name not in loot} | RENAMED
    return loot | {name: loot[other] for name, other in shared.items() if other in loot}


def _items(sources: Sources, blocks: Collection[str]) -> list[Row]:
    own, newest = sources.own.table("item", "items"), sources.newest.table("item")
    listed = {row["name"]: row for row in sources.listing("items") or []}
    rows = []
    for name in sources.names("items", own):
        components = {
            without_namespace(key): value
            for key, value in lookup(newest, name)["components"].items()
        }
        block = without_namespace(lookup(own, name).get("correspondingBlock", ""))
        tool = components.get("tool", {})
        row = {
            "name": name,
            "stack_size": listed.get(name, {}).get("stackSize", components["max_stack_size"]),
            "max_damage": components.get("max_damage"),
            "block": block if block in blocks else block and name,
            "worn_on": components.get("equippable", {}).get("slot"),
            "tool": [
                rule | {"blocks": rule["blocks"].replace("minecraft:", "")}
                for rule in tool.get("rules", [])
            ],
        }
        row |= _food_and_combat(components)
        if row["worn_on"] not in ("head", "chest", "legs", "feet", "offhand"):
            del row["worn_on"]
        row = {key: value for key, value in row.items() if value}
        if not tool.get("can_destroy_blocks_in_creative", True):
            row["breaks_in_creative"] = False
        rows.append(row)
    return rows


def _food_and_combat(components: Row) -> Row:
    food = components.get("food", {})
    added = {
        without_namespace(modifier["type"]): round(modifier["amount"], 4)
        for modifier in components["attribute_modifiers"]
    }
    row = {
        "nutrition": food.get("nutrition"),
        "saturation": round(food.get("saturation", 0), 4),
        "always_edible": food.get("can_always_eat"),
        "armour": added.get("armor"),
        "toughness": added.get("armor_toughness"),
    }
    for name, bare in (("attack_damage", 1.0), ("attack_speed", 4.0)):
        if name in added:
            row[name] = round(bare + added[name], 4)
    return row


def _entities(sources: Sources) -> list[Row]:
    own = sources.own.table("entity_type", "entities")
    described = {row["name"]: row for row in sources.prismarine.table("entities")}
    common = described["item"]["metadataKeys"][:-1]
    of_mobs = described["endermite"]["metadataKeys"]
    inherited = {name: of_mobs if own[name]["packetType"] == "LIVING" else common for name in own}
    return [
        {
            "name": name,
            "width": own[name]["width"],
            "height": own[name]["height"],
            "tracking_chunks": own[name]["clientTrackingRange"],
            "category": described.get(name, {}).get("type") or _CATEGORIES[name],
            "metadata": described.get(name, {}).get("metadataKeys", inherited[name]),
        }
        for name in sources.names("entities", own)
    ]


def _attributes(sources: Sources) -> list[str]:
    numbered = {
        row["id"]: name.rpartition(".")[2]
        for name, row in sources.own.table("attribute", "attributes").items()
        if "id" in row
    }
    return [numbered[number] for number in range(len(numbered))]


def _effects(sources: Sources) -> dict[str, int]:
    own = sources.own.table("mob_effect", "potion_effect", "potion_effects")
    return {name: row["id"] for name, row in own.items()}


def tags_of(source: Minestom, kind: str, known: Collection[str]) -> dict[str, list[str]]:
    raw = source.table(f"tags/{kind}", f"tags/{kind}_tags")
    old_names = {new: old for old, new in RENAMED.items() if old in known}

    def members(tag: str) -> set[str]:
        found: set[str] = set()
        for value in raw[tag]["values"]:
            name = (value if isinstance(value, str) else value["id"]).replace("minecraft:", "")
            found |= members(name[1:]) if name.startswith("#") else {old_names.get(name, name)}
        return found

    return {tag: sorted(members(tag).intersection(known)) for tag in sorted(raw)}


def _block_tags(sources: Sources, blocks: Collection[str], items: list[Row]) -> Row:
    """The version's own, plus the later ones that name what it had written in code for tools."""
    later = tags_of(sources.newest, "block", blocks)
    used = {rule["blocks"] for item in items for rule in item.get("tool", [])}
    return {tag: later[tag] for tag in later if f"#{tag}" in used} | tags_of(
        sources.own, "block", blocks
    )
