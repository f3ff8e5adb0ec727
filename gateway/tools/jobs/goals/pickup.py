from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "pickup",
    "drops nearby",
    "item x|place radius",
    """[Collect the drops](../guides/homestead.md#picking-up), or only `item`, within `radius` (16)
    of the bot or a place. `result` has `pickedUp`, and `leftLying` with the reasons.""",
    spec=lambda a: {**a.site, **a.reach, "item": a.item},
)
