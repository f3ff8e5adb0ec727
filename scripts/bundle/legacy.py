"""What each block id and data value from before 1.13 became, for MCEdit's schematics."""

import json
from pathlib import Path

from actors.builder.blueprint import split_state
from actors.game.names import without_namespace
from scripts.bundle.sources import prismarine

# The table has the names of 1.13.
_RENAMED = {"sign": "oak_sign", "wall_sign": "oak_wall_sign", "stone_slab": "smooth_stone_slab"}
_SIDES = {"north", "east", "south", "west", "up"}


def legacy_table(cache: Path) -> dict[str, str]:
    listed = json.loads((prismarine("", cache).root / "pc/common/legacy.json").read_bytes())
    return {key: _state(text) for key, text in listed["blocks"].items()}


def _state(text: str) -> str:
    """Without what followed from the neighbours, for which the table has arbitrary values."""
    name, properties = split_state(without_namespace(text))
    guessed = {"snowy", "in_wall", "distance", "locked", "instrument", "note"}
    if name.endswith(("_fence", "_pane", "_wall", "iron_bars", "wire", "fire", "chorus_plant")):
        guessed |= _SIDES | {"down"}
    guessed |= {"shape"} if name.endswith("_stairs") else set()
    guessed |= {"type"} if name.endswith("chest") else set()
    guessed |= {"powered"} if name.endswith("door") else set()
    if name == "cauldron":
        return (
            name if properties["level"] == "0" else f"water_cauldron[level={properties['level']}]"
        )
    kept = ",".join(f"{key}={value}" for key, value in properties.items() if key not in guessed)
    return _RENAMED.get(name, name) + f"[{kept}]" * bool(kept)
