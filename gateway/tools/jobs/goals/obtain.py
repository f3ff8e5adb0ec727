from collections.abc import Mapping

import attrs

from actors.jobs import Spec
from gateway.common.arguments import argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments


@attrs.frozen(kw_only=True)
class _Obtain(GoalArguments):
    items: Mapping[str, int] | None = argument('{"logs":8,"food":4,"iron_armor":1}')

    def spec(self) -> Spec:
        if self.items:
            return {"item": self.item, "count": self.count, "items": dict(self.items)}
        return {"item": self.needed("item"), "count": self.count}


GOAL = Goal(
    "obtain",
    "until you carry count of item, or items, from nothing if need be",
    "item count items",
    """Come to carry `count` of `item` in all, by [any way](../guides/obtaining.md) that it knows.
    `items` has several names and their counts, which are planned together. A name may be a
    [group](../guides/obtaining.md#groups), such as `logs`, `food` or `iron_armor`. Progress counts
    the steps of its plan.""",
    spec=_Obtain.spec,
    arguments=_Obtain,
)
