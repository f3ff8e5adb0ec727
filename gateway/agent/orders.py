"""The orders that need no model."""

import enum

import attrs

from gateway.agent.numbers import Amount

Verb = enum.Enum(
    "Verb",
    "HELP STATUS INVENTORY WHERE STOP PHOTO SET_HOME FOLLOW STAY GUARD_ME GUARD COME GO GO_HOME "
    "SLEEP COLLECT MAKE EXPLORE SHELTER DIG_IN PLANT HARVEST BREED TUNNEL FLATTEN LIGHT SORT STORE "
    "PICKUP",
)
QUERIES = frozenset({Verb.HELP, Verb.STATUS, Verb.INVENTORY, Verb.WHERE})
AT_ONCE = QUERIES | {Verb.STOP, Verb.PHOTO, Verb.SET_HOME}
"""These are no jobs, so they cannot be steps of a plan."""
ENDLESS = frozenset({Verb.FOLLOW, Verb.STAY, Verb.GUARD_ME, Verb.GUARD})
FETCHING = frozenset({Verb.COLLECT, Verb.MAKE})


class Spot(enum.Enum):
    HERE = enum.auto()
    """Where the speaker stands."""
    HOME = enum.auto()


@attrs.frozen
class Order:
    verb: Verb
    goods: tuple[Amount, ...] = ()
    deliver: bool = False
    where: Spot | tuple[float, ...] | None = None
    """A point is x and z, or x, y and z."""
    who: str | None = None
    count: int | None = None
    direction: str | None = None
    mode: str | None = None
