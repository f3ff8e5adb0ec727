"""Hearing, and deciding whose words may do what."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NoReturn

import attrs
import trio

from actors import Cause, Event, EventKind, game_data
from actors.jobs.retry import explained
from actors.runtime import plain_failure, supervise
from gateway.agent import joining
from gateway.agent.built_in import BuiltInOrders
from gateway.agent.chat import Asker, ChatSender
from gateway.agent.items import understand
from gateway.agent.jobs import JobWatch
from gateway.agent.orders import QUERIES, Verb
from gateway.agent.phrases import Declined, Phrase
from gateway.agent.rate_limit import HOUR, RateLimit
from gateway.agent.settings import AgentSettings
from gateway.agent.strangers import Strangers
from gateway.agent.turns import ModelTurns
from gateway.agent.unpaired import Unpaired
from gateway.calls.actor import Gateway
from gateway.calls.wakeups import is_wakeup
from gateway.session.instructions import Instructions
from gateway.settings.environment import Failure
from gateway.settings.whitelist import PLAYER_NAME

Work = Callable[[], Awaitable[None]]

_DANGERS = (Cause.DEATH, Cause.EMERGENCY, Cause.DAMAGE)
_LOOK_SECONDS = 5
_ASKS_TO_PAIR = re.compile(r"(\S+\s)?\W*(pair|配对)\W*", re.IGNORECASE)


async def play(
    gateway: Gateway,
    settings: AgentSettings,
    show: Callable[[str], None] | None = None,
    *,
    task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
) -> None:
    """Join, and serve the owner. Raises `Misuse`, or `Failure` once we are out for good.

    `show` is given pairing codes, and must reach nobody but the operator.
    """
    await joining.join(gateway, settings.auth)
    with plain_failure():
        async with trio.open_nursery() as nursery:
            await _Listener(gateway, settings, nursery, show).run(task_status)


class _Listener:
    """Hearing never waits for work, so "stop" is heard whatever is going on."""

    def __init__(
        self,
        gateway: Gateway,
        settings: AgentSettings,
        nursery: trio.Nursery,
        show: Callable[[str], None] | None,
    ) -> None:
        session, call = gateway.session, gateway.call
        self._bot, self._nursery = session.bot, nursery
        self._name = self._bot.connection.name or ""
        self._owner = Asker(session.environment.owner or "")
        """As last heard."""
        tools, calls = joining.restrict_tools(gateway), RateLimit(settings.calls_per_hour, HOUR)
        self._sender = ChatSender(call)
        self._jobs = JobWatch(call, self._sender, self._job_ended)
        self._built_in = BuiltInOrders(self._bot, call, self._sender, self._jobs)
        self._strangers = Strangers(self._sender, settings.llm, calls)
        self._unpaired = Unpaired(session, self._sender, show)
        self._model: ModelTurns | None = None
        if settings.llm:
            self._model = ModelTurns(
                *(settings.llm, settings, calls, call, tools, self._sender, self._jobs),
                name=self._name,
                owner=self._owner.name,
                notes=session.part(Instructions).prompt.text,
            )
        self._last_done = trio.Event()
        """Each order or turn waits for the one heard before it."""
        self._last_done.set()
        self._turns: set[trio.CancelScope] = set()
        self._orders: set[trio.CancelScope] = set()

    async def run(self, task_status: trio.TaskStatus[None]) -> NoReturn:
        events = self._bot.events
        cursor = events.last_seq
        self._nursery.start_soon(supervise, "the agent's chat", self._sender.run)
        self._nursery.start_soon(supervise, "the agent's jobs", self._jobs.run)
        await self._jobs.adopt_all(self._owner)
        task_status.started()
        while True:
            kinds = (EventKind.CHAT, EventKind.LIFECYCLE)
            for event in await events.wait(cursor, kinds, _LOOK_SECONDS):
                cursor = event.seq
                if event.kind is EventKind.CHAT and event.addressed and not event.own:
                    self._hear(event)
                elif is_wakeup(event):
                    self._wake(event)
            state = self._bot.connection
            if state.phase == "offline" and not state.reconnecting:
                raise Failure(f"out of the game: {state.last_error or 'the connection ended'}")

    def _hear(self, event: Event) -> None:
        asker, claimed = Asker.of(event), event.claimed_channel
        name = asker.name.removeprefix("~")
        as_owner = asker.name.lower() == self._owner.name.lower()
        if event.owner:
            self._owner = asker
            self._hear_owner(asker, event.words)
        elif claimed == "teleport request":
            return
        elif claimed and (as_owner or _ASKS_TO_PAIR.fullmatch(event.words)):
            whispered = claimed == "whisper" or not as_owner
            self._start(partial(self._unpaired.explain, asker, whispered=whispered))
        elif PLAYER_NAME.fullmatch(name) and self._strangers.admit(name):
            reply = partial(self._strangers.reply, verified=not claimed)
            self._start(partial(reply, attrs.evolve(asker, name=name), event.words, self._name))

    def _hear_owner(self, asker: Asker, words: str) -> None:
        version, built_in = self._bot.connection.version, self._built_in
        if version is None:
            return  # We have just been dropped.
        try:
            orders = understand(game_data(version), words, self._name)
        except Declined as declined:
            self._ask_model(asker, words, asker.reading(declined.words))
            return
        if orders[0].verb is Verb.STOP and not orders[0].mode:
            _cancel(self._orders)
            # In a group of its own, so that nothing cancels it.
            self._command(words, partial(built_in.obey, asker, orders[:1]), set())
            orders = orders[1:]
        if any(order.verb not in QUERIES for order in orders):
            self._command(words, partial(built_in.obey, asker, orders), self._orders)
        elif orders:
            self._start(partial(built_in.obey, asker, orders))

    def _command(self, words: str, work: Work, group: set[trio.CancelScope]) -> None:
        _cancel(self._turns)
        if self._model:
            self._model.note_built_in_order(words)
        self._queue(work, group)

    def _ask_model(self, asker: Asker, words: str, otherwise: str) -> None:
        if self._model is None:
            self._sender.say(asker, otherwise)
            return
        _cancel(self._turns)
        self._queue(partial(self._model.obey, asker, words), self._turns)

    def _wake(self, event: Event) -> None:
        cause = event.text.removeprefix("[wake:").partition("]")[0]
        if cause == Cause.JOB:
            self._jobs.check_soon()
        if cause == Cause.DEATH:
            self._sender.tell(self._owner, Phrase.DIED)
        # A turn that is running reads it in its next result.
        if cause in _DANGERS and self._model and not self._turns:
            self._queue(partial(self._model.endangered, event.text), self._turns)

    def _job_ended(self, task_id: str, report: str) -> None:
        if self._model:
            self._queue(partial(self._model.job_ended, task_id, report), self._turns)

    def _queue(self, work: Work, group: set[trio.CancelScope]) -> None:
        scope, before, done = trio.CancelScope(), self._last_done, trio.Event()
        self._last_done = done
        group.add(scope)

        async def in_turn() -> None:
            try:
                await before.wait()
                with scope:
                    await trio.lowlevel.checkpoint()
                    await work()
            finally:
                group.discard(scope)
                done.set()

        self._start(in_turn)

    def _start(self, work: Work) -> None:
        async def guarded() -> None:
            try:
                await work()
            except Exception as error:  # noqa: BLE001 (logged by `explained`)
                explained("an order", error)
                self._sender.tell(self._owner, Phrase.GAVE_UP, why=type(error).__name__)

        self._nursery.start_soon(guarded)


def _cancel(group: set[trio.CancelScope]) -> None:
    for scope in group:
        scope.cancel()
