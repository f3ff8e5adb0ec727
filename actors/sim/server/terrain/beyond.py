"""The Nether and the End that go with an overworld."""

from collections.abc import Callable

from actors.game import GameData
from actors.sim.server.dimensions import DIMENSIONS, END, NETHER, OVERWORLD
from actors.sim.server.terrain.base import Terrain
from actors.sim.server.terrain.end import EndTerrain
from actors.sim.server.terrain.flat import FlatTerrain
from actors.sim.server.terrain.nether import NetherTerrain
from actors.sim.server.terrain.seeded import SeededTerrain

GENERATORS: dict[str, Callable[[GameData, int], Terrain]] = {
    OVERWORLD: SeededTerrain,
    END: EndTerrain,
    NETHER: NetherTerrain,
}
_ROCKS = {NETHER: "netherrack", END: "end_stone"}


def generated(game: GameData, dimension: str, seed: int) -> Terrain:
    return GENERATORS[dimension](game, seed)


def flat(game: GameData, dimension: str) -> Terrain:
    heights = DIMENSIONS[dimension].heights
    return FlatTerrain(game, min_y=heights[0], height=len(heights), rock=_ROCKS.get(dimension))


def beyond(game: GameData, overworld: Terrain, dimension: str, seed: int) -> Terrain:
    """Flat for a plain, or else generated: from `seed`, unless the overworld has its own."""
    if isinstance(overworld, FlatTerrain):
        return flat(game, dimension)
    own = overworld.seed if isinstance(overworld, SeededTerrain) else seed
    return generated(game, dimension, own)
