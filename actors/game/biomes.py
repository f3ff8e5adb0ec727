"""Where biomes are, and what people call them."""

from collections.abc import Collection

from actors.game.names import canonical

_ELSEWHERE = {
    **dict.fromkeys(
        ("nether_wastes", "soul_sand_valley", "crimson_forest", "warped_forest", "basalt_deltas"),
        "the_nether",
    ),
    **dict.fromkeys(
        ("the_end", "end_highlands", "end_midlands", "end_barrens", "small_end_islands"), "the_end"
    ),
}
_ALSO = {
    "mesa": "badlands",
    "sea": "ocean",
    "mountain": "peaks",
    "tundra": "snowy_plains",
    "mushroom_island": "mushroom_fields",
    "roofed_forest": "dark_forest",
    "dark_oak_forest": "dark_forest",
    "cherry_blossom": "cherry_grove",
    "savannah": "savanna",
}


def dimension_of(biome: str) -> str:
    return _ELSEWHERE.get(biome, "overworld")


def spoken(typed: str) -> str:
    """ "A Desert biome" is "desert"."""
    return (
        canonical(typed)
        .removeprefix("a_")
        .removeprefix("an_")
        .removeprefix("the_")
        .removesuffix("_biome")
    )


def biomes_meant(typed: str, known: Collection[str]) -> list[str]:
    """Those of one dimension that have these words: "jungle" is also "bamboo_jungle"."""
    name = spoken(typed)
    for words in (name, name.removesuffix("s"), f"{name}s"):
        meant = [each for each in known if f"_{_ALSO.get(words, words)}_" in f"_{each}_"]
        if words and meant:
            dimension = dimension_of(min(meant, key=len))
            return [each for each in meant if dimension_of(each) == dimension]
    return []
