"""The seeded world against real saves. ores.py defines the measures and the samples."""

import pytest

from actors.game import NEWEST, game_data
from tests.sim.terrain.ores import FRESH_SEEDS, ORES, SAVES, Survey, saved_columns, seeded_columns
from tests.support.needs import shared

pytestmark = pytest.mark.slow


def test_ores_are_as_common_as_exposed_and_as_deep_as_in_real_worlds():
    game = game_data(NEWEST)
    real = Survey(game, saved_columns(game, [shared(f"vanilla/regions/{name}") for name in SAVES]))
    ours = Survey(game, seeded_columns(game, FRESH_SEEDS, per_seed=60))

    def by_ore(values):
        return dict(zip(ORES, values, strict=True))

    assert real.chunks == 1050
    assert by_ore(ours.density) == pytest.approx(by_ore(real.density), rel=0.25)
    assert by_ore(ours.exposure) == pytest.approx(by_ore(real.exposure), rel=0.25)
    assert by_ore(ours.depth_gap(real)) == pytest.approx(dict.fromkeys(ORES, 0), abs=0.15)
