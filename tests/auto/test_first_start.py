"""Reflexes do not wait for the path search to be compiled."""

import pytest
import trio

from actors import Vec3
from actors.movement import SEARCH, Goal, Planner, TravelRules
from actors.movement.search import planner
from tests.auto.reflexive import reflexive
from tests.auto.test_dangers import flooded_cave
from tests.auto.test_threats import at_night
from tests.support.bare_world import bare_world, fill
from tests.support.playing import FEET, GROUND, virtual


def never_compile(monkeypatch):
    monkeypatch.setattr(SEARCH, "_attempt", None)
    monkeypatch.setattr(planner, "load_kernel", trio.sleep_forever)
    monkeypatch.setattr(planner, "in_virtual_time", lambda: False)


@pytest.mark.slow
@pytest.mark.parametrize("danger", ["water", "lava", "creeper"])
@virtual
async def test_danger_is_escaped_meanwhile(danger, monkeypatch):
    never_compile(monkeypatch)
    async with reflexive() as game:
        if danger == "water":
            await flooded_cave(game, sealed=False)
        elif danger == "lava":
            await game.fill((3, GROUND, -1), (3, GROUND, 1), "water")
            await game.put((0, GROUND, 0), "lava")
        else:
            await at_night(game, "creeper")
        await trio.sleep(25 if danger == "water" else 10)
        assert not game.player.deaths and game.player.position.y > GROUND - 1
        assert game.player.air == 300 and (danger == "lava" or game.player.health == 20)
    assert not SEARCH.loaded


async def test_plain_python_finds_the_same_route(autojump_clock, monkeypatch):
    world = bare_world(at=(-20.5, FEET, -20.5))
    fill(world, (-18, FEET, -24), (-18, FEET + 2, -17), "dirt")
    fill(world, (-16, GROUND - 1, -26), (-14, GROUND, -15), "water")
    search = [Goal.near(Vec3(-11.5, FEET, -19.5), 0.5)], TravelRules(urgent=True)
    compiled = await Planner(world).plan(*search)
    never_compile(monkeypatch)
    plain = await Planner(world).plan(*search)
    assert compiled.goal and plain.expanded > 20
    assert [step.cell for step in plain.steps] == [step.cell for step in compiled.steps]
