"""The rules that differ between dimensions."""

import attrs

OVERWORLD, NETHER, END = "overworld", "the_nether", "the_end"


@attrs.frozen(kw_only=True)
class Dimension:
    """From the game's dimension types, whose keys differ by version but whose values do not."""

    biome: str
    """Of a terrain that has none."""
    heights: range = range(256)
    logical_height: int = 256
    """Above the lowest block: how high a portal is made."""
    scale: int = 1
    """Blocks of the overworld for each of its own."""
    ultrawarm: bool = False
    """Water evaporates, and lava runs far and fast."""
    beds_work: bool = False
    anchors_work: bool = False
    has_sky: bool = False
    """With a sun and weather."""
    has_ceiling: bool = False


DIMENSIONS = {
    OVERWORLD: Dimension(
        biome="plains", heights=range(-64, 320), logical_height=384, beds_work=True, has_sky=True
    ),
    NETHER: Dimension(
        biome="nether_wastes",
        logical_height=128,
        scale=8,
        ultrawarm=True,
        anchors_work=True,
        has_ceiling=True,
    ),
    END: Dimension(biome="the_end"),
}


def dimension_named(name: str) -> Dimension:
    if name not in DIMENSIONS:
        raise ValueError(f"no dimension type {name!r}; there are {', '.join(DIMENSIONS)}")
    return DIMENSIONS[name]
