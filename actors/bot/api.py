"""The body as other programs use it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from uuid import UUID

import attrs
import trio

from actors import connection as net
from actors.auto import Auto, Reflexes
from actors.auto.prompts import idle_prompt
from actors.body import SkillRunner
from actors.bot.actions import Actions
from actors.bot.pairing import Pairing
from actors.bot.steps import read_step
from actors.bot.wiring import run_body
from actors.builder import Builder
from actors.connection.accounts import Identity, OfflineIdentity
from actors.connection.chat.wording import pieces_of
from actors.context import BotContext
from actors.events import EventLog
from actors.eyes import Eyes
from actors.gate.commands import check_command
from actors.jobs import Jobs
from actors.menus import Menus
from actors.movement import SEARCH, TravelRules
from actors.recall import Recall
from actors.runtime import BodyLock, supervise
from actors.settings import Settings
from actors.spectate import PORT, Mirror, open_mirror
from actors.survey import Survey
from actors.watchdog import Cause, Watchdog
from actors.workshop import Workshop
from actors.world import Progress, World
from actors.world.limits import Limits


class Bot(Actions):
    """One player. Get one from `open_bot`.

    An action returns only once the server has confirmed it. Otherwise it raises `BodyError`:
    `Unconfirmed` if the server did not say, `Disconnected` if we are not in a world, `Preempted` if
    something more urgent took over. A name that the game lacks raises `UnknownName`.

    An item's `name` means plain ones. A named, enchanted or custom stack is singled out by its own
    name or as "slot 12", or by its id if it does not stack and we have no other.

    Actions have no time limit of their own and never overlap: they queue. Cancelling one releases
    the keys and aborts the dig, and the `progress` passed to it says how far it got.
    """

    def __init__(self, settings: Settings, dial: net.Dial | None) -> None:
        self.settings = settings
        self.events = EventLog()
        self._dial = dial
        self._body_lock = BodyLock()
        self.watchdog = Watchdog(self.events, settings.watch, lambda: self.doing, self._world_if_in)
        self._auto = Auto(
            settings.reflexes, self._body_lock, self.watchdog, lambda: self.settings.travel
        )
        folder = settings.memory_dir and settings.memory_dir / "loaders"
        self._connection = net.Connection(
            self.events, self._inhabit, settings.connection, dial, folder, self._tab_name
        )
        self._context = context = BotContext(
            settings,
            self.events,
            self._body_lock,
            self.watchdog,
            lambda: self.connection,
            self._send_command,
        )
        context.arrivals += [self._open_eyes, self._auto.tie_leash]
        context.session_tasks["looking for ore"] = lambda parts: parts.world.vision.run()
        self.workshop = Workshop(context)
        self.menu = Menus(context, self.command)
        self.builder = Builder(context)
        self.survey = Survey(context)
        self.eyes = Eyes(context)
        self.recall = Recall(context)
        self.pairing = Pairing(context, self._connection.owner_check, self._connection.ask)
        self.jobs = Jobs(context, self.recall, partial(read_step, self), self._auto.settings)

    async def _open_eyes(self, world: World) -> None:
        world.vision.xray = self.settings.xray

    def set_limits(self, limits: Limits, travel: TravelRules | None = None) -> None:
        """Replace these settings. Limits hold at once, and travel rules from the next action."""
        travel = travel or self.settings.travel
        self.settings = attrs.evolve(self.settings, limits=limits, travel=travel)
        self._context.settings = self.settings
        if self._context.in_world:
            self._world.set_limits(self._limits_as_set())

    @property
    def limits(self) -> Limits:
        """As they hold on this server."""
        return self._world.limits if self._context.in_world else self._limits_as_set()

    @property
    def reflexes(self) -> Reflexes:
        """Can be set at any time, and holds from the next tick."""
        return self._auto.settings()

    @reflexes.setter
    def reflexes(self, reflexes: Reflexes) -> None:
        self._auto.tell(reflexes)

    @property
    def connection(self) -> net.ConnectionState:
        return self._connection.state

    async def prepare(self) -> None:
        """Wait for the path search, which is compiled once on each machine.

        `connect` only sets that going, and the first route waits for it.
        """
        await SEARCH.load()

    @property
    def preparing(self) -> bool:
        """Whether a route would have to wait for the path search."""
        return SEARCH.loading

    async def connect(
        self,
        host: str,
        port: int | None = None,
        *,
        version: str | None = None,
        subserver: str | None = None,
        identity: Callable[[], Awaitable[Identity]] | None = None,
        account: str | None = None,
        force: bool = False,
    ) -> net.ConnectionState:
        """Join, and return once spawned or once the server shows a prompt (see `answer`).

        `identity` gives the player for each login, as `AccountStore.identity` does, and `account`
        labels it. Asking again for the same server and account changes nothing unless `force`.
        """
        target = net.Target(host, port, subserver, version)
        SEARCH.begin()
        label = account or self.settings.username
        request = net.Connect(target, identity or self._offline, label, force)
        async with self._windows_shut() if self._connection.would_leave(request) else nullcontext():
            return await self._connection.ask(request)

    async def answer(
        self, button: str | None = None, values: Mapping[str, str | bool | float] | None = None
    ) -> net.ConnectionState:
        """Answer the server's dialog or code of conduct, then wait as `connect` does."""
        return await self._connection.ask(net.Answer(button, values or {}, self._check_command))

    async def disconnect(self, reason: str = "") -> net.Quit | None:
        """Leave, ending every action. None if we were not connected."""
        self.watchdog.disarm(reason)
        async with self._windows_shut():
            return await self._connection.ask(net.Disconnect(reason))

    def spectate(
        self, port: int = PORT, *, any_user: bool = False
    ) -> AbstractAsyncContextManager[Mirror]:
        """For the block, serve a read-only mirror of our world on 127.0.0.1. Port 0 is any.

        Enter it before `connect`. Only this user's programs may join, unless `any_user`.
        Raises `BodyError`.
        """
        return open_mirror(self._connection, self._world_if_in, port, any_user=any_user)

    async def ping(
        self,
        host: str,
        port: int | None = None,
        *,
        subserver: str | None = None,
        timeout: float = 5,
    ) -> net.ServerStatus:
        """Ask a server about itself without joining. Raises `NetworkError`."""
        return await net.ping(net.Target(host, port, subserver), timeout, self._dial)

    async def say(
        self, text: str, *, to: str | None = None, progress: Progress | None = None
    ) -> net.Said:
        """Speak in public chat, or whisper `to` an account; split and paced as servers demand."""
        return await self._connection.ask(net.Say(text, (progress or Progress()).said, to))

    def check_speech(self, text: str, to: str | None = None) -> None:
        """Raise `BodyError` if `say` would refuse this text."""
        pieces_of(text, to)

    async def command(
        self,
        text: str,
        *,
        keys: tuple[str, ...] = (),
        paced: bool = True,
        limits: Limits | None = None,
    ) -> net.CommandSent:
        """Send a command that our limits, or else `limits`, allow.

        Nothing confirms one; the replies are the lines that followed it.
        With `keys`, `feedback` is the first line whose translation key starts with one of them.
        Only an operator, whom servers do not kick for spam, is let off being `paced`.
        """
        check = partial(self._check_command, limits=limits)
        async with self.menu.opening():
            return await self._connection.ask(net.RunCommand(text, keys, paced, check))

    def prompt_now(self) -> None:
        """Make the wake-up that idleness would."""
        idle = trio.current_time() - max(
            self.watchdog.attended_at, self.connection.online_since or 0
        )
        self.watchdog.trigger(Cause.NOTICE, idle_prompt(self._world, self.reflexes, idle))

    async def _run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(supervise, "the watchdog", self.watchdog.run)
            nursery.start_soon(self.eyes.run)
            nursery.start_soon(self.jobs.run)
            nursery.start_soon(supervise, "the memory", self.recall.run)
            await self._connection.run()

    def _windows_shut(self) -> AbstractAsyncContextManager[None]:
        return self._context.parts.inventory.shut() if self._context.in_world else nullcontext()

    def _limits_as_set(self) -> Limits:
        return attrs.evolve(self.settings.limits, _allow_pvp=self.settings.allow_pvp)

    async def _send_command(self, text: str, keys: tuple[str, ...]) -> net.CommandSent:
        request = net.RunCommand(text, keys, False, self._check_command, awaits_replies=False)
        return await self._connection.ask(request)

    def _check_command(self, command: str, limits: Limits | None = None) -> None:
        check_command(command, limits or self.limits, self._world_if_in())

    def _tab_name(self, uuid: UUID) -> str:
        return self._world.roster.tab_name(uuid) if self._context.in_world else ""

    def _world_if_in(self) -> World | None:
        return self._world if self._context.in_world else None

    async def _offline(self) -> Identity:
        return OfflineIdentity(self.settings.username)

    async def _inhabit(self, play: net.Play, *, task_status: trio.TaskStatus[None]) -> None:
        def spawned(skill_runner: SkillRunner) -> None:
            self._context.inhabit(skill_runner)
            if self.watchdog.settings.auto_arm and not self.connection.reconnecting:
                self.watchdog.arm()
            task_status.started()

        try:
            await run_body(play, self._context, self._auto, self._limits_as_set, spawned)
        finally:
            self._context.vacate()


@asynccontextmanager
async def open_bot(
    host: str | None = None,
    port: int | None = None,
    *,
    version: str | None = None,
    settings: Settings | None = None,
    dial: net.Dial | None = None,
) -> AsyncIterator[Bot]:
    """A bot that lives for the block, already joined if `host` is given.

    `dial` replaces TCP, as the simulator's does. Leaving the block leaves the game. An exception
    from the block comes out as it is, not in a group.
    """
    bot, failure = Bot(settings or Settings(), dial), None
    living = trio.CancelScope(shield=True)  # Until the crafting grid is back, even if cancelled.

    async def live() -> None:
        with living:
            await bot._run()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(live)
        try:
            try:
                if host is not None:
                    await bot.connect(host, port, version=version)
                yield bot
            except Exception as error:  # noqa: BLE001 (raised below, outside the nursery)
                failure = error
            except (trio.Cancelled, KeyboardInterrupt, BaseExceptionGroup):
                async with bot._windows_shut():
                    raise
            await bot.disconnect()
        finally:
            living.cancel()
    if failure is not None:
        raise failure
