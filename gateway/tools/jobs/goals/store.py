from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "store",
    "spare items in a chest",
    "item radius",
    """Put things in chests that we placed or that are shared (in a shared area, within
    `radius`), else in one that we carry. It keeps tools, armour, food, torches, arrows,
    buckets, a bed, a table and 64 blocks. With `item`, it stores all of that and nothing
    else.""",
    spec=lambda a: {"item": a.item, **a.reach},
)
