import attrs

from gateway.common.arguments import argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments


@attrs.frozen(kw_only=True)
class _Explore(GoalArguments):
    find: str | None = argument("Block, mob, biome or structure")


GOAL = Goal(
    "explore",
    "radius, find?",
    "radius find",
    """Walk outwards to `radius` (128), or until the block or mob `find` is seen; `result.found`
    says where. Without `xray`, ore and loot must come into sight. `find` may also be a biome
    (within 2048), or a `village`, `monument`, `fortress`, `bastion`, `stronghold` or
    `portal_room`: it goes to that dimension first, ends inside the structure (short of a
    monument), and remembers the spot under that name.""",
    spec=lambda a: {"find": a.find, **a.reach},
    arguments=_Explore,
)
