"""/item replace, after Pumpkin's `commands/item.rs` and the language file."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from actors.game import BlockPos, Stack
from actors.sim.server.commands.arguments import Arguments, CommandError, title_of
from actors.sim.server.player import inventory as own

_CONTAINER = MappingProxyType({f"container.{index}": index for index in range(54)})
_PLAYER: Mapping[str, int] = MappingProxyType(
    {
        **{f"container.{index}": slot for index, slot in enumerate((*own.HOTBAR, *own.MAIN))},
        **{f"hotbar.{index}": slot for index, slot in enumerate(own.HOTBAR)},
        **{f"inventory.{index}": slot for index, slot in enumerate(own.MAIN)},
        **{f"armor.{place}": slot for place, slot in own.WORN_SLOTS if slot in own.ARMOUR},
        "weapon.offhand": own.OFF_HAND,
    }
)


class _Slot(NamedTuple):
    among: own.Slots
    number: int
    owner: BlockPos | str


def replace(arguments: Arguments) -> None:
    arguments.choice(("replace",))
    target = _slot(arguments, "target")
    if arguments.choice(("with", "from")) == "from":
        source = _slot(arguments, "source")
        stack = source.among[source.number]
    else:
        item = arguments.item()
        count = arguments.integer(1, item.stack_size) if arguments.left else 1
        stack = None if item.name == "air" else Stack(item, count)
    arguments.end()
    target.among[target.number] = stack
    shown = f"[{title_of(stack.name if stack else 'air')}]"
    if isinstance(target.owner, str):
        arguments.player.tell("commands.item.entity.set.success.single", target.owner, shown)
    else:
        arguments.level.containers.put(target.owner, list(target.among))  # It wakes a furnace.
        arguments.player.tell("commands.item.block.set.success", *target.owner, shown)


def _slot(arguments: Arguments, role: str) -> _Slot:
    owner: BlockPos | str
    names: Mapping[str, int]
    if arguments.choice(("block", "entity")) == "block":
        owner, names = arguments.cell(), _CONTAINER
        try:
            slots = arguments.level.containers.slots(owner)
        except ValueError:
            raise CommandError(f"commands.item.{role}.not_a_container", *owner) from None
    else:
        player, *others = arguments.players()
        if others:
            raise CommandError("argument.player.toomany")
        owner, slots = player.name, player.slots
        names = {
            **_PLAYER,
            **dict.fromkeys(("weapon", "weapon.mainhand"), player.inventory.held_slot),
        }
    name = arguments.word()
    if name not in names or names[name] >= len(slots):
        raise CommandError(f"commands.item.{role}.no_such_slot", name)
    return _Slot(slots, names[name], owner)
