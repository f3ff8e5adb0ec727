import attrs
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from actors import Bot
from actors.hands.evidence import BlockEvidence
from actors.movement import Motor
from actors.sim.__main__ import main
from actors.sim.scenarios.invariants import Broken
from actors.sim.scenarios.play import play
from actors.sim.scenarios.script import (
    ACTIONS,
    LAGS,
    UPSETS,
    Call,
    Scenario,
    Upset,
    random_scenario,
)
from actors.sim.server import Profile
from actors.world import Terrain

offsets = st.tuples(st.integers(-4, 4), st.integers(-2, 2), st.integers(-4, 4))
picks, moments = st.integers(0, 98), st.none() | st.floats(0, 2)
calls = st.builds(Call, st.sampled_from(ACTIONS), offsets, picks, moments, moments)
upsets = st.builds(Upset, st.sampled_from(UPSETS), offsets, picks)
scenarios = st.builds(
    Scenario,
    seed=st.integers(0, 999),
    version=st.sampled_from(["1.20.1", "1.21.4", "1.21.11", "26.3"]),
    lag=st.sampled_from(LAGS),
    events=st.lists(calls | calls | upsets, min_size=4, max_size=12).map(tuple),
    reflexes=st.booleans(),
    profile=st.sampled_from(Profile),
)


@pytest.mark.slow
@settings(
    max_examples=12,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(scenarios)
def test_the_invariants_hold(scenario):
    assert play(scenario).ticks > 0


def test_one_seed_gives_one_packet_trace():
    scenario = random_scenario(3, length=6)
    other = attrs.evolve(scenario, seed=4)
    assert play(scenario).trace == play(scenario).trace != play(other).trace


def test_three_seeds_in_a_row_cover_the_profiles_unless_one_is_chosen(monkeypatch, capsys):
    played = []

    def broken(scenario):
        played.append(scenario.profile)
        raise Broken("on purpose")

    monkeypatch.setattr("actors.sim.__main__.play", broken)
    main(["--seed", "1", "--runs", "3"])
    main(["--seed", "2", "--runs", "1", "--profile", "paper"])
    assert played == ["paper", "anticheat", "vanilla", "paper"]
    assert "--seed 2 --runs 1 --profile paper" in capsys.readouterr().out


async def _always(self, *_):
    return True


async def _claim_sand(self, name, count, progress):
    """The kit holds more than that already."""
    progress.collected, progress.gained["sand"] = count, count


PROTECTED_DIG = (Upset("protect", (-4, 0, 0), 0), Call("break", (1, -1, 0), 0))


@pytest.mark.parametrize(
    ("owner", "method", "sabotage", "events", "complaint"),
    [
        (BlockEvidence, "took_effect", _always, PROTECTED_DIG, "but the server did not"),
        (Bot, "collect", _claim_sand, (Call("collect", (0, 0, 0), 0),), "but the server gave 0"),
        (Terrain, "update", lambda *_: None, (Upset("edit", (3, 1, 3), 1),), "differs"),
        (Motor, "keys", property(lambda m: m._keys), (Call("walk", (4, 0, 4), 0, 1.0),), "held"),
    ],
)
def test_a_sabotaged_client_is_caught(monkeypatch, owner, method, sabotage, events, complaint):
    monkeypatch.setattr(owner, method, sabotage)
    if owner is Motor:
        monkeypatch.setattr(Motor, "release", lambda *_: None)
    with pytest.raises(Broken, match=complaint):
        play(Scenario(1, "1.21.11", 0.0, events))


def test_a_failure_prints_the_seed_that_replays_it(monkeypatch, capsys):
    def broken(scenario):
        raise Broken("on purpose")

    monkeypatch.setattr("actors.sim.__main__.play", broken)
    assert main(["--seed", "77", "--runs", "1"]) == 1
    assert "python -m actors.sim --seed 77 --runs 1" in capsys.readouterr().out
