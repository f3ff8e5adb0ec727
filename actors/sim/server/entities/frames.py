"""Item frames. A blow knocks out the item, and the next takes down the frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from actors.game import SIDES, BlockPos, Box, Face, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity, Metadata
from actors.sim.server.player.inventory import fewer

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

_OFF_CENTRE, _HALF_SIDE, _HALF_DEPTH = 15 / 32, 6 / 16, 1 / 32


class ItemFrame(Entity):
    """On a wall of its cell. As in the game, a client is told only the cell and the facing."""

    def __init__(
        self,
        level: Level,
        cell: BlockPos,
        stack: Stack | None,
        facing: Face | None = None,
        kind: str = "item_frame",
    ) -> None:
        super().__init__(level, kind, Vec3(*map(float, cell)))
        world, self.stack = level.world, stack
        walled = (s for s in SIDES if world.blocks.is_cube[world.get(cell.beside(s.opposite))])
        self._facing = next(walled, Face.SOUTH) if facing is None else facing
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

    def interact(self, player: Player, slot: int) -> None:
        """An empty one takes one of what is held, as in Paper's patch to ItemFrame."""
        if self.stack is None and (held := player.slots[slot]):
            self.stack = attrs.evolve(held, count=1)
            player.slots[slot] = held if player.creative else fewer(held, 1)
            self.report()

    def strike(self, player: Player, amount: float) -> None:
        stack, self.stack = self.stack, None
        self.report()
        if stack is None:
            self.level.entities.remove(self)
        dropped = stack or Stack(self.level.game.items.named(self.type.name))
        items.spawn(self.level, dropped, self.position.cell.centre)


def hang(player: Player, click: m.UseItemOn, slot: int, stack: Stack) -> None:
    """On the face that is clicked, if it would survive there: Paper's HangingEntityItem."""
    level, cell = player.level, click.position.beside(click.face)
    frame, collision = (
        ItemFrame(level, cell, None, click.face, stack.name),
        level.game.blocks.collision,
    )
    solids = (box.moved(*cell) for box in collision(level.world.get(cell)))
    frames = (each.box for each in level.entities.by_id.values() if isinstance(each, ItemFrame))
    has_room = not any(map(frame.box.intersects, (*solids, *frames)))
    if has_room and collision(level.world.get(click.position)):
        level.entities.add(frame)
        player.slots[slot] = stack if player.creative else fewer(stack, 1)
