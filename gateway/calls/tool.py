"""What a tool is, and what it is handed for one call."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Generic, Literal

import attrs
import trio

from actors import Bot, Event, Progress
from actors.jobs import Repeat, Spec
from actors.runtime import BUDGET_SECONDS
from gateway.common.arguments import Arguments, Reading
from gateway.common.media import Image
from gateway.session.session import Session

Result = dict[str, Any]
AsStep = tuple[str, Spec] | Repeat | None
"""The job that does a step in the tool's place, or how the tool is repeated; None is never."""
Given = Mapping[str, object]
"""Arguments as the client sent them."""
ToolSet = Literal["core", "pictures", "readonly"]

NO_BUDGET = float("inf")
WAITING_BUDGET = BUDGET_SECONDS + 0.5
"""For a tool that may be asked to wait for the whole budget, and then has nothing to clean up."""


@attrs.frozen
class NoArguments:
    pass


Notify = Callable[[float, float | None, str | None], Awaitable[None]]
"""Tells a waiting client how much is done, of how much, and what is going on."""


async def notify_nobody(done: float, total: float | None, message: str | None) -> None:
    await trio.lowlevel.checkpoint()


@attrs.define
class Call:
    session: Session
    notify: Notify = notify_nobody
    images: list[Image] = attrs.Factory(list)
    progress: Progress = attrs.Factory(Progress)
    """Pass it to every action. Whatever it holds is reported, however the call ends."""
    so_far: Callable[[], Result] = dict
    """Set it before acting: the tool's own keys if the call fails or runs out of budget."""
    to_continue: Callable[[], str] = lambda: "repeat the call to continue"
    """The hint for when the budget runs out."""
    on_delivery: Callable[[], Result] = dict
    """More keys, made once the call can no longer be cancelled. Consume things only here."""
    listening: bool = False
    """The model is waiting for news, so an idle prompt is an answer and not moot."""
    peeking: bool = False
    """Wake-ups stay unread."""
    in_plan: bool = False
    """Nobody waits for this call: it is a step of a plan that runs by itself."""
    stays_structured: bool = False
    """Programs read this result's `structuredContent`, so a picture does not take it away."""
    events_shown: Sequence[Event] = ()
    """Wake-ups among them are not repeated in the line."""
    events_read: Sequence[Event] = ()
    notes: list[str] = attrs.Factory(list)
    clamped: dict[str, float] = attrs.Factory(dict)
    """What was asked for, by argument."""
    started: float = attrs.Factory(trio.current_time)
    budget: trio.CancelScope = attrs.Factory(trio.CancelScope)

    @property
    def bot(self) -> Bot:
        return self.session.bot

    @property
    def elapsed_ms(self) -> int:
        return round((trio.current_time() - self.started) * 1000)

    def shorten_budget(self, ms: float) -> None:
        self.budget.deadline = min(self.budget.deadline, self.started + ms / 1000)

    def extend_budget(self, seconds: float) -> None:
        """Allow time to report on work that is cut off at the present deadline."""
        self.budget.deadline += seconds


@attrs.frozen
class Tool(Generic[Arguments]):
    name: str
    description: str
    """The model reads it in every conversation, so keep it short."""
    arguments: type[Arguments]
    run: Callable[[Call, Arguments], Awaitable[Result]]
    """Fails by raising `BodyError`."""
    reference: str = attrs.field(kw_only=True)
    """For docs/reference/tools.md: what comes back, and the fine print."""
    reads: Callable[[Arguments], Reading] | None = attrs.field(default=None, kw_only=True)
    """For a tool with modes. Any other argument is refused before it runs."""
    corrects: Callable[[Given], Given] = attrs.field(default=dict, kw_only=True)
    """Mends the slips that depend on the mode, which `argument(also=...)` cannot."""
    read_only: bool = attrs.field(default=False, kw_only=True)
    acts: bool = attrs.field(default=False, kw_only=True)
    """It may have to wait for the body."""
    budget: float = attrs.field(default=BUDGET_SECONDS, kw_only=True)
    sets: tuple[ToolSet, ...] = attrs.field(default=(), kw_only=True)
    """For --tools. One that is `read_only` is in "readonly" anyway."""
    only_with: Literal["--instances", "MC_OWNER"] | None = attrs.field(default=None, kw_only=True)
    """It is listed only if the user gave this flag or variable."""
    gated: bool = attrs.field(default=False, kw_only=True)
    """By the view gate, unless the user lists other tools."""
    urgent: bool = attrs.field(default=False, kw_only=True)
    """It waits for no file of settings, and is never gated."""
    step_names: Mapping[str, Mapping[str, str]] = attrs.field(factory=dict, kw_only=True)
    """Its short names as a step, each with the arguments that it implies."""
    as_step: Callable[[Call, Arguments], Awaitable[AsStep]] | None = attrs.field(
        default=None, kw_only=True
    )
    """For a tool that acts in plans: raises `BodyError` for arguments that could never work."""
    outcome_text: bool = attrs.field(default=False, kw_only=True)
    """Its results repeat `outcome` in words, as they did in mcp-mc-agent."""
