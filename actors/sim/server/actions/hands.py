"""Changes to the inventory that are not clicks: the hotbar, the keys and creative slots."""

from actors.protocol import messages as m
from actors.sim.server.config import Behaviour
from actors.sim.server.entities import items
from actors.sim.server.player import components
from actors.sim.server.player.inventory import HOTBAR, OFF_HAND, RESULT, SIZE, fewer
from actors.sim.server.player.player import Player
from actors.sim.server.records import Rule


def select(player: Player, message: m.SelectHotbar) -> None:
    if 0 <= message.index < len(HOTBAR):
        player.inventory.hotbar_index = message.index
        if player.using and player.using.slot not in (OFF_HAND, player.inventory.held_slot):
            player.using = None
    else:
        player.violate(Rule.CLICK, f"the hotbar has no slot {message.index}")
        if player.follows(Behaviour.KICKS_FOR_NONSENSE):
            player.kick("Invalid hotbar selection (Hacking?)")


def swap(player: Player) -> None:
    if not player.spectator:
        slots, held = player.slots, player.inventory.held_slot
        slots[held], slots[OFF_HAND] = slots[OFF_HAND], slots[held]
        player.using = None


def drop_held(player: Player, whole_stack: bool) -> None:
    """Vanilla takes it that the client has already removed the items, and says nothing."""
    inventory, stack = player.inventory, player.held
    if stack is None or player.spectator:
        return
    count = stack.count if whole_stack else 1
    slot = inventory.held_slot
    inventory.slots[slot] = fewer(stack, count)
    player.window.assume_known(slot)
    items.toss_all(player, filter(None, [stack.with_count(count)]))


def set_creative_slot(player: Player, message: m.CreativeSlot) -> None:
    """A negative slot throws the stack. Vanilla does not echo what it accepts."""
    slot, stack = message.slot, message.stack
    if not player.creative:
        player.violate(Rule.CLICK, "set a slot outside creative mode")
    elif stack and stack.name == "unknown":
        player.connection.reject(f"no item has the id {stack.item.id}")
    elif stack and stack.count > components.stack_limit(stack):
        player.violate(Rule.CLICK, f"{stack.count} {stack.name} do not make one stack")
    elif slot < 0:
        items.toss_all(player, filter(None, [stack]))
    elif RESULT < slot < SIZE:
        player.slots[slot] = player.own_window.believed[slot] = stack
    else:
        player.violate(Rule.CLICK, f"slot {slot} cannot be set")
