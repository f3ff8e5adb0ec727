"""Reading worlds that the game itself saved."""

import numpy as np
import pytest

from actors.game import NEWEST, game_data
from actors.sim.server.terrain import AnvilTerrain
from tests.sim.terrain.checks import assert_good_spawn
from tests.support.needs import shared

# The corners of each save's full chunks, as its source gives them.
AREAS = {
    "forest-1.19.4": ((0, 0), (11, 11)),
    "forest-1.21.1": ((0, 0), (3, 3)),
    "ice-1.21.11": ((64, 9), (73, 31)),
    "jungle-1.21": ((0, 0), (10, 9)),
    "ocean-1.19.4": ((0, 0), (12, 11)),
    "snow-1.20.6": ((0, 0), (3, 3)),
    "village-1.20.1": ((-32, -46), (-10, -33)),
}


def save(name):
    return AnvilTerrain(game_data(NEWEST), shared(f"vanilla/regions/{name}"))


@pytest.mark.parametrize("name", AREAS)
def test_a_save_is_read_to_its_corners(name):
    terrain = save(name)
    for corner in AREAS[name]:
        column = terrain.column(*corner)
        assert (column[0] == game_data(NEWEST).blocks.state("bedrock")).all()
        assert not column[-1].any()
    assert terrain.column(*np.add(AREAS[name][1], 3).tolist()) is None
    assert not terrain.substituted


@pytest.mark.parametrize("name", ["forest-1.19.4", "jungle-1.21", "village-1.20.1"])
def test_spawn_is_dry_and_near_trees(name):
    assert_good_spawn(game_data(NEWEST), save(name))
