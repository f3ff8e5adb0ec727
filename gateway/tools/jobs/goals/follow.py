from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "follow",
    "who, until stopped",
    "who",
    """Keep within a few blocks of a player or mob until stopped. It gives way to other jobs,
    and goes on after them.""",
    spec=lambda a: {"who": a.needed("who")},
)
