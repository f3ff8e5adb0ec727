"""The body as a skill holds it."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import attrs
import trio

from actors.game import BlockPos, Item, Vec3
from actors.gate import UNASKED, Intent
from actors.hands import Dig, Dug, Hands, Place, Placed, Use
from actors.inventory import (
    Batch,
    BodyPart,
    CloseWindow,
    Equip,
    Equipped,
    Hold,
    Inventory,
    SendClicks,
    Toss,
)
from actors.movement import Goal, Legs, Motor, Planner, Travel, TravelRules
from actors.movement.pillar import pillar
from actors.runtime import NO_ROUTE, Catching, Lease, Priority, plain_failure
from actors.world import Entity, Progress, World
from actors.world.sight import Hit

Result = TypeVar("Result")


@attrs.frozen
class BodyParts:
    """The actors of one stay in a world."""

    world: World
    motor: Motor
    inventory: Inventory
    hands: Hands
    planner: Planner
    legs: Legs


@attrs.frozen
class Body(BodyParts):
    """The parts, with the right to use them and where to report."""

    lease: Lease
    progress: Progress
    rules: TravelRules
    intent: Intent = UNASKED

    @property
    def is_job(self) -> bool:
        return self.lease.priority is Priority.JOB

    def naming(
        self, *things: BlockPos | Entity, force: bool = False, singled: str | None = None
    ) -> "Body":
        """For what the call itself has singled out. Routes never inherit that."""
        old = self.intent
        intent = Intent(old.named.union(things), old.force or force, singled or old.singled)
        return attrs.evolve(self, intent=intent)

    def on_foot(self, **changed_rules: Any) -> "Body":
        """Its routes neither dig nor build."""
        rules = attrs.evolve(self.rules, dig=False, place=False, **changed_rules)
        return attrs.evolve(self, rules=rules)

    async def travel(self, goals: Sequence[Goal], **changed_rules: Any) -> Goal:
        rules = attrs.evolve(self.rules, **changed_rules)
        return await self.legs.ask(Travel(goals, rules, self.progress, self.lease))

    async def try_travel(self, goals: Sequence[Goal], **changed_rules: Any) -> Goal | None:
        """`travel`, ending with None if there is no route."""
        with Catching(*NO_ROUTE):
            return await self.travel(goals, **changed_rules)
        return None

    async def travel_until(
        self, enough: Callable[[], object], goals: Sequence[Goal], **changed_rules: Any
    ) -> Goal | None:
        """`travel`, ending early with None on the first tick that it is `enough`."""
        return await self.work_until(enough, partial(self.travel, goals, **changed_rules))

    async def work_until(
        self, enough: Callable[[], object], work: Callable[[], Awaitable[Result]]
    ) -> Result | None:
        """Do `work`, but end with None on the first tick that it is `enough`."""
        result = None
        with plain_failure():
            async with trio.open_nursery() as nursery:

                async def go() -> None:
                    nonlocal result
                    result = await work()
                    nursery.cancel_scope.cancel()

                nursery.start_soon(go)
                await self.motor.tick()
                await self.motor.until(enough)
                nursery.cancel_scope.cancel()
        return result

    async def dig(self, position: BlockPos, wanted: str | None = None) -> Dug:
        return await self.hands.ask(Dig(position, self.progress, self.lease, self.intent, wanted))

    async def place(
        self, position: BlockPos, item: Item, click: Hit | None = None, *, scaffold: bool = False
    ) -> Placed:
        request = Place(position, item, self.progress, self.lease, click, scaffold, self.intent)
        return await self.hands.ask(request)

    async def use(self, position: BlockPos, click: Hit | None = None) -> None:
        await self.hands.ask(Use(position, self.lease, self.intent, click))

    async def pillar(self, cell: BlockPos, item: Item) -> None:
        parts = self.world, self.motor, self.hands
        await pillar(*parts, cell, item, self.progress, self.lease, self.intent)

    async def look_at(self, point: Vec3) -> None:
        await self.motor.look_at(point, self.lease)

    async def hold(self, slot: int) -> None:
        await self.inventory.ask(Hold(slot, self.lease))

    async def equip(self, item: Item, part: BodyPart | None = None) -> Equipped:
        return await self.inventory.ask(Equip(item, part, self.lease, self.intent.singled))

    async def toss(self, item: Item, count: int, progress: Progress) -> None:
        await self.inventory.ask(Toss(item, count, progress, self.lease, self.intent.singled))

    async def click(self, batch: Batch, done: Callable[[], object]) -> bool:
        return await self.inventory.ask(SendClicks(batch, done, self.lease))

    async def close_window(self) -> None:
        await self.inventory.ask(CloseWindow(self.lease))
