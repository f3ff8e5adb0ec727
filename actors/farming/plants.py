"""What can be grown, from what, and how long it takes.

The times are averages at the game's default rate of random ticks, for crops in rows on wet soil.
"""

import enum
from collections import Counter
from collections.abc import Mapping
from typing import Any

import attrs

from actors.game import GameData, per_game

_TURN = 4096 / 3 / 20
"""Seconds from one random tick of a block to the next."""
TILLABLE = frozenset({"grass_block", "dirt", "dirt_path", "farmland"})
EARTH = frozenset({"grass_block", "dirt", "coarse_dirt", "podzol", "mycelium", "moss_block", "mud"})
SAND = frozenset({"sand", "red_sand"})


class Form(enum.Enum):
    """How it is harvested."""

    CROP = enum.auto()
    """Dug when ripe, and sown again."""
    STEM = enum.auto()
    """Its fruit grows beside it."""
    STALK = enum.auto()
    """Cut above the root."""
    BUSH = enum.auto()
    """Picked."""
    FLOWER = enum.auto()
    """Bone meal makes it drop another."""
    TREE = enum.auto()
    """What it grows into is wild, and is mined like any other."""
    MUSHROOM = enum.auto()
    """Likewise, whether it spreads or grows huge."""


@attrs.frozen
class Plant:
    block: str
    seed: str
    item: str
    yields: float
    seconds: float
    form: Form
    meals: float = 0
    """How much bone meal brings one harvest, if any does."""
    soils: frozenset[str] = EARTH
    water: int = 0
    """How near it wants water, if at all."""
    bed: str | None = None
    """A block that we put down for it to grow on."""
    room: tuple[int, int] = (0, 2)
    """The radius and the height that must be clear."""
    side: int = 1
    """Of the square of them that makes one tree."""

    def seeds_in(self, carried: Counter[str]) -> int:
        """With those that are still inside a fruit."""
        per_fruit = {"pumpkin": 4, "melon_slice": 1}.get(self.item, 0)
        return carried[self.seed] + per_fruit * carried[self.item]

    @property
    def is_tilled(self) -> bool:
        return self.soils is TILLABLE

    @property
    def grows_wild(self) -> bool:
        return self.form in (Form.TREE, Form.MUSHROOM)

    @property
    def is_farmed(self) -> bool:
        """Whether a field of it gives harvest after harvest."""
        return not self.grows_wild and self.form is not Form.FLOWER

    @property
    def most(self) -> int:
        """To have growing for one `obtain`. Four trees in a line would look like somebody's."""
        return {Form.TREE: 3 * self.side**2, Form.MUSHROOM: 3, Form.FLOWER: 1}.get(self.form, 48)


def _tilled(block: str, seed: str, item: str, yields: float, turns: float, meals: float) -> Plant:
    form = Form.STEM if block.endswith("_stem") else Form.CROP
    return Plant(block, seed, item, yields, turns * _TURN, form, meals, TILLABLE, water=4)


def _itself(name: str, turns: float, form: Form, **needs: Any) -> Plant:
    return attrs.evolve(Plant(name, name, name, 1, turns * _TURN, form), **needs)


def _tree(wood: str, logs: float, height: int, side: int = 1) -> Plant:
    """Saplings stand still at night, so their 14 turns come to about 24."""
    name = "mangrove_propagule" if wood == "mangrove" else f"{wood}_sapling"
    tree = Plant(name, name, f"{wood}_log", logs, 24 * _TURN, Form.TREE, 4.5 / side**2)
    return attrs.evolve(tree, room=(2, height), side=side)


_PLANTS = (
    _tilled("wheat", "wheat_seeds", "wheat", 1, 21, 2.5),
    _tilled("carrots", "carrot", "carrot", 2.7, 21, 2.5),
    _tilled("potatoes", "potato", "potato", 2.7, 21, 2.5),
    _tilled("beetroots", "beetroot_seeds", "beetroot", 1, 13.5, 4),
    _tilled("pumpkin_stem", "pumpkin_seeds", "pumpkin", 1, 24, 2.5),
    _tilled("melon_stem", "melon_seeds", "melon_slice", 5, 24, 2.5),
    _itself("sugar_cane", 16, Form.STALK, soils=EARTH | SAND, water=1, room=(0, 3)),
    _itself("cactus", 16, Form.STALK, soils=EARTH | SAND, bed="sand", room=(1, 4)),
    _itself("bamboo", 3, Form.STALK, meals=0.7, room=(0, 5)),
    _itself("nether_wart", 30, Form.CROP, yields=2, bed="soul_sand"),
    Plant("sweet_berry_bush", "sweet_berries", "sweet_berries", 2.5, 15 * _TURN, Form.BUSH, 3),
    Plant("cocoa", "cocoa_beans", "cocoa_beans", 2, 10 * _TURN, Form.CROP, 2, bed="jungle_log"),
    *(
        _itself(f"{colour}_mushroom", 25, Form.MUSHROOM, meals=2.5, room=(3, 7))
        for colour in ("red", "brown")
    ),
    *(
        _itself(name, 0, Form.FLOWER, meals=1)
        for name in ("sunflower", "lilac", "rose_bush", "peony")
    ),
    *(_tree(wood, 5, 9) for wood in ("oak", "birch")),
    *(_tree(wood, 7, 13) for wood in ("spruce", "jungle", "acacia", "cherry", "mangrove")),
    *(_tree(wood, 7, 11, side=2) for wood in ("dark_oak", "pale_oak")),
)


@per_game
def plants_of(game: GameData) -> Mapping[str, Plant]:
    """By block."""
    return {plant.block: plant for plant in _PLANTS if plant.block in game.blocks}
