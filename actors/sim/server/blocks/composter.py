"""The composter, from Pumpkin's composter.rs and the game's table of chances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.sim.server.blocks.crops import number
from actors.sim.server.blocks.traits import by_family
from actors.sim.server.entities import items
from actors.sim.server.player.inventory import fewer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

_FULL, _READY, _SETTLING_TICKS = 7, 8, 20
_FAMILIES = {
    0.0: "poisonous_potato golden_apple golden_carrot golden_dandelion glistering_melon_slice "
    "dead_bush",
    0.3: "sapling leaves seeds berries kelp grass seagrass bush wildflowers pink_petals "
    "leaf_litter mangrove_roots hanging_roots pitcher_pod moss_carpet pale_hanging_moss "
    "small_dripleaf cactus_flower mangrove_propagule",
    0.5: "glow_lichen cactus flowering_azalea_leaves tall_grass vine vines dried_kelp_block "
    "sugar_cane nether_sprouts melon_slice",
    0.65: "wheat carrot potato beetroot apple pumpkin melon cocoa_beans nether_wart mushroom "
    "mushroom_stem fungus fern crimson_roots warped_roots moss_block azalea shroomlight lily_pad "
    "sea_pickle big_dripleaf spore_blossom tulip sunflower azure_bluet lily_of_the_valley "
    "cornflower blue_orchid dandelion eyeblossom lilac poppy wither_rose rose_bush peony "
    "oxeye_daisy allium",
    0.85: "mushroom_block wart_block hay_block pitcher_plant baked_potato torchflower bread cookie "
    "flowering_azalea",
    1.0: "pumpkin_pie cake",
}
_CHANCES = {name: chance for chance, names in _FAMILIES.items() for name in names.split()}
_CHANCES["muddy_mangrove_roots"] = 0.0


def use(player: Player, cell: BlockPos, slot: int) -> bool:
    """False if the click is left to the item in the hand."""
    level, world, held = player.level, player.level.world, player.slots[slot]
    filled, chance = number(world, cell, "level"), held and by_family(_CHANCES, held.name)

    def settle() -> None:
        if world.get(cell) == world.blocks.state("composter", level=str(_FULL)):
            world.alter(cell, level=str(_READY))

    if filled == _READY:
        items.pop_from(level, cell.beside(Face.UP), [Stack(level.game.items.named("bone_meal"))])
        world.alter(cell, level="0")
    elif held and chance and filled < _FULL:
        if not player.creative:
            player.slots[slot] = fewer(held, 1)
        if filled == 0 or level.growth.random.random() < chance:
            world.alter(cell, level=str(filled + 1))
            if filled + 1 == _FULL:
                level.schedule(_SETTLING_TICKS, settle)
    return filled == _READY or bool(chance)
