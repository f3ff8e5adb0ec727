"""What holds up chorus, and where its fruit takes the eater. From Pumpkin's chorus_plant.rs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import SIDES, BlockPos, Face
from actors.sim.server.blocks.world import World

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

PLANT, FLOWER = "chorus_plant", "chorus_flower"
_SOILS = (PLANT, "end_stone")
_TRIES, _WITHIN = 16, 8.0


def is_held(world: World, cell: BlockPos) -> bool:
    """From below, or by a stem beside it that is."""

    def is_rooted(at: BlockPos) -> bool:
        return world.name(at.beside(Face.DOWN)) in _SOILS

    stems = (at for at in map(cell.beside, SIDES) if world.name(at) == PLANT)
    return is_rooted(cell) or any(map(is_rooted, stems))


def teleport(player: Player) -> None:
    """To the floor under a random point, if there is room. The 16 tries are from memory."""
    world, random = player.level.world, player.server.random
    for _ in range(_TRIES):
        point = player.position.offset(*(random.uniform(-_WITHIN, _WITHIN) for _ in "xyz"))
        x, top, z = point.cell
        below = range(top - 1, player.level.min_y - 1, -1)
        floor = next((y for y in below if world.blocks.collision(world.get((x, y, z)))), None)
        if floor is not None:
            feet = point._replace(y=floor + 1.0)
            if all(world.get(cell) == world.air for cell in player.pose.box_at(feet).cells()):
                player.teleport(feet)
                return
