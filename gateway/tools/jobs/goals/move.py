from gateway.tools.jobs.goals.build import BuildArguments, shared_spec
from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "move",
    "a build by name to x,z,y? or near",
    "name x|near rotate replace gather image mode",
    """Take down the build called `name`, restore its site, and [build it
    again](../guides/building.md#changing-a-build) from the same materials at a place given
    as for `build`, turned by `rotate`. It refuses first if what breaks, such as glass, would
    leave it short.""",
    spec=lambda a: {**shared_spec(a), "called": a.needed("name")},
    arguments=BuildArguments,
)
