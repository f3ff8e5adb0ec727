"""Which stack a name means. A precious one is used up only by a call that singles it out."""

import hashlib
import re

import attrs

from actors.game import Item, Stack, UnknownName
from actors.game.names import near_matches
from actors.runtime import BodyError, Reason
from actors.world import World
from actors.world.slots import CARRIED, FEET, HEAD, OFF_HAND

_SLOT = re.compile(r"slot[ _]?([0-9]{1,2})")
_OF_NO_USE_PLAIN = ("name_tag", "written_book", "filled_map", "player_head")


@attrs.frozen
class Choice:
    item: Item
    singled: str | None = None
    """The `identity` of the stack that is meant. None means plain ones."""


def identity(stack: Stack) -> str:
    """The same for stacks that differ only in count and wear, also after a restart."""
    levels = sorted(stack.enchantments.items()), sorted(stack.stored_enchantments.items())
    rest = stack.custom if stack.item.max_damage else stack.extra
    described = ascii((stack.name, stack.custom_name, levels, rest))
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def choose(world: World, typed: str, *, by_id: bool = True) -> Choice:
    """For a call's "slot 12", custom name or item id. Raises `UnknownName` or `BodyError`.

    `by_id` lets an id single out the only one that we have, of an item that does not stack.
    """
    bare, carried = typed.strip().casefold(), _reachable(world)
    if numbered := _SLOT.fullmatch(bare):
        if (stack := carried.get(int(numbered[1]))) is None:
            raise BodyError(
                f"{bare} holds nothing", reason=Reason.NO_ITEM, hint="check the inventory"
            )
        return Choice(stack.item, identity(stack))
    try:
        item = world.game.items.named(typed)
    except UnknownName:
        for stack in carried.values():
            if stack.custom_name and stack.custom_name.strip().casefold() == bare:
                return Choice(stack.item, identity(stack))
        raise
    kinds = {identity(s): s for s in carried.values() if s.item is item}
    if by_id and len(kinds) == 1 and (item.stack_size == 1 or item.name in _OF_NO_USE_PLAIN):
        [(only, stack)] = kinds.items()
        return Choice(item, only if stack.is_precious else None)
    return Choice(item)


def slots_of(world: World, item: Item, singled: str | None = None) -> list[int]:
    """Those that may be used up: the held one first, then the easiest to reach."""
    return [
        slot
        for slot, stack in _reachable(world).items()
        if stack.item is item and (identity(stack) == singled if singled else not stack.is_precious)
    ]


def slot_of(world: World, item: Item, singled: str | None = None) -> int:
    """The first of `slots_of`. Raises `BodyError` if there is none."""
    if found := slots_of(world, item, singled):
        return found[0]
    raise lacking(world, item.name)


def slot_to_hold(world: World, item: Item, singled: str | None = None) -> int:
    """As `slot_of`, for wearing or wielding, which any stack will do for."""
    alike = {slot: stack for slot, stack in _reachable(world).items() if stack.item is item}
    if singled or not alike:
        return slot_of(world, item, singled)

    def reluctance(slot: int) -> bool:
        return alike[slot].is_about_to_break if item.max_damage else alike[slot].is_precious

    return min(alike, key=reluctance)


def lacking(world: World, name: str) -> BodyError:
    kept = [slot for slot, s in _reachable(world).items() if s.name == name and s.is_precious]
    if kept:
        return BodyError(
            f"the {name} in slot {kept[0]} is named, enchanted or custom, and we have no plain one",
            reason=Reason.NO_ITEM,
            hint=f'get a plain one, or single it out as "slot {kept[0]}" or by its own name',
        )
    near = near_matches(name, world.slots.all_carried())
    instead = f" (we have {', '.join(near)})" if near else ""
    return BodyError(
        f"there is no {name} in the inventory{instead}",
        reason=Reason.NO_ITEM,
        hint="check the inventory; craft or obtain it",
    )


def check_may_wear_down(world: World, stack: Stack | None) -> None:
    if stack and stack.is_about_to_break and not world.vitals.creative:
        raise BodyError(
            f"the {stack.name} has {stack.item.max_damage - stack.damage} uses left, "
            "and is too valuable to break",
            reason=Reason.NO_TOOL,
            hint="repair it at an anvil, or use another",
        )


def _reachable(world: World) -> dict[int, Stack]:
    slots = world.slots
    return dict(slots.stacks((slots.held_slot, *CARRIED, OFF_HAND, *range(HEAD, FEET + 1))))
