"""Running a tool by name: for a client, or as one step of another tool."""

import logging
from collections.abc import Mapping
from typing import Any

from actors import BodyError
from actors.jobs.retry import explained
from gateway.calls import results
from gateway.calls.limits import LimitsReloader
from gateway.calls.tool import Call, Result, Tool
from gateway.calls.view_gate import ViewGate
from gateway.common.arguments import check_read, parse
from gateway.common.quoting import quoted
from gateway.common.values import did_you_mean
from gateway.session.session import Session

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.tools: Mapping[str, Tool[Any]] = {}

    async def run(
        self,
        call: Call,
        name: str,
        given: Mapping[str, object],
        deadline: float | None = None,
        *,
        gated: bool = True,
    ) -> Result:
        """Run it within its budget, or until `deadline` if given. A failure is a result too."""
        try:
            tool = self.named(name)
            if not tool.urgent:
                await self._session.part(LimitsReloader).refresh()
            return await self._run(call, tool, given, deadline, gated)
        except Exception as error:  # noqa: BLE001 (logged by `explained`)
            return results.failed(call, explained(name, error))

    async def step(
        self,
        outer: Call,
        name: str,
        given: Mapping[str, object],
        deadline: float,
        *,
        gated: bool = True,
    ) -> Result:
        """Run a tool within `outer`, which reports what it changed.

        It need not be `gated` if `outer` has passed the view gate for all its steps.
        """
        call = Call(outer.session, images=outer.images, notes=outer.notes)
        if name in self.tools:
            deadline = min(call.started + self.tools[name].budget, deadline)
        try:
            return await self.run(call, name, given, deadline, gated=gated) | call.on_delivery()
        finally:
            outer.progress.merge(call.progress)

    def named(self, name: str) -> Tool[Any]:
        if name not in self.tools:
            raise BodyError(
                f"there is no tool named {quoted(name, 60)}{did_you_mean(name, self.tools)}",
                reason="unknown-tool",
                hint="call a tool that is listed; mc_capabilities names them",
            )
        return self.tools[name]

    async def _run(
        self,
        call: Call,
        tool: Tool[Any],
        given: Mapping[str, object],
        deadline: float | None,
        gated: bool,
    ) -> Result:
        session = self._session
        arguments = arguments_for(tool, given, call.notes, call.clamped)
        if gated:
            await session.part(ViewGate).check(tool)
        call.budget.deadline = call.started + tool.budget if deadline is None else deadline
        session.acting += tool.acts
        try:
            with call.budget:
                return await tool.run(call, arguments)
        finally:
            session.acting -= tool.acts
        session.budgets_spent += 1
        return results.out_of_budget(call, acts=tool.acts)


def arguments_for(
    tool: Tool[Any], given: Mapping[str, object], notes: list[str], clamped: dict[str, float]
) -> Any:
    """Read `given` as `parse` does. Raises `BadArgument`, also for what the mode would ignore."""
    arguments = parse(tool.arguments, tool.corrects(given), notes, clamped)
    if tool.reads:
        check_read(arguments, tool.reads(arguments))
    return arguments
