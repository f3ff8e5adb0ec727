import math

import attrs

from actors.jobs import Spec
from gateway.common.arguments import BadArgument, argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments
from gateway.tools.shared.places import coordinates_in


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
    near: str | None = argument("build: choose a site by x,z or a place")
    foundation: str | None = argument("build: block to fill under it", true_means="same")

    def spec(self) -> Spec:
        if (self.blueprint is None) == (self.file is None):
            raise BadArgument('build needs either "blueprint" or "file"')
        options = {"rotate": self.rotate % 360, "replace": self.replace, "gather": self.gather}
        return {**_where(self), "text": self.blueprint, "path": self.file, **options}


def _where(a: _Build) -> Spec:
    x, y, z = (None if at is None else math.floor(at) for at in (a.x, a.y, a.z))
    site: Spec = {"place": a.near}
    if point := coordinates_in(a.near or ""):
        site = {k: math.floor(at) for k, at in zip("xyz", point, strict=True) if at is not None}
    return {"origin": None if x is None else (x, y, z), "site": site, "foundation": a.foundation}


GOAL = Goal(
    "build",
    "blueprint or file, lowest north-west corner at x,z,y? or near?",
    "x|near blueprint file rotate replace gather foundation image",
    """Build a [blueprint](../guides/building.md), given as text or as a `file` in the
    workspace. It refuses at once if materials are short, unless `gather` has it obtain them
    first. Natural blocks in the way are cleared, crafted ones only with `replace`. It is done
    when every cell reads back right and no scaffold is left; `result` has `placed`, `cleared`,
    `skipped` and `failed`, with the causes. Without y it is set on the ground; without x and z
    it chooses a site, `near` a point or a place or else the bot. `foundation` fills in under it. A
    dry run adds `site` and a picture, unless `image` is false.""",
    spec=_Build.spec,
    arguments=_Build,
)
