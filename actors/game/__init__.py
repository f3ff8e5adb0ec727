"""Facts about the game, per version. Pure: no I/O but reading the bundled data."""

from actors.game.blocks import Block, Blocks
from actors.game.entities import EntityType
from actors.game.errors import UnknownName, UnsupportedVersion
from actors.game.gamedata import GameData, game_data, per_game
from actors.game.geometry import ZERO, BlockPos, Box, Face, Vec3
from actors.game.items import Item, Stack
from actors.game.versions import (
    NEWEST,
    OLDEST,
    VERSIONS,
    Feature,
    Version,
    version_for_protocol,
    version_named,
)

__all__ = [
    "NEWEST",
    "OLDEST",
    "VERSIONS",
    "ZERO",
    "Block",
    "BlockPos",
    "Blocks",
    "Box",
    "EntityType",
    "Face",
    "Feature",
    "GameData",
    "Item",
    "Stack",
    "UnknownName",
    "UnsupportedVersion",
    "Vec3",
    "Version",
    "game_data",
    "per_game",
    "version_for_protocol",
    "version_named",
]
