"""The checks pass on a sound bot, fail on a broken one, and are skipped where nobody can tell."""

from itertools import product

import pytest

from actors import BlockPos, Bot, Stack
from actors.hands import orienting
from actors.protocol import messages as m
from actors.selftest import CHECKS, snbt
from actors.sim.server import commands
from actors.sim.server.player.player import Player
from actors.workshop import Workshop
from gateway.cli.commands.selftest import chosen
from tests.selftest.rig import burden, mostly_slow, play

SERVERS = product(("vanilla", "paper", "anticheat"), ("1.20.1", "1.21.11", "26.3"))


@pytest.mark.parametrize(("profile", "version"), mostly_slow(SERVERS))
def test_every_check_passes_and_everything_is_left_as_found(profile, version):
    run = play(arrange=burden, profile=profile, version=version)
    assert run.troubles == []
    assert run.report.passed
    assert CHECKS.keys() - run.outcomes == (
        {"fight.carrying_a_spear"} if version == "1.20.1" else set()
    )
    assert run.server.violations == []
    run.assert_as_found()


@pytest.mark.parametrize(("x", "outcome"), mostly_slow([(100, "pass"), (-10, "skip")]))
def test_a_round_trip_by_portal_leaves_only_its_far_end(x, outcome):
    run = play("portal.round_trip", at=BlockPos(x, 64, 5), profile="anticheat")
    assert run.outcomes == {"portal.round_trip": outcome}, run.troubles
    assert ("the_nether" in run.server.levels) == (outcome == "pass")
    assert run.server.violations == []
    run.assert_as_found()


def test_a_check_that_leaves_a_trace_runs_only_if_named_in_full():
    asked = (None, "portal", "portal.round_trip")
    assert ["portal.round_trip" in chosen(only) for only in asked] == [False, False, True]


async def nothing(*_, **__):
    """A bot that says that it is done."""


@pytest.mark.parametrize(
    ("check", "owner", "method"),
    mostly_slow(
        [
            ("move.walk", Bot, "walk_to"),
            ("dig.hand", Bot, "break_block"),
            ("place.block", Bot, "place"),
            ("craft.grid", Workshop, "craft"),
            ("container.chest", Workshop, "put"),
            ("eat.when_full", Bot, "use_item"),
            ("bucket.scoop_lava", Bot, "use_item"),
            ("fight.animal", Bot, "attack"),
        ],
        0,
        3,
    ),
)
def test_a_claim_that_the_server_denies_fails(monkeypatch, check, owner, method):
    monkeypatch.setattr(owner, method, nothing)
    run = play(check)
    assert run.outcomes == {check: "fail"}
    assert run.report.results[0].detail.startswith("the server denies")
    run.assert_as_found()


def test_a_bot_that_turns_blocks_the_wrong_way_fails(monkeypatch):
    monkeypatch.setattr(orienting, "_FACE_AS_WE_DO", ())
    run = play("place.gate", "place.chest")
    assert run.outcomes == {"place.gate": "fail", "place.chest": "pass"}
    assert not run.report.passed


def test_a_bot_that_crashes_fails_and_the_run_goes_on(monkeypatch):
    monkeypatch.setattr(Bot, "break_block", None)
    run = play("dig.hand", "place.block")
    assert run.outcomes == {"dig.hand": "fail", "place.block": "pass"}
    run.assert_as_found()


def test_a_bot_whose_mirror_is_wrong_fails():
    async def miscount(scene):
        await scene.give("stick", 2)
        scene.bot._world.slots.own.slots[36] = Stack(scene.game.items.named("stick"), 9)
        await scene.expect_counts(stick=2)

    (result,) = play(checks={"miscount": miscount}).report.results
    assert (result.outcome, result.detail[:16]) == ("fail", "the bot believes")


def test_a_check_that_asks_the_server_nothing_does_not_pass():
    run = play(checks={"idle": nothing})
    assert run.outcomes == {"idle": "skip"}
    assert not run.report.passed


def answering(monkeypatch, start, answer):
    """`answer(player)` stands in for every command that starts so."""
    run = commands.run
    monkeypatch.setattr(
        commands, "run", lambda p, line: answer(p) if line.startswith(start) else run(p, line)
    )


@pytest.mark.parametrize("verdict", ["pass", "fail"])
def test_a_server_that_answers_every_test_alike_is_not_believed(monkeypatch, verdict):
    answering(monkeypatch, "execute", lambda p: p.tell(f"commands.execute.conditional.{verdict}"))
    answering(monkeypatch, "clear @s stick", lambda p: p.tell("commands.clear.test.single", 7, "x"))
    run = play("dig.hand", "place.chest", "inventory.toss", "move.walk")
    assert list(run.outcomes.values()) == ["skip", "skip", "skip", "pass"]


def test_without_execute_fill_judges_a_block(monkeypatch):
    answering(monkeypatch, "execute", lambda p: p.tell("command.unknown.command"))
    monkeypatch.setattr(Bot, "break_block", nothing)
    run = play("dig.hand", "place.block")
    assert run.outcomes == {"dig.hand": "fail", "place.block": "pass"}
    run.assert_as_found()


def test_words_without_a_key_are_no_answer(monkeypatch):
    tell = Player.tell

    def heckled(player, key, *arguments):
        player.send(m.SystemChat("Test passed"))
        player.server.say("Steve", "Test passed")
        tell(player, key, *arguments)

    monkeypatch.setattr(Player, "tell", heckled)
    monkeypatch.setattr(Bot, "break_block", nothing)
    assert play("dig.hand", "place.block").outcomes == {"dig.hand": "fail", "place.block": "pass"}


def test_what_peaceful_rules_out_is_skipped():
    run = play("fight.monster", "eat.when_hungry", "eat.when_full", difficulty="peaceful")
    assert list(run.outcomes.values()) == ["skip", "skip", "pass"]
    assert run.report.passed


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[-9.5d, 6.4E1d, 1.0E-4f]", [-9.5, 64.0, 0.0001]),
        ("{UUID: [I; 1, -2], a: [B; 1b<...>], b: {<...>}}", {"UUID": [1, -2], "a": [1], "b": {}}),
        ("""{Name: '{"text":"a\\'b, c: ]"}'}""", {"Name": """{"text":"a'b, c: ]"}"""}),
        ('{minecraft:damage: 3, "a b": [], "": 2L}', {"minecraft:damage": 3, "a b": [], "": 2}),
    ],
)
def test_data_is_read_as_servers_print_it(text, value):
    assert snbt.parse(text) == value


@pytest.mark.parametrize("text", ["", "[{a: 1}", "{a: ", "1 2", "[}", "[" * 5000])
def test_data_that_is_cut_short_is_an_error(text):
    with pytest.raises(ValueError, match=r"cut short|unexpected|deeply"):
        snbt.parse(text)
