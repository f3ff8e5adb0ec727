"""The body as other programs use it."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial

import attrs
import numpy as np
import trio
from numpy.typing import NDArray

from actors import Reason
from actors import connection as net
from actors.auto import ATTACKING, LOOKING, Auto, Reflexes
from actors.auto.prompts import idle_prompt
from actors.body import Body, SkillRunner
from actors.bot import reports
from actors.bot.steps import read_step
from actors.bot.wiring import BotServices, run_body
from actors.builder import Builder
from actors.connection.accounts import Identity, OfflineIdentity
from actors.connection.chat.wording import pieces_of
from actors.context import BotContext, Point, cell_of, point_of
from actors.events import EventLog
from actors.eyes import Eyes
from actors.gate.commands import check_command
from actors.hands import Dug, Placed
from actors.hands.aim import known_block
from actors.inventory import BodyPart, Equipped, TakeOff, choose
from actors.jobs import Jobs
from actors.movement import SEARCH, TravelRules
from actors.recall import Recall
from actors.runtime import BodyError, BodyLock, off_loop, supervise
from actors.settings import Settings
from actors.skills.blocks import mine, place
from actors.skills.combat import attack
from actors.skills.items import buckets, creative, use
from actors.skills.travel import bridge, goto, routes
from actors.survey import Survey
from actors.watchdog import Cause, Watchdog
from actors.workshop import Workshop
from actors.world import Progress, World, search
from actors.world.limits import Limits

FARTHEST_SEARCH = 64
LARGEST_READ = (128 + 16) ** 3
"""Each side counts a section more, for those that it cuts."""


class Bot:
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
        self._connection = net.Connection(self.events, self._inhabit, settings.connection, dial)
        self._context = context = BotContext(
            settings, self.events, self._body_lock, self.watchdog, lambda: self.connection
        )
        context.arrivals.append(self._open_eyes)
        context.session_tasks["looking for ore"] = lambda parts: parts.world.vision.run()
        self.workshop = Workshop(context)
        self.builder = Builder(context)
        self.survey = Survey(context)
        self.eyes = Eyes(context)
        self.recall = Recall(context)
        self.jobs = Jobs(context, self.recall, partial(read_step, self))

    async def _open_eyes(self, world: World) -> None:
        world.vision.xray = self.settings.xray

    def heed(self, limits: Limits, travel: TravelRules | None = None) -> None:
        """Replace these settings. Limits hold at once, and travel rules from the next action."""
        travel = travel or self.settings.travel
        self.settings = attrs.evolve(self.settings, limits=limits, travel=travel)
        self._context.settings = self.settings
        if self._context.in_world:
            self._world.heed(self._limits_as_set())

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

    # Joining and talking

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

    async def say(self, text: str, *, progress: Progress | None = None) -> net.Said:
        """Speak in public chat, split and paced as servers demand."""
        return await self._connection.ask(net.Say(text, (progress or Progress()).said))

    def check_speech(self, text: str) -> None:
        """Raise `BodyError` if `say` would refuse this text."""
        pieces_of(text)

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
        return await self._connection.ask(net.RunCommand(text, keys, paced, check))

    # Sensing, which needs no turn with the body

    def status(self) -> reports.Status:
        return reports.status_of(self._world)

    def belongings(self) -> reports.Belongings:
        return reports.belongings_of(self._world)

    def item_named(self, name: str) -> str:
        """The id of what an action would take this `name` for."""
        return choose(self._world, name).item.name

    def block_named(self, name: str) -> str:
        return self._world.game.blocks.named(name).name

    def neighbours(self, radius: float = 24) -> list[reports.Neighbour]:
        """Mobs within `radius` and every player in range, nearest first."""
        return reports.neighbours_of(self._world, radius)

    def diagnostics(self) -> reports.Diagnostics:
        return reports.diagnostics_of(self._context.parts)

    @property
    def doing(self) -> str | None:
        """What holds the body."""
        return self._body_lock.holder.purpose if self._body_lock.holder else None

    def block_at(self, position: Point) -> str:
        """Raises `BodyError` where the world is not loaded, or does not reach.

        Here and below, unless `Settings.xray` is on, the ore, loot and spawners that we have not
        seen read as what surrounds them.
        """
        known_block(self._world, cell := cell_of(position))
        return self._world.vision.block(cell).name

    def read_blocks(self, low: Point, high: Point, *, xray: bool = False) -> NDArray[np.uint16]:
        """The server's state ids in a box, corners included, indexed [y, z, x].

        Ids past the game's own stand for unknown, unloaded and out of the world, in that order.
        `xray` hides nothing in this one reading, for a program that checks the mirror.
        """
        first, last = cell_of(low), cell_of(high)
        sides = [b - a + 1 for a, b in zip(first, last, strict=True)]
        if min(sides) < 1 or math.prod(side + 16 for side in sides) > LARGEST_READ:
            raise BodyError(
                "a box runs from its low corner to its high one, and is at most 128 blocks cubed",
                reason=Reason.BAD_ARGUMENT,
            )
        terrain = self._world.terrain if xray else self._world.vision.over(first, last)
        return terrain.region(first, last)

    async def count_blocks(self, radius: int = 16, height: int = 4) -> search.Census:
        """In the box of that half-width and half-height around our feet."""
        _check_search(radius, height)
        box = self._world.pose.position.cell, radius, height
        veil = await self._world.vision.look()
        return await off_loop(lambda: search.census(veil.around(*box), *box))

    async def find_blocks(
        self, name: str, radius: int = 16, height: int = 4, limit: int = 10
    ) -> search.Found:
        """In the box of that half-width and half-height around our feet."""
        _check_search(radius, height)
        centre, names = self._world.pose.position.cell, [self._world.game.blocks.named(name).name]
        veil = await self._world.vision.look()
        find = partial(search.find_blocks, radius=radius, height=height, limit=limit)
        if (seen := veil.among(names)) is not None:
            return await off_loop(lambda: find(veil.terrain, names, centre, among=seen))
        return await off_loop(lambda: find(veil.around(centre, radius, height), names, centre))

    async def find_path(self, target: Point, *, change_world: bool = True) -> routes.Plan:
        """The route that `walk_to` would start on, as far as the world is loaded."""
        rules = self.settings.travel
        rules = rules if change_world else attrs.evolve(rules, dig=False, place=False)
        return await routes.find_path(self._context.parts, point_of(target), rules)

    def prompt_now(self) -> None:
        """Make the wake-up that idleness would."""
        idle = trio.current_time() - max(
            self.watchdog.attended_at, self.connection.online_since or 0
        )
        self.watchdog.trigger(Cause.NOTICE, idle_prompt(self._world, self.reflexes, idle))

    # Acting

    async def walk_to(self, target: Point, *, progress: Progress | None = None) -> None:
        """Walk, swim and climb to within 1.6 blocks, digging and building as the settings allow."""
        point = self._context.target(target)
        await self._context.act(
            f"walking to {point.cell}", lambda b: goto.walk_to(b, point), progress
        )

    async def follow_path(
        self, target: Point, most_steps: int | None = None, *, progress: Progress | None = None
    ) -> routes.Plan:
        """Walk the route of `find_path`, or its first steps, and return what then remains."""
        skill = partial(
            routes.follow_path, target=self._context.target(target), most_steps=most_steps
        )
        return await self._context.act("following a path", skill, progress)

    async def bridge(
        self, last: Point, name: str | None = None, *, progress: Progress | None = None
    ) -> None:
        """Lay and walk a deck, level with our floor, whose last block is `last`."""
        cell, (item, singled) = self._context.target(last).cell, self._context.item(name)
        await self._context.act(
            f"bridging to {cell}",
            lambda b: bridge.bridge(b.naming(singled=singled), cell, item),
            progress,
        )

    async def attack(
        self, who: str | None = None, *, at: Point | None = None, progress: Progress | None = None
    ) -> attack.Kill:
        """Chase and strike until the server shows it dead. With no `who`, the nearest monster.

        A mob that is somebody's has to be singled out by where it is `at`.
        """
        place = None if at is None else self._context.target(at).standing_point

        async def skill(body: Body) -> attack.Kill:
            target = attack.choose_target(body.world, who, place)
            return await attack.attack(body.naming(target) if place else body, target)

        return await self._context.act(ATTACKING, skill, progress)

    async def use_block(
        self,
        position: Point,
        name: str | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> use.UsedBlock:
        """Walk into reach and right-click it, with `name` or what is held.

        A window that opens is read and closed. A bucket fills or empties that cell.
        """
        cell, (item, singled) = self._context.target(position).cell, self._context.item(name)
        return await self._context.act(
            f"using {cell}",
            lambda body: buckets.use_block(
                body.naming(cell, force=force, singled=singled), cell, item
            ),
            progress,
        )

    async def use_entity(
        self,
        who: str,
        name: str | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> use.UsedEntity:
        """Walk up to it and right-click. A window that opens is read and closed."""
        item, singled = self._context.item(name)

        async def skill(body: Body) -> use.UsedEntity:
            await use.take_in_hand(body.naming(singled=singled), item)
            return await use.use_entity(body.naming(force=force), who)

        return await self._context.act("using an entity", skill, progress)

    async def use_item(
        self, name: str | None = None, seconds: float = 0.0, *, force: bool = False
    ) -> use.UsedItem:
        """Use an item, or the held one, the way we are looking. Food is held until it is eaten."""
        item, singled = self._context.item(name)
        return await self._context.act(
            "using an item",
            lambda body: use.use_item(body.naming(force=force, singled=singled), item, seconds),
        )

    async def fly_to(self, target: Point) -> None:
        point = self._context.target(target)
        await self._context.act(f"flying to {point.cell}", lambda body: goto.fly_to(body, point))

    async def jump(self) -> None:
        await self._context.act("jumping", goto.jump)

    async def surface(self, *, progress: Progress | None = None) -> None:
        """Swim to air."""
        await self._context.act("surfacing", goto.surface, progress)

    async def look(self, target: Point | str) -> goto.Gaze:
        """At a point, a player, or the nearest mob of a kind."""
        aim = target if isinstance(target, str) else point_of(target)
        return await self._context.act(LOOKING, lambda body: goto.look(body, aim))

    async def approach(self, who: str, *, progress: Progress | None = None) -> goto.Gaze:
        return await self._context.act(
            "approaching", lambda body: goto.approach(body, who), progress
        )

    async def break_block(self, position: Point, *, progress: Progress | None = None) -> Dug | None:
        """From where we stand, leaving the drop. None if there was only air."""
        cell = self._context.target(position).cell
        return await self._context.act(
            f"breaking {cell}", lambda b: mine.break_block(b.naming(cell), cell), progress
        )

    async def mine(self, position: Point, *, progress: Progress | None = None) -> Dug:
        """Walk to one block, dig it with a tool that yields its drop, and pick that up."""
        cell = self._context.target(position).cell
        return await self._context.act(
            f"mining {cell}", lambda body: mine.mine(body.naming(cell), cell), progress
        )

    async def collect(
        self, name: str, count: int = 1, *, radius: int = 16, progress: Progress | None = None
    ) -> None:
        """Mine blocks of one kind until we have gained `count` drops (`progress.collected`)."""
        block = self._world.game.blocks.named(name)
        _check_search(radius, radius)
        skill = partial(mine.collect, block=block, count=count, radius=radius)
        await self._context.act(f"collecting {block.name}", skill, progress)

    async def place(
        self,
        position: Point,
        name: str | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> Placed:
        """Place an item, or the held one, first walking into reach or out of the cell."""
        cell, (item, singled) = self._context.target(position).cell, self._context.item(name)
        return await self._context.act(
            f"placing at {cell}",
            lambda body: place.place_block(
                body.naming(cell, force=force, singled=singled), cell, item
            ),
            progress,
        )

    async def equip(self, name: str, part: BodyPart | None = None) -> Equipped:
        """With no `part`, an item goes where such things are worn, else in the hand."""
        choice = choose(self._world, name)
        return await self._context.act(
            "equipping",
            lambda b: b.naming(singled=choice.singled).equip(choice.item, part),
        )

    async def take_off(self, part: BodyPart) -> Equipped:
        return await self._context.act(
            "unequipping", lambda b: b.inventory.ask(TakeOff(part, b.lease))
        )

    async def toss(self, name: str, count: int = 1, *, progress: Progress | None = None) -> int:
        """Throw up to `count` the way we are looking, and return how many went."""
        choice, report = choose(self._world, name), progress or Progress()
        await self._context.act(
            "tossing",
            lambda b: b.naming(singled=choice.singled).toss(choice.item, count, report),
            report,
        )
        return report.tossed

    async def conjure(self, name: str, count: int = 1, slot: int | None = None) -> int:
        """In creative mode, add at most one stack, and return its slot."""
        item = self._world.game.items.named(name)
        return await self._context.act(
            "conjuring", lambda b: creative.conjure(b, item, count, slot)
        )

    async def clear_inventory(self) -> int:
        """In creative mode, empty every slot, and return how many held something."""
        return await self._context.act("clearing the inventory", creative.clear_inventory)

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

    def _check_command(self, command: str, limits: Limits | None = None) -> None:
        check_command(command, limits or self.limits, self._world_if_in())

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

        services = BotServices(
            self.events,
            self._body_lock,
            self.watchdog,
            self._auto,
            self._limits_as_set,
            self._context.session_tasks,
            self._context.arrivals,
        )
        try:
            await run_body(play, services, spawned)
        finally:
            self._context.vacate()

    @property
    def _world(self) -> World:
        return self._context.world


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


def _check_search(radius: int, height: int) -> None:
    if not (0 <= radius <= FARTHEST_SEARCH and 0 <= height <= FARTHEST_SEARCH):
        raise BodyError(
            f"a search reaches from 0 to {FARTHEST_SEARCH} blocks", reason=Reason.BAD_ARGUMENT
        )
