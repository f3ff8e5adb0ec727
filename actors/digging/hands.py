"""The actor that digs, places and uses blocks within reach."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from typing import NoReturn

import attrs
import trio

from actors.digging import aim
from actors.digging.evidence import Witness
from actors.digging.speed import best_tool, judge, progress_per_tick
from actors.digging.wielding import Wielder
from actors.game import Block, BlockPos, Item, Stack
from actors.game.floats import f32
from actors.inventory import Hold, Inventory, slot_of
from actors.protocol import messages as m
from actors.runtime import TICK, Actor, BodyError, Lease, Mailbox, Request, Unconfirmed, WhenFull
from actors.world import Change, Progress, World
from actors.world.sight import Hit

PAUSE_TICKS = 5
"""What the game's own client waits between two digs."""
_CLICKS_KEPT = 256

_Verdict = Callable[[], Awaitable[bool | None]]


@attrs.frozen
class Dug:
    position: BlockPos
    block: str
    tool: Stack | None
    ticks: int
    harvested: bool
    """Dug with a tool that yields the drop."""


@attrs.frozen
class Placed:
    position: BlockPos
    block: str
    properties: dict[str, str]
    """As the server reported them."""


@attrs.frozen
class Dig(Request[Dug]):
    """With the best tool that we carry. Cancelling aborts the dig."""

    position: BlockPos
    progress: Progress
    lease: Lease


@attrs.frozen
class Place(Request[Placed]):
    position: BlockPos
    item: Item
    progress: Progress
    lease: Lease
    click: Hit | None = None
    """Where to click, if that matters. A click on `position` itself adds to what is there."""


@attrs.frozen
class Use(Request[None]):
    """Right-click a block, and see it or its neighbour change, a window open or an item go."""

    position: BlockPos
    lease: Lease


class Hands(Actor):
    def __init__(
        self,
        world: World,
        send: Callable[[m.Message], None],
        inventory: Inventory,
        stance: aim.Stance,
    ) -> None:
        super().__init__(Mailbox("the hands", capacity=4, when_full=WhenFull.WAIT))
        self._world = world
        self._send = send
        self._inventory = inventory
        self._stance = stance
        self._sequence = 0
        self._rested_at = 0.0
        self._aftermath: trio.Nursery
        self.clicks: deque[tuple[float, BlockPos]] = deque(maxlen=_CLICKS_KEPT)
        """When and where we lately tried to change a block, whatever came of it."""
        self.wielder = Wielder(world, send, stance, self._next_sequence)

    async def run(self) -> NoReturn:
        with self._world.listening(self.wielder.hear):
            async with trio.open_nursery() as self._aftermath:
                await self._mailbox.serve({Dig: self._dig, Place: self._place, Use: self._use})
        raise AssertionError("serving ends only by an exception")

    async def _dig(self, request: Dig) -> Dug:
        world, position, lease = self._world, request.position, request.lease
        lease.check()
        aim.check_may_build(world)
        world.limits.check_unprotected(position, world.dimension)
        block = aim.known_block(world, position)
        aim.check_diggable(block)
        hit = aim.aim_at_block(world, position)
        await self._inventory.ask(Hold(best_tool(world, block).slot, lease))
        await self._stance.look_at(hit.point, lease)
        while trio.current_time() < self._rested_at:
            await self._stance.tick()
        tool = judge(world, block, world.slots.held_slot)
        witness = Witness(world, position)
        with world.listening(witness):
            ticks = await self._wear_down(block, position, witness)
            action = f"breaking the {block.name} at {position}"
            with _noting_if_cut_off(request.progress, action):
                gone = await witness.verdict(
                    self._sequence, lambda: _gone(block, world.terrain.block(position))
                )
        if gone is None and witness.dropped and witness.acknowledged(self._sequence):
            # Some servers trust the digger to clear the cell; the drop shows that it broke.
            world.apply(m.BlockChanges(((position, world.game.blocks.state("air")),)))
        elif not gone:
            raise _not_done(gone, action)
        request.progress.dug.append(Change(position, block.name))
        return Dug(position, block.name, tool.stack, ticks, tool.harvests)

    async def _wear_down(self, block: Block, position: BlockPos, witness: Witness) -> int:
        world = self._world

        def this_tick() -> float:
            if _gone(block, world.terrain.block(position)):
                raise BodyError(
                    f"the {block.name} at {position} went away before we had dug it",
                    reason="changed",
                    hint="look again with mc_query block",
                )
            return progress_per_tick(world, block, judge(world, block, world.slots.held_slot))

        instant = this_tick() >= 1.0
        hit = aim.aim_at_block(world, position)
        self._send(m.PlayerAction(m.Action.START_DIG, position, hit.face, self._next_sequence()))
        self._send(m.Swing())
        done, ticks = float(instant), 0
        try:
            while done < 1.0:
                await self._stance.tick()
                if world.pose.eye.distance(hit.point) > world.vitals.reach:
                    hit = aim.aim_at_block(world, position)
                done, ticks = f32(done + this_tick()), ticks + 1
                self._send(m.Swing())
        except BaseException:
            self._send(m.PlayerAction(m.Action.ABORT_DIG, position))
            raise
        witness.dropped = False
        self.clicks.append((trio.current_time(), position))
        if not instant:
            finish = m.PlayerAction(m.Action.FINISH_DIG, position, hit.face, self._next_sequence())
            self._send(finish)
        if not instant or world.vitals.creative:
            self._rested_at = trio.current_time() + (PAUSE_TICKS - 0.5) * TICK
        return ticks

    async def _place(self, request: Place) -> Placed:
        world, position, item, lease = self._world, request.position, request.item, request.lease
        lease.check()
        aim.check_may_build(world)
        world.limits.check_unprotected(position, world.dimension)
        block = aim.placed_block(world, item)
        while position in world.predicted:  # An earlier try was cut off, and may yet have worked.
            await self._stance.tick()
        await self._inventory.ask(Hold(slot_of(world, item), lease))
        hit = self._placing_aim(request, block)
        action = f"placing {item.name} at {position}"
        usable = aim.is_usable(world.terrain.block(hit.position))
        with self._stance.sneaking(lease) if usable else nullcontext():
            await self._stance.look_at(hit.point, lease)
            self._placing_aim(request, block)
            before = world.terrain.state(*position)

            def happened() -> bool:
                changed = world.terrain.state(*position) != before
                return changed and _is_from(item, world.terrain.block(position))

            request.progress.placing = Change(position, block.name)
            world.predicted[position] = block.default_state
            with ExitStack() as waiting, _noting_if_cut_off(request.progress, action):
                waiting.callback(world.predicted.pop, position)
                verdict = self._use_on(hit, position, happened, waiting)
                try:
                    placed = await verdict()
                except trio.Cancelled:
                    # We may be standing on it, and would fall into it before the answer came.
                    self._aftermath.start_soon(_wait_out, verdict, waiting.pop_all())
                    raise
        if not placed:
            raise _not_done(placed, action)
        state = world.terrain.state(*position)
        name = world.game.blocks.of_state(state).name
        request.progress.placed.append(Change(position, name))
        return Placed(position, name, world.game.blocks.properties(state))

    def _placing_aim(self, request: Place, block: Block) -> Hit:
        world, position, click = self._world, request.position, request.click
        if click is None or click.position != position:
            aim.check_free(world, position)
        if (who := aim.obstructs(world, block, position)) is not None:
            raise BodyError(
                f"{who} is standing in {position}",
                reason="obstructed",
                hint="wait for the cell to clear, or choose another",
            )
        aims = [click] if click else aim.placing_aims(world, position, request.item)
        if not aims:
            raise BodyError(
                f"there is no block beside {position} to place against",
                reason="no-support",
                hint="build out to it from solid ground",
            )
        hit = aim.best_aim(world, aims)
        if hit is None:
            raise aim.out_of_reach(world, position)
        return hit

    async def _use(self, request: Use) -> None:
        world, position = self._world, request.position
        request.lease.check()
        name = aim.known_block(world, position).name
        hit = aim.aim_at_block(world, position)

        def effects() -> object:
            states = [world.terrain.state(*cell) for cell in (position, position.beside(hit.face))]
            return states, world.slots.open is None, world.slots.held

        before = effects()
        await self._stance.look_at(hit.point, request.lease)
        with ExitStack() as waiting:
            verdict = self._use_on(hit, position, lambda: effects() != before, waiting)
            moved = await verdict()
        if not moved:
            # Vanilla restates the block after any click, so that is no refusal.
            raise Unconfirmed(
                f"we used the {name} at {position}, and nothing that we can see changed",
                hint="read mc_events; it may do nothing, or be protected",
            )

    def _use_on(
        self, hit: Hit, watch: BlockPos, happened: Callable[[], bool], waiting: ExitStack
    ) -> _Verdict:
        """Click, and listen for the answer until `waiting` closes."""
        cursor = hit.point.offset(*(-coordinate for coordinate in hit.position))
        witness = Witness(self._world, watch)
        self.clicks.append((trio.current_time(), watch))
        waiting.enter_context(self._world.listening(witness))
        self._send(m.UseItemOn(hit.position, hit.face, cursor, self._next_sequence()))
        self._send(m.Swing())
        return partial(witness.verdict, self._sequence, happened)

    def _next_sequence(self) -> int:
        self._sequence += 1
        return self._sequence


async def _wait_out(verdict: _Verdict, waiting: ExitStack) -> None:
    with waiting:
        await verdict()


@contextmanager
def _noting_if_cut_off(progress: Progress, action: str) -> Iterator[None]:
    try:
        yield
    except trio.Cancelled:
        progress.notes.append(f"{action} was sent and may have worked; no answer had come yet")
        raise


def _gone(block: Block, now: Block) -> bool:
    return now is not block and now.name != "unloaded"


def _is_from(item: Item, block: Block) -> bool:
    """A torch, say, becomes a torch or a wall torch."""
    return block.name == item.block or block.item == item.name


def _not_done(verdict: bool | None, action: str) -> BodyError:
    if verdict is None:
        return Unconfirmed(f"the server did not say whether {action} worked")
    return BodyError(
        f"the server refused {action}",
        reason="server-refused",
        hint="the area may be protected, or the block cannot stay there; try somewhere else",
    )
