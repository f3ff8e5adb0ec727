from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "farm",
    "harvest and replant",
    "radius",
    """Harvest the ripe wheat, carrots, potatoes, beetroots and nether wart within `radius`
    (16), and sow each again.""",
    spec=lambda a: a.reach,
)
