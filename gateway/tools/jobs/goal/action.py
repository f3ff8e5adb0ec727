"""What the actions of mc_goal share."""

from collections.abc import Awaitable, Callable
from typing import Any

import attrs

from actors.jobs import Preview, Spec
from actors.runtime import BUDGET_SECONDS
from gateway.calls.jobs import LONGEST_WAIT, follow
from gateway.calls.tool import Call, Result
from gateway.common.arguments import argument, missing
from gateway.tools.shared.places import Located


@attrs.frozen(kw_only=True)
class GoalArguments(Located):
    item: str | None = argument()
    count: int = argument(default=1, clamp=(1, 36 * 64))
    who: str | None = argument("Player name or mob id")
    radius: int | None = argument()
    wait_sec: float = argument("Up to 50", round(BUDGET_SECONDS), clamp=(0, LONGEST_WAIT))
    dry_run: bool = argument("Only show the plan", False)

    @property
    def reach(self) -> Spec:
        """Each goal has its own default radius."""
        return {} if self.radius is None else {"radius": self.radius}

    def needed(self, key: str, action: str) -> str:
        if (value := getattr(self, key)) is None:
            raise missing(key, f"{action} needs it")
        return str(value)


@attrs.frozen
class Action:
    name: str
    reads: str
    """Its own arguments, as in `Reading`."""
    usage: str
    """A few words for the tool's description."""
    run: Callable[[Call, Any], Awaitable[Result]]
    """Gets an instance of `arguments`. Most end in `pursue`."""
    reference: str
    arguments: type[GoalArguments] = GoalArguments
    """A subclass adds its fields to the tool."""


async def pursue(call: Call, arguments: GoalArguments, kind: str, spec: Spec) -> Result:
    """Start the goal and follow it, or only show its plan."""
    if arguments.dry_run:
        return _plan(await call.bot.jobs.preview(kind, spec))
    return await follow(call, await call.bot.jobs.start(kind, spec), arguments.wait_sec)


def _plan(preview: Preview) -> Result:
    lines = [f"{number}. {step}" for number, step in enumerate(preview.steps, 1)]
    if preview.materials:
        lines.append("Materials: " + ", ".join(f"{n} {x}" for x, n in preview.materials.items()))
    if preview.shortages:
        lines.append("Cannot be done: " + "; ".join(preview.shortages))
    return {
        "text": "\n".join(lines) or "Nothing is left to do",
        "dryRun": True,
        "possible": not preview.shortages,
        "steps": list(preview.steps),
        "materials": dict(preview.materials),
        "shortages": list(preview.shortages),
    }
