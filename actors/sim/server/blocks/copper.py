"""Copper that weathers. The chance is from Paper's ChangeOverTimeBlock; the rest is from memory."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from actors.game import BlockPos

if TYPE_CHECKING:
    from actors.sim.server.level import Level

_CHANCE, _WHILE_NEW, _NEAR = 0.05688889, 0.75, 4
_KINDS = (
    *("copper", "cut_copper", "cut_copper_slab", "cut_copper_stairs"),
    *("chiseled_copper", "copper_grate", "copper_bulb", "copper_trapdoor"),
)
_WORDS = ("exposed", "weathered", "oxidized")
_LIVES = [
    ("copper_block" if kind == "copper" else kind, *(f"{age}_{kind}" for age in _WORDS))
    for kind in _KINDS
]
_AGES = {name: age for life in _LIVES for age, name in enumerate(life)}
OLDER = {life[age]: life[age + 1] for life in _LIVES for age in range(3)}
SCRAPED = {old: new for new, old in OLDER.items()} | {f"waxed_{name}": name for name in _AGES}
_AROUND = [
    step for step in product(range(-_NEAR, _NEAR + 1), repeat=3) if 0 < sum(map(abs, step)) <= _NEAR
]


def weather(level: Level, cell: BlockPos) -> bool:
    """Newer copper near it stops it, and copper of its own age slows it."""
    world, roll = level.world, level.growth.random.random
    if roll() < _CHANCE:
        name = world.name(cell)
        near = (_AGES.get(world.name(cell.offset(*step))) for step in _AROUND)
        gaps = [age - _AGES[name] for age in near if age is not None]
        share = (sum(gap > 0 for gap in gaps) + 1) / (len(gaps) + 1)
        if min(gaps, default=0) >= 0 and roll() < share**2 * (1 if _AGES[name] else _WHILE_NEW):
            world.set(cell, world.blocks.state(OLDER[name], **world.properties(cell)))
    return True
