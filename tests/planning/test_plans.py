import random
from collections import Counter

import pytest

from actors.game import VERSIONS, game_data
from actors.obtain.methods import ways_of
from actors.planning import (
    Habitat,
    Surroundings,
    Tool,
    Way,
    choose_fuel,
    make_plan,
    plan_crafting,
    unmarked,
)

V = game_data("1.21.11")
WAYS = ways_of(V)
TIERS = ["wooden", "stone", "iron", "diamond"]


def lines(plan):
    return [str(step) for step in plan.steps]


def carry_out(game, plan, have):
    """What is carried afterwards, by rules that share no code with the planner."""
    stock = Counter(have)
    for shortage in plan.shortages:
        stock[shortage.item] += shortage.count
    for step in plan.steps:
        if step.way.method == "craft":
            assert not step.recipe.needs_table or stock["crafting_table"], step
            cells = [cell for cell in step.recipe.ingredients if cell]
            if step.way.copies:  # The original comes back with the copy.
                assert stock[step.item], step
                cells.remove({step.item})
            assert sum(step.uses.values()) == len(cells) * step.times
            for cell in set(cells):
                given = sum(count for name, count in step.uses.items() if name in cell)
                assert given >= cells.count(cell) * step.times, step
        elif step.way.method == "smelt":
            [(ingredient, count)] = step.ingredients.items()
            assert stock["furnace"] and count == step.count, step
            assert step.item in [way.result for way in game.recipes.cooking_of(ingredient)], step
            assert choose_fuel(game, step.fuel, 200 * step.count), step
        for tool in step.way.tools:
            tier, _, kind = tool.weakest.rpartition("_")
            tiered = tier in TIERS
            better = (
                [f"{t}_{kind}" for t in TIERS[TIERS.index(tier) :]] if tiered else [tool.weakest]
            )
            assert any(stock[name] for name in better), step
        stock.subtract(step.uses)
        assert min(stock.values(), default=0) >= 0, step
        stock[step.item] += step.count
    return stock


def test_a_diamond_pickaxe_from_nothing_takes_one_trip_for_each_material():
    assert lines(make_plan(WAYS, {"diamond_pickaxe": 1}, {})) == [
        "mine 4 oak_log",
        "craft 16 oak_planks from 4 oak_log",
        "craft 1 crafting_table from 4 oak_planks",
        "craft 8 stick from 4 oak_planks",
        "craft 1 wooden_pickaxe from 3 oak_planks, 2 stick",
        "mine 11 cobblestone from stone (wooden_pickaxe)",
        "craft 1 stone_pickaxe from 3 cobblestone, 2 stick",
        "mine 3 raw_iron from iron_ore (stone_pickaxe)",
        "craft 1 furnace from 8 cobblestone",
        "smelt 3 raw_iron into iron_ingot, burning 2 oak_planks",
        "craft 1 iron_pickaxe from 3 iron_ingot, 2 stick",
        "mine 3 diamond from diamond_ore (iron_pickaxe)",
        "craft 1 diamond_pickaxe from 3 diamond, 2 stick",
    ]


@pytest.mark.parametrize("version", ["26.3"])
def test_every_item_has_a_plan_that_works_or_names_what_is_missing(version):
    game, planned = game_data(version), 0
    for item in game.items:
        plan = make_plan(ways_of(game), {item.name: 1}, {})
        assert carry_out(game, plan, {})[item.name] >= 1, item.name
        assert all(s.why and unmarked(s.item)[0] in game.items for s in plan.shortages), item.name
        assert len(plan.steps) <= 40
        planned += not plan.shortages
    assert planned > len(game.items.all) / 2


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
def test_plans_work_whatever_is_carried(version):
    game = game_data(version)
    rng, names = random.Random(version.name), sorted(game.items.by_name)
    common = ["oak_log", "birch_planks", "stick", "iron_block", "iron_nugget", "raw_iron", "coal"]
    common += ["cobbled_deepslate", "white_wool", "string", "gold_ingot", "bone", "furnace"]
    for _ in range(25):
        have = {name: rng.randint(1, 20) for name in rng.sample(common, 6) + rng.sample(names, 6)}
        have = {n: c for n, c in have.items() if not n.endswith(("axe", "_shovel", "_sword"))}
        wanted = {name: rng.randint(1, 9) for name in rng.sample(names, 2)}
        after = carry_out(game, make_plan(ways_of(game), wanted, have), have)
        assert not Counter(wanted) - after, (wanted, have)


def test_what_is_carried_comes_before_gathering():
    have = {"iron_block": 1, "cherry_log": 2}
    plan = make_plan(WAYS, {"iron_pickaxe": 1}, have)
    assert plan.materials == {} and "craft 9 iron_ingot from 1 iron_block" in lines(plan)


def test_a_better_tool_than_needed_will_do():
    plan = make_plan(WAYS, {"cobblestone": 5}, {"netherite_pickaxe": 1})
    assert lines(plan) == ["mine 5 cobblestone from stone (wooden_pickaxe)"]


def test_gear_is_not_melted_down_and_diamonds_do_not_become_a_tool_for_stone():
    have = {"iron_sword": 1, "diamond": 3, "stick": 2, "furnace": 1, "coal": 1}
    plan = make_plan(WAYS, {"iron_nugget": 1}, have)
    assert not any({"iron_sword", "diamond"} & set(step.uses) for step in plan.steps)


def test_the_nearest_wood_and_rock_are_chosen():
    around = Surroundings(seen={"acacia_log": 9, "oak_log": 40, "deepslate": 2}, looked=True)
    plan = make_plan(WAYS, {"furnace": 1}, {}, around)
    assert set(plan.materials) == {"acacia_log", "cobbled_deepslate"}


@pytest.mark.parametrize(
    ("item", "count", "have", "last"),
    [
        ("sandstone_stairs", 1, {}, "craft 4 sandstone_stairs from 6 sandstone"),
        ("sandstone_stairs", 1, {"stonecutter": 1}, "cut 1 sandstone_stairs from 1 sandstone"),
        ("sandstone_stairs", 64, {}, "cut 64 sandstone_stairs from 64 sandstone"),
        ("white_wool", 3, {}, "hunt sheep for 3 white_wool"),
        ("white_wool", 3, {"shears": 1}, "shear 3 white_wool from sheep (shears)"),
        ("white_wool", 64, {}, "shear 64 white_wool from sheep (shears)"),
        ("magenta_dye", 2, {}, "craft 2 magenta_dye from 1 lilac"),
        ("white_dye", 1, {}, "craft 1 white_dye from 1 lily_of_the_valley"),
        ("flower_pot", 1, {}, "craft 1 flower_pot from 3 brick"),
        ("torch", 4, {}, "craft 4 torch from 1 coal, 1 stick"),
        ("torch", 4, {"furnace": 1}, "craft 4 torch from 1 charcoal, 1 stick"),
    ],
)
def test_a_tool_a_station_or_another_search_must_pay_for_itself(item, count, have, last):
    assert lines(make_plan(WAYS, {item: count}, have))[-1] == last


def test_silk_touch_is_looked_into_only_for_what_it_would_gather():
    assert "enchanting_table" in WAYS.behind(["iron_ore"])
    assert {"iron_ore", "obsidian"}.intersection(WAYS.behind(["bucket"])) == {"iron_ore"}
    plan = make_plan(WAYS, {"stone_bricks": 4}, {"iron_pickaxe[silk_touch]": 1})
    assert plan.materials == {"stone": 4}


def test_wool_comes_from_white_sheep_and_is_dyed():
    plan = make_plan(WAYS, {"red_wool": 1}, {})
    assert [step.item for step in plan.steps if step.way.method == "hunt"] == ["white_wool"]


@pytest.mark.parametrize(
    ("item", "missing", "why"),
    [
        ("netherite_ingot", "ancient_debris", "found only in the_nether"),
        ("observer", "quartz", "found only in the_nether"),
        ("bedrock", "bedrock", "no recipe makes it"),
        ("pitcher_plant", "pitcher_plant", "grows from a seed"),
        ("nether_star", "nether_star", "we do not hunt the wither"),
        ("wither_skeleton_skull", "wither_skeleton_skull", "found only in the_nether"),
        ("ochre_froglight", "ochre_froglight", "a magma_cube drops it only in special cases"),
        ("creeper_head", "creeper_head", "no place where creeper_head lies wild"),
        ("experience_bottle", "experience_bottle", "may sell it (cleric)"),
        ("sponge", "wet_sponge", "we do not hunt the elder_guardian"),
        ("bee_nest", "bee_nest", "silk touch"),
        ("bolt_armor_trim_smithing_template", "bolt_armor_trim_smithing_template", "from itself"),
    ],
)
def test_a_shortage_names_its_root_and_why(item, missing, why):
    [shortage] = make_plan(WAYS, {item: 1}, {}).shortages
    assert shortage.item == missing and why in shortage.why


def test_a_dive_at_guardians_takes_a_sword_and_armour():
    made = {step.item for step in make_plan(WAYS, {"prismarine": 1}, {}).steps}
    assert made >= {"iron_sword", "iron_chestplate", "prismarine_shard"}


def test_the_nether_has_its_own_sources():
    plan = make_plan(WAYS, {"furnace": 1}, {}, Surroundings("the_nether"))
    assert not plan.shortages and set(plan.materials) == {"crimson_stem", "blackstone"}


@pytest.mark.parametrize(
    ("item", "have", "chains"),
    [
        ("crafting_table", {"oak_planks": 2}, ["1 crafting_table <- 4 planks (have 2) <- 1 log"]),
        ("crafting_table", {"oak_planks": 2, "birch_planks": 2}, []),
        ("shears", {}, ["1 shears <- 2 iron_ingot"]),
        ("diamond", {}, ["1 diamond"]),
        ("black_dye", {}, ["1 black_dye <- 1 ink_sac"]),
        ("gold_block", {}, ["1 gold_block <- 9 gold_ingot"]),
        ("slime_block", {}, ["1 slime_block <- 9 slime_ball"]),
        ("leather_boots", {}, ["1 leather_boots <- 4 leather"]),
    ],
)
def test_crafting_alone_shows_a_shortage_as_a_chain(item, have, chains):
    assert [str(shortage) for shortage in plan_crafting(V, item, 1, have).shortages] == chains


def test_with_no_table_what_needs_one_says_so():
    [shortage] = plan_crafting(V, "chest", 1, {"oak_planks": 12}, table=False).shortages
    assert str(shortage) == "1 chest: needs a crafting table"


def one(name):
    return {frozenset({name}): 1}


def test_what_a_way_hands_back_is_used_again():
    milk = Way("milk", "milk_bucket", 3, consumes=one("bucket"), source="cow")
    have = {"milk_bucket": 3, "sugar": 2, "egg": 1, "wheat": 3, "crafting_table": 1}
    plan = make_plan(
        WAYS.including([milk]),
        {"cake": 1, "milk_bucket": 5},
        have | {"bucket": 3},
        Surroundings(seen={"cow": 5}),
    )
    assert not plan.shortages and [step.item for step in plan.steps] == [
        "milk_bucket",
        "cake",
        "milk_bucket",
    ]


def test_a_way_with_no_habitat_is_open_only_while_its_source_is_in_sight():
    sale = Way(
        "buy", "chainmail_boots", 2, consumes={frozenset({"emerald"}): 36}, source="villager"
    )
    ways, have = WAYS.including([sale]), {"emerald": 40}
    plan = make_plan(ways, {"chainmail_boots": 1}, have, Surroundings(seen={"villager": 9}))
    assert lines(plan) == ["buy 1 chainmail_boots from villager, 36 emerald"]
    [shortage] = make_plan(ways, {"chainmail_boots": 1}, have).shortages
    assert shortage.why == "needs a villager in sight"


def test_a_new_ways_tools_and_station_are_made_first_and_count_towards_its_cost():
    lake = Habitat("overworld", 10)
    fish = Way(
        "fish", "name_tag", 20, 0.5, tools=(Tool("fishing_rod"),), source="water", habitat=lake
    )
    brew = Way("brew", "name_tag", 1, consumes=one("stick"), station="brewing_stand")
    ways, have = WAYS.including([fish, brew]), {"stick": 9, "string": 2, "crafting_table": 1}
    assert lines(make_plan(ways, {"name_tag": 1}, have)) == [
        "craft 1 fishing_rod from 3 stick, 2 string",
        "fish 1 name_tag from water (fishing_rod)",
    ]
    assert lines(make_plan(ways, {"name_tag": 1}, have | {"brewing_stand": 1})) == [
        "brew 1 name_tag from 1 stick"
    ]


def test_fuel_is_coal_before_wood_and_never_a_tool():
    assert choose_fuel(V, {"oak_planks": 9, "coal": 2}, 1800) == ("coal", 2)
    assert choose_fuel(V, {"oak_planks": 9, "coal": 1}, 1800) == ("oak_planks", 6)
    assert choose_fuel(V, {"wooden_pickaxe": 1, "crafting_table": 1}, 200) is None


def test_smelting_waits_for_the_rest_of_its_kind_unless_something_needs_it():
    have = {"raw_iron": 3, "furnace": 1, "coal": 9, "stone_pickaxe": 1, "crafting_table": 1}

    def methods(wanted):
        return [(s.way.method, s.count) for s in make_plan(WAYS, wanted, have).steps]

    assert methods({"iron_chestplate": 1}) == [("mine", 5), ("smelt", 8), ("craft", 1)]
    assert methods({"bucket": 1, "iron_helmet": 1})[:2] == [("smelt", 3), ("craft", 1)]


@pytest.mark.parametrize(
    ("wanted", "have"),
    [
        ({"chest": 1, "spruce_stairs": 8}, {"spruce_planks": 12, "oak_log": 3}),
        ({"chest": 1, "spruce_planks": 20}, {"spruce_log": 5, "oak_log": 3}),
        ({"chest": 1, "spruce_door": 3}, {"spruce_log": 2, "oak_planks": 12}),
        ({"spruce_fence": 3}, {"spruce_planks": 4, "oak_log": 2}),
        (
            {"glass": 4, "spruce_slab": 6},
            {"spruce_planks": 3, "oak_log": 2, "sand": 4, "furnace": 1},
        ),
        (
            {"furnace": 1, "stone_bricks": 8},
            {"cobblestone": 8, "cobbled_deepslate": 8, "coal": 1, "oak_log": 1},
        ),
    ],
)
def test_what_takes_any_kind_leaves_the_kind_that_something_else_needs(wanted, have):
    plan = make_plan(WAYS, wanted, have, Surroundings(seen={"spruce_log": 4.0}))
    assert plan.materials == {} and not plan.shortages, lines(plan)
    assert carry_out(V, plan, have) >= Counter(wanted)
