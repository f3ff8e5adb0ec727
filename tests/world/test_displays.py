"""The roster, the scoreboard and the signs, fed by hand."""

import random
from uuid import UUID

import pytest

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.survey.reading import display_of
from actors.world import roster, scoreboard, signs
from tests.support.bare_world import bare_world, empty_world, fill

US, ALEX = UUID(int=1), UUID(int=7, version=4)


def told(*messages):
    world = empty_world()
    for message in messages:
        world.apply(message)
    return world


def entry(uuid, name, listed=None):
    return m.PlayerInfo((m.PlayerEntry(uuid, name, listed=listed),))


@pytest.mark.parametrize(
    ("messages", "online"),
    [
        ([entry(ALEX, "Alex"), entry(US, "Tester", True)], False),
        ([entry(ALEX, "Alex"), entry(US, "Tester")], True),
        ([entry(US, "Tester", True), entry(ALEX, "Alex"), entry(ALEX, None, True)], True),
        ([entry(ALEX, "Alex", False)], False),
        ([entry(ALEX, "Alex", False), m.PlayerChat(ALEX, "Alex", "hi")], True),
        ([entry(UUID(int=7, version=2), "Alex", True)], False),
    ],
)
async def test_who_is_online(messages, online):
    assert ("Alex" in told(*messages).entities.players.values()) == online


async def test_scores_show_as_their_formats_say():
    world = told(
        m.Objective("kills", "Kills"),
        m.ShowObjective(1, "kills"),
        *(m.Score(name, "kills", value) for name, value in (("bo", 2), ("Al", 2), ("Cy", 3))),
    )
    assert world.scoreboard.sidebar == ["Kills", "Cy 3", "Al 2", "bo 2"]
    world.apply(m.Objective("kills", "Top", "", is_new=False))
    world.apply(m.Score("Cy", "kills", 3, "Coins", "1,000"))
    world.apply(m.Score("bo", "", None))
    assert world.scoreboard.sidebar == ["Top", "Coins 1,000", "Al"]
    world.apply(m.Objective("red", "For red"))
    world.apply(m.ShowObjective(15, "red"))
    world.apply(m.Team("red", members=("Tester",), colour=12))
    assert world.scoreboard.sidebar == ["For red"]


async def test_messages_in_any_order_stay_within_the_limits(monkeypatch):
    monkeypatch.setattr(roster, "MOST_ENTRIES", 3)
    monkeypatch.setattr(scoreboard, "MOST_SCORES", 3)
    rng, world = random.Random(1), empty_world()

    def name():
        return rng.choice(("", "a", "b", "c", "§d", "Tester"))

    def anyone():
        return UUID(int=rng.randrange(6))

    makers = (
        lambda: m.Team(name(), rng.choice(list(m.TeamMode)), members=(name(), name()), colour=0),
        lambda: m.Objective(name(), rng.choice((None, "x", "y")), is_new=rng.random() < 0.7),
        lambda: m.ShowObjective(rng.randrange(-1, 4), name()),
        lambda: m.Score(name(), name(), rng.choice((None, 1, 2))),
        lambda: entry(anyone(), rng.choice((None, name())), rng.choice((None, True, False))),
        lambda: m.PlayersLeft((anyone(),)),
        lambda: m.BossBar(UUID(int=rng.randrange(99)), name(), rng.choice((None, 0.5))),
    )
    for _ in range(4000):
        world.apply(rng.choice(makers)())
        shown = display_of(world)
        assert len(shown.sidebar) <= 4 and len(shown.tab_list) <= 3 and len(shown.boss_bars) <= 32
        assert world.roster.online.items() <= world.roster.names.items()


async def test_past_the_limit_the_farthest_signs_are_forgotten(monkeypatch):
    monkeypatch.setattr(signs, "MOST_SIGNS", 2)
    world, cells = bare_world(), [BlockPos(x, 64, 0) for x in (20, 50, 1)]
    for cell in cells:
        fill(world, cell, cell, "oak_sign")
        world.apply(m.SignText(cell))
    assert {sign.position.x for sign in world.signs} == {1, 20}


async def test_an_editor_is_left_alone_if_closing_it_could_lose_text():
    sent, cell = [], BlockPos(1, 64, 1)
    world = bare_world()
    world.signs = signs.Signs(world, sent.append)
    fill(world, cell, cell, "oak_sign")
    world.apply(m.OpenSignEditor(cell))
    world.apply(m.SignText(cell, ("x" * 81, "", "", ""), ("kept", "", "", "")))
    world.apply(m.OpenSignEditor(cell))
    world.apply(m.OpenSignEditor(cell, front=False))
    assert sent == [m.UpdateSign(cell, False, ("kept", "", "", ""))]
