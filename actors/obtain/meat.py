"""Which wild animals are worth hunting for food or wool that nobody asked for."""

import math
from collections.abc import Collection
from itertools import islice

from actors.game.livestock import PAIR
from actors.gate import Owner, whose_mob
from actors.skills.animals.care import wool_of
from actors.skills.combat.hunt import prey
from actors.world import World

PORTIONS = 5
_WITHIN, _IN_PASSING, _A_SNACK = 80.0, 16.0, 12
_WORTH_MORE_ALIVE = ("cow", "sheep")


def white_sheep(world: World) -> int:
    """How many we may hunt for their wool."""
    gaps = distances(world, ["sheep"], 0, in_need=False)
    near = prey(world, ["sheep"], gaps[-1]) if gaps else ()
    return sum(wool_of(sheep) == "white_wool" for sheep in near)


def distances(world: World, kinds: Collection[str], fed: int, *, in_need: bool) -> list[float]:
    """To enough of them for `PORTIONS`, the nearest first. `fed` is the food points that we carry.

    Short of need, we cross no country at night, nor to top up, and leave a pair for wool and milk.
    """
    within = math.inf if in_need else _IN_PASSING if world.sky.night or fed >= _A_SNACK else _WITHIN
    if not any(prey(world, kinds, within)):
        return []
    # Judging each takes a look at the land round it.
    judged = (mob for mob in prey(world, kinds) if whose_mob(world, mob).owner is Owner.WILD)
    wild = list(islice(judged, PORTIONS + PAIR))
    if not in_need and any(kind in _WORTH_MORE_ALIVE for kind in kinds):
        wild = wild[:-PAIR]
    gaps = (mob.position.distance(world.pose.position) for mob in wild)
    return [gap for gap in gaps if gap <= within]
