"""Remembering as the bot plays, and giving each world what was remembered of it."""

import logging
import math
from collections.abc import Callable
from functools import partial
from sqlite3 import Connection
from uuid import UUID

import trio

from actors.body import BodyParts
from actors.connection.address import Address
from actors.context import BotContext
from actors.events import Circumstances, Event
from actors.recall.identity import WorldIdentifier
from actors.recall.kept_claims import KeptClaims, Record, read_record, read_shares
from actors.recall.surfaces import Surfaces
from actors.recall.watcher import PlaceWatcher, realm_of
from actors.recall.writer import MemoryWriter
from actors.runtime import BodyError, Busy
from actors.world import World
from actors.world.refusals import Refusals

SHARES_SECONDS = 10.0
"""How soon we learn what was shared or unshared through another bot."""
_LOADING_TRIES = 3

logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self.writer = MemoryWriter(context.settings.memory_dir, xray=context.settings.xray)
        self._kept: KeptClaims | None = None
        self.worlds = WorldIdentifier(context, self.writer, self._take_in_claims)
        self._arrived_at: Address | None = None
        self._refusals: dict[str, dict[str, Refusals]] = {}
        """By world, then by dimension."""
        context.arrivals.append(self._arrive)
        context.session_tasks["telling worlds apart"] = self.worlds.follow
        if context.settings.memory_dir:
            context.session_tasks["following shares"] = self._follow_shares
        context.session_tasks["noticing places"] = self._notice
        surfaces = Surfaces(lambda: self.worlds.key, self.writer)
        context.session_tasks["keeping surfaces"] = lambda parts: surfaces.follow(parts.world)
        context.remembered_surfaces = surfaces.fill_in
        context.events.owner = context.settings.owner
        context.events.scene_of = self._circumstances
        context.events.keepers.append(self._keep_event)

    @property
    def history_keys(self) -> list[str] | None:
        """What is heard outside any world is kept under the address."""
        address, known = self.worlds.address, self.worlds.known
        if address is None:
            return None
        if known is None or address != self._arrived_at:
            return [str(address)]
        return [known.key, *known.names, str(address), *(each.address for each in known.visits)]

    async def _arrive(self, world: World) -> None:
        """Give `world` the claims and refusals of earlier stays."""
        upsets = world.arrival.upsets
        await self.worlds.arrive(world)
        self._arrived_at = self.worlds.address
        world.keep_refusals_in(self._refusals.setdefault(self.worlds.key, {}))
        if world.arrival.upsets == upsets:
            await self._hand_claims(world)

    async def _hand_claims(self, world: World) -> None:
        server, kept, upsets = self.worlds.key, self._kept, world.arrival.upsets
        if kept is None or (kept.server, kept.bot) != (server, world.name):
            record = await self._load(server, world.name)
            self._kept = kept = KeptClaims(self.writer, server, world.name, record)
        if world.arrival.upsets == upsets:
            kept.hand_to(world)

    async def _take_in_claims(self) -> None:
        """Two worlds have turned out to be one."""
        self._kept = None
        if self._context.in_world and self._context.world.arrival.settled:
            await self._hand_claims(self._context.world)

    async def _load(self, server: str, bot: str) -> Record:
        """Without the record nothing is ours, which is safe, so joining does not fail on it."""
        for _ in range(_LOADING_TRIES):
            try:
                return await self.writer.read(partial(read_record, server=server, bot=bot))
            except BodyError as error:
                logger.warning("could not read what we placed and stored: %s", error.why)
                if not isinstance(error, Busy):
                    break
        return Record()

    async def change_shares(self, change: Callable[[Connection], object]) -> None:
        # Once it is saved it must also hold, even if the call is cancelled.
        with trio.CancelScope(shield=True):
            await self.writer.write(change)
            await self.take_shares()

    async def take_shares(self) -> None:
        if (kept := self._kept) is not None:
            kept.take_shares(await self.writer.read_now(partial(read_shares, server=kept.server)))

    async def _follow_shares(self, _: BodyParts) -> None:
        while True:
            try:
                await self.take_shares()
            except BodyError as error:
                logger.debug("could not read the shares: %s", error.why)
            await trio.sleep(SHARES_SECONDS)

    async def _notice(self, parts: BodyParts) -> None:
        await PlaceWatcher(parts.world, lambda: self.worlds.key, self.writer).run()

    def _circumstances(self, speaker: UUID | None) -> Circumstances | None:
        if not self._context.in_world:
            return None
        world, holder = self._context.world, self._context.body_lock.holder
        here, doing = world.pose.position, holder.purpose if holder else None
        seen = (each for each in world.entities if each.uuid == speaker) if speaker else ()
        distance = min((each.position.distance(here) for each in seen), default=math.inf)
        shown = round(distance, 1) if math.isfinite(distance) else None
        return Circumstances(
            here.cell, realm_of("", world).dimension, world.sky.time_of_day, doing, shown
        )

    def _keep_event(self, event: Event) -> None:
        if event.topic != "wake" and (address := self.worlds.address):
            is_known = self._context.in_world and self._context.world.arrival.settled
            self.writer.keep(self.worlds.key if is_known else str(address), event)
