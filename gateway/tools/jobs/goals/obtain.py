from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "obtain",
    "until you carry count of item, from nothing if need be",
    "item count",
    """Come to carry `count` of `item` in all, by mining, crafting, smelting and hunting.
    Progress counts the steps of its plan.""",
    spec=lambda a: {"item": a.needed("item"), "count": a.count},
)
