import pytest

from actors.game import NEWEST, game_data
from actors.sim.server.terrain import HEIGHT, MIN_Y, FlatTerrain


@pytest.mark.parametrize("ground_y", [-60, 63, 317])
def test_layers_run_from_bedrock_to_grass(ground_y):
    game = game_data(NEWEST)
    terrain = FlatTerrain(game, ground_y)
    column = terrain.column(-3, 9)
    expected = ["bedrock", *["stone"] * (ground_y - MIN_Y - 4), *["dirt"] * 3, "grass_block"]
    expected += ["air"] * (HEIGHT - len(expected))
    assert [game.blocks.of_state(state).name for state in column[:, 0, 0]] == expected
    assert (column == column[:, :1, :1]).all()
    assert terrain.spawn() == (0, ground_y + 1, 0)


def test_changing_a_column_leaves_the_terrain_alone():
    terrain = FlatTerrain(game_data(NEWEST))
    terrain.column(0, 0).fill(0)
    assert terrain.column(0, 0).any()


@pytest.mark.parametrize("ground_y", [-61, 318])
def test_ground_outside_the_world_is_refused(ground_y):
    with pytest.raises(ValueError, match="from -60 to 317"):
        FlatTerrain(game_data(NEWEST), ground_y)
