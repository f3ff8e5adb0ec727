"""The recipe table: crafting, cooking, smithing, stonecutting, fuels and repairs."""

from collections.abc import Iterator

import attrs

from actors.game.recipes import Cooking, Ingredient, Smithing
from scripts.bundle.capture import Capture
from scripts.bundle.crafting import crafting
from scripts.bundle.release import Release
from scripts.bundle.rows import Row, lookup
from scripts.bundle.stonecutting import stonecutting
from scripts.bundle.tables import tags_of

_GEAR = (
    "axe", "hoe", "pickaxe", "shovel", "spear", "sword",
    "boots", "chestplate", "helmet", "leggings", "horse_armor", "nautilus_armor",
)  # fmt: skip
_NUGGETS = {"gold_nugget": "golden", "iron_nugget": "iron", "copper_nugget": "copper"}
_SMELTED_SINCE_THE_CAPTURE = {"resin_brick": "resin_clump", "leaf_litter": "#leaves"}

_FUELS = {
    20000: "lava_bucket",
    16000: "coal_block",
    4001: "dried_kelp_block",
    2400: "blaze_rod",
    1600: "#coals",
    1200: "#boats",
    800: "#hanging_signs",
    300: """#logs #bamboo_blocks #planks #wooden_stairs #wooden_trapdoors #wooden_pressure_plates
        #wooden_shelves #wooden_fences #fence_gates #banners bamboo_mosaic bamboo_mosaic_stairs
        barrel bookshelf bow cartography_table chest chiseled_bookshelf composter crafting_table
        crossbow daylight_detector fishing_rod fletching_table jukebox ladder lectern loom
        mangrove_roots note_block smithing_table trapped_chest""",
    200: """#signs #wooden_doors wooden_axe wooden_hoe wooden_pickaxe wooden_shovel wooden_spear
        wooden_sword""",
    150: "#wooden_slabs bamboo_mosaic_slab",
    100: """#saplings #wooden_buttons #wool bowl dead_bush leaf_litter short_dry_grass stick
        tall_dry_grass""",
    67: "#wool_carpets",
    50: "bamboo scaffolding",
}
_REMAINDERS = {
    "dragon_breath": "glass_bottle",
    "honey_bottle": "glass_bottle",
    "lava_bucket": "bucket",
    "milk_bucket": "bucket",
    "water_bucket": "bucket",
}


def recipe_table(release: Release) -> Row:
    numbers: dict[Ingredient, int] = {}

    def number(ingredient: Ingredient) -> int:
        return numbers.setdefault(ingredient, len(numbers))

    return {
        "crafting": [
            (r.result, r.count, [number(cell) if cell else None for cell in r.ingredients], r.width)
            for r in sorted(crafting(release), key=lambda recipe: recipe.result)
        ],
        "cooking": [
            (r.station, number(r.ingredient), r.result, r.ticks, r.experience)
            for r in sorted(_cooking(release), key=lambda r: (r.result, r.ticks, min(r.ingredient)))
        ],
        "smithing": [
            (number(r.template), number(r.base), number(r.addition), r.result)
            for r in _smithing(release)
        ],
        "stonecutting": [(number(r.ingredient), r.result, r.count) for r in stonecutting(release)],
        "fuel_ticks": _fuel_ticks(release),
        "remainders": _REMAINDERS,
        "repairs": {item: number(materials) for item, materials in _repairs(release)},
        "ingredients": [sorted(ingredient) for ingredient in numbers],
    }


def _cooking(release: Release) -> Iterator[Cooking]:
    def gear_melted_into(result: str) -> Ingredient:
        return release.items(*(f"{_NUGGETS[result]}_{piece}" for piece in _GEAR))

    for recipe in Capture(release).cooking():
        if recipe.result in _NUGGETS:
            recipe = attrs.evolve(
                recipe, ingredient=recipe.ingredient | gear_melted_into(recipe.result)
            )
        yield recipe
        if recipe.result == "iron_nugget" and (copper := gear_melted_into("copper_nugget")):
            yield attrs.evolve(recipe, ingredient=copper, result="copper_nugget")
    for result, ingredient in _SMELTED_SINCE_THE_CAPTURE.items():
        if result in release.game.items:
            yield Cooking("furnace", release.items(ingredient), result, 200, 0.1)


def _smithing(release: Release) -> Iterator[Smithing]:
    for piece in _GEAR:
        if (result := f"netherite_{piece}") in release.game.items:
            parts = ("netherite_upgrade_smithing_template", f"diamond_{piece}", "netherite_ingot")
            template, base, addition = map(release.items, parts)
            yield Smithing(template, base, addition, result)


def _fuel_ticks(release: Release) -> dict[str, int]:
    fireproof = release.items("#non_flammable_wood")
    return {
        item: ticks
        for ticks, names in _FUELS.items()
        for item in sorted(release.items(*names.split()) - fireproof)
    }


def _repairs(release: Release) -> Iterator[tuple[str, Ingredient]]:
    """Older versions had these in code, so all take the newest's."""
    newest = release.sources.newest
    facts = newest.table("item")
    tags = tags_of(newest, "item", release.game.items.by_name)
    for item in release.game.items:
        if item.max_damage and (
            repair := lookup(facts, item.name)["components"].get("minecraft:repairable")
        ):
            name = repair["items"].replace("minecraft:", "")
            materials = release.items(name, *tags.get(name[1:], ()))
            # A derived version's new wood is in the tag of planks alone.
            yield item.name, release.items("#planks") if "oak_planks" in materials else materials
