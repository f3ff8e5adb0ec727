"""The kinds of window."""

from actors.game.versions import Feature, Version

_OWN_SLOTS = {
    **{f"generic_9x{rows}": 9 * rows for rows in range(1, 7)},
    "generic_3x3": 9,
    "crafter_3x3": 9,
    "anvil": 3,
    "beacon": 1,
    "blast_furnace": 3,
    "brewing_stand": 5,
    "crafting": 10,
    "enchantment": 2,
    "furnace": 3,
    "grindstone": 3,
    "hopper": 5,
    "lectern": 1,
    "loom": 4,
    "merchant": 3,
    "shulker_box": 27,
    "smithing": 4,
    "smoker": 3,
    "cartography_table": 3,
    "stonecutter": 2,
}
"""In id order."""


def menu_names(version: Version) -> list[str]:
    """In id order."""
    return [name for name in _OWN_SLOTS if name != "crafter_3x3" or version.has(Feature.CRAFTER)]


def own_slots(menu: str | None) -> int | None:
    """How many slots come before the view of the player's inventory. None for a mod's menu."""
    return _OWN_SLOTS.get(menu or "")
