"""The optics table: map colours and light for each block state, and the colours of biomes."""

import itertools
from collections.abc import Iterator

from actors.game import Block
from actors.game.bundle import read_table
from actors.game.dyes import COLOURS
from scripts.bundle.release import Release
from scripts.bundle.rows import Row, lookup

# The game looks these up in a texture. We blend three colours: hot and wet, hot and dry, cold.
_GRASS = (0x47CD33, 0xBFB755, 0x80B497)
_FOLIAGE = (0x1ABF00, 0xAEA42A, 0x60A17B)
_SWAMP_GRASS, _DARK_FOREST_SHADE = 0x6A7039, 0x28340A


def optics_table(release: Release) -> Row:
    own = release.sources.own.table("block", "blocks")
    newest = release.sources.newest.table("block")
    # Older releases do not say how much light a block stops.
    shading = own if "lightBlock" in own["stone"] else newest
    models = {new.name: new.like for new in release.new_blocks}
    table: Row = {"colour": [], "emission": [], "opacity": []}
    for block in release.game.blocks:
        model = models.get(block.name, block.name)
        colour = next((c for c in COLOURS if block.name.startswith(f"{c}_")), None)
        coloured_like = f"{colour}_wool" if colour and block.name in models else model
        table["colour"].append(_per_state(block, lookup(own, coloured_like), "mapColorId"))
        table["emission"].append(_per_state(block, lookup(own, model), "lightEmission"))
        table["opacity"].append(_per_state(block, lookup(shading, model), "lightBlock"))
    palette = sorted(release.sources.own.rows("map_colors"), key=lambda row: row["id"])
    return table | {"palette": [row["color"] for row in palette], "biomes": dict(_biomes(release))}


def _per_state(block: Block, facts: Row, key: str) -> list[int]:
    """One value if all are equal. A state that `facts` lacks is like its nearest to the default."""
    known = facts.get("properties", {})
    usual = next(k for k, s in facts["states"].items() if s["stateId"] == facts["defaultStateId"])
    default = dict(pair.split("=") for pair in usual.strip("[]").split(",") if pair)
    found = []
    for values in itertools.product(*block.properties.values()):
        pairs = zip(block.properties, values, strict=True)
        chosen = default | {name: value for name, value in pairs if value in known.get(name, ())}
        state = facts["states"][f"[{','.join(map('='.join, chosen.items()))}]"]
        found.append(state.get(key, facts.get(key, 0)))
    return found if len(set(found)) > 1 else found[:1]


def _biomes(release: Release) -> Iterator[tuple[str, list[float]]]:
    newest = release.sources.newest.table("worldgen/biome")
    dimensions = release.sources.newest.table("dimension_type")
    for name, row in read_table(release.game.version, "registries")["worldgen/biome"].items():
        dimension = dimensions["the_end" if "end" in name.split("_") else "overworld"]
        stated = _stated_colours(dimension) | _stated_colours(row)
        climate = round(row["temperature"], 4), round(row["downfall"], 4)
        grass = stated.get("grass") or _for_climate(_GRASS, *climate)
        modifier = newest.get(name, row)["effects"].get("grass_color_modifier")
        if modifier == "swamp":
            grass = _SWAMP_GRASS
        elif modifier == "dark_forest":
            grass = _blend((grass, _DARK_FOREST_SHADE), (0.5, 0.5))
        foliage = stated.get("foliage") or _for_climate(_FOLIAGE, *climate)
        yield name, [*climate, grass, foliage, stated["water"], stated["sky"], stated["fog"]]


def _stated_colours(row: Row) -> dict[str, int]:
    found = {}
    for key, value in (row.get("effects", {}) | row.get("attributes", {})).items():
        if key.endswith("_color"):
            packed = int(value[1:], 16) if isinstance(value, str) else value
            found[key.rpartition("/")[2].removesuffix("_color")] = packed & 0xFFFFFF
    return found


def _for_climate(corners: tuple[int, ...], temperature: float, downfall: float) -> int:
    heat = min(max(temperature, 0.0), 1.0)
    wet = heat**1.5 * min(max(downfall, 0.0), 1.0)
    return _blend(corners, (wet, heat - wet, 1 - heat))


def _blend(colours: tuple[int, ...], shares: tuple[float, ...]) -> int:
    parts = list(zip(colours, shares, strict=True))
    return sum(
        round(sum((colour >> shift & 255) * share for colour, share in parts)) << shift
        for shift in (16, 8, 0)
    )
