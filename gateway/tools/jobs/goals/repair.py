from gateway.tools.jobs.goals.build import BuildArguments
from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "repair",
    "a build by name",
    "name replace gather image mode",
    """Make the build called `name`, or else the last one, [its blueprint
    again](../guides/building.md#changing-a-build). What somebody has put in the way is broken only
    with `replace`.""",
    spec=lambda a: {"called": a.name, "replace": a.replace, "gather": a.gather, "mode": a.mode},
    arguments=BuildArguments,
)
