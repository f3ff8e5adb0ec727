from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "breed",
    "who to count in a pen; mode shear|milk|cull",
    "who count x|place mode tend",
    """[Keep a herd](../guides/homestead.md#animals): build a pen unless one of ours is there, lure
    a wild pair in, and breed until it holds `count`. `mode` then shears, milks, or culls down to a
    pair.""",
    spec=lambda a: (
        {"who": a.needed("who"), "count": a.count, "mode": a.mode, "tend": a.tend} | dict(a.site)
    ),
)
