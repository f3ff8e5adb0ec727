"""Random ticks and bone meal: which rule each plant follows.

Vanilla picks blocks at random on every tick. Here each growing block draws the time until it is
next picked, which comes to the same and costs nothing meanwhile.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks import copper, crops, herbs, leaves, stalks, trees
from actors.sim.server.player.inventory import fewer

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

Rule = Callable[["Level", BlockPos], bool]

_SECTION_CELLS = 16**3
_STEMS = ("melon_stem", "pumpkin_stem")
_MUSHROOMS = ("red_mushroom", "brown_mushroom")

_TICKS: Mapping[str, Rule] = {
    "farmland": crops.soak_or_dry,
    **dict.fromkeys(crops.CROPS, crops.tick_crop),
    **dict.fromkeys(_STEMS, crops.tick_stem),
    **dict.fromkeys(crops.ONE_IN, crops.tick_bush),
    **dict.fromkeys(("sugar_cane", "cactus"), stalks.tick_cane_or_cactus),
    **dict.fromkeys(("bamboo", "bamboo_sapling"), stalks.tick_bamboo),
    **{name: trees.tick_sapling for name in trees.SPECIES if "azalea" not in name},
    **dict.fromkeys(_MUSHROOMS, herbs.spread_mushroom),
    **dict.fromkeys(copper.OLDER, copper.weather),
}
"""By name. Each says whether the block may change again."""

_BONE_MEAL: Mapping[str, Rule] = {
    **dict.fromkeys((*crops.CROPS, *_STEMS, "cocoa", "sweet_berry_bush"), crops.hasten),
    **dict.fromkeys(("bamboo", "bamboo_sapling"), stalks.hasten_bamboo),
    **dict.fromkeys(trees.SPECIES, trees.hasten_sapling),
    **dict.fromkeys(_MUSHROOMS, trees.hasten_mushroom),
    **dict.fromkeys(("sunflower", "lilac", "rose_bush", "peony"), herbs.copy_flower),
    **dict.fromkeys(("grass", "short_grass", "fern"), herbs.heighten),
    "grass_block": herbs.sprout,
}
"""By name. Each says whether the bone meal was taken."""


def fertilise(player: Player, click: m.UseItemOn, slot: int, stack: Stack) -> None:
    rule = _BONE_MEAL.get(player.level.world.name(click.position))
    if rule and rule(player.level, click.position) and not player.creative:
        player.slots[slot] = fewer(stack, 1)


def can_take_root(level: Level, cell: BlockPos, name: str) -> bool:
    """What a plant asks of its place besides the block that holds it."""
    if name in _MUSHROOMS:
        return herbs.suits_mushroom(level, cell)
    if name == "cactus":
        return not stalks.is_crowded(level.world, cell)
    return name not in crops.CROPS or crops.brightness(level, cell) >= crops.LIGHT_TO_GROW - 1


class Growth:
    def __init__(self, level: Level) -> None:
        self._level = level
        self.random = random.Random(f"{level.server.config.seed} crops")
        self.leaves = leaves.Leaves(level)
        self.wet_by: dict[BlockPos, BlockPos] = {}
        """Where farmland last found water, which saves looking through 162 cells."""
        self._waiting: set[BlockPos] = set()

    def block_changed(self, cell: BlockPos, name: str, old: str) -> None:
        if name in _TICKS:
            self.watch(cell)
        elif old in _TICKS and self._level.world.name(cell.beside(Face.DOWN)) in stalks.STALKS:
            self.watch(cell.beside(Face.DOWN))
        elif old in ("melon", "pumpkin"):
            crops.free_stems(self._level.world, cell, old)

    def watch(self, cell: BlockPos) -> None:
        """Give the cell random ticks, until its rule says that it is done."""
        speed = self._level.server.config.random_tick_speed
        if speed and cell not in self._waiting:
            self._waiting.add(cell)
            wait = math.ceil(self.random.expovariate(speed / _SECTION_CELLS))
            self._level.schedule(wait, lambda: self._pick(cell))

    def _pick(self, cell: BlockPos) -> None:
        self._waiting.remove(cell)
        if not self._level.is_ticked(cell):
            self.watch(cell)
            return
        name = self._level.world.name(cell)
        rule = leaves.decay if name.endswith("_leaves") else _TICKS.get(name)
        if rule and rule(self._level, cell):
            self.watch(cell)
