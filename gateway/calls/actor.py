"""The gateway as an actor: a tool call is a message, so cancelling the asker cancels the work."""

import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NoReturn

import attrs
import trio

from actors import AccountStore, AuthServices, BodyError, Dial, open_bot
from actors.jobs.retry import explained
from actors.runtime import Actor, Mailbox, Request, WhenFull, off_loop, plain_failure
from gateway.calls import results
from gateway.calls.counters import CallCounters
from gateway.calls.dispatch import Dispatcher
from gateway.calls.limits import LimitsReloader
from gateway.calls.results import Reply
from gateway.calls.steps import read_step
from gateway.calls.tool import Call, Notify, Result, Tool, notify_nobody
from gateway.session.instructions import Instructions
from gateway.session.session import Session
from gateway.settings.config import read_config
from gateway.settings.environment import Environment

MOST_CALLS = 64
_START_UP_SECONDS = 8.0

logger = logging.getLogger(__name__)


@attrs.frozen
class CallTool(Request[Result]):
    call: Call = attrs.field(repr=False)
    name: str
    arguments: Mapping[str, object] = attrs.field(repr=False)


class Gateway(Actor):
    """Calls run side by side; those that act queue for the body. A full mailbox refuses."""

    def __init__(self, session: Session, tools: Sequence[Tool[Any]]) -> None:
        super().__init__(Mailbox("the gateway", capacity=MOST_CALLS, when_full=WhenFull.REFUSE))
        self.session = session
        self.tools = {tool.name: tool for tool in tools}
        session.part(Dispatcher).tools = self.tools
        session.tool_names = tuple(self.tools)
        self.counters = CallCounters()
        self._started_up = trio.Event()
        session.bot.jobs.read_steps_with(partial(read_step, session))

    async def run(self) -> NoReturn:
        await self._mailbox.serve({CallTool: self._call})

    async def call(
        self, name: str, arguments: Mapping[str, object], notify: Notify = notify_nobody
    ) -> Reply:
        """Never raises: whatever goes wrong is in the reply."""
        # Unknown names share one label, or a client could add any number.
        with self.counters.counting(name if name in self.tools else "unknown") as outcome:
            reply = await self._reply(name, arguments, notify)
            outcome.append(reply.fields.get("outcome", "answered"))
            return reply

    async def _reply(self, name: str, arguments: Mapping[str, object], notify: Notify) -> Reply:
        call, watchdog = Call(self.session, notify), self.session.bot.watchdog
        worded = name in self.tools and self.tools[name].outcome_text
        watchdog.attend()
        try:
            result = await self.ask(CallTool(call, name, arguments))
            # Finishing uses up wake-ups and events, so a cancelled call must not get that far.
            await trio.lowlevel.checkpoint_if_cancelled()
            return results.finish(call, result, outcome_text=worded)
        except Exception as error:  # noqa: BLE001 (logged by `explained`)
            call = Call(self.session)
            result = results.failed(call, explained(name, error))
            return results.finish(call, result, outcome_text=worded)
        finally:
            watchdog.attend()

    async def start_up(self) -> None:
        """Join the embedded world if there is one."""
        environment = self.session.environment
        try:
            if environment.simulated and environment.host:
                await self.session.join(environment.host, None)
        except Exception as error:  # noqa: BLE001 (mc_connect will try again and report it)
            logger.warning("could not start up: %s", explained("start-up", error).why)
        finally:
            self._started_up.set()

    async def _call(self, request: CallTool) -> Result:
        call = request.call
        if self.session.environment.simulated and not self._started_up.is_set():
            with trio.move_on_after(_START_UP_SECONDS):
                await self._started_up.wait()
            if not self._started_up.is_set():
                why = "the embedded world is still starting"
                raise BodyError(why, reason="starting", hint="repeat the call")
        result = await self.session.part(Dispatcher).run(call, request.name, request.arguments)
        halted = self.session.bot.limits.halted
        told = halted and any(halted in each for each in (result.get("why", ""), *call.notes))
        if halted and "why" in result and not told:
            call.notes.append(f"nothing is dug or placed until this is mended: {halted}")
        if request.name in self.tools:
            self.session.timings.add(request.name, call.elapsed_ms)
            # Arguments are never logged: they may hold a password.
            ending = result["reason"] if "why" in result else result.get("outcome", "answered")
            logger.info("%s: %s in %d ms", request.name, ending, call.elapsed_ms)
        return result


@asynccontextmanager
async def open_gateway(
    environment: Environment,
    tools: Sequence[Tool[Any]],
    *,
    dial: Dial | None = None,
    services: AuthServices | None = None,
) -> AsyncIterator[Gateway]:
    """A running gateway with a bot of its own. Leaving the block leaves the game."""
    config = await off_loop(lambda: read_config(environment))
    store = AccountStore(environment.state_dir, environment.legacy_dir, services or AuthServices())
    async with open_bot(settings=config.settings(environment), dial=dial) as bot:
        with plain_failure():
            async with trio.open_nursery() as nursery:
                session = Session(bot, store, environment, config)
                session.background = nursery
                gateway = Gateway(session, tools)
                await session.part(LimitsReloader).refresh()
                await session.part(Instructions).load()
                for problem in session.problems:
                    logger.warning("%s", problem)
                nursery.start_soon(gateway.run)
                yield gateway
                nursery.cancel_scope.cancel()
