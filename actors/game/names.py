"""Turning what a person or model typed into the game's own names."""

import difflib
import re
from collections.abc import Collection

from actors.game.chinese import CHINESE_NAMES
from actors.game.errors import UnknownName

LONGEST_NAME = 80
NEAR_MATCHES = 5
SAID_FOR_LOGS = ("wood", "tree", "timber")
"""The game's own "wood" is a block that does not grow."""
_AMERICAN = {
    "armour": "armor",
    "armours": "armors",
    "chiselled": "chiseled",
    "grey": "gray",
    "oxidised": "oxidized",
    "spade": "shovel",
    "spades": "shovels",
    "sulphur": "sulfur",
}


def without_namespace(name: str) -> str:
    return name.removeprefix("minecraft:")


def with_namespace(name: str) -> str:
    return name if ":" in name else f"minecraft:{name}"


def canonical(typed: str) -> str:
    """ "Minecraft:Oak Log" and "橡木原木" both become "oak_log"."""
    name = without_namespace(re.sub(r"[\s-]+", "_", typed.strip().lower()))
    return CHINESE_NAMES.get(name, name)


def american(name: str) -> str:
    """A `canonical` name in the game's spelling."""
    return "_".join(_AMERICAN.get(word, word) for word in name.split("_"))


def near_matches(typed: str, known: Collection[str]) -> tuple[str, ...]:
    name = canonical(typed)[:LONGEST_NAME]
    stem = name.removesuffix("s")
    if stem in SAID_FOR_LOGS and (logs := near_matches("log", known)):
        return logs
    close = difflib.get_close_matches(name, known, NEAR_MATCHES, cutoff=0.7)
    if ":" not in name:
        modded = {_path(other): other for other in known if ":" in other}
        close += map(modded.__getitem__, difflib.get_close_matches(name, modded, cutoff=0.7))
    whole_word = [
        other
        for other in known
        if f"_{_path(stem)}_" in f"_{_path(other)}_" or other.endswith(f"_{name}")
    ]
    return tuple(dict.fromkeys(close[:2] + whole_word + close))[:NEAR_MATCHES]


def resolve(typed: str, known: Collection[str], kind: str) -> str:
    """The member of `known` that `typed` means. Raises `UnknownName` with near matches.

    "ruby" means "gems:ruby" if neither the game nor another mod has one.
    """
    name = canonical(typed)
    # A mod's name may have a hyphen.
    for spelling in (name, typed.strip().lower(), american(name)):
        if spelling in known:
            return spelling
    modded = () if ":" in typed else tuple(each for each in known if _path(each) == name)
    if len(modded) != 1:
        raise UnknownName(kind, typed, modded[:NEAR_MATCHES] or near_matches(typed, known))
    return modded[0]


def _path(name: str) -> str:
    return name.rpartition(":")[2]
