"""Breaking blocks.

Vanilla believes a finish when the present speed, over the time since the start, comes to 0.7 of
the block; otherwise it breaks the block later by itself. We ask that too, and also that the
progress added up over the client's ticks is complete, give or take the jitter of two clocks.
So on an overloaded vanilla server an honest dig is acknowledged first, and broken later.
"""

import attrs

from actors.game import Block, BlockPos
from actors.protocol import messages as m
from actors.sim.server.actions import protection, tools
from actors.sim.server.blocks import loot, neighbours
from actors.sim.server.config import Behaviour
from actors.sim.server.entities import items, orbs
from actors.sim.server.entities.mobs import piglins, silverfish
from actors.sim.server.player import components, vitals
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.player import Player
from actors.sim.server.records import Rule

VANILLA_TOLERANCE = 0.7
JITTER_TICKS = 2
COMPLETE = 1 - 1e-6  # The game adds up in 32 bits.


@attrs.define
class Dig:
    position: BlockPos
    started_on: float
    """By `Clock.player_ticks`."""
    start_delay: float
    """The injected lag that the start suffered, in seconds."""
    progress: float = 0.0
    best_rate: float = 0.0

    def advance(self, rate: float, ticks: float = 1.0) -> None:
        self.progress += rate * ticks
        self.best_rate = max(self.best_rate, rate)

    def by_vanilla(self, rate: float, tick: float) -> float:
        return rate * (tick - self.started_on + 1)


def handle(player: Player, message: m.PlayerAction) -> None:
    cell, aborting = message.position, message.action is m.Action.ABORT_DIG
    player.acknowledge(message.sequence, predicted=not aborting)
    if aborting:
        player.dig = None
    elif not player.can_reach(cell):
        player.refuse_reach(cell)
    elif not player.level.world.has(cell):
        _refuse(player, cell, "is outside the world")
    elif not player.may_build:
        _refuse(player, cell, f"cannot be broken in {player.mode.name.lower()} mode")
    elif message.action is m.Action.START_DIG:
        _start(player, cell)
    else:
        _finish(player, cell)


def tick(player: Player) -> None:
    clock = player.server.clock
    if player.dig:
        player.dig.advance(_rate(player, player.dig.position), clock.client_ticks)
    if dig := player.delayed_dig:
        rate = _rate(player, dig.position)
        dig.advance(rate, clock.client_ticks)
        if player.level.world.block(dig.position).air:
            player.delayed_dig = None
        elif min(dig.progress, dig.by_vanilla(rate, clock.player_ticks)) >= COMPLETE:
            player.delayed_dig = None
            _destroy(player, dig.position)


def _rate(player: Player, cell: BlockPos) -> float:
    block = player.level.world.block(cell)
    return 0.0 if block.air else tools.progress_per_tick(player, block)


def _refuse(player: Player, cell: BlockPos, why: str) -> None:
    player.violate(Rule.DIG, f"{cell} {why}")
    player.resend_block(cell)


def _turns_away(player: Player, cell: BlockPos) -> bool:
    server = player.server
    if not player.level.border.contains(cell):
        _refuse(player, cell, "is beyond the world border")
    elif protection.guards_spawn(player, cell):
        if not protection.explain(player, cell):
            player.resend_block(cell)
    else:
        cancels = server.faults.refuse_digs
        return bool(cancels and player.follows(Behaviour.SILENT_CANCELS) and cancels(cell))
    return True


def _start(player: Player, cell: BlockPos) -> None:
    player.refused_dig = cell if _turns_away(player, cell) else None
    if player.refused_dig:
        return
    rate = _rate(player, cell)
    if player.creative and player.held and not components.tool_of(player.held).breaks_in_creative:
        _refuse(player, cell, f"cannot be broken with {player.held.name} in creative mode")
    elif player.creative or rate >= COMPLETE:
        _destroy(player, cell)
    else:
        if player.dig:
            player.resend_block(player.dig.position)
        player.dig = Dig(cell, player.server.clock.player_ticks, player.connection.link.delay)
        player.dig.advance(rate)


def _finish(player: Player, cell: BlockPos) -> None:
    dig, block = player.dig, player.level.world.block(cell)
    gone = block.air or block.liquid  # Someone else may have been quicker.
    if dig is None or dig.position != cell:
        if not gone and cell != player.refused_dig and player.motion.awaited is None:
            player.violate(Rule.DIG, f"finished {cell} without starting it", m.PlayerAction)
        return
    player.dig = None
    if gone:
        return
    rate, clock = _rate(player, cell), player.server.clock
    gained_on_start = max(dig.start_delay - player.connection.link.delay, 0.0)
    doubt = JITTER_TICKS + (gained_on_start + clock.overdue) / clock.client_period
    if not player.server.faults.tps:  # Otherwise both packets were handled on a tick.
        doubt += max(clock.client_ticks - 1, 0.0)
    on_time = dig.progress + doubt * max(dig.best_rate, rate) >= COMPLETE
    if not on_time:
        detail = f"finished {block.name} at {cell} when {dig.progress:.0%} dug"
        player.violate(Rule.DIG_TIME, detail, m.Move, m.SelectHotbar, m.Click, m.PlayerAction)
    if on_time and dig.by_vanilla(rate, clock.player_ticks) >= VANILLA_TOLERANCE:
        _destroy(player, cell)
    elif player.delayed_dig is None and rate > 0:
        player.delayed_dig = dig


def _destroy(player: Player, cell: BlockPos) -> None:
    level, faults, block = player.level, player.server.faults, player.level.world.block(cell)
    if block.air or block.liquid or (faults.refuse_digs and faults.refuse_digs(cell)):
        player.resend_block(cell)
        player.window.send_all()
        return
    drops = []
    if not player.creative and tools.yields_drops(player, block):
        drops = loot.drops(level, cell, player.held)
        orbs.from_block(level, cell, block.name, player.held)
    piglins.anger_near(player, block.name, only_if_seen=False)
    state = level.world.get(cell)
    player.change_block(cell, _left_behind(player, cell, block))
    if not player.creative:
        tools.wear(player, block)
        vitals.exhaust(player, vitals.DIGGING)
    items.pop_from(level, cell, drops)
    if block.name.startswith(silverfish.INFESTED) and not (drops or player.creative):
        silverfish.release(level, cell)
    if player.creative:
        neighbours.remove_other_half(level, cell, state)
    neighbours.changed(level, cell)


def _left_behind(player: Player, cell: BlockPos, block: Block) -> int:
    world = player.level.world
    if block.name == "ice" and not (
        player.creative
        or player.level.rules.ultrawarm
        or enchantment_level(player.held, "silk_touch")
    ):
        below = cell.offset(0, -1, 0)
        if world.blocks.collision(world.get(below)) or player.level.world.block(below).liquid:
            return world.blocks.state("water")
    return neighbours.emptied(world, cell)
