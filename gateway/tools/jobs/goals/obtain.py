from collections.abc import Mapping

import attrs

from actors.jobs import Spec
from gateway.common.arguments import argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments


@attrs.frozen(kw_only=True)
class _Obtain(GoalArguments):
    items: Mapping[str, int] | None = argument('{"logs":8,"food":4,"iron_armor":1}')

    with_: tuple[str, ...] | None = argument('["sharpness 2"]', key="with", also=("enchantments",))

    def spec(self) -> Spec:
        if self.with_:
            order = f"{self.needed('item')}[{', '.join(self.with_)}]"
            return {"item": order, "count": self.count, "items": dict(self.items or {})}
        if self.items:
            return {"item": self.item, "count": self.count, "items": dict(self.items)}
        return {"item": self.needed("item"), "count": self.count}


GOAL = Goal(
    "obtain",
    "until you carry count of item, or items, from nothing if need be",
    "item count items with",
    """Come to carry `count` of `item` in all, by [any way](../guides/obtaining.md) that it knows.
    `items` has several names and their counts, which are planned together. A name may be a
    [group](../guides/obtaining.md#groups), such as `logs`, `food` or `iron_armor`. `with` asks for
    [enchantments, a trim or a banner's layers](../guides/enchanting.md) on `item`. Progress counts
    the steps of its plan.""",
    spec=_Obtain.spec,
    arguments=_Obtain,
)
