"""What the signs of one level say."""

from __future__ import annotations

from typing import TYPE_CHECKING
from uuid import UUID

from actors.game import BlockPos
from actors.protocol.messages import SignText
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.level import Level


class Signs:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._by_cell: dict[BlockPos, SignText] = {}
        self._unannounced: dict[BlockPos, None] = {}
        self.editors: dict[BlockPos, UUID] = {}

    def at(self, cell: BlockPos) -> SignText:
        return self._by_cell.get(cell) or SignText(cell)

    def put(self, sign: SignText) -> None:
        """Set the block first. Players hear of it at the end of the tick."""
        self._by_cell[sign.position], self._unannounced[sign.position] = sign, None

    def in_chunk(self, chunk: Chunk) -> tuple[SignText, ...]:
        return tuple(sign for cell, sign in self._by_cell.items() if cell.chunk == chunk)

    def block_replaced(self, cell: BlockPos, name: str) -> None:
        self._by_cell.pop(cell, None)
        self.editors.pop(cell, None)
        if name.endswith("_sign"):
            self.put(SignText(cell))

    def announce(self) -> None:
        cells, self._unannounced = self._unannounced, {}
        for sign in filter(None, map(self._by_cell.get, cells)):
            for player in self._level.players:
                if sign.position.chunk in player.view.sent:
                    player.send(sign)
