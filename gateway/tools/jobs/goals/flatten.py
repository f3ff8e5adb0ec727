from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "flatten",
    "radius or x2,z2",
    "x|place radius|x2 z2",
    """[Level](../guides/homestead.md#flattening) the ground within `radius` (4) of a place, or from
    it to `x2`, `z2`, so that the feet are at its `y`. `result` has `level`, `cut`, `filled` and
    the columns `skipped`.""",
    spec=lambda a: {**a.site, **a.reach, "corner": a.far_corner},
)
