"""How 26.3 differs from 26.2. Delete this once the packages in `sources` describe 26.3.

Names, order, properties and stack sizes are checked against lists of the release. Attributes and
enchantments did not change. Whatever is not stated here is taken from the `like` block, or left
as in 26.2; that includes effects, damage types and the tags that 26.3 adds for older blocks.
"""

from collections.abc import Iterator

from actors.game.dyes import COLOURS
from scripts.bundle.derive import Changes, New
from scripts.bundle.rows import Row, Shape

_MAPS = (
    "ocean_monument", "woodland_mansion", "buried_trial_chambers", "jungle_pyramid", "swamp_hut",
    "desert_village", "plains_village", "savanna_village", "snowy_village", "taiga_village",
    "buried_treasure", "buried_ancient_city", "buried_mineshaft", "desert_pyramid",
    "abandoned_camp", "warm_ocean_ruins",
)  # fmt: skip
_POT_PATTERNS = (
    "angler", "archer", "arms_up", "blade", "brewer", "burn", "danger", "explorer", "flow",
    "friend", "guster", "heart", "heartbreak", "howl", "miner", "mourner", "plenty", "prize",
    "scrape", "sheaf", "shelter", "skull", "snort",
)  # fmt: skip
_STATE_PROVIDERS = (
    "cave_vines_body", "cave_vines_head", "flower_flower_forest", "flower_meadow", "flower_plain",
    "mangrove_propagule", "podzol_beneath_tree", "soil_beneath_tree",
)  # fmt: skip
_WOODEN = (
    "{}_planks", "{}_log", "stripped_{}_log", "{}_wood", "stripped_{}_wood", "{}_sign",
    "{}_hanging_sign", "{}_pressure_plate", "{}_trapdoor", "{}_button", "{}_stairs", "{}_slab",
    "{}_fence_gate", "{}_fence", "{}_door",
)  # fmt: skip

_POPLAR = ("birch", "poplar")
_FACINGS = {"north": 0, "south": 2, "west": 3, "east": 1}  # quarter turns, in state order

# In sixteenths of a block, facing north.
_MUSHROOM_BY_AGE = (
    ((5, 8, 12, 11, 9, 16), (3, 9, 9, 13, 11, 16)),
    ((4, 6, 10, 12, 8, 16), (1, 8, 6, 15, 11, 16)),
)
_STRAW, _PILLOW = (0, 0, 0, 16, 4, 16), (0, 4, 0, 16, 5, 8)


def _turned(boxes: Shape, quarter_turns: int) -> Shape:
    for _ in range(quarter_turns):
        boxes = tuple((16 - z1, y0, x0, 16 - z0, y1, x1) for x0, y0, z0, x1, y1, z1 in boxes)
    return tuple(tuple(side / 16 for side in box) for box in boxes)


def _solid(shapes: list[Shape]) -> Row:
    return {"collision": shapes, "outline": shapes}


def _poplar(pattern: str, after: str | None = None) -> New:
    """Most come straight after mangrove's."""
    after = after or pattern.format("mangrove")
    return New(pattern.format("poplar"), pattern.format("birch"), after, family=_POPLAR)


def _poplar_tree() -> Iterator[New]:
    yield from map(_poplar, _WOODEN)
    yield _poplar("{}_sapling", after="mangrove_propagule")
    for colour in ("red", "orange", "yellow"):
        yield New(f"{colour}_poplar_leaves", "birch_leaves", "mangrove_leaves", family=_POPLAR)


def _dyed(material: str) -> Iterator[tuple[str, str]]:
    """Each name, and whether it is stairs or a slab."""
    for cut in ("stairs", "slab"):
        yield from ((f"{colour}_{material}_{cut}", cut) for colour in COLOURS)


def _dyed_blocks(material: str, facts: Row, *tags: str) -> Iterator[New]:
    for name, cut in _dyed(material):
        plural = cut.removesuffix("s") + "s"
        own_tags = (plural, f"{material}_{plural}", *tags)
        yield New(name, f"andesite_{cut}", f"black_{material}", facts, tags=own_tags)


def _drops_itself(name: str, *functions: Row) -> Row:
    entry = {"type": "minecraft:item", "name": f"minecraft:{name}", "functions": list(functions)}
    return {"type": "minecraft:block", "pools": [{"rolls": 1.0, "entries": [entry]}]}


def _shelf_mushroom() -> New:
    shapes = [_turned(boxes, turns) for boxes in _MUSHROOM_BY_AGE for turns in _FACINGS.values()]
    grown = {
        "condition": "minecraft:block_state_property",
        "block": "minecraft:shelf_mushroom",
        "properties": {"age": "1"},
    }
    two_when_grown = {"function": "minecraft:set_count", "count": 2.0, "conditions": [grown]}
    return New(
        "shelf_mushroom",
        "brown_mushroom",
        "cocoa",
        {"properties": {"age": ["0", "1"], "facing": list(_FACINGS)}} | _solid(shapes),
        tags=("replaceable_by_trees",),
        loot=_drops_itself("shelf_mushroom", two_when_grown),
    )


def _straw_bed() -> New:
    head_and_foot = ((_STRAW, _PILLOW), (_STRAW,))
    shapes = [
        _turned(boxes, turns)
        for turns in _FACINGS.values()
        for _occupied in (True, False)
        for boxes in head_and_foot
    ]
    return New("straw_bed", "yellow_bed", "black_bed", _solid(shapes), tags=("mineable/hoe",))


_BLOCKS = (
    *_poplar_tree(),
    _poplar("{}_wall_sign"),
    _poplar("{}_wall_hanging_sign"),
    _poplar("{}_shelf", after="pale_oak_shelf"),
    _poplar("potted_{}_sapling", after="potted_pale_oak_sapling"),
    *_dyed_blocks(
        "wool",
        {"hardness": 0.8, "needs_tool": False},
        "dampens_vibrations",
        "shears_major_breaking_speed",
    ),
    *_dyed_blocks("concrete", {"hardness": 1.8}, "mineable/pickaxe"),
    New(
        "red_shrub",
        "bush",
        "bush",
        tags=("replaceable", "replaceable_by_mushrooms", "enchantment_power_transmitter"),
        loot=_drops_itself("red_shrub"),
    ),
    _shelf_mushroom(),
    _straw_bed(),
)
_ITEMS = (
    *_poplar_tree(),
    _poplar("{}_shelf"),
    _poplar("{}_boat", after="mangrove_chest_boat"),
    _poplar("{}_chest_boat"),
    *(
        New(name, f"andesite_{cut}", f"black_{material}")
        for material in ("wool", "concrete")
        for name, cut in _dyed(material)
    ),
    New("red_shrub", "bush", "bush"),
    New("shelf_mushroom", "brown_mushroom", "red_mushroom"),
    New("straw_bed", "yellow_bed", "black_bed", {"stack_size": 16}, tags=()),
    *(
        New(f"{colour}_cushion", "item_frame", "black_bundle", {"stack_size": 16})
        for colour in COLOURS
    ),
    *(New(f"{place}_map", "filled_map", "filled_map") for place in _MAPS),
)
_ENTITIES = (
    New("cushion", "leash_knot", "creeper", {"width": 1.0, "height": 0.25}),
    _poplar("{}_boat", after="polar_bear"),
    _poplar("{}_chest_boat", after="polar_bear"),
)
_DAPPLED_FOREST = {
    "has_precipitation": True,
    "temperature": 0.6,
    "downfall": 0.6,
    "effects": {"water_color": "#375154", "foliage_color": "#e68e30", "grass_color": "#df6827"},
}

CHANGES_26_3 = Changes(
    base="26.2",
    blocks=_BLOCKS,
    moved_blocks={"smooth_stone_slab": "smooth_stone", "purpur_slab": "purpur_block"},
    items=_ITEMS,
    entities=_ENTITIES,
    registries={
        "worldgen/biome": {"dappled_forest": _DAPPLED_FOREST},
        "decorated_pot_pattern": dict.fromkeys(_POT_PATTERNS),
        "block_transformer": dict.fromkeys(("axe", "hoe", "shovel")),
        "worldgen/block_state_provider": dict.fromkeys(_STATE_PROVIDERS),
    },
)
