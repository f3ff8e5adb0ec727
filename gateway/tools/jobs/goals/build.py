import attrs

from actors.jobs import Spec
from gateway.common.arguments import BadArgument, argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments


@attrs.frozen(kw_only=True)
class _Build(GoalArguments):
    blueprint: str | None = argument(
        'Lines: legend "S = oak_stairs[facing=north]"; bottom up, "layer" then its rows, north '
        'first (. air, ~ leave); or "box|hollow box|line stone 0,0,0 4,2,4"'
    )
    file: str | None = argument('.txt (last line "end") .schem .litematic .nbt')
    rotate: int = argument("Degrees clockwise", 0)
    replace: bool = argument("Break crafted blocks", False)
    gather: bool = argument("build: obtain materials", False)

    def spec(self) -> Spec:
        origin = self.needed_point("build").cell
        if (self.blueprint is None) == (self.file is None):
            raise BadArgument('build needs either "blueprint" or "file"')
        options = {"rotate": self.rotate % 360, "replace": self.replace, "gather": self.gather}
        return {"origin": origin, "text": self.blueprint, "path": self.file, **options}


GOAL = Goal(
    "build",
    "blueprint or file, lowest north-west corner at x,y,z",
    "x blueprint file rotate replace gather",
    """Build a [blueprint](../guides/building.md), given as text or as a `file` in the
    workspace. It refuses at once if materials are short, unless `gather` has it obtain them
    first. Natural blocks in the way are cleared, crafted ones only with `replace`. It is done
    when every cell reads back right and no scaffold is left; `result` has `placed`, `cleared`,
    `skipped` and `failed`, with the causes.""",
    spec=_Build.spec,
    arguments=_Build,
)
