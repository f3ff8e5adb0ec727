from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "light",
    "torch radius or x2,z2",
    "x|place radius|x2 z2",
    """Put up [torches](../guides/homestead.md#lighting) until no monster can spawn within `radius`
    (16) of a place, or from it to `x2`, `z2`. `result` has `torches` and the cells still
    `dark`.""",
    spec=lambda a: {**a.site, **a.reach, "corner": a.far_corner},
)
