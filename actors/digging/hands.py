"""The actor that digs, places and uses blocks within reach."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import NoReturn

import attrs
import trio

from actors.connection import Outbox
from actors.digging import aim
from actors.digging.evidence import Witness
from actors.digging.speed import best_tool, judge, progress_per_tick, server_knows_tool
from actors.digging.stance import Stance
from actors.digging.wielding import Wielder, swing_after_use
from actors.game import Block, BlockPos, Item, Stack
from actors.game.floats import f32
from actors.gate import UNASKED, Intent, check_dig, check_place, check_use_block
from actors.inventory import Hold, Inventory, slot_of
from actors.protocol import messages as m
from actors.runtime import (
    ANSWER_SECONDS,
    TICK,
    Actor,
    BodyError,
    Lease,
    Mailbox,
    Request,
    Unconfirmed,
    WhenFull,
)
from actors.world import Change, Progress, World
from actors.world.sight import Hit

PAUSE_TICKS = 6
"""From finishing one dig to starting the next, in the game's own client."""
_EQUIP_SECONDS = 0.5
_CLICKS_KEPT = 256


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
    intent: Intent = UNASKED


@attrs.frozen
class Place(Request[Placed]):
    position: BlockPos
    item: Item
    progress: Progress
    lease: Lease
    click: Hit | None = None
    """Where to click, if that matters. A click on `position` itself adds to what is there."""
    scaffold: bool = False
    """It is only to stand on."""
    intent: Intent = UNASKED


@attrs.frozen
class Use(Request[None]):
    """Right-click a block, and see it or its neighbour change, a window open or an item go."""

    position: BlockPos
    lease: Lease
    intent: Intent = UNASKED


@attrs.define
class _Click:
    """A right click on a block, which goes out with a tick."""

    witness: Witness
    happened: Callable[[], bool]
    sequence: int | None = None

    async def verdict(self) -> bool | None:
        assert self.sequence is not None
        return await self.witness.verdict(self.sequence, self.happened)


class Hands(Actor):
    def __init__(self, world: World, outbox: Outbox, inventory: Inventory, stance: Stance) -> None:
        super().__init__(Mailbox("the hands", capacity=4, when_full=WhenFull.WAIT))
        self._world = world
        self._outbox = outbox
        self._inventory = inventory
        self._stance = stance
        self._sequence, self._acknowledged, self._counted_in = 0, 0, world.dimension
        self._rested_on = 0
        self._told_of_digs = True
        """Some servers trust the digger to clear the cell, and only acknowledge."""
        self._aftermath: trio.Nursery
        self.clicks: deque[tuple[float, BlockPos]] = deque(maxlen=_CLICKS_KEPT)
        """When and where we lately tried to change a block, whatever came of it."""
        self.wielder = Wielder(world, outbox, stance, self._next_sequence)

    async def run(self) -> NoReturn:
        with self._world.listening(self._hear):
            async with trio.open_nursery() as self._aftermath:
                await self._mailbox.serve({Dig: self._dig, Place: self._place, Use: self._use})
        raise AssertionError("serving ends only by an exception")

    def _hear(self, message: m.Message) -> None:
        self.wielder.notice_item()
        if isinstance(message, m.Respawn) and message.dimension != self._counted_in:
            self._sequence, self._acknowledged, self._counted_in = 0, 0, message.dimension
        elif isinstance(message, m.BlockAck):
            self._acknowledged = message.sequence

    async def _dig(self, request: Dig) -> Dug:
        world, position, lease = self._world, request.position, request.lease
        lease.check()
        aim.check_may_build(world)
        block = aim.known_block(world, position)
        aim.check_diggable(block)
        check_dig(world, position, request.intent)
        hit = aim.aim_at_block(world, position)
        await self._inventory.ask(Hold(best_tool(world, block).slot, lease))
        await self._stance.look_at(hit.point, lease)
        while self._stance.ticks < self._rested_on:
            await self._stance.tick()
        if self.wielder.seconds_held < world.pace.scaled(_EQUIP_SECONDS):
            await world.until(lambda: server_knows_tool(world), _EQUIP_SECONDS)
        tool = judge(world, block, world.slots.held_slot)
        witness = Witness(world, position)
        action = f"breaking the {block.name} at {position}"
        since = trio.current_time()
        with world.listening(witness):
            ticks = await self._wear_down(request, block, witness, action)
            with _noting_if_cut_off(request.progress, action):
                gone = await witness.verdict(
                    self._sequence,
                    lambda: _gone(block, world.terrain.block(position)),
                    ticks * TICK,
                )
        only_acknowledged = gone is False and not witness.stated
        if only_acknowledged and witness.dropped:
            self._told_of_digs = False
            world.apply(m.BlockChanges(((position, world.game.blocks.state("air")),)))
        elif not gone:
            unsure = gone is None or (only_acknowledged and not self._told_of_digs)
            raise _unconfirmed(action) if unsure else world.refused(position, action, since)
        world.refusals.note_success(position)
        request.progress.dug.append(Change(position, block.name))
        return Dug(position, block.name, tool.stack, ticks, tool.harvests)

    async def _wear_down(self, request: Dig, block: Block, witness: Witness, action: str) -> int:
        """Swing until the block should break, and return how many ticks that took."""
        world, position = self._world, request.position
        hit, eye = aim.aim_at_block(world, position), world.pose.eye
        done, ticks = 0.0, -1

        def swing() -> list[m.Message]:
            nonlocal hit, eye, done, ticks
            if _gone(block, world.terrain.block(position)):
                raise BodyError(
                    f"the {block.name} at {position} went away before we had dug it",
                    reason="changed",
                    hint="look again with mc_query block",
                )
            if world.pose.eye != eye:
                hit, eye = aim.aim_at_block(world, position), world.pose.eye
            self._stance.turn(*world.pose.angles_to(hit.point), request.lease)
            rate = progress_per_tick(world, block, judge(world, block, world.slots.held_slot))
            ticks += 1
            if ticks:
                # Vanilla times a dig by its own ticks, however slow they are.
                done = f32(done + rate * world.pace.own_tick_seconds / world.pace.tick_seconds)
                if done < 1.0:
                    return [m.Swing()]
            else:
                done = float(rate >= 1.0)
            if done >= 1.0:
                witness.dropped = False
                self.clicks.append((trio.current_time(), position))
                self._predict_break(position, block, self._sequence + 1)
                if ticks or world.vitals.creative:
                    self._rested_on = self._stance.ticks + PAUSE_TICKS
            stage = m.Action.FINISH_DIG if ticks else m.Action.START_DIG
            return [m.PlayerAction(stage, position, hit.face, self._next_sequence()), m.Swing()]

        try:
            while done < 1.0:
                await self._outbox.act(swing)
        except BaseException:
            if done >= 1.0:
                request.progress.notes.append(_cut_off(action))
            elif ticks >= 0:
                self._outbox.send(m.PlayerAction(m.Action.ABORT_DIG, position))
            raise
        return ticks

    def _predict_break(self, position: BlockPos, block: Block, sequence: int) -> None:
        """The game's client falls through a dug block at once, and anti-cheats expect that."""
        world, blocks = self._world, self._world.game.blocks
        wet = blocks.is_water[world.terrain.state(*position)]
        world.predicted[position] = blocks.state("water" if wet else "air")

        def answered() -> bool:
            return self._acknowledged >= sequence or _gone(block, world.terrain.block(position))

        async def forget() -> None:
            await world.until(answered, ANSWER_SECONDS)
            world.predicted.pop(position, None)

        self._aftermath.start_soon(forget)

    async def _place(self, request: Place) -> Placed:
        world, position, item, lease = self._world, request.position, request.item, request.lease
        lease.check()
        aim.check_may_build(world)
        world.check_may_change(position)
        block = aim.placed_block(world, item)
        while position in world.predicted:  # An earlier try was cut off, and may yet have worked.
            await self._stance.tick()
        await self._inventory.ask(Hold(slot_of(world, item), lease))
        hit = self._placing_aim(request, block)
        action, before = f"placing {item.name} at {position}", world.terrain.state(*position)

        def happened() -> bool:
            changed = world.terrain.state(*position) != before
            return changed and _is_from(item, world.terrain.block(position))

        def press() -> list[m.Message]:
            nonlocal before
            now = self._placing_aim(request, block)
            check_place(world, position, block, world.pose.yaw, request.intent)
            before = world.terrain.state(*position)
            request.progress.placing = Change(position, block.name)
            world.claimer.expect(position, scaffold=request.scaffold)
            world.predicted[position] = block.default_state
            waiting.callback(world.predicted.pop, position)
            same = (now.position, now.face) == (hit.position, hit.face)
            return self._use_on(now if same else hit, click, waiting, lease)

        click, since = _Click(Witness(world, position), happened), trio.current_time()
        usable = aim.is_usable(world.terrain.block(hit.position))
        with self._stance.sneaking(lease) if usable else nullcontext(), ExitStack() as waiting:
            await self._stance.look_at(hit.point, lease)
            if _is_turned_by_head(block) or hit.position == position:  # as a torch is in grass
                await self._stance.turn_head()
            try:
                await self._outbox.act(press)
                placed = await click.verdict()
            except trio.Cancelled:
                if click.sequence is not None:
                    request.progress.notes.append(_cut_off(action))
                    # We may be standing on it, and would fall into it before the answer came.
                    self._aftermath.start_soon(_wait_out, click, waiting.pop_all())
                raise
        if not placed:
            raise _unconfirmed(action) if placed is None else world.refused(position, action, since)
        world.refusals.note_success(position)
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
        world, position, lease = self._world, request.position, request.lease
        lease.check()
        name = aim.known_block(world, position).name
        hit = aim.aim_at_block(world, position)

        def effects() -> object:
            states = [world.terrain.state(*cell) for cell in (position, position.beside(hit.face))]
            return states, world.slots.open is None, world.slots.held

        def press() -> list[m.Message]:
            nonlocal hit, before
            hit = aim.aim_at_block(world, position)
            check_use_block(world, hit, request.intent)
            before = effects()
            for cell in (position, position.beside(hit.face)):
                world.claimer.expect(cell)
            return self._use_on(hit, click, waiting, lease)

        before = effects()
        click = _Click(Witness(world, position), lambda: effects() != before)
        await self._stance.look_at(hit.point, lease)
        with ExitStack() as waiting:
            await self._outbox.act(press)
            moved = await click.verdict()
        if not moved:
            # Many blocks do nothing when used, so no change is no refusal.
            raise Unconfirmed(
                f"we used the {name} at {position}, and nothing that we can see changed",
                hint="read mc_events; it may do nothing, or be protected",
            )

    def _use_on(self, hit: Hit, click: _Click, waiting: ExitStack, lease: Lease) -> list[m.Message]:
        """The packets of `click`, whose witness then listens until `waiting` closes."""
        world = self._world
        self._stance.turn(*world.pose.angles_to(hit.point), lease)
        cursor = hit.point.offset(*(-coordinate for coordinate in hit.position))
        self.clicks.append((trio.current_time(), click.witness.position))
        waiting.enter_context(world.listening(click.witness))
        click.sequence = self._next_sequence()
        use = m.UseItemOn(hit.position, hit.face, cursor, click.sequence)
        return [use, *swing_after_use(world)]

    def _next_sequence(self) -> int:
        self._sequence += 1
        return self._sequence


async def _wait_out(click: _Click, waiting: ExitStack) -> None:
    with waiting:
        await click.verdict()


@contextmanager
def _noting_if_cut_off(progress: Progress, action: str) -> Iterator[None]:
    try:
        yield
    except trio.Cancelled:
        progress.notes.append(_cut_off(action))
        raise


def _cut_off(action: str) -> str:
    return f"{action} was sent and may have worked; no answer had come yet"


def _is_turned_by_head(block: Block) -> bool:
    """Pistons, observers, barrels and the like, which can also face up."""
    return "up" in block.properties.get("facing", ()) or "orientation" in block.properties


def _gone(block: Block, now: Block) -> bool:
    return now is not block and now.name != "unloaded"


def _is_from(item: Item, block: Block) -> bool:
    """A torch, say, becomes a torch or a wall torch."""
    return block.name == item.block or block.item == item.name


def _unconfirmed(action: str) -> Unconfirmed:
    return Unconfirmed(f"the server did not say whether {action} worked")
