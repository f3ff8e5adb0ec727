"""Facts about the game, per version. Pure: no I/O but reading the bundled data."""

from actors.game.blocks import Block as Block
from actors.game.blocks import Blocks as Blocks
from actors.game.entities import EntityType as EntityType
from actors.game.errors import UnknownName as UnknownName
from actors.game.errors import UnsupportedVersion as UnsupportedVersion
from actors.game.gamedata import GameData as GameData
from actors.game.gamedata import game_data as game_data
from actors.game.gamedata import per_game as per_game
from actors.game.geometry import SIDES as SIDES
from actors.game.geometry import ZERO as ZERO
from actors.game.geometry import BlockPos as BlockPos
from actors.game.geometry import Box as Box
from actors.game.geometry import Face as Face
from actors.game.geometry import Vec3 as Vec3
from actors.game.items import Item as Item
from actors.game.items import Stack as Stack
from actors.game.versions import NEWEST as NEWEST
from actors.game.versions import OLDEST as OLDEST
from actors.game.versions import VERSIONS as VERSIONS
from actors.game.versions import Feature as Feature
from actors.game.versions import Version as Version
from actors.game.versions import version_for_protocol as version_for_protocol
from actors.game.versions import version_named as version_named
