from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "hunt",
    "count of who",
    "who count",
    """Kill `count` of a mob and pick up the drops, searching 128 blocks around if none is in
    sight. The young are spared, and so are [somebody's](../guides/neighbours.md#animals).""",
    spec=lambda a: {"who": a.needed("who"), "count": a.count},
)
