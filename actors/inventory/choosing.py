"""Which stack a name means. A precious one is used up only by a call that singles it out."""

import hashlib
import re

import attrs

from actors.game import Item, Stack, UnknownName
from actors.game.components import POTIONS
from actors.game.groups import items_meant
from actors.game.names import NEAR_MATCHES, near_matches
from actors.runtime import BodyError, Reason
from actors.world import World
from actors.world.slots import CARRIED, FEET, HEAD, OFF_HAND

_SLOT = re.compile(r"slot[ _]?([0-9]{1,2})")
_ANY_FORM = frozenset({"potion", "of", "tipped", "bottle"})
_OF_NO_USE_PLAIN = ("name_tag", "written_book", "filled_map", "player_head")
_SPENT_IN_THE_AIR = re.compile(
    r"(.*_)?(egg|bottle|bucket|potion|boat|raft)|snowball|ender_pearl|ender_eye|wind_charge"
    r"|firework_rocket|map|lily_pad|frogspawn"
)
"""By a use with no target, besides what is eaten."""


@attrs.frozen
class Choice:
    item: Item
    singled: str | None = None
    """The `identity` of the stack that is meant. None means plain ones."""


def identity(stack: Stack) -> str:
    """The same for stacks that differ only in count and wear, also after a restart."""
    levels = sorted(stack.enchantments.items()), sorted(stack.stored_enchantments.items())
    rest = stack.custom if stack.is_gear else stack.extra
    described = ascii((stack.name, stack.custom_name, levels, rest))
    if stack.is_gear and (stack.item_name or stack.traits != stack.item):
        described += ascii((stack.item_name, stack.components))
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def choose(world: World, typed: str, *, by_id: bool = True, to_use: bool = False) -> Choice:
    """For a call's "slot 12", item id, or what `is_called`. Raises `UnknownName` or `BodyError`.

    `by_id` lets an id single out the only one that we have, of an item that does not stack.
    `to_use` extends that to one which a use in the air does not spend, such as a lobby's compass.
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
        if called := [stack for stack in carried.values() if is_called(stack, typed)]:
            best = min(called, key=lambda stack: len(stack.potion or ""))
            return Choice(best.item, identity(best))
        if is_brew(typed):
            raise lacking(world, "_".join(_words(typed))) from None
        item = _only_one(world, typed)
    kinds = {identity(s): s for s in carried.values() if s.item == item}
    if by_id and len(kinds) == 1:
        [(only, stack)] = kinds.items()
        single = stack.traits.stack_size == 1 or stack.is_gear or item.name in _OF_NO_USE_PLAIN
        single = single or (to_use and not _may_be_spent(stack))
        return Choice(item, only if single and stack.is_precious else None)
    return Choice(item)


def _only_one(world: World, typed: str) -> Item:
    """Of a group, the one kind that we carry. Raises `UnknownName` or `BodyError`."""
    meant, carried = items_meant(world.game, typed), {s.name for s in _reachable(world).values()}
    first, *others = [name for name in meant if name in carried] or meant
    if others:
        raise UnknownName("item", typed, (first, *others)[:NEAR_MATCHES])
    return world.game.items.named(first)


def _may_be_spent(stack: Stack) -> bool:
    thrown = _SPENT_IN_THE_AIR.fullmatch(stack.name)
    return bool(thrown) or stack.traits.is_consumed or stack.item.modded


def is_called(stack: Stack, typed: str) -> bool:
    """By the name that it shows, or by its brew: "healing", "splash potion of strong healing".

    A brew also means its long and strong kinds, but a drink is never what is thrown.
    """
    if stack.shown_name and stack.shown_name.casefold().split() == typed.casefold().split():
        return True
    if stack.potion is None or not is_brew(typed):
        return False
    said, brew = set(_words(typed)), set(stack.potion.split("_"))
    form = set(stack.name.split("_")) - _ANY_FORM
    return said - _ANY_FORM in (brew | form, (brew - {"long", "strong"}) | form)


def is_brew(typed: str) -> bool:
    said = set(_words(typed)) - _ANY_FORM - {"splash", "lingering", "arrow"}
    return any(said == set(brew.split("_")) for brew in POTIONS)


def _words(typed: str) -> list[str]:
    return typed.casefold().removeprefix("minecraft:").replace("_", " ").split()


def slots_of(world: World, item: Item, singled: str | None = None) -> list[int]:
    """Those that may be used up: the held one first, then the easiest to reach."""
    return [
        slot
        for slot, stack in _reachable(world).items()
        if stack.item == item and (identity(stack) == singled if singled else not stack.is_precious)
    ]


def slot_of(world: World, item: Item, singled: str | None = None) -> int:
    """The first of `slots_of`. Raises `BodyError` if there is none."""
    if found := slots_of(world, item, singled):
        return found[0]
    raise lacking(world, item.name)


def slot_to_hold(world: World, item: Item, singled: str | None = None) -> int:
    """As `slot_of`, for wearing or wielding, which any stack will do for."""
    alike = {slot: stack for slot, stack in _reachable(world).items() if stack.item == item}
    if singled or not alike:
        return slot_of(world, item, singled)

    def reluctance(slot: int) -> bool:
        return alike[slot].is_about_to_break if alike[slot].is_gear else alike[slot].is_precious

    return min(alike, key=reluctance)


def lacking(world: World, name: str) -> BodyError:
    kept = [slot for slot, s in _reachable(world).items() if s.name == name and s.is_precious]
    if kept:
        return BodyError(
            f"the {name} in slot {kept[0]} is named, enchanted or custom, and we have no plain one",
            reason=Reason.NO_ITEM,
            hint=f'get a plain one, or single it out as "slot {kept[0]}" or by its own name',
        )
    if world.slots.own.unread:
        return BodyError(
            f"we see no {name}, but the server sent slots of the inventory that we cannot read",
            reason=Reason.NO_ITEM,
            hint="check the inventory; a mod's item may hide the slots after it",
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
            f"the {stack.name} has {stack.traits.max_damage - stack.damage} uses left, "
            "and is too valuable to break",
            reason=Reason.NO_TOOL,
            hint="repair it at an anvil, or use another",
        )


def _reachable(world: World) -> dict[int, Stack]:
    slots = world.slots
    return dict(slots.stacks((slots.held_slot, *CARRIED, OFF_HAND, *range(HEAD, FEET + 1))))
