"""Kinds of item, and stacks of them."""

import copy
import functools
import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

import attrs

from actors.game.components import Book, Components, Effect, Modifier, Tool, ToolRule
from actors.game.names import resolve
from actors.game.numbering import Numbers, merged

_VALUABLE = ("diamond_", "netherite_", "trident", "mace")
_ARMOUR = {"helmet": "head", "chestplate": "chest", "leggings": "legs", "boots": "feet"}
_SPARE_USES, _SPARE_SHIELD_USES = 4, 50
"""One use may cost two, and its news come after the next. A shield loses what it blocks."""
_DRINKS = ("potion", "milk_bucket", "ominous_bottle")
_WORN_ON = ("head", "chest", "legs", "feet", "offhand")
LARGEST_STACK = 99
_SLOWEST_SWINGS = 0.1
_NO_COMPONENTS = Components()


def _rules(rows: Iterable[ToolRule | dict[str, Any]]) -> tuple[ToolRule, ...]:
    return tuple(row if isinstance(row, ToolRule) else ToolRule(**row) for row in rows)


@attrs.frozen
class Item:
    """A kind, with its defaults. Of an actual stack, ask `Stack.traits` instead."""

    name: str
    id: int
    stack_size: int = attrs.field(default=64, eq=False)
    """Like `nutrition`, it is corrected for a mod's item, which stays the same kind."""
    max_damage: int = 0
    block: str | None = None
    """The block that it places."""
    worn_on: str | None = None
    """head, chest, legs, feet or offhand."""
    tool: tuple[ToolRule, ...] = attrs.field(factory=list, converter=_rules)
    breaks_in_creative: bool = True
    nutrition: int = attrs.field(default=0, eq=False)
    saturation: float = 0.0
    always_edible: bool = False
    attack_damage: float = 1.0
    """Of a player who holds it."""
    attack_speed: float = 4.0
    """Full-strength swings a second."""
    armour: float = 0.0
    toughness: float = 0.0
    default_speed: float = 1.0
    """Of digging a block for which `tool` gives none."""
    consumable: bool | None = None
    """None leaves it to `is_consumed`."""
    eat_seconds: float = 1.6
    modded: bool = False
    """We have no facts about it, so the other fields are cautious guesses."""

    @property
    def is_gear(self) -> bool:
        """A tool, weapon or piece of armour."""
        return self.max_damage > 0 or self.is_tool

    @property
    def is_tool(self) -> bool:
        return bool(self.tool) or self.default_speed != 1.0

    @property
    def is_consumed(self) -> bool:
        """By holding the use key: food and drink, unless a component says otherwise."""
        if self.consumable is None:
            return self.nutrition > 0 or self.name in _DRINKS
        return self.consumable

    @property
    def is_food(self) -> bool:
        return self.nutrition > 0 and self.is_consumed


@attrs.frozen
class Stack:
    """Some of one item. An empty slot is None, never a stack of zero."""

    item: Item
    count: int = 1
    damage: int = 0
    enchantments: Mapping[str, int] = attrs.Factory(dict)
    custom_name: str | None = None
    extra: Any = attrs.field(default=None, repr=False)
    """The components or NBT as the server sent them, for `protocol` to send back.

    None on a stack made here: `protocol` then writes the other fields. Otherwise it writes changes
    only to the damage, enchantments, custom name and repair cost.
    """
    stored_enchantments: Mapping[str, int] = attrs.field(factory=dict, kw_only=True)
    """Those that a book holds for an anvil. They do not act on the book."""
    repair_cost: int = attrs.field(default=0, kw_only=True)
    """Levels that earlier work adds to its next use in an anvil."""
    custom: bool = attrs.field(default=False, kw_only=True, eq=False)
    """`extra` has what a new one would lack: lore, a model, a plugin's data, things inside."""
    marked: bool = attrs.field(default=False, kw_only=True, eq=False)
    """It is `custom` for more than its name and contents, which are all that a placed box keeps."""
    unread: bool = attrs.field(default=False, kw_only=True)
    """It has a component that we cannot read, and perhaps others after that."""
    item_name: str | None = attrs.field(default=None, kw_only=True)
    """A name that a server gave it, and that no anvil removes."""
    lore: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    potion: str | None = attrs.field(default=None, kw_only=True)
    """The brew, such as "strong_healing"."""
    effects: tuple[Effect, ...] = attrs.field(default=(), kw_only=True)
    """Those that a potion has besides its brew's."""
    contents: "tuple[Stack | None, ...]" = attrs.field(default=(), kw_only=True)
    """Of a shulker box, by slot and perhaps without the last empty ones, or of a bundle."""
    charged: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    """The items that a crossbow is loaded with."""
    stars: int = attrs.field(default=0, kw_only=True)
    """Of a rocket. With any, it explodes."""
    book: Book | None = attrs.field(default=None, kw_only=True)
    trim: tuple[str, str] | None = attrs.field(default=None, kw_only=True)
    """Of armour: the material and the pattern, such as ("gold", "coast")."""
    layers: tuple[tuple[str, str], ...] = attrs.field(default=(), kw_only=True)
    """Of a banner, the lowest first: each a colour and a pattern, such as ("red", "border")."""
    components: Components = attrs.field(default=_NO_COMPONENTS, kw_only=True)

    @property
    def name(self) -> str:
        return self.item.name

    @property
    def shown_name(self) -> str | None:
        """What a player reads in place of the item's usual name. Somebody else wrote it."""
        return self.custom_name or (self.book and self.book.title) or self.item_name or None

    @property
    def all_enchantments(self) -> Mapping[str, int]:
        """Those that act on it, or that it holds as a book."""
        return {**self.enchantments, **self.stored_enchantments}

    @property
    def traits(self) -> Item:
        """`item` with this stack's components in place of its defaults."""
        plain = self.components is _NO_COMPONENTS
        # The cache would take a mod's item for the same one before it was corrected.
        override = _overridden.__wrapped__ if self.item.modded else _overridden
        return self.item if plain else override(self.item, self.components)

    @property
    def is_gear(self) -> bool:
        """A tool, weapon or piece of armour, even one that never wears out."""
        return self.item.is_gear or self.traits.is_gear

    @property
    def is_box(self) -> bool:
        """A shulker box, of any colour."""
        return self.name.endswith("shulker_box")

    @property
    def is_precious(self) -> bool:
        """Another of its name would not replace it. Wear does not make it so."""
        marks = self.enchantments, self.stored_enchantments, self.custom_name, self.custom
        return any(marks)

    @property
    def is_about_to_break(self) -> bool:
        """Of a tool or weapon that is too valuable to be worn out."""
        valuable = self.is_precious or self.name.startswith(_VALUABLE)
        spare = _SPARE_SHIELD_USES if self.name == "shield" else _SPARE_USES
        parts = self.components
        spare = max(spare, 2 * (parts.weapon or 0), 2 * (parts.tool.wear if parts.tool else 0))
        return valuable and 0 < self.traits.max_damage <= self.damage + spare

    def with_count(self, count: int) -> "Stack | None":
        return attrs.evolve(self, count=count) if count > 0 else None

    def stacks_with(self, other: "Stack") -> bool:
        return self.with_count(1) == other.with_count(1)


@functools.lru_cache(maxsize=256)
def _overridden(item: Item, parts: Components) -> Item:
    changes: dict[str, Any] = {}
    if parts.max_stack_size is not None or "max_stack_size" in parts.removed:
        changes["stack_size"] = min(max(parts.max_stack_size or 1, 1), LARGEST_STACK)
    if parts.unbreakable or "max_damage" in parts.removed or "damage" in parts.removed:
        changes["max_damage"] = 0
    elif parts.max_damage is not None:
        changes["max_damage"] = max(parts.max_damage, 0)
    if tool := parts.tool or (Tool() if "tool" in parts.removed else None):
        changes |= {"tool": tool.rules, "default_speed": tool.default_speed}
        changes["breaks_in_creative"] = tool.breaks_in_creative
    if food := parts.food:
        changes |= attrs.asdict(food) | {"consumable": item.is_consumed}
    elif "food" in parts.removed:
        changes |= {"nutrition": 0, "saturation": 0.0}
    if parts.consumable:
        changes |= {"consumable": True, "eat_seconds": parts.consumable.seconds}
    elif "consumable" in parts.removed:
        changes["consumable"] = False
    if parts.equippable or "equippable" in parts.removed:
        changes["worn_on"] = parts.equippable if parts.equippable in _WORN_ON else None
    worn_on = changes.get("worn_on", item.worn_on)
    if parts.attribute_modifiers is not None or "attribute_modifiers" in parts.removed:
        changes |= _attributes(parts.attribute_modifiers or (), worn_on)
    elif worn_on != item.worn_on:  # Its own modifiers count only where it is usually worn.
        changes |= {"armour": 0.0, "toughness": 0.0}
    return attrs.evolve(item, **changes) if changes else item


def _attributes(modifiers: tuple[Modifier, ...], worn_on: str | None) -> dict[str, float]:
    def value(attribute: str, base: float, slots: tuple[str | None, ...]) -> float:
        ours = [m for m in modifiers if m.attribute == attribute and m.slot in ("any", *slots)]
        added, shares, factors = ([m.amount for m in ours if m.operation == n] for n in range(3))
        total = (base + sum(added)) * (1 + sum(shares)) * math.prod(1 + f for f in factors)
        return max(total, 0.0) if math.isfinite(total) else base

    held, worn = ("mainhand", "hand"), (worn_on, "hand" if worn_on == "offhand" else "armor")
    return {
        "attack_damage": value("attack_damage", 1.0, held),
        "attack_speed": max(value("attack_speed", 4.0, held), _SLOWEST_SWINGS),
        "armour": value("armor", 0.0, worn),
        "toughness": value("armor_toughness", 0.0, worn),
    }


class Items:
    """Every item of one version."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self.all = [Item(id=index, **row) for index, row in enumerate(rows)]
        self.by_name: Mapping[str, Item] = {item.name: item for item in self.all}
        self._by_id = dict(enumerate(self.all))

    def renumbered(self, sent: Numbers, blocks: Container[str]) -> "Items":
        """With a modded server's ids and items. One that is named as a block places that."""
        twin, numbers = copy.copy(self), merged({item.name: item.id for item in self}, sent)
        twin.all = [
            item
            if (number := numbers.get(item.name, -1)) == item.id
            else attrs.evolve(item, id=number)
            for item in self
        ] + [
            _modded(name, number, name if name in blocks else None)
            for name, number in numbers.items()
            if name not in self
        ]
        twin.by_name = {item.name: item for item in twin.all}
        twin._by_id = {item.id: item for item in twin.all if item.id >= 0}
        return twin

    def __contains__(self, name: object) -> bool:
        return name in self.by_name

    def __iter__(self) -> Iterator[Item]:
        return iter(self.all)

    def named(self, typed: str) -> Item:
        """Raises `UnknownName` with near matches."""
        if nameless := re.fullmatch(r"unknown:(\d{1,10})", typed):
            return self.of_id(int(nameless[1]))
        return self.by_name.get(typed) or self.by_name[resolve(typed, self.by_name, "item")]

    def of_id(self, item_id: int) -> Item:
        """An id that nobody has named gives an item such as "unknown:1400"."""
        return self._by_id.get(item_id) or _modded(f"unknown:{item_id}", item_id)


def _modded(name: str, number: int, block: str | None = None) -> Item:
    worn_on = _ARMOUR.get(re.split("[_:]", name)[-1])
    return Item(name, number, stack_size=1, block=block, worn_on=worn_on, modded=True)
