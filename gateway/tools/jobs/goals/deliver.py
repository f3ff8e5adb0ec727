from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "deliver",
    "count of item to who",
    "item who count",
    """Obtain what is missing, walk up to the player and throw it. It is done only when the
    server shows that player picking it up. What lies there for 10 s is taken back. `item` may
    be a [group](../guides/obtaining.md#groups).""",
    spec=lambda a: {"item": a.needed("item"), "who": a.needed("who"), "count": a.count},
)
