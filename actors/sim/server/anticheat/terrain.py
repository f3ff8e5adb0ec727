"""The blocks as a client has them: without what is on its way, and with what it predicts."""

import functools

from actors.game import Block, BlockPos
from actors.sim.server.anticheat.pings import Pings
from actors.sim.server.blocks.world import Cell
from actors.sim.server.player.player import Player
from actors.sim.server.terrain.base import Chunk


class KnownBlocks:
    def __init__(self, player: Player, pings: Pings) -> None:
        self.chunks: set[Chunk] = set()
        self.unsure: dict[Cell, int] = {}
        """Where a click that the server did nothing about may have put a block, by its sequence."""
        self.own_changes: int | None = None
        """Counts changes while its own right click is handled, which it is taken to predict."""
        self._player = player
        self.world = player.level.world
        self._pings = pings
        self._differing: dict[Cell, int] = {}
        self._dug: dict[Cell, tuple[int, int]] = {}
        """The sequence of the dig, and the state to go back to when that is acknowledged."""

    def get(self, cell: Cell) -> int:
        state = self._differing.get(cell)
        return self.world.get(cell) if state is None else state

    def block(self, cell: Cell) -> Block:
        return self.world.blocks.of_state(self.get(cell))

    def changed(self, cell: BlockPos, old: int) -> None:
        if self.own_changes is not None:
            self.own_changes += 1
            self._differing.pop(cell, None)
            self._dug.pop(cell, None)
        elif cell.chunk in self._player.view.sent:
            self._differing.setdefault(cell, old)

    def predict_dug(self, cell: BlockPos, sequence: int) -> None:
        blocks, state = self.world.blocks, self.get(cell)
        self._dug[cell] = sequence, state
        self._differing[cell] = blocks.state("water") if blocks.is_water[state] else self.world.air

    def tell(self, changes: tuple[tuple[BlockPos, int], ...]) -> None:
        for cell, state in changes:
            self._pings.once_heard(functools.partial(self._learn, cell, state))

    def acknowledged(self, sequence: int) -> None:
        self.unsure = {cell: at for cell, at in self.unsure.items() if at > sequence}
        for cell, (at, state) in list(self._dug.items()):
            if at <= sequence:
                del self._dug[cell]
                self._learn(cell, state)

    def replace_chunk(self, chunk: Chunk, *, loaded: bool) -> None:
        (self.chunks.add if loaded else self.chunks.discard)(chunk)
        for cell in [cell for cell in self._differing if BlockPos(*cell).chunk == chunk]:
            del self._differing[cell]

    def _learn(self, cell: Cell, state: int) -> None:
        if cell in self._dug:
            self._dug[cell] = self._dug[cell][0], state
        elif state == self.world.get(cell):
            self._differing.pop(cell, None)
        else:
            self._differing[cell] = state
