"""Digging one block, tick by tick as the game's client does."""

from collections import deque

import attrs
import trio

from actors.connection import Outbox
from actors.game import Block, BlockPos, Stack
from actors.game.floats import f32
from actors.gate import UNASKED, Intent, check_dig
from actors.hands import aim
from actors.hands.controls import Controls
from actors.hands.evidence import BlockEvidence, Sequence, cut_off, unconfirmed
from actors.hands.speed import (
    best_tool,
    drops_with,
    held_tool,
    progress_per_tick,
    server_knows_tool,
)
from actors.hands.wielding import Wielder
from actors.inventory import Hold, Inventory, check_may_wear_down
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, TICK, BodyError, Lease, Reason, Request
from actors.world import Change, Progress, World

PAUSE_TICKS = 6
"""From finishing one dig to starting the next, in the game's own client."""
_EQUIP_SECONDS = 0.15
_MODDED_SECONDS = 20.0
"""How long we wait for a block of unknown hardness, after saying that we have finished."""

Clicks = deque[tuple[float, BlockPos]]


@attrs.frozen
class Dug:
    position: BlockPos
    block: str
    tool: Stack | None
    ticks: int
    harvested: bool
    """Dug with a tool that yields the drop."""


@attrs.frozen
class Dig(Request[Dug]):
    """With the best tool that we carry. Cancelling aborts the dig."""

    position: BlockPos
    progress: Progress
    lease: Lease
    intent: Intent = UNASKED
    wanted: str | None = None
    """The drop to choose the tool for."""


@attrs.define
class Digger:
    _world: World
    _outbox: Outbox
    _inventory: Inventory
    _controls: Controls
    _wielder: Wielder
    _sequence: Sequence
    _clicks: Clicks
    _background: trio.Nursery
    """For what outlasts a cancelled dig."""
    _rested_on: int = 0
    _told_of_digs: bool = True
    """Some servers trust the digger to clear the cell, and only acknowledge."""

    async def dig(self, request: Dig) -> Dug:
        async with self._world.modded.watching_dig(request.position) as learnt:
            dug = await self._dig(request)
        for block in learnt:
            changes = request.progress.dug
            changes[-1] = attrs.evolve(changes[-1], block=block.name)
            dug = attrs.evolve(dug, block=block.name)
        return dug

    async def _dig(self, request: Dig) -> Dug:
        world, position, lease = self._world, request.position, request.lease
        lease.check()
        aim.check_may_build(world)
        block = aim.known_block(world, position)
        aim.check_diggable(block)
        check_dig(world, position, request.intent)
        hit = aim.aim_at_block(world, position)
        tool = best_tool(world, block, wanted=request.wanted)
        check_may_wear_down(world, tool.stack)
        await self._inventory.ask(Hold(tool.slot, lease))
        await self._controls.look_at(hit.point, lease)
        while self._controls.ticks < self._rested_on:
            await self._controls.tick()
        just_taken = self._wielder.seconds_held < world.pace.scaled(ANSWER_SECONDS)
        if just_taken and not server_knows_tool(world):
            await world.round_trip()
            await world.until(lambda: server_knows_tool(world), _EQUIP_SECONDS)
        tool = held_tool(world, block)
        evidence = BlockEvidence(world, position, self._sequence)
        action = f"breaking the {block.name} at {position}"
        since, before = trio.current_time(), world.terrain.state(*position)
        with world.listening(evidence):
            ticks = await self._wear_down(request, block, evidence, action)
            try:
                gone = await evidence.took_effect(
                    self._sequence.last,
                    lambda: _gone(block, world.terrain.block(position)),
                    _MODDED_SECONDS if block.modded else ticks * TICK,
                )
            except trio.Cancelled:
                request.progress.notes.append(cut_off(action))
                raise
        only_acknowledged = gone is False and not evidence.stated
        if only_acknowledged and evidence.dropped:
            self._told_of_digs = False
            world.apply(m.BlockChanges(((position, world.game.blocks.state("air")),)))
        elif not gone:
            unsure = gone is None or (
                only_acknowledged and (block.modded or not self._told_of_digs)
            )
            raise unconfirmed(action) if unsure else world.refused(position, action, since)
        world.refusals.note_success(position)
        after = world.terrain.state(*position)
        request.progress.dug.append(Change(position, block.name, before, after))
        return Dug(position, block.name, tool.stack, ticks, bool(drops_with(world, block, tool)))

    async def _wear_down(
        self, request: Dig, block: Block, evidence: BlockEvidence, action: str
    ) -> int:
        """Swing until the block should break, and return how many ticks that took."""
        world, position = self._world, request.position
        hit, eye = aim.aim_at_block(world, position), world.pose.eye
        done, ticks, respawns = 0.0, -1, world.arrival.respawns

        def swing() -> list[m.Message]:
            nonlocal hit, eye, done, ticks
            if _gone(block, world.terrain.block(position)):
                if block.modded and ticks >= 0:  # It breaks at a touch.
                    world.drops.expect_dig(position)
                    done = 1.0
                    return []
                raise BodyError(
                    f"the {block.name} at {position} went away before we had dug it",
                    reason=Reason.CHANGED,
                    hint="look at that block again",
                )
            if world.pose.eye != eye:
                hit, eye = aim.aim_at_block(world, position), world.pose.eye
            self._controls.turn(*world.pose.angles_to(hit.point), request.lease)
            rate = progress_per_tick(world, block, held_tool(world, block))
            ticks += 1
            if ticks:
                # Vanilla times a dig by its own ticks, however slow they are.
                done = f32(done + rate * world.pace.own_tick_seconds / world.pace.tick_seconds)
                if done < 1.0:
                    return [m.Swing()]
            else:
                done = float(rate >= 1.0)
            if done >= 1.0:
                evidence.dropped = False
                self._clicks.append((trio.current_time(), position))
                self._predict_break(position, block, self._sequence.last + 1)
                if ticks or world.vitals.creative:
                    self._rested_on = self._controls.ticks + PAUSE_TICKS
            stage = m.Action.FINISH_DIG if ticks else m.Action.START_DIG
            return [m.PlayerAction(stage, position, hit.face, self._sequence.next()), m.Swing()]

        try:
            while done < 1.0:
                await self._outbox.act(swing)
        except BaseException:
            if done >= 1.0:
                request.progress.notes.append(cut_off(action))
            elif ticks >= 0 and world.arrival.respawns == respawns:  # A respawn ends a dig.
                self._outbox.send(m.PlayerAction(m.Action.ABORT_DIG, position))
            raise
        return ticks

    def _predict_break(self, position: BlockPos, block: Block, sequence: int) -> None:
        """The game's client falls through a dug block at once, and anti-cheats expect that."""
        world, blocks = self._world, self._world.game.blocks
        wet = blocks.is_water[world.terrain.state(*position)]
        world.drops.expect_dig(position)
        if block.modded:
            return
        world.predicted[position] = blocks.state("water" if wet else "air")

        def answered() -> bool:
            return self._sequence.acknowledged >= sequence or _gone(
                block, world.terrain.block(position)
            )

        async def forget() -> None:
            await world.until(answered, ANSWER_SECONDS)
            world.predicted.pop(position, None)

        self._background.start_soon(forget)


def _gone(block: Block, now: Block) -> bool:
    return now is not block and now.name != "unloaded" and not (block.modded and now.modded)
