"""Kinds of item, and stacks of them."""

import copy
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

import attrs

from actors.game.names import resolve
from actors.game.numbering import Numbers, merged

_VALUABLE = ("diamond_", "netherite_", "trident", "mace")
_SPARE_USES, _SPARE_SHIELD_USES = 4, 50
"""One use may cost two, and its news come after the next. A shield loses what it blocks."""


@attrs.frozen
class ToolRule:
    """For a block in `blocks` (a name or "#tag"), the first rule to give a value decides it."""

    blocks: str
    speed: float | None = None
    correct_for_drops: bool | None = None


def _rules(rows: Iterable[ToolRule | dict[str, Any]]) -> tuple[ToolRule, ...]:
    return tuple(row if isinstance(row, ToolRule) else ToolRule(**row) for row in rows)


@attrs.frozen
class Item:
    name: str
    id: int
    stack_size: int = 64
    max_damage: int = 0
    block: str | None = None
    """The block that it places."""
    worn_on: str | None = None
    """head, chest, legs, feet or offhand."""
    tool: tuple[ToolRule, ...] = attrs.field(factory=list, converter=_rules)
    breaks_in_creative: bool = True
    nutrition: int = 0
    saturation: float = 0.0
    always_edible: bool = False
    attack_damage: float = 1.0
    """Of a player who holds it."""
    attack_speed: float = 4.0
    """Full-strength swings a second."""
    armour: float = 0.0
    toughness: float = 0.0
    modded: bool = False
    """We have no facts about it, so the other fields are cautious guesses."""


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

    None on a stack made here: `protocol` then writes the other fields.
    """
    stored_enchantments: Mapping[str, int] = attrs.field(factory=dict, kw_only=True)
    """Those that a book holds for an anvil. They do not act on the book."""
    repair_cost: int = attrs.field(default=0, kw_only=True)
    """Levels that earlier work adds to its next use in an anvil."""
    custom: bool = attrs.field(default=False, kw_only=True, eq=False)
    """`extra` has what a new one would lack: lore, a model, a plugin's data, things inside."""

    @property
    def name(self) -> str:
        return self.item.name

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
        return valuable and 0 < self.item.max_damage <= self.damage + spare

    def with_count(self, count: int) -> "Stack | None":
        return attrs.evolve(self, count=count) if count > 0 else None

    def stacks_with(self, other: "Stack") -> bool:
        return self.with_count(1) == other.with_count(1)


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
    return Item(name, number, stack_size=1, block=block, modded=True)
