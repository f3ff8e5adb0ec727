"""What generated chests hold and fishing brings up."""

import functools
from collections.abc import Mapping

from actors.game.bundle import read_table
from actors.game.versions import Version


@functools.cache
def finds_of(version: Version) -> Mapping[str, Mapping[str, float]]:
    """By loot table, such as "chests/simple_dungeon": how many plain ones of each item on average.

    An item that only comes enchanted has 0. "gameplay/fishing" is for open water.
    """
    finds: Mapping[str, Mapping[str, float]] = read_table(version, "finds")
    return finds
