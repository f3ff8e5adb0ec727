"""Plans that cross dimensions."""

from collections import Counter

import pytest

from actors.game import game_data
from actors.obtain.journey import plan_from_nothing, trips_from_nothing
from actors.obtain.methods import ways_of
from actors.planning import Surroundings, make_plan
from actors.planning.trips import trip

V = game_data("1.21.11")
HOME, NETHER, END = "overworld", "the_nether", "the_end"
TEMPLATE = "netherite_upgrade_smithing_template"


def plan(wanted, have=(), at=HOME, home=None):
    """With known portals."""
    ways = ways_of(V).with_trips(trip(each) for each in (HOME, NETHER, END) if each != at)
    return make_plan(ways, wanted, dict(have), Surroundings(at, home=home))


def lines(plan):
    return [str(step) for step in plan.steps]


def follow(plan, have=(), at=HOME):
    """Each step has its things at hand, and its source in that dimension. Returns where it ends."""
    stock = Counter(dict(have))
    assert not plan.shortages
    for step in plan.steps:
        assert not step.way.habitat or step.way.habitat.dimension == at, step
        assert all(any(stock[n] for n in (t.weakest, *t.others)) for t in step.way.tools), step
        assert not step.way.station or stock[step.way.station], step
        stock.subtract(step.uses)
        assert min(stock.values(), default=0) >= 0, step
        stock.update(step.gives)
        if step.way.destination:
            assert (at == HOME) != (step.way.destination == HOME)
            at = step.way.destination
    return at


@pytest.mark.parametrize(
    ("wanted", "stops"),
    [
        ({"observer": 1, "soul_torch": 4, "crimson_door": 1}, [NETHER, HOME]),
        ({"potion[long_fire_resistance]": 3, "splash_potion[strong_healing]": 1}, [NETHER, HOME]),
        ({"netherite_sword": 1, "netherite_boots": 1, "netherite_helmet": 1}, [NETHER, HOME]),
        ({"end_stone_bricks": 4, "quartz": 1}, [NETHER, HOME, END, HOME]),
    ],
)
def test_one_trip_does_all_of_a_dimension_and_it_ends_at_home(wanted, stops):
    made = make_plan(ways_of(V).with_trips(trips_from_nothing(V)), wanted, {})
    assert (made.destinations, follow(made)) == (stops, HOME)
    assert sum(step.count for step in made.steps if step.item == "flint_and_steel") == 1


@pytest.mark.parametrize("item", ["gold_nugget", "stone_pickaxe", "carrot", "string", "obsidian"])
def test_what_the_overworld_gives_takes_no_trip_even_by_an_open_portal(item):
    assert lines(plan({item: 64})) == lines(make_plan(ways_of(V), {item: 64}, {}))


def test_what_can_be_made_anywhere_is_made_at_home():
    have = {"stone_pickaxe": 1, "crafting_table": 1}
    assert lines(plan({"quartz_block": 1}, have)) == [
        "go to the_nether",
        "mine 4 quartz from nether_quartz_ore (wooden_pickaxe)",
        "go to overworld",
        "craft 1 quartz_block from 4 quartz",
    ]


def test_in_the_nether_it_makes_do_with_what_is_there_or_goes_back():
    made = plan({"quartz": 1}, at=NETHER, home=HOME)
    assert set(made.materials) == {"crimson_stem", "quartz"} and made.destinations == [HOME]
    made = plan({"ancient_debris": 1}, at=NETHER, home=HOME)
    assert (made.destinations, follow(made, at=NETHER)) == ([HOME, NETHER, HOME], HOME)


def test_from_the_nether_the_overworld_is_a_trip_too():
    made = plan({"white_wool": 1, "end_stone": 1}, at=NETHER)
    assert (made.destinations, follow(made, at=NETHER)) == ([HOME, END, HOME, NETHER], NETHER)


def test_one_template_is_looted_and_copied_before_any_is_used():
    steps = plan({"netherite_sword": 1, "netherite_axe": 2}).steps
    told = [(s.way.method, s.count) for s in steps if TEMPLATE in (s.item, *s.uses)]
    assert told == [("loot", 1), ("craft", 2), ("smith", 1), ("smith", 2)]


def test_on_a_trip_glowstone_is_mined_and_not_taken_from_witches():
    sources = {step.way.source for step in plan_from_nothing(V, {"potion[thick]": 1}).steps}
    assert "glowstone" in sources and "witch" not in sources
