import math

import attrs

from actors.jobs import Spec
from gateway.common.arguments import BadArgument, argument
from gateway.tools.jobs.goals.row import Goal, GoalArguments
from gateway.tools.shared.places import coordinates_in


@attrs.frozen(kw_only=True)
class BuildArguments(GoalArguments):
    blueprint: str | None = argument(
        'Lines: legend "S = oak_stairs[facing=north]"; bottom up, "layer" then its rows, north '
        'first (. air, ~ leave); or "box|hollow box|line stone 0,0,0 4,2,4"'
    )
    file: str | None = argument('.txt (last line "end") .schem(atic) .litematic .nbt')
    design: str | None = argument('"barn length=9"; these and more shapes: mc_knowledge')
    substitute: str | None = argument('"auto" or "old=new"', true_means="auto")
    rotate: int = argument("Degrees clockwise", 0)
    replace: bool = argument("Break crafted blocks", False)
    gather: bool = argument("Obtain materials", False)
    near: str | None = argument("build: choose a site by x,z or a place")
    foundation: str | None = argument("build: block to fill under it", true_means="same")

    def spec(self) -> Spec:
        source = {"text": self.blueprint, "path": self.file, "design": self.design}
        if list(source.values()).count(None) != 2:
            raise BadArgument('build needs either "blueprint" or "file" or "design"')
        options = {"foundation": self.foundation, "substitute": self.substitute}
        return {**shared_spec(self), **source, **options}


def shared_spec(a: BuildArguments) -> Spec:
    """What building and moving have in common."""
    x, y, z = (None if at is None else math.floor(at) for at in (a.x, a.y, a.z))
    site: Spec = {"place": a.near}
    if point := coordinates_in(a.near or ""):
        site = {k: math.floor(at) for k, at in zip("xyz", point, strict=True) if at is not None}
    options = {"rotate": a.rotate % 360, "replace": a.replace, "gather": a.gather, "mode": a.mode}
    return {"called": a.name, "origin": None if x is None else (x, y, z), "site": site, **options}


GOAL = Goal(
    "build",
    "blueprint|file|design, lowest north-west corner x,z,y?|near?; mode commands",
    "name x|near blueprint file design substitute rotate replace gather foundation image mode",
    """Build a [blueprint](../guides/blueprints.md), given as text, as a `file` in the workspace
    or as a ready-made `design`; `substitute` swaps its blocks. It takes materials from our chests
    as it goes, and refuses at once if they are short, unless `gather` has it obtain them
    first. Natural blocks in the way are cleared, crafted ones only with `replace`. It is done
    when every cell reads back right and no scaffold is left; `result` has `placed`, `cleared`,
    `skipped` and `failed`, with the causes. Without y it is set on the ground; without x and z
    it chooses a site, `near` a point or a place or else the bot. `foundation` fills in under it. A
    dry run adds `site` and a picture, unless `image` is false. It is remembered under its `name`,
    or a number. Another blueprint under that name changes only the difference. With `mode`
    `commands`, an operator [builds by commands](../guides/building.md#by-commands).""",
    spec=BuildArguments.spec,
    arguments=BuildArguments,
)
