"""Which way every block faces when it is placed, for the tests of the bot and of the simulator.

From the `on_place` functions in Pumpkin's `block/blocks`, but for these:

- Minestom's blocks-and-stuff has the hives, the stonecutter, the jack o'lantern, cocoa and the
  golem statues, and SteelMC the shelf mushroom.
- Pumpkin departs from the game for the decorated pot, trapdoors and hanging signs on walls. They
  are as the Litematica printer places them on vanilla servers, which also gives the dried ghast.
"""

from typing import NamedTuple

from actors.game import VERSIONS, Face

VERSION = VERSIONS[-1].name
"""No block with a facing has been taken out of the game."""
COMPASS = ("east", "south", "west", "north")
YAW = -110.0
"""East, and a little to the left."""


class Click(NamedTuple):
    face: str
    pitch: float


CLICKS = (
    Click("up", 20.0),  # the floor
    Click("down", -20.0),  # the ceiling
    Click("west", 0.0),  # the wall ahead
    Click("south", 0.0),  # the wall on the left
    Click("up", 75.0),  # the floor, looking down
    Click("down", -75.0),  # the ceiling, looking up
)

FACINGS = {
    # After each of CLICKS, looking east ("-" if there is no such block), and the families.
    "east east east east east east": (
        "stairs door fence_gate bed campfire decorated_pot calibrated_sculk_sensor"
    ),
    "west west west west west west": (
        "furnace smoker chest glazed_terracotta repeater comparator lectern loom stonecutter vault"
        " carved_pumpkin jack_o_lantern chiseled_bookshelf shelf end_portal_frame beehive bee_nest"
        " dripleaf pink_petals wildflowers leaf_litter golem_statue dried_ghast"
    ),
    "south south south south south south": "anvil",
    "west west west west up down": "piston dispenser dropper barrel command_block",
    "east east east east down up": "observer",
    "up down west south up down": "end_rod lightning_rod shulker_box amethyst_cluster amethyst_bud",
    "down down east north down down": "hopper",
    "east east west south east east": "lever button grindstone",
    "east east east north east east": "bell",
    "west west west south west west": "trapdoor",
    "- - west south - -": (
        "wall_torch wall_sign wall_banner wall_head wall_skull wall_fan ladder tripwire_hook"
        " shelf_mushroom"
    ),
    "- - east north - -": "cocoa",
    "- - south west - -": "wall_hanging_sign",
}
NEVER_PLACED = {
    *("attached_melon_stem", "attached_pumpkin_stem", "big_dripleaf_stem"),
    *("piston_head", "moving_piston"),
}

ROTATIONS = {
    # Looking east, south, west and north.
    "oak_sign": ("4", "8", "12", "0"),
    "oak_hanging_sign": ("4", "8", "12", "0"),
    "white_banner": ("4", "8", "12", "0"),
    "skeleton_skull": ("12", "0", "4", "8"),
    "zombie_head": ("12", "0", "4", "8"),
}

FAMILIES = {family: row.split() for row, names in FACINGS.items() for family in names.split()}


def family_of(block):
    placed = block.name not in NEVER_PLACED
    return [family for family in FAMILIES if placed and f"_{block.name}".endswith(f"_{family}")]


def members(game, family):
    return [b for b in game.blocks if "facing" in b.properties and family_of(b) == [family]]


def turned(way, quarters):
    return COMPASS[(COMPASS.index(way) + quarters) % 4] if way in COMPASS else way


def cases(family, quarters):
    """The face clicked, the yaw, the pitch and the facing, with everything turned clockwise."""
    for click, facing in zip(CLICKS, FAMILIES[family], strict=True):
        face = Face[turned(click.face, quarters).upper()]
        yield face, YAW + 90 * quarters, click.pitch, turned(facing, quarters)
