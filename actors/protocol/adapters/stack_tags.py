"""A stack's lore, contents and overridden defaults as NBT, before 1.20.5."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from actors.game import Feature, Item, Stack
from actors.game.banners import CODES
from actors.game.components import Book, Components, Effect, Modifier
from actors.game.dyes import COLOURS
from actors.game.names import with_namespace, without_namespace
from actors.protocol import nbt
from actors.protocol.adapters.context import UNKNOWN, Context
from actors.protocol.adapters.stack_limits import (
    DEEPEST,
    LONGEST_LINE,
    LONGEST_PAGE,
    MOST_ENTRIES,
    MOST_LORE,
    MOST_PAGES,
    MOST_SLOTS,
    finite,
)
from actors.protocol.codec.scalars import Fields
from actors.protocol.text import render, render_parsed

_BOOKS = ("written_book", "writable_book")
_PATTERNS = {code: name for name, code in CODES.items()}


def typed(compound: Any, key: str, default: Any) -> Any:
    """Plugins put anything in tags, and the game ignores what has the wrong type."""
    value = compound.get(key) if isinstance(compound, dict) else None
    return value if isinstance(value, type(default)) else default


def _listed(compound: Any, key: str, kind: type, most: int) -> list[Any]:
    return [each for each in typed(compound, key, [])[:most] if isinstance(each, kind)]


def read(
    stack: Stack,
    tag: Mapping[str, Any],
    context: Context,
    depth: int,
    read_inner: Callable[[Stack, Fields], Stack],
) -> Stack:
    """`stack` with what this tag says. `depth` counts the stacks that it is inside."""
    lore = _listed(tag.get("display"), "Lore", str, 0 if depth else MOST_LORE)
    modifiers = tuple(map(_modifier, _listed(tag, "AttributeModifiers", dict, MOST_ENTRIES)))
    material, pattern = (
        without_namespace(typed(tag.get("Trim"), part, ""))[:LONGEST_LINE]
        for part in ("material", "pattern")
    )
    return attrs.evolve(
        stack,
        trim=(material, pattern) if material and pattern else None,
        layers=tuple(
            (
                COLOURS[typed(each, "Color", 0) % 16],
                _PATTERNS.get(typed(each, "Pattern", ""), UNKNOWN),
            )
            for each in _listed(tag.get("BlockEntityTag"), "Patterns", dict, MOST_ENTRIES)
        ),
        lore=tuple(render(line, context.game.language, LONGEST_LINE) for line in lore),
        potion=without_namespace(typed(tag, "Potion", ""))[:LONGEST_LINE] or None,
        effects=_effects(tag, context),
        contents=_contents(stack, tag, context, read_inner) if depth < DEEPEST else (),
        charged=tuple(
            without_namespace(typed(entry, "id", UNKNOWN))[:LONGEST_LINE]
            for entry in _listed(tag, "ChargedProjectiles", dict, MOST_ENTRIES)
        ),
        stars=len(_listed(tag.get("Fireworks"), "Explosions", dict, MOST_ENTRIES)),
        book=_book(stack, tag, context, 0 if depth else MOST_PAGES),
        components=Components(
            unbreakable=bool(typed(tag, "Unbreakable", 0)),
            attribute_modifiers=modifiers
            if isinstance(tag.get("AttributeModifiers"), list)
            else None,
        ),
    )


def _modifier(entry: Fields) -> Modifier:
    return Modifier(
        without_namespace(typed(entry, "AttributeName", "")).removeprefix("generic."),
        finite(typed(entry, "Amount", 0.0) or float(typed(entry, "Amount", 0))),
        int(typed(entry, "Operation", 0)),
        typed(entry, "Slot", "any"),
    )


def _effects(tag: Mapping[str, Any], context: Context) -> tuple[Effect, ...]:
    if context.game.version.has(Feature.NAMED_EFFECTS):
        found = [
            (without_namespace(typed(e, "id", UNKNOWN)), typed(e, "amplifier", 0), e, "duration")
            for e in _listed(tag, "custom_potion_effects", dict, MOST_ENTRIES)
        ]
    else:
        names = context.game.effects
        found = [
            (names.get(typed(e, "Id", 0), UNKNOWN), typed(e, "Amplifier", 0), e, "Duration")
            for e in _listed(tag, "CustomPotionEffects", dict, MOST_ENTRIES)
        ]
    return tuple(
        Effect(name[:LONGEST_LINE], amplifier % 256 + 1, int(typed(entry, ticks, 0)))
        for name, amplifier, entry, ticks in found
    )


def _contents(
    stack: Stack,
    tag: Mapping[str, Any],
    context: Context,
    read_inner: Callable[[Stack, Fields], Stack],
) -> tuple[Stack | None, ...]:
    holder = tag if stack.name == "bundle" else tag.get("BlockEntityTag")
    by_slot = {}
    for index, entry in enumerate(_listed(holder, "Items", dict, MOST_SLOTS)):
        name, count = without_namespace(typed(entry, "id", "air")), int(typed(entry, "Count", 0))
        if name != "air" and count > 0:
            item = context.game.items.by_name.get(name) or Item(name[:LONGEST_LINE], -1)
            slot = typed(entry, "Slot", index) % MOST_SLOTS
            by_slot[slot] = read_inner(Stack(item, count), typed(entry, "tag", {}))
    return tuple(map(by_slot.get, range(max(by_slot, default=-1) + 1)))


def _book(stack: Stack, tag: Mapping[str, Any], context: Context, most: int) -> Book | None:
    if stack.name not in _BOOKS or not tag.keys() & {"pages", "title"}:
        return None
    pages = _listed(tag, "pages", str, most)
    if stack.name == "writable_book":
        return Book(tuple(page[:LONGEST_PAGE] for page in pages))
    title, author = (render_parsed(typed(tag, key, ""), {}) for key in ("title", "author"))
    texts = tuple(render(page, context.game.language, LONGEST_PAGE) for page in pages)
    return Book(texts, title[:LONGEST_LINE], author[:LONGEST_LINE])


def written(stack: Stack, context: Context, write_inner: Callable[[Stack], Fields]) -> Fields:
    """The reverse of `read`."""
    tag: Fields = {}
    if stack.lore:
        tag["display"] = {"Lore": [json.dumps({"text": line}) for line in stack.lore]}
    if stack.potion:
        tag["Potion"] = with_namespace(stack.potion)
    if stack.effects:
        tag |= _effects_tag(stack.effects, context)
    if inside := [(slot, each) for slot, each in enumerate(stack.contents) if each]:
        items = [
            {"Slot": nbt.Byte(slot), "id": with_namespace(each.name), "Count": nbt.Byte(each.count)}
            | ({"tag": inner} if (inner := write_inner(each)) else {})
            for slot, each in inside
        ]
        tag |= {"Items": items} if stack.name == "bundle" else {"BlockEntityTag": {"Items": items}}
    if stack.stars:
        stars = [{"Type": nbt.Byte(0)}] * stack.stars
        tag["Fireworks"] = {"Flight": nbt.Byte(1), "Explosions": stars}
    if stack.charged:
        loaded = [{"id": with_namespace(name), "Count": nbt.Byte(1)} for name in stack.charged]
        tag |= {"Charged": nbt.Byte(1), "ChargedProjectiles": loaded}
    if (book := stack.book) and book.title is None:
        tag["pages"] = list(book.pages)
    elif book:
        pages = [json.dumps({"text": page}) for page in book.pages]
        tag |= {"title": book.title, "author": book.author or "", "pages": pages}
    if stack.trim:
        material, pattern = map(with_namespace, stack.trim)
        tag["Trim"] = {"material": material, "pattern": pattern}
    if stack.layers:
        layers = [{"Pattern": CODES[name], "Color": COLOURS.index(c)} for c, name in stack.layers]
        tag["BlockEntityTag"] = {"Patterns": layers}
    if stack.components.unbreakable:
        tag["Unbreakable"] = nbt.Byte(1)
    if (modifiers := stack.components.attribute_modifiers) is not None:
        tag["AttributeModifiers"] = [
            {"AttributeName": f"generic.{m.attribute}", "Amount": float(m.amount)}
            | {"Operation": m.operation, "UUID": nbt.IntArray([1, 1, 1, index])}
            | ({} if m.slot == "any" else {"Slot": m.slot})
            for index, m in enumerate(modifiers)
        ]
    return tag


def _effects_tag(effects: tuple[Effect, ...], context: Context) -> Fields:
    if context.game.version.has(Feature.NAMED_EFFECTS):
        return {
            "custom_potion_effects": [
                {"id": with_namespace(e.name), "amplifier": nbt.Byte(e.level - 1)}
                | {"duration": e.ticks}
                for e in effects
            ]
        }
    ids = {name: number for number, name in context.game.effects.items()}
    return {
        "CustomPotionEffects": [
            {"Id": ids[e.name], "Amplifier": nbt.Byte(e.level - 1), "Duration": e.ticks}
            for e in effects
        ]
    }
