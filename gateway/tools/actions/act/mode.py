"""What the modes of mc_act share."""

from collections.abc import Awaitable, Callable

import attrs

from actors import BodyPart
from gateway.calls.tool import AsStep, Call, Result
from gateway.common.arguments import argument
from gateway.settings.config import BUDGET_RANGE
from gateway.tools.shared.places import Located

STATION_RADIUS = 8


@attrs.frozen(kw_only=True)
class ActArguments(Located):
    who: str | None = argument("Player, mob id or NPC name")
    name: str | None = argument("Item id")
    to: str | None = argument(choices=[part.value for part in BodyPart])
    count: int = argument(default=1, clamp=(1, 36 * 64))
    hold: int = argument("ms", 0, clamp=(0, 3000))
    force: bool = argument(default=False)
    approach: bool = argument(default=True)
    budget_ms: int | None = argument(clamp=BUDGET_RANGE)
    item: str | None = argument("At a station; default: held")
    option: int | None = argument(within=(0, 99))
    action: str = argument(default="combine", choices=["combine", "rename"])
    template: str | None = argument()
    lines: tuple[str, ...] | None = argument(also=("pages",))
    title: str | None = argument("Signs the book")


@attrs.frozen
class Mode:
    name: str
    reads: str
    """Its own arguments, as in `Reading`."""
    usage: str
    """A few words for the tool's description."""
    run: Callable[[Call, ActArguments], Awaitable[Result]]
    reference: str
    needs: str = ""
    """The argument that it cannot do without, or "a|b" for either."""
    as_step: Callable[[Call, ActArguments], AsStep] = lambda call, arguments: None
