"""A stack's lore, contents and overridden defaults as components, from 1.20.5."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any
from uuid import UUID

import attrs

from actors.game import Stack
from actors.game.components import (
    POTIONS,
    Book,
    Components,
    Consumable,
    Effect,
    Food,
    Modifier,
    Tool,
    ToolRule,
)
from actors.game.dyes import COLOURS
from actors.game.names import with_namespace, without_namespace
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
from actors.protocol.releases import V1_21_2, V1_21_5, V26_1
from actors.protocol.text import render_parsed

_SLOT_GROUPS = ("any", "mainhand", "offhand", "hand", "feet", "legs", "chest", "head", "armor")
_EQUIPMENT = ("mainhand", "feet", "legs", "chest", "head", "offhand", "body", "saddle")
"""By the game's ids, as Minestom and azalea have them. minecraft-data names them out of order."""


def read(
    stack: Stack,
    added: Mapping[str, Any],
    removed: tuple[str, ...],
    context: Context,
    depth: int,
    read_inner: Callable[[Fields], Stack | None],
) -> Stack:
    """`stack` with what these components say. `depth` counts the stacks that it is inside."""
    name, potion = added.get("item_name"), added.get("potion_contents", {})
    lore = () if depth else added.get("lore", ())[:MOST_LORE]
    holder = added.get("container") or added.get("bundle_contents")
    inside = holder["contents"][:MOST_SLOTS] if holder and depth < DEEPEST else ()
    loaded = () if depth else added.get("charged_projectiles", {}).get("projectiles", ())
    trim, layers = added.get("trim"), added.get("banner_patterns", {}).get("layers", ())

    def entry(registry: str, holder: object) -> str:
        return context.name_of(registry, holder) if isinstance(holder, int) else UNKNOWN

    return attrs.evolve(
        stack,
        trim=trim
        and (entry("trim_material", trim["material"]), entry("trim_pattern", trim["pattern"])),
        layers=tuple(
            (_at(COLOURS, each["colorId"]), entry("banner_pattern", each["pattern"]))
            for each in layers[:MOST_ENTRIES]
        ),
        item_name=None if name is None else context.text_of(name, LONGEST_LINE),
        lore=tuple(context.text_of(line, LONGEST_LINE) for line in lore),
        potion=None if (brew := potion.get("potionId")) is None else _at(POTIONS, brew),
        effects=_effects(potion.get("customEffects", ()), context),
        contents=tuple(read_inner(each) if each else None for each in inside),
        charged=tuple(s.name for each in loaded[:MOST_ENTRIES] if (s := read_inner(each))),
        stars=len(added.get("fireworks", {}).get("explosions", ())),
        book=_book(added, context, 0 if depth else MOST_PAGES),
        components=_components(added, removed, context),
    )


def _at(names: tuple[str, ...], number: int) -> str:
    return names[number] if 0 <= number < len(names) else UNKNOWN


def _effects(listed: Iterable[Fields], context: Context) -> tuple[Effect, ...]:
    return tuple(
        Effect(
            context.game.effects.get(each["id"], UNKNOWN),
            each["details"]["amplifier"] + 1,
            each["details"]["duration"],
        )
        for each in list(listed)[:MOST_ENTRIES]
    )


def _book(added: Mapping[str, Any], context: Context, most: int) -> Book | None:
    signed = added.get("written_book_content")
    if (book := signed or added.get("writable_book_content")) is None:
        return None
    pages = [page["content"] for page in book["pages"][:most]]
    if not signed:
        return Book(tuple(page[:LONGEST_PAGE] for page in pages))
    title, author = (render_parsed(book[key], {}, LONGEST_LINE) for key in ("rawTitle", "author"))
    return Book(tuple(context.text_of(page, LONGEST_PAGE) for page in pages), title, author)


def _components(added: Mapping[str, Any], removed: tuple[str, ...], context: Context) -> Components:
    tool, food, worn = added.get("tool"), added.get("food"), added.get("equippable")
    return Components(
        max_stack_size=added.get("max_stack_size"),
        max_damage=added.get("max_damage"),
        unbreakable="unbreakable" in added,
        tool=tool and _tool(tool, context),
        food=food
        and Food(food["nutrition"], finite(food["saturationModifier"]), food["canAlwaysEat"]),
        consumable=_consumable(added, context),
        equippable=worn and _at(_EQUIPMENT, worn["slot"]),
        weapon=added.get("weapon", {}).get("itemDamagePerAttack"),
        attribute_modifiers=_modifiers(added.get("attribute_modifiers"), context),
        removed=removed,
    )


def _tool(tool: Fields, context: Context) -> Tool:
    def rule(fields: Fields) -> ToolRule:
        blocks, speed, known = fields["blocks"], fields["speed"], context.game.blocks.all
        if isinstance(blocks, str):
            blocks = f"#{without_namespace(blocks)}"
        else:
            blocks = tuple(known[n].name for n in dict.fromkeys(blocks) if 0 <= n < len(known))
        return ToolRule(blocks, speed and finite(speed), fields["correctDropForBlocks"])

    return Tool(
        tuple(map(rule, tool["rules"][:MOST_ENTRIES])),
        finite(tool["defaultMiningSpeed"]),
        tool["damagePerBlock"],
        tool.get("canDestroyBlocksInCreative", True),
    )


def _consumable(added: Mapping[str, Any], context: Context) -> Consumable | None:
    if "secondsToEat" in (food := added.get("food", {})):
        effects = (each["effect"] for each in food["effects"])
        return Consumable(finite(food["secondsToEat"]), _effects(effects, context))
    if (use := added.get("consumable")) is None:
        return None
    given = (each["effects"] for each in use["effects"] if each["type"].name == "apply_effects")
    return Consumable(
        finite(use["consume_seconds"]),
        _effects((effect for listed in given for effect in listed), context),
        any(each["type"].name == "teleport_randomly" for each in use["effects"]),
    )


def _modifiers(data: Any, context: Context) -> tuple[Modifier, ...] | None:
    if data is None:
        return None
    return tuple(
        Modifier(
            _at(context.game.attributes, each["typeId"]),
            finite(each["value"]),
            int(each["operation"]),
            _at(_SLOT_GROUPS, each["slot"]),
        )
        for each in (data if isinstance(data, list) else data["attributes"])[:MOST_ENTRIES]
    )


def written(
    stack: Stack, context: Context, write_inner: Callable[[Stack | None], Fields]
) -> dict[str, Any]:
    """The reverse of `read`. A field that this version lacks is ignored when it is sent."""
    added: dict[str, Any] = {"item_name": stack.item_name, "lore": list(stack.lore) or None}
    if stack.potion or stack.effects:
        added["potion_contents"] = {
            "potionId": POTIONS.index(stack.potion) if stack.potion else None,
            "customColor": None,
            "customEffects": _effect_fields(stack.effects, context),
            "customName": None,
        }
    if stack.contents:
        optional = context.protocol >= V26_1
        inside = [write_inner(each) if each or not optional else None for each in stack.contents]
        added["bundle_contents" if stack.name.endswith("bundle") else "container"] = {
            "contents": inside
        }
    if stack.charged:
        loaded = (Stack(context.game.items.named(name)) for name in stack.charged)
        added["charged_projectiles"] = {"projectiles": list(map(write_inner, loaded))}
    if stack.stars:
        star = {"shape": "small_ball", "colors": [], "fadeColors": []}
        star_list = [star | {"hasTrail": False, "hasTwinkle": False}] * stack.stars
        added["fireworks"] = {"flightDuration": 1, "explosions": star_list}
    if book := stack.book:
        pages = {"pages": [{"content": page, "filteredContent": None} for page in book.pages]}
        if book.title is None:
            added["writable_book_content"] = pages
        else:
            cover = {"rawTitle": book.title, "filteredTitle": None, "author": book.author or ""}
            added["written_book_content"] = cover | pages | {"generation": 0, "resolved": True}
    if stack.trim:
        parts = zip(("material", "pattern"), stack.trim, strict=True)
        added["trim"] = {part: context.id_of(f"trim_{part}", name) for part, name in parts}
        added["trim"]["showInTooltip"] = True
    if stack.layers:
        layers = [
            {"pattern": context.id_of("banner_pattern", pattern), "colorId": COLOURS.index(colour)}
            for colour, pattern in stack.layers
        ]
        added["banner_patterns"] = {"layers": layers}
    added |= _overrides(stack.components, context)
    return {name: data for name, data in added.items() if data is not None}


def _effect_fields(effects: Iterable[Effect], context: Context) -> list[Fields]:
    ids = {name: number for number, name in context.game.effects.items()}
    looks = {"ambient": False, "showParticles": True, "showIcon": True, "hiddenEffect": None}
    return [
        {"id": ids[e.name], "details": {"amplifier": e.level - 1, "duration": e.ticks, **looks}}
        for e in effects
    ]


def _overrides(parts: Components, context: Context) -> dict[str, Any]:
    added: dict[str, Any] = {
        "max_stack_size": parts.max_stack_size,
        "max_damage": parts.max_damage,
        "unbreakable": parts.unbreakable or None,
        "tool": parts.tool and _tool_fields(parts.tool, context),
        **_meal_fields(parts, context),
    }
    if parts.equippable:
        added["equippable"] = {
            "slot": _EQUIPMENT.index(parts.equippable),
            **dict.fromkeys(("sound", "shearingSound"), 0),
            **dict.fromkeys(("model", "cameraOverlay", "allowedEntities")),
            **dict.fromkeys(("dispensable", "swappable", "damageable"), True),
            **dict.fromkeys(("equipOnInteract", "shearable"), False),
        }
    if parts.weapon is not None:
        added["weapon"] = {"itemDamagePerAttack": parts.weapon, "disableBlockingForSeconds": 0.0}
    if parts.attribute_modifiers is not None:
        listed = [
            {
                "typeId": context.game.attributes.index(each.attribute),
                "uuid": UUID(int=index),
                "name": f"minecraft:modifier_{index}",
                "value": each.amount,
                "operation": each.operation,
                "slot": _SLOT_GROUPS.index(each.slot),
                "display": {"type": 0, "component": None},
            }
            for index, each in enumerate(parts.attribute_modifiers)
        ]
        old = {"attributes": listed, "showTooltip": True}
        added["attribute_modifiers"] = old if context.protocol < V1_21_5 else listed
    return added


def _tool_fields(tool: Tool, context: Context) -> Fields:
    def ids(blocks: str | tuple[str, ...]) -> str | list[int]:
        if isinstance(blocks, str):
            return with_namespace(blocks[1:]) if blocks[0] == "#" else ids((blocks,))
        return [context.game.blocks.named(name).id for name in blocks]

    return {
        "rules": [
            {"blocks": ids(r.blocks), "speed": r.speed, "correctDropForBlocks": r.correct_for_drops}
            for r in tool.rules
        ],
        "defaultMiningSpeed": tool.default_speed,
        "damagePerBlock": tool.wear,
        "canDestroyBlocksInCreative": tool.breaks_in_creative,
    }


def _meal_fields(parts: Components, context: Context) -> dict[str, Fields]:
    use, added = parts.consumable or Consumable(), dict[str, Fields]()
    effects = _effect_fields(use.effects, context)
    if food := parts.food:
        added["food"] = {
            "nutrition": food.nutrition,
            "saturationModifier": food.saturation,
            "canAlwaysEat": food.always_edible,
            "secondsToEat": use.seconds,
            "usingConvertsTo": None,
            "effects": [{"effect": effect, "probability": 1.0} for effect in effects],
        }
    if parts.consumable and context.protocol >= V1_21_2:
        given = {"type": "apply_effects", "effects": effects, "probability": 1.0}
        moved = {"type": "teleport_randomly", "diameter": 16.0, "directionalParticles": False}
        added["consumable"] = {
            "consume_seconds": use.seconds,
            "animation": "eat",
            "sound": 0,
            "makes_particles": True,
            "effects": [given] * bool(effects) + [moved] * use.teleports,
        }
    return added
