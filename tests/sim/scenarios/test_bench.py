"""`python -m actors.sim bench`."""

import json
import pickle
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from actors.sim.__main__ import main
from actors.sim.scenarios.bench import command
from actors.sim.scenarios.bench.plot import curve
from actors.sim.scenarios.bench.report import Row, table
from actors.sim.scenarios.bench.workers import play_here
from actors.sim.scenarios.routes import choose_pairs
from actors.sim.scenarios.suites import (
    Choice,
    Result,
    Trial,
    dragon,
    goals,
    items,
    settling,
    survival,
    travel,
)
from actors.sim.server import Profile
from tests.sim.scenarios import games
from tests.support.needs import shared

pytestmark = pytest.mark.slow


def bench(*words):
    try:
        return main(["bench", *map(str, words)])
    except SystemExit as refusal:
        return refusal.code


def row_of(suite, *results):
    return Row(suite, "row", [Trial("", games.fine)] * len(results), dict(enumerate(results)))


def test_a_run_writes_its_table_its_plot_and_every_trial(tmp_path, capsys):
    assert bench("travel/seeded", "--first", 2, "--count", 1, "--out", tmp_path) == 0
    (trial,) = json.loads((tmp_path / "trials.json").read_text("utf-8"))["trials"]
    assert trial["trial"].startswith("pair 2, seed 3") and trial["ending"] == "arrived"
    written, printed = (tmp_path / "table.md").read_text("utf-8"), capsys.readouterr()
    assert f"median {trial['seconds']:.1f} s" in written and written in printed.out
    assert "1/1" in printed.err
    assert "seeded: 1 of 1" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()


def test_items_are_played_in_slices_with_a_line_for_each_list(monkeypatch, tmp_path):
    def play(trials, *_):
        asked.append([trial.name for trial in trials])
        yield from ((n, Result(True, "done", 90.0, {"deaths": 1})) for n in range(len(trials)))

    asked, path = [], tmp_path / "lists.json"
    lists = {"wood": ["stick", "bowl", "chest"], "hard": ["bedrock", "no_such_item", "chest"]}
    path.write_text(json.dumps({name: {"items": each} for name, each in lists.items()}))
    monkeypatch.setattr(command, "play_here", play)
    for flags in ((), ("--first", 1002, "--count", 1), ("--resume",), ("--resume",)):
        assert bench("items", "--items", path, "--out", tmp_path, *flags) == 0
    whole, *slices = asked
    assert slices == [whole[1:2], whole[::2], []]
    assert sorted(name.split(",")[0] for name in whole) == ["bowl", "chest", "stick"]
    lines = [" ".join(line.split()) for line in (tmp_path / "table.md").read_text().splitlines()]
    assert "all lists | 3 of 3" in lines[2] and "3 of 5 can be planned" in lines[2]
    assert "hard | 1 of 1" in lines[4] and "1 of 3 can be planned; median 1.5 min; 1.00" in lines[4]


def test_the_whole_game_is_played_only_when_named_and_is_given_hours(monkeypatch, tmp_path):
    def play(trials, _, timeout):
        asked.append((len(trials), timeout))
        yield from ()

    asked = []
    monkeypatch.setattr(command, "play_here", play)
    monkeypatch.setattr(command, "SUITES", [dragon.SUITE])
    for words in ((), ("dragon",), ("dragon/game", "--timeout", 5)):
        assert bench(*words, "--out", tmp_path) == 0
    assert asked == [(20, 1800), (30, 14400), (10, 5)]


def test_an_item_that_is_not_delivered_in_time_says_where_it_stood(monkeypatch, tmp_path):
    (path := tmp_path / "lists.json").write_text('{"ores": {"items": ["diamond"]}}')
    monkeypatch.setattr(items, "LIMIT_SECONDS", 1)
    [trial] = items.SUITE.rows["drawn"](Choice(first=1, items=path))
    result = trial.play()
    assert not result.passed and result.ending.startswith("out of time: ")


def test_a_trial_that_crashes_or_hangs_costs_only_itself():
    played = (games.raising, games.endless, games.frozen, games.dying, games.fine)
    results = dict(play_here([Trial("", game) for game in played[:3]], 1, 1))
    results |= {3 + n: r for n, r in play_here([Trial("", g) for g in played[3:]], 1, 600)}
    endings = [results[number].ending for number in range(5)]
    assert endings[0].startswith("crashed: Traceback") and endings[0].endswith("on purpose")
    assert endings[1:] == [*["hung: not over in 1 s"] * 2, "crashed: its worker died", "fine"]
    assert [results[number].broke for number in range(5)] == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("second", "status", "kept"),
    [
        (Result(False, "died"), 0, 2),
        (Result(False, "crashed", broke=True), 1, 2),
        (Result(False, "1 flagged", flagged=True), 1, 2),
        (KeyboardInterrupt(), 130, 1),
    ],
)
def test_however_a_run_ends_what_finished_is_kept(monkeypatch, tmp_path, second, status, kept):
    def play(*_):
        yield 1, Result(True, "survived", 500.0)
        if isinstance(second, BaseException):
            raise second
        yield 0, second

    monkeypatch.setattr(command, "play_here", play)
    assert bench("survival", "--count", 1, "--out", tmp_path) == status
    trials = json.loads((tmp_path / "trials.json").read_text("utf-8"))["trials"]
    assert (len(trials), trials[-1]["row"]) == (kept, "survival/reflexes-off")


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("swimming", 2, "no suite or row is called 'swimming'"),
        ("goals/saves", 2, "needs --regions"),
        ("items", 2, "needs --items"),
        ("building/schematics", 2, "needs --schematics"),
        ("building --schematics no-such-house", 1, "no-such-house"),
        ("items --items no-such-lists", 1, "no-such-lists"),
        ("--profile spigot", 2, "invalid choice"),
        ("--count 0", 2, "expected 1 to"),
        ("--workers many", 2, "expected 1 to"),
        ("--workers 2 --ray nowhere", 2, "not allowed with"),
        ("goals --regions no-such-folder", 1, "no-such-folder"),
        ("goals --out file/results", 1, "cannot write in"),
        ("goals --ray nowhere", 1, "pip install 'mcbody[cluster]'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(
    monkeypatch, tmp_path, capsys, words, status, complaint
):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    assert bench(*words.split()) == status
    assert complaint in capsys.readouterr().err


def test_every_suite_can_be_played_on_every_profile(monkeypatch, tmp_path):
    served = []

    def refuse(config, terrain):
        served.append(config.profile)
        raise ConnectionRefusedError

    def play(trials, *_):
        for number, trial in enumerate(trials):
            with pytest.raises(ConnectionRefusedError):
                trial.play()
            assert trial.profile is served[-1]
            yield number, Result(False, "not played")

    monkeypatch.setattr("actors.sim.scenarios.suites.trial.open_server", refuse)
    monkeypatch.setattr(command, "play_here", play)
    rows = "travel/seeded", "survival", "goals/normal"
    assert bench(*rows, "--profile", "all", "--count", 1, "--out", tmp_path) == 0
    profiles = "vanilla", "paper", "anticheat"
    assert served == [*profiles, *(each for each in profiles for _ in range(2)), *profiles]
    assert "goals/normal on anticheat" in (tmp_path / "table.md").read_text("utf-8")


def test_only_under_the_anticheat_does_an_objection_fail_a_trial():
    async def objected():
        return Result(True, "done", objections=("reach: far", "speed: fast"))

    assert Trial("", objected, profile=Profile.PAPER).play().passed
    result = Trial("", objected, profile=Profile.ANTICHEAT).play()
    assert (result.passed, result.flagged, result.ending) == (False, True, "2 flagged; done")


def test_the_default_trials_are_those_of_the_published_figures():
    def seeds(suite, row):
        return [trial.seed for trial in suite.rows[row](Choice())]

    assert seeds(survival.SUITE, "reflexes-on") == [*range(41, 61)]
    assert seeds(goals.SUITE, "peaceful") == [*range(101, 121)]
    assert seeds(goals.SUITE, "normal") == [*range(101, 111)]
    assert seeds(settling.SUITE, "normal") == [*range(100, 110)]
    assert seeds(dragon.SUITE, "fight") == [*range(100, 110)]
    assert seeds(dragon.SUITE, "game") == [*range(110, 120)]
    assert pickle.loads(pickle.dumps(dragon.SUITE.rows["game"](Choice())[3])).name == "seed 113"
    assert seeds(goals.SUITE, "saves") == seeds(travel.SUITE, "saves") == []


def test_a_seed_keeps_giving_the_published_pairs():
    pairs = choose_pairs([shared("vanilla/regions/forest-1.21.1")], 2, travel.PAIRS_SEED)
    assert [(pair.start, pair.goal) for pair in pairs] == [
        ((2, 62, 40), (51, 66, 31)),
        ((13, 64, 0), (62, 66, 24)),
    ]


def test_a_goal_never_reached_counts_as_the_slowest():
    quick = Result(True, "", 60, dict.fromkeys(goals.PICKAXES, 1.0))
    slow = Result(False, "", 2700, {"stone_pickaxe": 2.0, "deaths": 3})
    line = table([row_of(goals.SUITE, quick, slow, Result(False, "crashed", broke=True))])
    assert "1 of 3" in line
    assert "stone 2, median 2.0 min; iron 1, median never" in line and "3 deaths" in line


def test_curves_rise_with_arrivals_and_fall_with_deaths():
    results = [Result(False, "", 30), *(Result(True, "", seconds) for seconds in (20, 10, 40))]
    assert curve(row_of(travel.SUITE, *results)) == [(0, 0), (10, 0.25), (20, 0.5), (40, 0.75)]
    assert curve(row_of(survival.SUITE, *results)) == [(0, 1), (30, 0.75)]
