import attrs

from actors.jobs import Spec
from gateway.common.arguments import argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments


@attrs.frozen(kw_only=True)
class _Goto(GoalArguments):
    dimension: str | None = argument("overworld, nether or end")


def _spec(a: _Goto) -> Spec:
    abroad = {"dimension": a.dimension} if a.dimension else {}
    if a.place:
        return {"place": a.place, **abroad}
    return abroad if abroad and a.x is None else {"point": a.destination("goto"), **abroad}


GOAL = Goal(
    "goto",
    "x,z (y?) or place, dimension?",
    "x|place dimension",
    """Travel to x,z (and y, if not on the ground) or to a remembered `place` such as `home`,
    however far, as `mc_move` would. It takes portals to the `dimension`, or to the place's own, and
    makes one if it knows none. With only a `dimension` it ends beside the portal there.""",
    spec=_spec,
    arguments=_Goto,
)
