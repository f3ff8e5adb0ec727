from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "sleep",
    "in a bed",
    "",
    """Sleep until morning in a bed that we placed or that is shared, else in one that we carry
    (it stays where it is put), else in one under the open sky; or say why not.""",
    spec=lambda _: {},
)
