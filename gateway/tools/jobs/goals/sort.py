from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "sort",
    "our chests by kind",
    "x|place radius",
    """[Sort](../guides/homestead.md#chests) our chests and shared ones within `radius` (16) of a
    place or home, put spare items away, and add chests if they are too few. `result.chests` says
    which holds what.""",
    spec=lambda a: {**a.site, **a.reach},
)
