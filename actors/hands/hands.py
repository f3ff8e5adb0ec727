"""The actor that digs, places and uses blocks within reach."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from typing import NoReturn

import attrs
import trio

from actors.connection import Outbox
from actors.game import Block, BlockPos, Item
from actors.gate import UNASKED, Intent, check_place, check_use_block
from actors.hands import aim
from actors.hands.controls import Controls
from actors.hands.digger import Clicks, Dig, Digger
from actors.hands.evidence import BlockEvidence, Sequence, cut_off, unconfirmed
from actors.hands.wielding import Wielder, swing_after_use
from actors.inventory import Hold, Inventory, check_may_wear_down, slot_of
from actors.protocol import messages as m
from actors.runtime import (
    ANSWER_SECONDS,
    Actor,
    BodyError,
    Lease,
    Mailbox,
    Reason,
    Request,
    Unconfirmed,
    WhenFull,
)
from actors.world import Change, Progress, World
from actors.world.sight import Hit

_CLICKS_KEPT = 256


@attrs.frozen
class Placed:
    position: BlockPos
    block: str
    properties: dict[str, str]
    """As the server reported them."""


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
    click: Hit | None = None
    """Where to click, if that matters."""


@attrs.define
class _Click:
    """A right click on a block, which goes out with a tick."""

    evidence: BlockEvidence
    happened: Callable[[], bool]
    sequence: int | None = None

    async def took_effect(self) -> bool | None:
        assert self.sequence is not None
        return await self.evidence.took_effect(self.sequence, self.happened)


class Hands(Actor):
    def __init__(
        self, world: World, outbox: Outbox, inventory: Inventory, controls: Controls
    ) -> None:
        super().__init__(Mailbox("the hands", capacity=4, when_full=WhenFull.WAIT))
        self._world = world
        self._outbox = outbox
        self._inventory = inventory
        self._controls = controls
        self._background: trio.Nursery
        self._sequence = Sequence(world.dimension)
        self.clicks: Clicks = deque(maxlen=_CLICKS_KEPT)
        """When and where we lately tried to change a block, whatever came of it."""
        self.wielder = Wielder(world, outbox, controls, self._sequence.next)

    async def run(self) -> NoReturn:
        with self._world.listening(self._hear):
            async with trio.open_nursery() as self._background:
                digger = Digger(
                    *(self._world, self._outbox, self._inventory, self._controls),
                    *(self.wielder, self._sequence, self.clicks, self._background),
                )
                await self._mailbox.serve({Dig: digger.dig, Place: self._place, Use: self._use})
        raise AssertionError("serving ends only by an exception")

    def edit_book(self, edit: m.EditBook, lease: Lease) -> None:
        lease.check()
        self._world.limits.check_not_halted()
        self._world.screen.book_edited_at = trio.current_time()
        self._outbox.send(edit)

    def _hear(self, message: m.Message) -> None:
        self.wielder.notice_item()
        self._sequence.hear(message)

    async def _place(self, request: Place) -> Placed:
        world, position, item, lease = self._world, request.position, request.item, request.lease
        lease.check()
        aim.check_may_build(world)
        world.check_may_change(position)
        block = aim.placed_block(world, item)
        while position in world.predicted:  # An earlier try was cut off, and may yet have worked.
            await self._controls.tick()
        await self._inventory.ask(Hold(slot_of(world, item, request.intent.singled), lease))
        hit = self._placing_aim(request, block)
        action, before = f"placing {item.name} at {position}", world.terrain.state(*position)

        def happened() -> bool:
            changed = world.terrain.state(*position) != before
            return changed and _is_from(item, world.terrain.block(position))

        def press() -> list[m.Message]:
            nonlocal before
            now = self._placing_aim(request, block, hit)
            check_place(world, position, block, world.pose.yaw, request.intent)
            before = world.terrain.state(*position)
            request.progress.placing = Change(position, block.name, before, block.default_state)
            world.claimer.expect(position, scaffold=request.scaffold)
            world.predicted[position] = block.default_state
            waiting.callback(world.predicted.pop, position)
            return self._use_on(now, click, waiting, lease)

        click, since = (
            _Click(BlockEvidence(world, position, self._sequence), happened),
            trio.current_time(),
        )
        usable = aim.is_usable(world.terrain.block(hit.position))
        with self._controls.sneaking(lease) if usable else nullcontext(), ExitStack() as waiting:
            await self._controls.look_at(hit.point, lease)
            if _is_turned_by_head(block) or hit.position == position:  # as a torch is in grass
                await self._controls.turn_head()
            try:
                await self._outbox.act(press)
                placed = await click.took_effect()
            except trio.Cancelled:
                if click.sequence is not None:
                    request.progress.notes.append(cut_off(action))
                    # We may be standing on it, and would fall into it before the answer came.
                    self._background.start_soon(_wait_out, click, waiting.pop_all())
                raise
        if not placed:
            raise unconfirmed(action) if placed is None else world.refused(position, action, since)
        world.refusals.note_success(position)
        state = world.terrain.state(*position)
        name = world.game.blocks.of_state(state).name
        request.progress.placed.append(Change(position, name, before, state))
        return Placed(position, name, world.game.blocks.properties(state))

    def _placing_aim(self, request: Place, block: Block, aimed: Hit | None = None) -> Hit:
        """We may have drifted since we `aimed`, and then take another face if that needs no key."""
        world, position, click = self._world, request.position, request.click
        if click is None or click.position != position:
            aim.check_free(world, position)
        if (who := aim.obstructs(world, block, position)) is not None:
            raise BodyError(
                f"{who} is standing in {position}",
                reason=Reason.OBSTRUCTED,
                hint="wait for the cell to clear, or choose another",
            )
        aims = [click] if click else aim.placing_aims(world, position, request.item)
        if not aims:
            raise BodyError(
                f"there is no block beside {position} to place against",
                reason=Reason.NO_SUPPORT,
                hint="build out to it from solid ground",
            )
        hit = None
        if aimed:
            face = aimed.position, aimed.face
            hit = aim.best_aim(world, [each for each in aims if (each.position, each.face) == face])
            aims = [each for each in aims if aimed.crouched or not each.crouched]
        if (hit := hit or aim.best_aim(world, aims)) is None:
            raise aim.out_of_reach(world, position)
        return hit

    async def _use(self, request: Use) -> None:
        world, position, lease = self._world, request.position, request.lease
        lease.check()
        name = aim.known_block(world, position).name
        hit = aim.aim_at_block(world, position, request.click)

        def effects() -> object:
            states = [world.terrain.state(*cell) for cell in (position, position.beside(hit.face))]
            return states, world.slots.open is None, world.slots.held, world.signs.editors_opened

        before = effects()

        def press() -> list[m.Message]:
            nonlocal hit, before
            hit = aim.aim_at_block(world, position, request.click)
            check_use_block(world, hit, request.intent)
            if not aim.is_usable(world.terrain.block(position)):
                check_may_wear_down(world, world.slots.held)
            before = effects()
            for cell in (position, position.beside(hit.face)):
                world.claimer.expect(cell)
            world.vehicles.expect()
            return self._use_on(hit, click, waiting, lease)

        click = _Click(BlockEvidence(world, position, self._sequence), lambda: effects() != before)
        await self._controls.look_at(hit.point, lease)
        with ExitStack() as waiting:
            await self._outbox.act(press)
            moved = await click.took_effect()
        if not moved and click.evidence.dropped:  # Pumpkin shows a carving's seeds a tick earlier.
            moved = await world.until(click.happened, ANSWER_SECONDS)
        if not moved:
            # Many blocks do nothing when used, so no change is no refusal.
            raise Unconfirmed(
                f"we used the {name} at {position}, and nothing that we can see changed",
                hint="read the recent events; it may do nothing, or be protected",
            )

    def _use_on(self, hit: Hit, click: _Click, waiting: ExitStack, lease: Lease) -> list[m.Message]:
        """The packets of `click`, whose evidence then listens until `waiting` closes."""
        world = self._world
        self._controls.note_placement()
        self._controls.turn(*world.pose.angles_to(hit.point), lease)
        cursor = hit.point.offset(*(-coordinate for coordinate in hit.position))
        self.clicks.append((trio.current_time(), click.evidence.position))
        waiting.enter_context(world.listening(click.evidence))
        click.sequence = self._sequence.next()
        use = m.UseItemOn(hit.position, hit.face, cursor, click.sequence)
        return [use, *swing_after_use(world)]


async def _wait_out(click: _Click, waiting: ExitStack) -> None:
    with waiting:
        await click.took_effect()


def _is_turned_by_head(block: Block) -> bool:
    """Pistons, observers, barrels and the like, which can also face up."""
    return "up" in block.properties.get("facing", ()) or "orientation" in block.properties


def _is_from(item: Item, block: Block) -> bool:
    """A torch, say, becomes a torch or a wall torch."""
    is_named = item.block == block.name.replace("bamboo_sapling", "bamboo")
    is_named |= item.name == f"{block.name}_powder"  # It sets in water.
    return is_named or block.item == item.name or (item.modded and block.modded)
