from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "follow",
    "who, until stopped; mode once",
    "who mode",
    """Keep within a few blocks of a player or mob until stopped. It gives way to other jobs,
    and goes on after them. With `mode` `once`, it walks up to them and is done.""",
    spec=lambda a: {"who": a.needed("who"), "mode": a.mode},
)
