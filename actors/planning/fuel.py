"""What to burn."""

import math
from collections.abc import Mapping

from actors.game import GameData


def choose_fuel(game: GameData, have: Mapping[str, int], ticks: int) -> tuple[str, int] | None:
    """The first plain fuel of which we carry enough for `ticks`, and how many that is.

    Coal and charcoal come before wood. Tools and furniture burn too, but are never chosen.
    """
    burns = game.recipes.fuel_ticks
    for name in plain_fuels(game):
        needed = math.ceil(ticks / burns[name])
        if have.get(name, 0) >= needed:
            return name, needed
    return None


def plain_fuels(game: GameData) -> list[str]:
    """In the order that we would burn them."""
    tags, burns = game.item_tags, game.recipes.fuel_ticks
    wood = (*sorted(tags["planks"]), *sorted(tags["logs"]), "stick", "bamboo")
    names = ("coal", "charcoal", "dried_kelp_block", *wood, "coal_block")
    return [name for name in names if name in burns]
