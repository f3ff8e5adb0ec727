"""The registries that a server sends at login."""

from typing import Any

from actors.game import version_named
from actors.game.names import without_namespace
from scripts.bundle.rows import Row
from scripts.bundle.sources import Sources

# Only a client with no data packs needs values, and those read only these few.
_WITH_VALUES = ("dimension_type", "chat_type", "damage_type", "worldgen/biome")

# minecraft-data gives these an older version's login packet, or none.
_NOT_CAPTURED = ("1.21.4", "1.21.5", "1.21.6", "1.21.8", "1.21.10", "26.2")
# What those may have beyond that packet's registries; each does if Minestom lists it.
_NEWER_REGISTRIES = (
    "wolf_sound_variant", "pig_variant", "frog_variant", "cat_variant", "cow_variant",
    "chicken_variant", "instrument", "dialog", "sulfur_cube_archetype",
)  # fmt: skip
_GAME_TESTS = {"test_environment": {"default": None}, "test_instance": {"always_pass": None}}
_FIRST_WITH_GAME_TESTS = version_named("1.21.5")
# 1.21.6 is described by a later release, which has these too.
_TOO_NEW = {("1.21.6", "painting_variant"): "dennis", ("1.21.6", "jukebox_song"): "lava_chicken"}

_BIOME_KEYS = (
    "attributes", "downfall", "effects", "has_precipitation", "temperature", "temperature_modifier",
)  # fmt: skip


def registries(sources: Sources) -> dict[str, Row]:
    codec = sources.prismarine.table("loginPacket")["dimensionCodec"]
    if codec.get("type") == "compound":
        return _sent_whole(codec)
    found = _sent_one_by_one(codec)
    if sources.version.name in _NOT_CAPTURED:
        found |= _from_minestom(sources, [*found, *_NEWER_REGISTRIES])
    return {
        name: entries if name in _WITH_VALUES else dict.fromkeys(entries)
        for name, entries in found.items()
    }


def _sent_whole(codec: Row) -> dict[str, Row]:
    return {
        without_namespace(name): {
            without_namespace(row["name"]): row["element"]
            for row in sorted(rows["value"], key=lambda row: row["id"])
        }
        for name, rows in _plain("compound", codec["value"]).items()
    }


def _sent_one_by_one(codec: Row) -> dict[str, Row]:
    return {
        without_namespace(name): {
            without_namespace(row["key"]): _plain("compound", row["value"]["value"])
            for row in rows["entries"]
        }
        for name, rows in codec.items()
    }


def _from_minestom(sources: Sources, names: list[str]) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for name in names:
        files = name, f"{name.rpartition('/')[2]}s"
        if sources.own.has(*files):
            too_new = _TOO_NEW.get((sources.version.name, name))
            rows = sorted(sources.own.table(*files).items())
            found[name] = {key: value for key, value in rows if key != too_new}
    found["worldgen/biome"] = {key: _biome(row) for key, row in found["worldgen/biome"].items()}
    if sources.version.protocol >= _FIRST_WITH_GAME_TESTS.protocol:
        found |= _GAME_TESTS
    return found


def _biome(row: Row) -> Row:
    """As on the wire. Older releases flatten the colours; newer ones add world generation."""
    colours = {
        key.replace("Fog", "_fog").replace("Color", "_color"): value
        for key, value in row.items()
        if key.endswith("Color")
    }
    return {"effects": colours} | {key: row[key] for key in _BIOME_KEYS if key in row}


def _plain(kind: str, value: Any) -> Any:
    """prismarine-nbt's typed JSON as ordinary JSON."""
    if kind == "compound":
        return {key: _plain(child["type"], child["value"]) for key, child in value.items()}
    if kind == "list":
        return [_plain(value["type"], child) for child in value["value"]]
    if kind == "long":
        return (value[0] << 32) + (value[1] & 0xFFFFFFFF)
    return float(value) if kind in ("float", "double") else value
