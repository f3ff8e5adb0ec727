"""A quick slice of the travel, survival and goals suites."""

import pytest

from actors.sim.scenarios.suites import Choice, travel
from actors.sim.scenarios.suites.goals import diamond_trial
from actors.sim.scenarios.suites.survival import DUSK, night
from tests.support.needs import shared

pytestmark = pytest.mark.slow

SEED, EVENING = 4, 2000


@pytest.mark.parametrize("region", ["forest-1.21.1", "jungle-1.21", "village-1.20.1"])
def test_trips_over_real_terrain_arrive_with_and_without_hands(region):
    regions = [shared(f"vanilla/regions/{region}")]
    for number, row in enumerate(("saves", "saves-hands-off")):
        (trial,) = travel.SUITE.rows[row](Choice(number, 1, regions))
        assert trial.play().ending == "arrived"


def test_the_reflexes_survive_an_evening_that_kills_without_them():
    defenceless = night(SEED, reflexes=False, until=DUSK + EVENING).play()
    defended = night(SEED, reflexes=True, until=DUSK + EVENING).play()
    assert (defenceless.passed, defended.passed, defended.objections) == (False, True, ())


@pytest.mark.parametrize("world", [1, "forest-1.19.4"])
def test_one_goal_goes_from_empty_hands_to_a_diamond_pickaxe(world):
    """In the save's 12 by 12 chunks a fair search is down to luck; the bench has its figure."""
    saved = isinstance(world, str)
    run = diamond_trial(shared(f"vanilla/regions/{world}") if saved else world, xray=saved).play()
    assert run.passed and run.ending.startswith("done") and not run.objections
    limits = {"stone_pickaxe": 3, "iron_pickaxe": 10, "diamond_pickaxe": 30}
    assert all(run.figures[name] < minutes for name, minutes in limits.items())
