"""The shape of a player, and the blocks whose own shape depends on who meets them."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING

from actors.game import Box, Vec3
from actors.game.floats import f32
from actors.game.geometry import FULL_CUBE
from actors.sim.server.blocks.collision import TOUCH, Shape, is_in_water, obstacles, shrunk
from actors.sim.server.player.inventory import FEET

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

HALF_WIDTH = f32(0.6) / 2
_SCAFFOLDING_FLOOR = Box(0.0, 0.0, 0.0, 1.0, 0.125, 1.0)
_ON_TOP = 1e-5


class Pose(enum.Enum):
    STANDING = 0, 1.8, 1.62
    GLIDING = 1, 0.6, 0.4
    SLEEPING = 2, 0.2, 0.2
    SWIMMING = 3, 0.6, 0.4  # and crawling
    CROUCHING = 5, 1.5, 1.27

    def __init__(self, number: int, height: float, eye_height: float) -> None:
        self.number = number
        self.height = f32(height)
        self.eye_height = f32(eye_height)

    def box_at(self, feet: Vec3) -> Box:
        x, y, z = feet
        return Box(
            x - HALF_WIDTH, y, z - HALF_WIDTH, x + HALF_WIDTH, y + self.height, z + HALF_WIDTH
        )


def solids_for(player: Player, region: Box) -> list[Box]:
    blocks, feet = player.server.game.blocks, player.position.y

    def shape_of(state: int, y: int) -> Shape:
        name = blocks.of_state(state).name
        if name not in ("scaffolding", "powder_snow"):
            return blocks.collision(state)
        stands_on_it = feet > y + 1 - _ON_TOP and not player.sneaking
        if name == "powder_snow":
            boots = player.slots[FEET]
            return (FULL_CUBE,) if stands_on_it and boots and boots.name == "leather_boots" else ()
        if stands_on_it:
            return blocks.collision(state)
        properties = blocks.properties(state)
        hangs = properties["distance"] != "0" and properties["bottom"] == "true"
        return (_SCAFFOLDING_FLOOR,) if hangs and feet > y + _SCAFFOLDING_FLOOR.y1 - _ON_TOP else ()

    walls = player.level.border.walls(player.position, region)
    return obstacles(player.level.world, region, shape_of) + walls


def update_pose(player: Player) -> None:
    """Take the pose that the player wants, or the tallest that fits."""
    if player.bed:
        return
    player.swimming = player.sprinting and not player.flying and _may_swim(player)
    if player.gliding:
        wanted = Pose.GLIDING
    elif player.swimming:
        wanted = Pose.SWIMMING
    else:
        wanted = Pose.CROUCHING if player.sneaking and not player.flying else Pose.STANDING
    if player.spectator or _fits(player, wanted):
        player.pose = wanted
    elif _fits(player, Pose.SWIMMING):
        player.pose = Pose.CROUCHING if _fits(player, Pose.CROUCHING) else Pose.SWIMMING


def _may_swim(player: Player) -> bool:
    world = player.level.world
    if player.swimming:
        return any(world.blocks.is_water[world.get(cell)] for cell in player.box.cells())
    return is_in_water(world, player.eyes) and is_in_water(world, player.position)


def _fits(player: Player, pose: Pose) -> bool:
    return not solids_for(player, shrunk(pose.box_at(player.position), TOUCH))
