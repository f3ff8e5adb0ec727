"""End portals: filling their frames, and going in. As Paper's EnderEyeItem and EndPortalBlock."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from actors.game import SIDES, BlockPos, Face, Stack
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.blocks.world import World
from actors.sim.server.dimensions import END

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

FRAME, PORTAL = "end_portal_frame", "end_portal"
PLATFORM, WEST = BlockPos(100, 48, 0), 90.0
SURFACE = 0.75


def insert_eye(player: Player, message: m.UseItemOn, slot: int, stack: Stack) -> None:
    world, cell = player.level.world, message.position
    if world.name(cell) != FRAME or world.properties(cell)["eye"] == "true":
        return
    player.change_block(cell, world.blocks.with_properties(world.get(cell), eye="true"))
    if not player.creative:
        holding.use_up(player, slot, stack, None)
    for east, south in product(range(-2, 3), repeat=2):
        middle = cell.offset(east, 0, south)
        if all(_is_filled(world, *each) for each in _ring(middle)):
            player.level.fill(middle.offset(-1, 0, -1), middle.offset(1, 0, 1), PORTAL)


def _ring(middle: BlockPos) -> Iterator[tuple[BlockPos, Face]]:
    """Each frame faces the middle."""
    for facing, along in product(SIDES, (-1, 0, 1)):
        x, _, z = facing.normal
        yield middle.offset(along * z - 2 * x, 0, along * x - 2 * z), facing


def _is_filled(world: World, cell: BlockPos, facing: Face) -> bool:
    wanted = {"eye": "true", "facing": facing.name.lower()}
    return world.name(cell) == FRAME and world.properties(cell) == wanted


def tick(player: Player) -> None:
    """The way back is the `Fight`'s."""
    feet, level = player.position, player.level
    if feet.y % 1 >= SURFACE or level.world.name(feet.cell) != PORTAL or level.name == END:
        return
    end = player.server.level(END)
    end.fill(PLATFORM.offset(-2, 0, -2), PLATFORM.offset(2, 0, 2), "obsidian")
    end.fill(PLATFORM.offset(-2, 1, -2), PLATFORM.offset(2, 3, 2), "air")
    player.teleport(PLATFORM.centre._replace(y=PLATFORM.y + 1), (WEST, 0.0), end)
