"""Where strongholds are, and what they are made of."""

import math
from collections import Counter

import pytest

from actors import game_data
from actors.sim.server.terrain import SeededTerrain
from actors.sim.server.terrain.strongholds import plan, rings
from tests.support.strongholds import PlainWithStrongholds, portal_room


def test_the_rings_have_the_games_counts_and_radii():
    radii = [16 * math.hypot(*chunk) for chunk in rings(1)]
    counts = Counter(round((radius - 2048) / 3072) for radius in radii)
    assert list(counts.values()) == [3, 6, 10, 15, 21, 28, 36, 9]
    assert all(1400 < radius < 2700 for radius in radii[:3])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_stronghold_is_a_maze_with_one_portal_room_deep_inside(seed):
    pieces = plan(seed, (0, 0))
    kinds = Counter(piece.kind.name for piece in pieces)
    assert len(pieces) > 100
    assert (kinds["portal room"], kinds["library"], kinds["prison"]) == (1, 2, 5)
    assert portal_room(pieces).depth > 5
    assert all(piece.box[1][0] > -60 and piece.box[1][-1] <= 53 for piece in pieces)


def test_the_portal_room_has_frames_that_face_its_middle_lava_and_silverfish():
    terrain = SeededTerrain(game := game_data("1.21.11"), 4)
    room = portal_room(terrain.strongholds.plan(terrain.nearest_stronghold(0, 0)))
    x, y, z = room.at(5, 3, 10)
    states = terrain.square(x - 4, z - 4, 9)[y + 62 : y + 65]
    names = Counter(game.blocks.of_state(state).name for state in states.ravel().tolist())
    assert (names["end_portal_frame"], names["lava"], names["spawner"]) == (12, 9, 1)
    assert game.blocks.properties(states.item(2, 2, 4))["facing"] == "south"
    assert game.blocks.properties(states.item(2, 4, 6))["facing"] == "west"
    assert terrain.spawner_kind(room.at(5, 3, 6)) == "silverfish"


def test_nothing_is_planned_for_a_chunk_that_is_out_of_reach():
    terrain = PlainWithStrongholds(game_data("1.21.11"), 1, (0, 0))
    terrain.column(11, 0)
    assert terrain.strongholds.plan.cache_info().currsize == 0
    terrain.column(0, 0)
    assert terrain.strongholds.plan.cache_info().currsize == 1
