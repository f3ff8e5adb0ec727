"""An item made to order: with enchantments, a trim or a banner's layers.

In a plan it is a name like any other, such as "iron_helmet[protection 2, gold coast]".
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import attrs

from actors.body.body import Body
from actors.game import GameData, Stack, banners
from actors.game.brewing import FORMS
from actors.game.dyes import COLOURS
from actors.game.names import canonical, resolve
from actors.inventory.actor import PART_SLOTS, TakeOff
from actors.obtain.enchantments import why_impossible, why_no_table_gives
from actors.planning import marked, unmarked
from actors.runtime import BodyError, Reason
from actors.world import World
from actors.world.slots import CARRIED, CHEST, FEET, HEAD, LEGS, OFF_HAND

TRIM_TEMPLATE = "_armor_trim_smithing_template"
BOOK = "enchanted_book"
_FORM = re.compile(r"[\w: ]+\[[^\[\]]*\]")
_LEVEL = re.compile(r"(.+?)(?:[ _=:]+(\d{1,3}|i{1,3}|iv|v))?")
_ROMAN = ("i", "ii", "iii", "iv", "v")
_WORN = (HEAD, CHEST, LEGS, FEET)

Pair = tuple[str, str]


@attrs.frozen
class Order:
    item: str
    enchantments: dict[str, int] = attrs.Factory(dict)
    """At least these."""
    trim: Pair | None = None
    layers: tuple[Pair, ...] = ()

    @classmethod
    def of(cls, stack: Stack) -> "Order":
        return cls(stack.name, dict(stack.all_enchantments), stack.trim, stack.layers)

    @classmethod
    def named(cls, name: str) -> "Order":
        """The reverse of `name`."""
        item, marks = unmarked(name)
        parts = [part.partition(" ")[::2] for part in marks.split(", ") if part]
        levels = {first: int(last or 1) for first, last in parts if (last or "1").isdigit()}
        pairs = tuple(part for part in parts if part[0] not in levels)
        if item.endswith("_banner"):
            return cls(item, levels, layers=pairs)
        return cls(item, levels, pairs[0] if pairs else None)

    @property
    def name(self) -> str:
        levels = (f"{name} {n}".removesuffix(" 1") for name, n in sorted(self.enchantments.items()))
        marks = [*levels, *map(" ".join, filter(None, (self.trim, *self.layers)))]
        return marked(self.item, ", ".join(marks)) if marks else self.item

    @property
    def before(self) -> "Order":
        """What its last step starts from."""
        if self.layers:
            return attrs.evolve(self, layers=self.layers[:-1])
        if self.trim:
            return attrs.evolve(self, trim=None)
        return Order("book" if self.item == BOOK else self.item)

    @property
    def is_plain(self) -> bool:
        return not (self.enchantments or self.trim or self.layers)

    def is_met_by(self, stack: Stack) -> bool:
        if self.is_plain:
            return stack.name == self.item and not stack.is_precious
        has = stack.all_enchantments
        return (
            stack.name == self.item
            and not stack.is_about_to_break
            and all(has.get(name, 0) >= level for name, level in self.enchantments.items())
            and self.trim in (None, stack.trim)
            and self.layers in ((), stack.layers)
        )


def is_order(name: str) -> bool:
    """A potion's brew is written alike, but takes no order: see `methods.brew`."""
    return bool(_FORM.fullmatch(name)) and unmarked(name)[0] not in FORMS


def meant(game: GameData, typed: str) -> Order:
    """Raises `UnknownName`, or `BodyError` for what cannot be made."""
    name, marks = unmarked(typed)
    order = Order(game.items.named(name.strip()).name)
    for mark in marks.lower().split(","):
        order = _with(game, order, mark.strip())
    order = attrs.evolve(order, item=BOOK) if order.item == "book" else order
    why = why_impossible(order.enchantments)
    if order.item != BOOK:  # A librarian may sell any book.
        why = why or why_no_table_gives(order.item, order.enchantments)
    if len(order.layers) > banners.MOST_LAYERS:
        why = f"a loom weaves up to {banners.MOST_LAYERS} layers"
    if why:
        raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint="ask for less, or for a book")
    return order


def _with(game: GameData, order: Order, mark: str) -> Order:
    words = canonical(mark).removesuffix("_trim")
    if order.item.endswith("_banner"):
        colour = next((each for each in COLOURS if words.startswith(f"{each}_")), None)
        if colour is None:
            why = 'a layer is a colour and a pattern, such as "red border"'
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        known = banners.patterns(game.items)
        pattern = resolve(words.removeprefix(f"{colour}_"), known, "banner pattern")
        return attrs.evolve(order, layers=(*order.layers, (colour, pattern)))
    material, _, pattern = words.rpartition("_")
    if pattern + TRIM_TEMPLATE in game.items:
        if order.trim or order.item not in game.item_tags["trimmable_armor"]:
            raise BodyError("only armour takes a trim, and only one", reason=Reason.BAD_ARGUMENT)
        material = resolve(material.partition("_")[0], trim_materials(game), "trim material")
        return attrs.evolve(order, trim=(material, pattern))
    said = _LEVEL.fullmatch(mark)
    name, number = (said[1], said[2] or "1") if said else (mark, "1")
    level = _ROMAN.index(number) + 1 if number in _ROMAN else max(int(number), 1)
    name = resolve(name, game.enchantments, "enchantment")
    return attrs.evolve(order, enchantments=order.enchantments | {name: level})


def trim_materials(game: GameData) -> dict[str, str]:
    """The item for each."""
    return {item.partition("_")[0]: item for item in sorted(game.item_tags["trim_materials"])}


def stages(names: Iterable[str]) -> Iterator[Order]:
    """The orders among these, each followed by those that it is made from."""
    for order in map(Order.named, filter(is_order, names)):
        while not order.is_plain:
            yield order
            order = order.before


def own_stacks(world: World) -> list[Stack]:
    """Carried, then worn."""
    stacks = world.slots.stacks((*CARRIED, OFF_HAND, *_WORN))
    return [s for slot, s in stacks if slot in _WORN or not world.slots.is_only_anothers(s)]


def totals(world: World, names: Iterable[str]) -> dict[str, int]:
    """Of each stage of these orders. A stack counts once, as the furthest that it has reached."""
    counts = dict[str, int]()
    for name in filter(is_order, names):
        left = own_stacks(world)
        for stage in stages([name]):
            counts[stage.name] = sum(stack.count for stack in left if stage.is_met_by(stack))
            left = [stack for stack in left if not stage.is_met_by(stack)]
    return counts


def filled(world: World, names: Iterable[str]) -> Counter[str]:
    """What meets the orders among these, named by all that it has."""
    asked, found = [*map(Order.named, filter(is_order, names))], Counter[str]()
    for stack in own_stacks(world):
        if any(order.is_met_by(stack) for order in asked):
            found[Order.of(stack).name] += stack.count
    return found


def to_plan_for(world: World, item: str, usable: int) -> int:
    """How many a way must ask for to have one that it can use, if we own only `usable` such.

    A plan counts precious tools, and worn armour, under their plain names.
    """
    owned = [stack for stack in own_stacks(world) if stack.name == item]
    if usable or not owned:
        return 1
    if owned[0].item.is_tool:
        return 1 + world.slots.totals()[item]
    return 1 if world.slots.all_carried()[item] else 1 + len(owned)


async def unworn(body: Body, stacks: Iterable[Stack]) -> Stack:
    """The first of these, taken off if we wear it. Raises `BodyError` if there is none."""
    slots, inventory = body.world.slots, body.inventory
    if (stack := next(iter(stacks), None)) is None:
        raise BodyError("the item to work on is gone", reason=Reason.NO_ITEM)
    if all(carried != stack for _, carried in slots.stacks()):
        part = next(part for part, slot in PART_SLOTS.items() if slots[slot] == stack)
        await inventory.ask(TakeOff(part, body.lease))
        inventory.dressed_on_request.discard(part)  # The habit may put it back on.
    return stack
