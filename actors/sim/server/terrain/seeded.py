"""An endless world made from a seed."""

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import HEIGHT, MIN_Y, Cell, Chunk, Column
from actors.sim.server.terrain.biomes import Biomes, biome_ids
from actors.sim.server.terrain.caves import Caves
from actors.sim.server.terrain.climate import Biome, cave_biomes
from actors.sim.server.terrain.deposits import Deposits
from actors.sim.server.terrain.features import Features
from actors.sim.server.terrain.landscape import MARGIN, SEA_LEVEL, Landscape
from actors.sim.server.terrain.materials import Cells, Material, state_table
from actors.sim.server.terrain.monuments import WIDTH, Monuments
from actors.sim.server.terrain.noise import Dice
from actors.sim.server.terrain.plants import TALLEST, Plants
from actors.sim.server.terrain.spawning import find_spawn
from actors.sim.server.terrain.strongholds import Strongholds

STONE_FROM = 8  # Deepslate thins out between y = 0 and here.
DEEP_FROM = -0.455  # The continentalness below which the game's oceans are deep.
SPAWN_SEARCH = 24  # In chunks from the origin; far wider than any lake.


class SeededTerrain:
    """A wood to start in, and the overworld's biomes round it.

    Each block depends only on the seed and its place.
    """

    def __init__(self, game: GameData, seed: int) -> None:
        self._game, self.seed = game, seed
        self._states = state_table(game)
        ids = biome_ids(game)
        names = [each.name.lower() for each in Biome]
        self._biome_ids = np.array(
            [[ids.get(deep + name, ids.get(name, 0)) for name in names] for deep in ("", "deep_")],
            np.uint16,
        )
        self._landscape = Landscape(seed, "pale_garden" in ids)
        self._caves = Caves(seed)
        self._deposits = Deposits(seed)
        self._plants = Plants(seed)
        self._features = Features(game, seed, self._landscape, self._caves)
        self.strongholds = Strongholds(game, seed, self._is_land)
        self.monuments = Monuments(game, seed, self._is_deep_sea)
        self.mineshafts = self._features.mineshafts
        self._deepslate = Dice(seed, "deepslate")
        self._spawn: tuple[int, int, int] | None = None

    def column(self, chunk_x: int, chunk_z: int) -> Column:
        return self.square(16 * chunk_x, 16 * chunk_z, 16)

    def biomes(self, chunk_x: int, chunk_z: int) -> Biomes:
        relief = self._landscape.relief(Area(16 * chunk_x, 16 * chunk_z, 16))
        at = np.s_[2::4, 2::4]
        depth = relief.ground[at] - np.arange(MIN_Y + 2, MIN_Y + HEIGHT, 4)[:, None, None]
        biomes = cave_biomes(depth, relief.humidity[at], relief.inland[at], relief.biomes[at])
        ids: Biomes = self._biome_ids[(relief.inland[at] < DEEP_FROM).astype(np.intp), biomes]
        return ids

    def loot_table(self, cell: tuple[int, int, int]) -> str | None:
        """Only dungeons and strongholds have chests."""
        x, y, z = cell
        is_chest = self._game.blocks.of_state(self.square(x, z, 1).item(y - MIN_Y)).name == "chest"
        return (self.strongholds.loot_table(cell) or "chests/simple_dungeon") if is_chest else None

    def spawner_kind(self, cell: tuple[int, int, int]) -> str | None:
        """A portal room's; or a dungeon's, with the game's odds."""
        if self.strongholds.piece_at(cell):
            return "silverfish"
        return ("zombie", "skeleton", "zombie", "spider")[sum(cell) % 4]

    def nearest_stronghold(self, x: float, z: float) -> Chunk:
        return self.strongholds.nearest(x, z)

    def _is_land(self, chunk: Chunk) -> bool:
        relief = self._landscape.relief(Area(16 * chunk[0], 16 * chunk[1], 16))
        return bool(relief.ground[8, 8] >= SEA_LEVEL)

    def _is_deep_sea(self, x: int, z: int) -> bool:
        """With sea all round it, as a monument needs."""
        relief = self._landscape.relief(Area(x, z, 1).grown(WIDTH // 2))
        middle = WIDTH // 2, WIDTH // 2
        is_deep = relief.inland[middle] < DEEP_FROM and relief.biomes[middle] != Biome.WARM_OCEAN
        return bool(is_deep and relief.ground.max() < SEA_LEVEL - 1)

    def is_inside(self, structure: str, cell: Cell) -> bool:
        return structure == "monument" and self.monuments.holds(cell)

    def villager(self, chunk: Chunk) -> tuple[int, int, int] | None:
        """Where the one who lives in that chunk stands at first."""
        return self._features.started_in(chunk).villager

    def square(self, x: int, z: int, size: int) -> Column:
        """Like `column`, for a square of any size whose lowest corner is the block (x, z)."""
        area = Area(x, z, size)
        relief = self._landscape.relief(area.grown(MARGIN))
        rimmed = area.grown(1)  # Ore looks at its neighbours.
        layers = max(int(relief.ground.max()), SEA_LEVEL) + TALLEST + 1 - MIN_Y
        cells = self._landscape.strata(relief.cropped(rimmed), layers)
        self._caves.carve(cells, rimmed, relief.cave_ceiling(rimmed))
        self._deposits.embed(cells, rimmed)
        cells = cells[:, 1:-1, 1:-1]
        self._plants.grow(cells, area, relief)
        states = self._as_states(cells, area)
        self._features.add(states, relief.cropped(area))
        self.strongholds.add(states, area)
        self.monuments.add(states, area)
        return states

    def spawn(self) -> tuple[int, int, int]:
        if self._spawn is None:
            span = range(-SPAWN_SEARCH, SPAWN_SEARCH + 1)
            chunks = sorted(((x, z) for x in span for z in span), key=lambda c: max(map(abs, c)))
            self._spawn = find_spawn(self._game, ((x, z, self.column(x, z)) for x, z in chunks))
        return self._spawn

    def _as_states(self, cells: Cells, area: Area) -> Column:
        y = np.arange(STONE_FROM)[:, None, None]
        deep = self._deepslate.roll(y, area.zs[:, None], area.xs) % STONE_FROM >= y
        cells[:-MIN_Y] += len(Material)
        cells[-MIN_Y : STONE_FROM - MIN_Y][deep] += len(Material)
        states = np.full((HEIGHT, area.size, area.size), self._states[Material.AIR])
        states[: len(cells)] = self._states.take(cells)
        return states
