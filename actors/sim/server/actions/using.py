"""The other mouse button: on a block, on an entity, or on nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.sim.server.actions import beds, buckets, holding, placing, protection
from actors.sim.server.blocks import chests, support
from actors.sim.server.config import Behaviour
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import ARMOUR, OFF_HAND, worn_slot
from actors.sim.server.records import Rule
from actors.sim.server.windows import opening

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

STONE_BUTTON_TICKS, WOODEN_BUTTON_TICKS = 20, 30
_CURSOR_LIMIT = 1.0000001  # from the centre of the cell
_HINGED = ("_door", "_trapdoor", "_fence_gate")
_TAKE_THE_CLICK = (
    *("chest", "barrel", "shulker_box", "hopper", "dispenser", "dropper", "crafter"),
    *("crafting_table", "cartography_table", "smithing_table", "enchanting_table", "loom"),
    *("furnace", "smoker", "brewing_stand", "anvil", "grindstone", "stonecutter", "beacon"),
    *("repeater", "comparator", "note_block", "daylight_detector"),
)
"""Endings of the names of blocks that a click uses, unless the player sneaks."""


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
    world, cell = player.level.world, message.position
    clicked = world.blocks.of_state(world.get(cell))
    slot = OFF_HAND if message.off_hand else player.inventory.held_slot
    bypasses = player.sneaking and (player.held or player.slots[OFF_HAND])
    if not (bypasses or message.off_hand):
        if clicked.name.endswith(_HINGED) and not clicked.name.startswith("iron_"):
            _swing(player, cell)
            return
        if clicked.name.endswith(("lever", "_button")):
            _switch(player, cell)
            return
        if clicked.name.endswith("_bed"):
            beds.use(player, cell)
            return
        if clicked.name.endswith(_TAKE_THE_CLICK):
            opening.open_block(player, cell)
            return
    if (stack := player.slots[slot]) and stack.item.block:
        if clicked.air or clicked.liquid:  # Vanilla goes along with it.
            player.violate(Rule.PLACE, f"clicked {clicked.name} at {cell}", m.UseItemOn)
        logged = len(player.server.block_log)
        placing.place(player, message, slot, stack, world.blocks.named(stack.item.block))
        for change in player.server.block_log[logged:]:
            if chests.is_chest(world.name(change.pos)):
                chests.join(world, change.pos, message.face, player.sneaking)
    elif stack:
        player.level.crops.use_on(player, message, slot, stack)


def _swing(player: Player, cell: BlockPos) -> None:
    world = player.level.world
    state = world.get(cell)
    side = support.other_half(world.game, state)
    opened = "true" if world.blocks.properties(state)["open"] == "false" else "false"
    for part in (cell,) if side is None else (cell, cell.beside(side)):
        if world.name(part) == world.name(cell):
            player.change_block(part, world.blocks.with_properties(world.get(part), open=opened))


def _switch(player: Player, cell: BlockPos) -> None:
    """A button springs back by itself. Neither it nor a lever powers anything."""
    server, world = player.server, player.level.world
    name, state = world.name(cell), world.get(cell)
    off, on = (world.blocks.with_properties(state, powered=value) for value in ("false", "true"))

    def release() -> None:
        if world.get(cell) == on:
            world.set(cell, off)

    if name == "lever":
        player.change_block(cell, off if state == on else on)
    elif state == off:
        player.change_block(cell, on)
        server.schedule(STONE_BUTTON_TICKS if "stone" in name else WOODEN_BUTTON_TICKS, release)


def use_on_entity(player: Player, message: m.Interact | m.InteractAt) -> None:
    """No mob here responds to it. Vanilla takes the packet's word for whether we sneak."""
    if not player.may_act(message):
        return
    player.sneaking = message.sneaking
    if message.entity_id == player.id:
        player.violate(Rule.ATTACK, "right-clicked itself")
        if player.follows(Behaviour.KICKS_FOR_NONSENSE):
            player.kick("Cannot interact with self!")


def use_item(player: Player, message: m.UseItem) -> None:
    if not player.may_act(message):
        return
    player.acknowledge(message.sequence)
    slots, hand = player.slots, OFF_HAND if message.off_hand else player.inventory.held_slot
    stack = slots[hand]
    if stack is None or player.spectator:
        return
    if message.yaw or message.pitch:  # Versions that do not send them read as nothing.
        player.turn(message.yaw, message.pitch)
    if stack.name in buckets.BUCKETS:
        buckets.use(player, hand, stack)
    holding.begin(player, hand, stack.item)
    worn = None if stack.item.block else worn_slot(stack)
    if worn is not None and worn in ARMOUR and not enchantment_level(slots[worn], "binding_curse"):
        slots[worn], slots[hand] = stack, slots[worn] or (stack if player.creative else None)
