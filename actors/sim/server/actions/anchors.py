"""Respawn anchors, after Pumpkin's `respawn_anchor.rs`, and where a player comes back to life."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import beds
from actors.sim.server.player.inventory import OFF_HAND, fewer

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

MOST_CHARGES = 4


def use(player: Player, cell: BlockPos, slot: int) -> bool:
    level, stack, charges = player.level, player.slots[slot], _charges(player.level, cell)
    if stack and stack.name == "glowstone" and charges < MOST_CHARGES:
        level.world.alter(cell, charges=str(charges + 1))
        if not player.creative:
            player.slots[slot] = fewer(stack, 1)
        return True
    if not charges or slot == OFF_HAND:
        return False
    if not level.rules.anchors_work:
        beds.blow_up(level, [cell])
    elif player.respawn_anchor != (level, cell):
        player.respawn_anchor, player.respawn_bed = (level, cell), None
        player.tell("block.minecraft.set_spawn")
    return True


def respawn_place(player: Player) -> tuple[Level, Vec3]:
    """A death spends a charge. An anchor that is gone, empty or walled in is forgotten."""
    if player.respawn_anchor:
        level, cell = player.respawn_anchor
        charges = _charges(level, cell)
        around = [cell.offset(x, y, z) for y in (0, -1, 1) for x in (0, -1, 1) for z in (0, -1, 1)]
        if charges and (feet := beds.first_safe(level.world, map(beds.floor_of, around))):
            if not player.alive:
                level.world.alter(cell, charges=str(charges - 1))
            return level, feet
        player.respawn_anchor = None
        player.send(m.GameEvent(m.GameEventKind.NO_RESPAWN_BLOCK))
    return player.server.overworld, beds.respawn_point(player)


def _charges(level: Level, cell: BlockPos) -> int:
    return int(level.world.properties(cell).get("charges", 0))
