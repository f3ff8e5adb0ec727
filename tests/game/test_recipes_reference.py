"""Bundled recipes against data that other projects took from the game."""

from collections import Counter

import pytest

from actors.game import game_data
from actors.game.recipes import Cooking, Recipe, Smithing
from tests.game.test_reference import BOTH, bare, reference
from tests.protocol.captures import captures
from tests.protocol.test_captures import parsed

STATIONS = {
    "smelting": ("furnace", 200),
    "blasting": ("blast_furnace", 100),
    "smoking": ("smoker", 100),
    "campfire_cooking": ("campfire", 100),
}


class DataPack:
    """A version's reference recipes, read with its reference tags."""

    def __init__(self, version):
        self.tags = {bare(k): v for k, v in reference(version, "tags_item").items()}
        self.rows = reference(version, "recipes")
        self.ours = game_data(version).recipes

    def items(self, value):
        if isinstance(value, dict):
            return self.items(value["values"])
        if isinstance(value, list):
            return frozenset().union(*map(self.items, value))
        name = bare(value)
        return self.items(self.tags[name[1:]]) if name.startswith("#") else frozenset({name})

    def of_kind(self, kind):
        for row in self.rows.values():
            if bare(row["type"]) == kind:
                yield row, bare(row["result"]["id"]), row["result"].get("count", 1)

    def crafting(self):
        for row, result, count in self.of_kind("crafting_shaped"):
            lines = row["pattern"]
            while not any(line[0].strip() for line in lines):
                lines = [line[1:] for line in lines]
            width = max(len(line.rstrip()) for line in lines)
            keys = "".join(line[:width] for line in lines)
            cells = tuple(None if key == " " else self.items(row["key"][key]) for key in keys)
            yield Recipe(result, count, cells, width)
        for row, result, count in self.of_kind("crafting_shapeless"):
            yield Recipe(result, count, tuple(map(self.items, row["ingredients"])), 0)
        for row, result, count in self.of_kind("crafting_transmute"):
            # The game refuses a result that equals the input.
            cells = self.items(row["input"]) - {result}, self.items(row["material"])
            yield Recipe(result, count, cells, 0)


def comparable(recipes):
    """Order means nothing in a shapeless recipe."""
    return Counter(
        (r.result, r.count, r.width, r.ingredients if r.shaped else unordered(r.ingredients))
        for r in recipes
    )


def unordered(ingredients):
    return frozenset(Counter(ingredients).items())


@pytest.mark.parametrize(("version", "lacking"), [("1.21.11", []), ("26.2", ["filled_map"])])
def test_crafting_has_the_games_shapes_and_full_ingredients(version, lacking):
    pack = DataPack(version)
    ours, theirs = comparable(pack.ours.crafting), comparable(pack.crafting())
    assert list(ours - theirs) == []
    assert [result for result, *_ in theirs - ours] == lacking


@BOTH
def test_cooking_has_the_games_ingredients_times_and_experience(version):
    pack = DataPack(version)
    theirs = [
        Cooking(
            station,
            pack.items(row["ingredient"]),
            result,
            row.get("cookingtime", usual_ticks),
            row["experience"],
        )
        for kind, (station, usual_ticks) in STATIONS.items()
        for row, result, _ in pack.of_kind(kind)
    ]
    assert Counter(pack.ours.cooking) == Counter(theirs)


@BOTH
def test_smithing_has_the_games_upgrades(version):
    pack = DataPack(version)
    theirs = [
        Smithing(*(pack.items(row[part]) for part in ("template", "base", "addition")), result)
        for row, result, _ in pack.of_kind("smithing_transform")
    ]
    assert Counter(pack.ours.smithing) == Counter(theirs)


@BOTH
def test_trims_are_what_the_tags_and_template_names_say(version):
    pack, game = DataPack(version), game_data(version)
    theirs = {
        tuple(pack.items(row[part]) for part in ("template", "base", "addition"))
        for row in pack.rows.values()
        if bare(row["type"]) == "smithing_trim"
    }
    tags = game.item_tags
    assert theirs == {
        (frozenset({item.name}), tags["trimmable_armor"], tags["trim_materials"])
        for item in game.items
        if item.name.endswith("_armor_trim_smithing_template")
    }


def test_fuels_burn_as_long_as_in_the_game():
    assert game_data("26.2").recipes.fuel_ticks == reference("26.2", "fuels")


def test_repair_materials_are_the_games():
    pack, theirs = DataPack("26.2"), reference("26.2", "items")
    for name, row in theirs.items():
        materials = row["components"].get("minecraft:repairable", {}).get("items", [])
        assert pack.ours.repairs(name) == pack.items(materials), name


def test_the_oldest_version_has_what_its_server_sent():
    game = game_data("1.20.1")
    (packet,) = (c[:3] for c in captures("1.20.1") if c[3]["name"] == "declare_recipes")
    _, fields = parsed("1.20.1", *packet)

    def items(stacks):
        return frozenset(game.items.of_id(stack["itemId"]).name for stack in stacks) or None

    crafting, cooking, smithing = [], [], []
    for recipe in fields["recipes"]:
        kind, row = bare(recipe["type"]), recipe["data"]
        if "result" not in row:
            continue
        (result,), count = items([row["result"]]), row["result"]["itemCount"]
        if kind == "crafting_shaped":
            cells = tuple(items(cell) for part in row["ingredients"] for cell in part)
            crafting.append(Recipe(result, count, cells, row["width"]))
        elif kind == "crafting_shapeless":
            crafting.append(Recipe(result, count, tuple(map(items, row["ingredients"])), 0))
        elif kind == "smithing_transform":
            parts = (items(row[part]) for part in ("template", "base", "addition"))
            smithing.append(Smithing(*parts, result))
        elif kind in STATIONS:
            figures = row["cookTime"], round(row["experience"], 4)
            cooking.append(Cooking(STATIONS[kind][0], items(row["ingredient"]), result, *figures))

    ours = game.recipes
    assert list(comparable(crafting) - comparable(ours.crafting)) == []
    unsent = [result for result, *_ in comparable(ours.crafting) - comparable(crafting)]
    in_code = [item.name for item in game.items if item.name.endswith("_shulker_box")]
    assert sorted(unsent) == sorted([*in_code, "suspicious_stew"])
    assert Counter(ours.cooking) == Counter(cooking)
    assert Counter(ours.smithing) == Counter(smithing)
