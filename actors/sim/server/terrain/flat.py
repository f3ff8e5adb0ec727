"""An endless plain."""

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.base import HEIGHT, MIN_Y, Column

DIRT_DEPTH = 3


class FlatTerrain:
    """Bedrock, stone, three dirt, and a grass block at `ground_y`; or above the bedrock, `rock`."""

    def __init__(
        self,
        game: GameData,
        ground_y: int = 63,
        *,
        min_y: int = MIN_Y,
        height: int = HEIGHT,
        rock: str | None = None,
    ) -> None:
        lowest, highest = min_y + DIRT_DEPTH + 1, min_y + height - 3  # With room to stand.
        if not lowest <= ground_y <= highest:
            raise ValueError(f"ground_y must be from {lowest} to {highest}, not {ground_y}")
        state = game.blocks.state
        top = ground_y - min_y
        self._ground_y = ground_y
        self._column = np.full((height, 16, 16), state("air"), np.uint16)
        self._column[0] = state("bedrock")
        self._column[1:top] = state("stone")
        self._column[top - DIRT_DEPTH : top] = state("dirt")
        self._column[top] = state("grass_block")
        if rock:
            self._column[1 : top + 1] = state(rock)

    def column(self, chunk_x: int, chunk_z: int) -> Column:
        return self._column.copy()

    def spawn(self) -> tuple[int, int, int]:
        return 0, self._ground_y + 1, 0
