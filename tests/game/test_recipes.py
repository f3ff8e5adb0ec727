import pytest

from actors.game import game_data

STICK, DIAMOND = frozenset({"stick"}), frozenset({"diamond"})


def recipes(version="26.2"):
    return game_data(version).recipes


def used(recipe):
    return set().union(*filter(None, recipe.ingredients))


def test_every_name_is_an_item_of_its_version(game):
    book = game.recipes
    sets = [cell for recipe in book.crafting for cell in recipe.ingredients if cell is not None]
    sets += [recipe.ingredient for recipe in book.cooking]
    sets += [part for r in book.smithing for part in (r.template, r.base, r.addition)]
    assert all(sets)
    names = {r.result for r in (*book.crafting, *book.cooking, *book.smithing)}.union(
        *sets, book.fuel_ticks, book.remainders, book.remainders.values()
    )
    assert names <= set(game.items.by_name) - {"air"}


def test_any_mix_of_planks_makes_a_chest_and_any_log_makes_its_planks(game):
    book, tags = game.recipes, game.item_tags
    (chest,) = book.making("chest")
    assert set(chest.ingredients) == {tags["planks"], None}
    assert book.repairs("shield") == tags["planks"]
    logs = set().union(*(used(recipe) for name in tags["planks"] for recipe in book.making(name)))
    assert logs == tags["logs"] | tags["bamboo_blocks"]


def test_no_recipe_is_a_narrower_copy_of_another(game):
    """minecraft-data lists a recipe again for each item that may fill a cell."""
    book = game.recipes
    assert len(set(book.crafting)) == len(book.crafting)
    for item in ("barrel", "campfire", "stone_pickaxe", "torch", "tnt", "cake", "pumpkin_pie"):
        assert len(book.making(item)) == 1, item


@pytest.mark.parametrize(
    ("item", "before", "since"),
    [
        ("wolf_armor", "1.20.4", "1.20.6"),
        ("crafter", "1.20.6", "1.21.1"),
        ("red_bundle", "1.21.1", "1.21.3"),
        ("pale_oak_planks", "1.21.3", "1.21.4"),
        ("creaking_heart", "1.21.3", "1.21.4"),
        ("saddle", "1.21.5", "1.21.6"),
        ("copper_pickaxe", "1.21.8", "1.21.10"),
        ("name_tag", "1.21.11", "26.1.2"),
        ("cinnabar_bricks", "26.1.2", "26.2"),
        ("poplar_door", "26.2", "26.3"),
        ("red_wool_stairs", "26.2", "26.3"),
    ],
)
def test_a_recipe_starts_with_its_release(item, before, since):
    assert (len(recipes(before).making(item)), len(recipes(since).making(item))) == (0, 1)


def test_a_changed_recipe_replaces_the_old_one():
    assert list(map(used, recipes("1.21.5").making("lead"))) == [{"string", "slime_ball"}]
    assert list(map(used, recipes("1.21.6").making("lead"))) == [{"string"}]


def test_a_shape_keeps_its_columns_on_a_wider_grid():
    (axe,) = recipes().making("diamond_axe")
    assert (axe.shaped, axe.width, axe.height, axe.needs_table) == (True, 2, 3, True)
    assert axe.grid(3) == (DIAMOND, DIAMOND, None, DIAMOND, STICK, None, None, STICK, None)
    with pytest.raises(ValueError, match="diamond_axe does not fit a 2x2 grid"):
        axe.grid(2)


def test_a_small_shape_needs_no_table():
    (torch,) = recipes().making("torch")
    assert not torch.needs_table
    assert torch.grid(2) == ({"coal", "charcoal"}, None, STICK, None)


def test_a_shapeless_recipe_needs_a_table_from_five_ingredients():
    (book,), (ice,) = recipes().making("book"), recipes().making("packed_ice")
    assert (book.shaped, book.needs_table, ice.needs_table) == (False, False, True)
    assert book.grid(2) == book.ingredients
    assert book.grid(3) == (*book.ingredients, *[None] * 5)


def test_cooking_is_found_by_its_input_and_by_its_product():
    times = {recipe.station: recipe.ticks for recipe in recipes().cooking_of("beef")}
    assert times == {"furnace": 200, "smoker": 100, "campfire": 600}
    assert recipes().cooking_into("cooked_beef") == recipes().cooking_of("beef")
    assert recipes().cooking_of("crimson_stem") == recipes().making("no_such_item") == ()


def test_fuel_remainders_and_repairs(game):
    book = game.recipes
    fuels = ("coal", "oak_planks", "stick", "crimson_planks")
    assert [book.fuel_ticks.get(name) for name in fuels] == [1600, 300, 100, None]
    assert book.remainders["milk_bucket"] == "bucket"
    assert (book.repairs("diamond_pickaxe"), book.repairs("bow")) == (DIAMOND, set())
    assert book.repairs("turtle_helmet") == used(book.making("turtle_helmet")[0])
