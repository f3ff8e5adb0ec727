"""Items that turn the block that is clicked into another."""

from actors.game import BlockPos, Face, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.blocks import copper, neighbours
from actors.sim.server.blocks.compass import SIDES
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.entities import items
from actors.sim.server.player import equipment
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player

SEEDS_FROM_CARVING = 4
_TRODDEN = ("grass_block", "dirt", "coarse_dirt", "rooted_dirt", "podzol", "mycelium")


def strip(player: Player, click: m.UseItemOn, slot: int, _: Stack) -> None:
    """A log loses its bark, and copper its wax or an age, as in Pumpkin's axe.rs."""
    world, cell = player.level.world, click.position
    name = world.name(cell)
    if (stripped := copper.SCRAPED.get(name, f"stripped_{name}")) in world.blocks:
        player.change_block(cell, world.blocks.state(stripped, **world.properties(cell)))
        equipment.wear(player, slot, 1)


def flatten(player: Player, click: m.UseItemOn, slot: int, _: Stack) -> None:
    """A shovel makes a path, or puts out a campfire, as in Pumpkin's shovel.rs."""
    world, cell = player.level.world, click.position
    is_open = click.face is not Face.DOWN and world.block(cell.beside(Face.UP)).air
    if is_open and world.name(cell) in _TRODDEN:
        player.change_block(cell, world.blocks.state("dirt_path"))
    elif world.name(cell).endswith("campfire") and world.properties(cell)["lit"] == "true":
        player.change_block(cell, world.blocks.with_properties(world.get(cell), lit="false"))
    else:
        return
    equipment.wear(player, slot, 1)


def pot(player: Player, cell: BlockPos, slot: int) -> bool:
    """An empty pot takes every click, as in Pumpkin's flower_pots.rs."""
    blocks, stack = player.level.world.blocks, player.slots[slot]
    name = f"potted_{stack.name}".replace("azalea", "azalea_bush") if stack else ""
    if stack and name in blocks:
        player.change_block(cell, blocks.state(name))
        player.slots[slot] = stack if player.creative else fewer(stack, 1)
    return True


def fill_cauldron(player: Player, cell: BlockPos, slot: int) -> bool:
    """To the brim, as in Pumpkin's cauldron.rs."""
    blocks, stack = player.level.world.blocks, player.slots[slot]
    if stack is None or stack.name not in ("water_bucket", "lava_bucket"):
        return False
    full = {"level": "3"} if stack.name == "water_bucket" else {}
    player.change_block(cell, blocks.state(stack.name.replace("bucket", "cauldron"), **full))
    if not player.creative:
        holding.use_up(player, slot, stack, "bucket")
    return True


def carve(player: Player, click: m.UseItemOn, slot: int, _: Stack) -> None:
    """The seeds, the wear and the face towards the player are as in Pumpkin's pumpkin.rs."""
    level, cell, face = player.level, click.position, click.face
    if level.world.name(cell) != "pumpkin":
        return
    if face not in SIDES:
        ahead = look_vector(player.yaw, 0.0)
        face = min(SIDES, key=lambda side: side.normal[0] * ahead.x + side.normal[2] * ahead.z)
    player.change_block(cell, level.world.blocks.state("carved_pumpkin", facing=face.name.lower()))
    x, _y, z = face.normal
    seeds = Stack(level.game.items.named("pumpkin_seeds"), SEEDS_FROM_CARVING)
    items.spawn(
        level, seeds, cell.centre.offset(0.65 * x, -0.4, 0.65 * z), Vec3(x / 20, 0.05, z / 20)
    )
    equipment.wear(player, slot, 1)


def wet(player: Player, click: m.UseItemOn, slot: int, stack: Stack) -> None:
    """A water bottle makes mud, except from below, as in Paper's PotionItem."""
    level, cell = player.level, click.position
    is_soil = level.world.name(cell) in level.game.block_tags["convertable_to_mud"]
    if is_soil and stack.potion == "water" and click.face is not Face.DOWN:
        player.change_block(cell, level.world.blocks.state("mud"))
        neighbours.changed(level, cell)
        if not player.creative:
            holding.use_up(player, slot, stack, "glass_bottle")
