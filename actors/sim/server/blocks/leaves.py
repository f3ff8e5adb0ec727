"""Leaves know how far the nearest log is, and decay at 7 (LeavesBlock)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, GameData, per_game
from actors.sim.server.blocks import loot, neighbours
from actors.sim.server.entities import items

if TYPE_CHECKING:
    from actors.sim.server.level import Level

TOO_FAR = 7


@per_game
def _distances(game: GameData) -> tuple[dict[int, int], dict[int, int]]:
    """By state: of leaves, and of those and logs."""
    blocks, tags = game.blocks, game.block_tags
    leaves = {
        state: int(blocks.properties(state)["distance"])
        for name in tags["leaves"]
        for state in blocks.named(name).states
    }
    logs = (state for name in tags["logs"] for state in blocks.named(name).states)
    return leaves, leaves | dict.fromkeys(logs, 0)


class Leaves:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._leaves, self._distances = _distances(level.game)
        self._stirred: dict[BlockPos, None] = {}

    def stir(self, cell: BlockPos) -> None:
        """A neighbour has changed. If these are leaves, they measure again on the next tick."""
        if self._level.world.get(cell) in self._leaves:
            if not self._stirred:
                self._level.schedule(1, self._measure)
            self._stirred[cell] = None

    def _measure(self) -> None:
        world, cells, self._stirred = self._level.world, self._stirred, {}
        for cell in cells:
            around = [cell.beside(face) for face in Face]
            nearest = min(self._distances.get(world.get(each), TOO_FAR) for each in around)
            distance = min(nearest + 1, TOO_FAR)
            if self._leaves.get(world.get(cell), distance) != distance:
                world.alter(cell, distance=str(distance))
                for each in around:
                    self.stir(each)
                if distance == TOO_FAR:
                    self._level.growth.watch(cell)


def decay(level: Level, cell: BlockPos) -> bool:
    state = level.world.properties(cell)
    if state["persistent"] == "false" and int(state["distance"]) == TOO_FAR:
        items.pop_from(level, cell, loot.drops(level, cell, None))
        level.world.set(cell, neighbours.emptied(level.world, cell))
        neighbours.changed(level, cell)
    return False
