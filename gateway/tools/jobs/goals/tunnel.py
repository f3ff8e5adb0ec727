import attrs

from actors.jobs import Spec
from gateway.common.arguments import argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments


@attrs.frozen(kw_only=True)
class _Tunnel(GoalArguments):
    depth: int | None = argument("y to reach")

    def spec(self) -> Spec:
        shape = {"mode": self.mode or "corridor", "direction": self.direction, "depth": self.depth}
        return {**self.site, **self.reach, **shape, "count": self.given_count}


GOAL = Goal(
    "tunnel",
    "mode corridor|staircase|staircase_up|mine, direction, count, depth?",
    "x|place mode direction count depth radius",
    """Dig a [tunnel](../guides/homestead.md#tunnels) from a place, or from where the bot stands,
    for `count` blocks (16). A staircase or a mine may go to the y `depth`, and a mine
    has branches of `radius` (8). It is lit and sealed, its veins are taken, and the haul goes to
    our chests. `result` has `end`, `torches`, `haul`, `stored` and `oresLeft`.""",
    spec=_Tunnel.spec,
    arguments=_Tunnel,
)
