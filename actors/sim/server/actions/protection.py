"""Where a player may not dig or use: near the spawn, and beyond the world border.

Paper's patches to ServerPlayerGameMode and the packet listener show vanilla's answers.
"""

from actors.game import BlockPos, Feature
from actors.sim.server.player.player import Player


def guards_spawn(player: Player, cell: BlockPos) -> bool:
    config, spawn = player.server.config, player.server.spawn
    distance = max(abs(cell.x - spawn.x), abs(cell.z - spawn.z))
    applies = config.spawn_protection > 0 and player.level.is_overworld and not config.op
    return applies and distance <= config.spawn_protection


def may_interact(player: Player, cell: BlockPos) -> bool:
    return player.level.border.contains(cell) and not guards_spawn(player, cell)


def explain(player: Player, cell: BlockPos) -> bool:
    """Say that the cell is under spawn protection, in the versions that do."""
    if says := player.server.game.version.has(Feature.SPAWN_PROTECTION_OVERLAY):
        player.tell("build.spawn_protection", ", ".join(map(str, cell)), overlay=True)
    return says
