"""The other mouse button: on a block, on an entity, or on nothing."""

from collections.abc import Callable, Mapping
from functools import partial

from actors.game import BlockPos, Stack
from actors.game.vehicles import is_boat
from actors.protocol import messages as m
from actors.sim.server.actions import (
    anchors,
    beds,
    bows,
    buckets,
    combat,
    gliding,
    holding,
    placing,
    protection,
    reworking,
    writing,
)
from actors.sim.server.blocks import (
    composter,
    crops,
    end_portals,
    fire,
    growth,
    hives,
    iron_doors,
    support,
)
from actors.sim.server.blocks.traits import by_family
from actors.sim.server.config import Behaviour
from actors.sim.server.entities import bobbers, frames, splashes, thrown
from actors.sim.server.entities.mobs import leads
from actors.sim.server.entities.vehicles import boats, minecarts
from actors.sim.server.player import components
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import ARMOUR, OFF_HAND, worn_slot
from actors.sim.server.player.player import Player
from actors.sim.server.player.vitals import FULL_FOOD
from actors.sim.server.records import Rule
from actors.sim.server.windows import opening
from actors.sim.server.windows.anvil import Anvil
from actors.sim.server.windows.brewing import BrewingWindow
from actors.sim.server.windows.crafting import CraftingTable
from actors.sim.server.windows.enchanting import EnchantingTable
from actors.sim.server.windows.grindstone import Grindstone
from actors.sim.server.windows.loom import Loom
from actors.sim.server.windows.smithing import SmithingTable
from actors.sim.server.windows.stonecutter import Stonecutter
from actors.sim.server.windows.storage import Barrel, FurnaceWindow

STONE_BUTTON_TICKS, WOODEN_BUTTON_TICKS = 20, 30
_CURSOR_LIMIT = 1.0000001  # from the centre of the cell


def use_on_block(player: Player, message: m.UseItemOn) -> None:
    if not player.may_act(message):
        return
    player.acknowledge(message.sequence)
    cell, beyond = message.position, message.position.beside(message.face)
    if not player.can_reach(cell):
        player.refuse_reach(cell)
        return
    if not all(abs(along - 0.5) < _CURSOR_LIMIT for along in message.cursor):
        player.violate(Rule.PLACE, f"the cursor {tuple(message.cursor)} is not on {cell}")
        return
    if not player.level.border.contains(cell):
        player.violate(Rule.PLACE, f"{cell} is beyond the world border")
    elif protection.guards_spawn(player, cell):
        protection.explain(player, cell)
    elif player.motion.awaited is None and not player.spectator:
        if player.follows(Behaviour.CLICK_ENDS_USE):
            player.using = None
        _use(player, message)
    if beyond.y > (top := player.level.max_y):
        player.send(m.SystemChat(player.server.translate("build.tooHigh", top), overlay=True))
    player.resend_block(cell)
    player.resend_block(beyond)


def _use(player: Player, message: m.UseItemOn) -> None:
    cell, clicked = message.position, player.level.world.block(message.position)
    slot = OFF_HAND if message.off_hand else player.inventory.held_slot
    stack, bypasses = (
        player.slots[slot],
        player.sneaking and (player.held or player.slots[OFF_HAND]),
    )
    if not bypasses and (may := by_family(MAY_USE_BLOCK, clicked.name)) and may(player, cell, slot):
        return
    if not (bypasses or message.off_hand) and (use := by_family(USE_BLOCK, clicked.name)):
        use(player, cell)
    elif stack and stack.item.block:
        if clicked.air or clicked.liquid:  # Vanilla goes along with it.
            player.violate(Rule.PLACE, f"clicked {clicked.name} at {cell}", m.UseItemOn)
        placing.place(
            player, message, slot, stack, player.level.game.blocks.named(stack.item.block)
        )
    elif stack and player.may_build and (apply := by_family(USE_ITEM_ON_BLOCK, stack.name)):
        apply(player, message, slot, stack)


def use_on_entity(player: Player, message: m.Interact | m.InteractAt) -> None:
    """Vanilla takes the packet's word for whether we sneak."""
    if not player.may_act(message):
        return
    player.sneaking = message.sneaking
    if message.entity_id == player.id:
        player.violate(Rule.ATTACK, "right-clicked itself")
        if player.follows(Behaviour.KICKS_FOR_NONSENSE):
            player.kick("Cannot interact with self!")
    elif isinstance(message, m.Interact) and not player.spectator:
        target = player.level.entities.by_id.get(message.entity_id)
        if target is not None and combat.reaches(player, target):
            target.interact(player, player.inventory.held_slot)


def use_item(player: Player, message: m.UseItem) -> None:
    if not player.may_act(message):
        return
    player.acknowledge(message.sequence)
    hand = OFF_HAND if message.off_hand else player.inventory.held_slot
    if (stack := player.slots[hand]) is None or player.spectator:
        return
    if message.yaw or message.pitch:  # Versions that do not send them read as nothing.
        player.turn(message.yaw, message.pitch)
    USE_ITEM.get(stack.name, boats.place if is_boat(stack.name) else _eat_or_wear)(
        player, hand, stack
    )


def _eat_or_wear(player: Player, hand: int, stack: Stack) -> None:
    item, slots = stack.item, player.slots
    food = components.meal_of(stack, player.server.game.version)
    if food and (player.food < FULL_FOOD or food.always_edible or player.creative):
        holding.begin(player, hand, stack)
    worn = None if item.block else worn_slot(stack)
    if worn is not None and worn in ARMOUR and not enchantment_level(slots[worn], "binding_curse"):
        slots[worn], slots[hand] = stack, slots[worn] or (stack if player.creative else None)


def _swing(player: Player, cell: BlockPos) -> None:
    world = player.level.world
    side = support.other_half(world.game, world.get(cell))
    opened = "true" if world.properties(cell)["open"] == "false" else "false"
    for part in (cell,) if side is None else (cell, cell.beside(side)):
        if world.name(part) == world.name(cell):
            player.change_block(part, world.blocks.with_properties(world.get(part), open=opened))


def _switch(player: Player, cell: BlockPos) -> None:
    """A button springs back by itself."""
    world = player.level.world
    name, state = world.name(cell), world.get(cell)
    off, on = (world.blocks.with_properties(state, powered=value) for value in ("false", "true"))

    def release() -> None:
        if world.get(cell) == on:
            world.set(cell, off)
            iron_doors.power(world, cell)

    if name == "lever":
        player.change_block(cell, off if state == on else on)
    elif state == off:
        player.change_block(cell, on)
        player.level.schedule(
            STONE_BUTTON_TICKS if "stone" in name else WOODEN_BUTTON_TICKS, release
        )
    iron_doors.power(world, cell)


def _cycle(key: str, player: Player, cell: BlockPos) -> None:
    """Pumpkin's repeater.rs, comparator.rs, daylight_detector.rs and note.rs. No signal flows."""
    world = player.level.world
    values = world.block(cell).properties[key]
    value = values[(values.index(world.properties(cell)[key]) + 1) % len(values)]
    if player.may_build or key == "note":
        player.change_block(cell, world.blocks.with_properties(world.get(cell), **{key: value}))


_NOT_SIMULATED = (
    *("ender_chest", "hopper", "dispenser", "dropper", "crafter", "beacon"),
    "cartography_table",
)
USE_BLOCK: Mapping[str, Callable[[Player, BlockPos], None] | None] = {
    **dict.fromkeys(("door", "trapdoor", "fence_gate"), _swing),
    **dict.fromkeys(("iron_door", "iron_trapdoor"), None),
    **dict.fromkeys(("lever", "button"), _switch),
    **dict.fromkeys(("furnace", "smoker"), partial(opening.open_window, FurnaceWindow)),
    **dict.fromkeys(_NOT_SIMULATED, lambda player, cell: None),
    "repeater": partial(_cycle, "delay"),
    "comparator": partial(_cycle, "mode"),
    "daylight_detector": partial(_cycle, "inverted"),
    "note_block": partial(_cycle, "note"),
    "bed": beds.use,
    "sign": writing.use_sign,
    "chest": opening.open_chest,
    "shulker_box": opening.open_shulker_box,
    "anvil": partial(opening.open_window, Anvil),
    "barrel": partial(opening.open_window, Barrel),
    "brewing_stand": partial(opening.open_window, BrewingWindow),
    "crafting_table": partial(opening.open_window, CraftingTable),
    "enchanting_table": partial(opening.open_window, EnchantingTable),
    "smithing_table": partial(opening.open_window, SmithingTable),
    "grindstone": partial(opening.open_window, Grindstone),
    "loom": partial(opening.open_window, Loom),
    "stonecutter": partial(opening.open_window, Stonecutter),
}
"""By family: the blocks that take a click, unless the player sneaks with something in a hand."""

MAY_USE_BLOCK: Mapping[str, Callable[[Player, BlockPos, int], bool]] = {
    "composter": composter.use,
    "sweet_berry_bush": crops.pick_berries,
    **dict.fromkeys(hives.HIVES, hives.harvest),
    "fence": leads.tie,
    "flower_pot": reworking.pot,
    "cauldron": reworking.fill_cauldron,
    "respawn_anchor": anchors.use,
}
"""By family: the blocks that take only some clicks, and say whether they did."""

USE_ITEM_ON_BLOCK: Mapping[str, Callable[[Player, m.UseItemOn, int, Stack], None]] = {
    "hoe": crops.till,
    "bone_meal": growth.fertilise,
    "axe": reworking.strip,
    "shovel": reworking.flatten,
    "item_frame": frames.hang,
    "shears": reworking.carve,
    "potion": reworking.wet,
    "minecart": minecarts.place,
    **dict.fromkeys(("flint_and_steel", "fire_charge"), fire.strike),
    "ender_eye": end_portals.insert_eye,
}
"""By family: the items, other than blocks, that act on the block that is clicked."""

USE_ITEM: Mapping[str, Callable[[Player, int, Stack], None]] = {
    **dict.fromkeys(("bucket", "water_bucket", "lava_bucket"), buckets.use),
    "fishing_rod": bobbers.use_rod,
    "glass_bottle": buckets.fill_bottle,
    **dict.fromkeys(("bow", "crossbow"), bows.use),
    **dict.fromkeys(("shield", "potion"), holding.begin),
    "splash_potion": splashes.throw,
    **dict.fromkeys(("ender_pearl", "snowball", "egg", "blue_egg", "brown_egg"), thrown.throw),
    "ender_eye": thrown.throw_eye,
    "firework_rocket": gliding.fire_rocket,
}
"""By name. Any other item is eaten or worn, if it can be."""
