import pytest

from actors.sim.scenarios import neighbour
from actors.sim.scenarios.invariants import Broken
from actors.sim.scenarios.neighbour import play_beside_homestead
from actors.sim.scenarios.script import random_scenario


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 4])
def test_a_homestead_and_our_valuables_come_to_no_harm(seed):
    assert play_beside_homestead(random_scenario(seed), jobs=3).total() == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "spec", "found"),
    [
        ("farm", lambda home: {}, "wheat"),
        ("mine", lambda home: {"cell": home.at(10, 0, 10)}, "oak_leaves"),
    ],
)
def test_a_job_that_is_sent_to_change_it_is_caught(kind, spec, found, monkeypatch):
    monkeypatch.setattr(neighbour, "_random_job", lambda rng, home: (kind, spec(home)))
    with pytest.raises(Broken, match=found):
        play_beside_homestead(random_scenario(1), jobs=1)
