"""What an action of mc_goal declares."""

import math
from collections.abc import Awaitable, Callable
from typing import Any

import attrs

from actors.jobs import Preview, Spec
from actors.runtime import BUDGET_SECONDS
from gateway.calls.jobs import LONGEST_WAIT
from gateway.calls.tool import Call, Result
from gateway.common.arguments import argument, missing
from gateway.tools.shared.places import WORLD, OnGround


@attrs.frozen(kw_only=True)
class GoalArguments(OnGround):
    """Those that several goals share."""

    action: str = argument(required=True)
    given_item: str | None = argument(key="item")
    name: str | None = argument("Of a build")
    given_count: int | None = argument(clamp=(1, 36 * 64), key="count")
    who: str | None = argument("Player or mob id")
    place: str | None = argument("Remembered name")
    radius: int | None = argument()
    mode: str | None = argument()
    tend: bool = argument("Go on until stopped", False)
    direction: str | None = argument(choices=("north", "east", "south", "west"))
    x2: float | None = argument("Far corner", within=WORLD)
    z2: float | None = argument(within=WORLD)
    wait_sec: float = argument("Up to 50", round(BUDGET_SECONDS), clamp=(0, LONGEST_WAIT))
    dry_run: bool = argument(default=False)
    image: bool | None = argument("build dryRun: true to see it")

    @property
    def item(self) -> str | None:
        """Other tools call it "name", so models do here too."""
        return self.given_item or self.name

    @property
    def count(self) -> int:
        return self.given_count or 1

    @property
    def reach(self) -> Spec:
        """Each goal has its own default radius."""
        return {} if self.radius is None else {"radius": self.radius}

    @property
    def site(self) -> Spec:
        """For a job with a field `site`. Its goal reads "x|place"."""
        point = {axis: getattr(self, axis) for axis in "xyz"}
        cell = {axis: math.floor(value) for axis, value in point.items() if value is not None}
        return {"site": {**cell, "place": self.place}}

    @property
    def far_corner(self) -> tuple[int, int] | None:
        """Its x and z."""
        if self.x2 is None and self.z2 is None:
            return None
        if self.x2 is None or self.z2 is None:
            raise missing("x2" if self.x2 is None else "z2", "give both x2 and z2")
        return math.floor(self.x2), math.floor(self.z2)

    def needed(self, key: str) -> str:
        if (value := getattr(self, key)) is None:
            raise missing(key, f"{self.action} needs it")
        return str(value)


@attrs.frozen
class Goal:
    name: str
    """Also that of its kind of job."""
    usage: str
    """A few words for the tool's description."""
    reads: str
    """Its own arguments, as in `Reading`."""
    reference: str
    spec: Callable[[Any], Spec] | None = None
    """From the arguments. A "path" in it is looked up in the workspace."""
    arguments: type[GoalArguments] = GoalArguments
    """A subclass adds its fields to the tool."""
    run: Callable[[Call, Any], Awaitable[Result]] | None = None
    """Instead of starting the job that `spec` gives."""


def previewed(preview: Preview) -> Result:
    lines = [f"{number}. {step}" for number, step in enumerate(preview.steps, 1)]
    if preview.materials:
        lines.append("Materials: " + ", ".join(f"{n} {x}" for x, n in preview.materials.items()))
    lines += (note[:1].upper() + note[1:] for note in preview.notes)
    if preview.shortages:
        lines.append("Cannot be done: " + "; ".join(preview.shortages))
    return {
        "text": "\n".join(lines) or "Nothing is left to do",
        "dryRun": True,
        "possible": not preview.shortages,
        "steps": list(preview.steps),
        "materials": dict(preview.materials),
        "shortages": list(preview.shortages),
    } | ({"site": preview.site} if preview.site else {})
