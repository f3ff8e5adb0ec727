"""An endless plain."""

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.base import COLUMN_SHAPE, HEIGHT, MIN_Y, Column

DIRT_DEPTH = 3
LOWEST_GROUND = MIN_Y + DIRT_DEPTH + 1
HIGHEST_GROUND = MIN_Y + HEIGHT - 3  # Leaves a player room to stand.


class FlatTerrain:
    """Bedrock, stone, three dirt, and a grass block at `ground_y`."""

    def __init__(self, game: GameData, ground_y: int = 63) -> None:
        if not LOWEST_GROUND <= ground_y <= HIGHEST_GROUND:
            raise ValueError(
                f"ground_y must be from {LOWEST_GROUND} to {HIGHEST_GROUND}, not {ground_y}"
            )
        state = game.blocks.state
        top = ground_y - MIN_Y
        self._ground_y = ground_y
        self._column = np.full(COLUMN_SHAPE, state("air"), np.uint16)
        self._column[0] = state("bedrock")
        self._column[1:top] = state("stone")
        self._column[top - DIRT_DEPTH : top] = state("dirt")
        self._column[top] = state("grass_block")

    def column(self, chunk_x: int, chunk_z: int) -> Column:
        return self._column.copy()

    def spawn(self) -> tuple[int, int, int]:
        return 0, self._ground_y + 1, 0
