import pytest

from actors.game import game_data, version_named
from actors.game.bundle import read_table
from actors.game.drops import Yield
from tests.game.test_reference import BOTH, reference


def ordinary(yields, **state):
    """Item to (average, sure), with no special tool or condition."""
    return {
        found.item: (pytest.approx(found.average, abs=1e-5), found.sure)
        for found in yields
        if found.needs is None and found.state.items() <= state.items()
    }


@pytest.mark.parametrize(
    ("block", "state", "expected"),
    [
        ("stone", {}, {"cobblestone": (1, True)}),
        ("glass", {}, {}),
        ("gravel", {}, {"flint": (0.1, False), "gravel": (0.9, False)}),
        ("lapis_ore", {}, {"lapis_lazuli": ((4 + 9) / 2, True)}),
        ("wheat", {"age": "3"}, {"wheat_seeds": (1, True)}),
        ("wheat", {"age": "7"}, {"wheat": (1, True), "wheat_seeds": (1 + 3 * 4 / 7, True)}),
        ("oak_slab", {"type": "double"}, {"oak_slab": (2, True)}),
        ("oak_door", {"half": "upper"}, {"oak_door": (1, True)}),
        ("tall_grass", {}, {"wheat_seeds": (1 / 8, False)}),
        ("red_mushroom_block", {}, {"red_mushroom": ((1 + 2) / 9, False)}),
        ("amethyst_cluster", {}, {"amethyst_shard": (4, True)}),
        ("birch_leaves", {}, {"birch_sapling": (1 / 20, False), "stick": (1.5 / 50, False)}),
    ],
)
@pytest.mark.parametrize("version", ["1.20.1", "1.20.6", "26.3"])
def test_a_block_yields_its_worked_out_average(version, block, state, expected):
    assert ordinary(game_data(version).drops.of_block(block), **state) == expected


def test_a_mob_yields_its_worked_out_average(game):
    of_mob = game.drops.of_mob
    assert ordinary(of_mob("cow")) == {"beef": (2, True), "leather": (1, False)}
    assert ordinary(of_mob("blaze")) == {"blaze_rod": (0.5, False)}
    assert ordinary(of_mob("sheep"), color="red") == {"mutton": (1.5, True), "red_wool": (1, True)}
    assert ordinary(of_mob("zombie"))["iron_ingot"] == (0.025 / 3, False)
    assert ordinary(of_mob("slime"), size="1") == {"slime_ball": (1, False)}
    assert ordinary(of_mob("slime"), size="2") == ordinary(of_mob("magma_cube"), size="1") == {}
    assert ordinary(of_mob("creeper")) == {"gunpowder": (1, False)}


def test_a_special_yield_names_what_it_needs(game):
    drops = game.drops
    assert drops.from_blocks("glass") == (Yield("glass", "glass", 1, True, "silk_touch", {}),)
    assert {found.needs for found in drops.from_blocks("oak_leaves")} == {"shears", "silk_touch"}
    assert Yield("cow", "cooked_beef", 2, True, "fire", {}) in drops.from_mobs("cooked_beef")
    assert [found.needs for found in drops.from_mobs("music_disc_cat")] == ["killed_by_skeleton"]


def test_yields_agree_with_the_drops_of_each_block(game):
    drops = game.drops
    unmatched = {
        block.name: odd
        for block in game.blocks
        if (odd := {y.item for y in drops.of_block(block.name) if not y.needs} ^ set(block.drops))
    }
    assert unmatched == {}


def test_chest_fishing_and_bartering_tables_are_the_games():
    chests, gameplay = (reference("26.2", f"loot_{kind}") for kind in ("chests", "gameplay"))
    theirs = {f"chests/{name}": table for name, table in chests.items()}
    theirs |= {f"gameplay/{name}": gameplay[name] for name in gameplay if "fishing" in name}
    theirs["gameplay/piglin_bartering"] = gameplay["piglin_bartering"]
    assert read_table(version_named("26.2"), "found_loot") == theirs


@BOTH
def test_mob_loot_tables_are_the_games(version):
    ours = read_table(version_named(version), "entity_loot")
    assert ours.pop("gameplay/fishing/fish")["pools"]
    assert ours == reference(version, "loot_entities")
