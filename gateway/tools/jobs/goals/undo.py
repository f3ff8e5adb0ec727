from gateway.tools.jobs.goals.build import BuildArguments
from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "undo",
    "a build by name, or the last change",
    "name gather mode",
    """[Undo](../guides/building.md#undoing) the build called `name`, or else the last job or call
    that changed blocks: take the materials back and restore the site. What somebody has changed
    since, and a container that holds anything, stay (`result.leftAlone`). `notRestored` says what
    is not as it was. `gather` obtains the tools, and the very blocks that stood there. What
    was built by commands is undone by commands, unless `mode` is `hand`.""",
    spec=lambda a: {"called": a.name, "gather": a.gather, "mode": a.mode},
    arguments=BuildArguments,
)
