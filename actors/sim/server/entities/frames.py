"""Item frames. A blow knocks out the item, and the next takes down the frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import SIDES, BlockPos, Box, Face, Stack, Vec3
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity, Metadata

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

_OFF_CENTRE, _HALF_SIDE, _HALF_DEPTH = 15 / 32, 6 / 16, 1 / 32


class ItemFrame(Entity):
    """On a wall of its cell. As in the game, a client is told only the cell and the facing."""

    def __init__(self, level: Level, cell: BlockPos, stack: Stack | None) -> None:
        super().__init__(level, "item_frame", Vec3(*map(float, cell)))
        world, self.stack = level.world, stack
        walled = (s for s in SIDES if world.blocks.is_cube[world.get(cell.beside(s.opposite))])
        self._facing = next(walled, Face.SOUTH)
        self.spawn_data = self._facing.value

    @property
    def _middle(self) -> Vec3:
        return self.position.cell.centre.offset(*(-_OFF_CENTRE * n for n in self._facing.normal))

    @property
    def box(self) -> Box:
        halves = (_HALF_DEPTH if along else _HALF_SIDE for along in self._facing.normal)
        return Box(*self._middle, *self._middle).grown(*halves)

    def metadata(self) -> Metadata:
        return self.indexed(item=("item_stack", self.stack))

    def step(self) -> bool:
        return False

    def strike(self, player: Player, amount: float) -> None:
        stack, self.stack = self.stack, None
        self.report()
        if stack is None:
            self.level.entities.remove(self)
        dropped = stack or Stack(self.level.game.items.named("item_frame"))
        items.spawn(self.level, dropped, self.position.cell.centre)
