"""What a column of a map can be, and which blocks make it so."""

import enum

import numpy as np
from numpy.typing import NDArray

from actors.game import Blocks, Box, GameData, per_game
from actors.gate.materials import Material, materials_of
from actors.movement.hazards import HAZARDS

Flags = NDArray[np.bool_]

_BODY = Box(0.2, 0.2, 0.2, 0.8, 2.0, 0.8)
"""A body in the middle of a cell, less the lowest part: it walks over carpets and thin snow."""


class Tile(enum.IntEnum):
    LEVEL = enum.auto()
    STEP_UP = enum.auto()
    LOWER = enum.auto()
    BLOCKED = enum.auto()
    DROP = enum.auto()
    SOIL = enum.auto()
    SAND = enum.auto()
    ROCK = enum.auto()
    SNOW = enum.auto()
    TREE = enum.auto()
    CROP = enum.auto()
    PATH = enum.auto()
    BUILT = enum.auto()
    WATER = enum.auto()
    LAVA = enum.auto()
    HAZARD = enum.auto()
    ORE = enum.auto()
    UNLOADED = enum.auto()
    UNKNOWN = enum.auto()
    OUTSIDE = enum.auto()


def solid_of(blocks: Blocks) -> Flags:
    """By state: whether it is in a body's way."""
    in_the_way = [any(box.intersects(_BODY) for box in shape) for shape in blocks.shapes]
    return np.take(in_the_way, blocks.collision_ids)


class Kinds:
    """Tables by state."""

    def __init__(self, game: GameData) -> None:
        blocks = game.blocks

        def tagged(*tags: str) -> Flags:
            return blocks.flags({name for tag in tags for name in game.block_tags.get(tag, ())})

        def ending(*ends: str) -> Flags:
            return blocks.flags({block.name for block in blocks if block.name.endswith(ends)})

        tall = [any(box.y1 > 1 for box in shape) for shape in blocks.shapes]
        self.solid: Flags = solid_of(blocks)
        self.tall: Flags = np.take(tall, blocks.collision_ids)
        """Fences and walls, which a jump does not clear."""
        self.water: Flags = blocks.is_water & ~self.solid
        self.harmful = blocks.flags(HAZARDS)
        self.stops: Flags = self.solid | self.water | self.harmful
        """Something falling would not pass unchanged."""
        self.open: Flags = blocks.is_air | blocks.is_water
        self.ore = ending("_ore", "ancient_debris")
        self.leaves = tagged("leaves")
        self.tree: Flags = self.leaves | tagged("logs") | ending("mushroom_block", "bamboo")
        crops = tagged("crops") | ending("farmland", "sugar_cane", "melon", "pumpkin")
        self.cover: Flags = self.stops | crops | tagged("snow", "rails") | ending("lily_pad")
        """What shows from above. Grass and flowers would only be specks."""
        self.ground: Flags = self.solid & ~self.tree | blocks.is_water | blocks.is_lava
        """What a height is measured to."""

        self.material = np.full(len(self.solid), Tile.ROCK, np.uint8)
        for tile, flags in (
            (
                Tile.SOIL,
                tagged("dirt", "nylium") | ending("grass_block", "mud", "podzol", "moss_block"),
            ),
            (Tile.SAND, tagged("sand") | ending("gravel", "clay")),
            (Tile.SNOW, tagged("snow", "ice")),
            (Tile.BUILT, materials_of(game) >= Material.MASONRY),
            (Tile.TREE, self.tree),
            (Tile.BUILT, blocks.flags({b.name for b in blocks if b.name.startswith("stripped_")})),
            (Tile.CROP, crops),
            (Tile.PATH, tagged("rails") | ending("dirt_path")),
            (Tile.ORE, self.ore),
            (Tile.WATER, self.water | ending("lily_pad")),
            (Tile.HAZARD, self.harmful),
            (Tile.LAVA, blocks.is_lava),
            (Tile.DROP, blocks.is_air),
        ):
            self.material[flags] = tile
        self.material[blocks.is_modded] = Tile.UNKNOWN
        self.material[[blocks.unloaded_state, blocks.outside_state]] = Tile.UNLOADED, Tile.OUTSIDE


kinds_of = per_game(Kinds)


def beside(flags: Flags) -> Flags:
    """For each cell inside the rim of a box, whether one of its six neighbours is flagged."""
    inner = slice(1, -1)
    near: Flags = flags[2:, inner, inner] | flags[:-2, inner, inner]
    near |= flags[inner, 2:, inner] | flags[inner, :-2, inner]
    near |= flags[inner, inner, 2:] | flags[inner, inner, :-2]
    return near
