"""Stacks as packets carry them: with NBT, with components from 1.20.5, or hashed in clicks.

`Stack.extra` is None when wear, enchantments, a plain name and a repair cost are all there is, and
otherwise keeps everything that the server sent, so that it can be sent back unchanged.
"""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

import attrs

from actors.game import Stack
from actors.game.names import with_namespace, without_namespace
from actors.protocol import nbt
from actors.protocol.adapters import stack_components, stack_tags
from actors.protocol.adapters.component_hashes import hash_component
from actors.protocol.adapters.context import UNKNOWN, Context
from actors.protocol.adapters.stack_limits import LONGEST_LINE
from actors.protocol.adapters.stack_tags import typed
from actors.protocol.codec.cursor import signed
from actors.protocol.codec.scalars import Fields
from actors.protocol.messages import HashedStack
from actors.protocol.releases import V1_20_5, V1_21_5
from actors.protocol.text import render

# Sent for a component that we cannot hash. The server then sends the slot again, as it really is.
_NO_HASH = 0
_ORDINARY = frozenset(
    {"damage", "repair_cost", "enchantments", "stored_enchantments", "custom_name"}
    | {"potion_contents", "suspicious_stew_effects", "ominous_bottle_amplifier", "instrument"}
    | {"fireworks", "firework_explosion", "charged_projectiles", "bucket_entity_data"}
    | {"max_stack_size", "food", "consumable", "use_remainder"}
    | {"Damage", "RepairCost", "Enchantments", "StoredEnchantments", "Potion", "Effects", "effects"}
    | {"Fireworks", "Explosion", "Charged", "ChargedProjectiles"}
    | {"Health", "Variant", "BucketVariantTag", "Age", "HuntingCooldown"}
)
"""Components and tags that ordinary play gives, or that `Stack` shows by itself."""
_HOLDERS = ("container", "bundle_contents", "bees", "block_entity_data", "BlockEntityTag")
_VIA_NOTES = ("VV|", "VB|")


@attrs.frozen
class Patch:
    """How a stack's components differ from its item's defaults."""

    added: Mapping[str, Any] = attrs.Factory(dict)
    removed: tuple[str, ...] = ()


def read_stack(fields: Fields, context: Context, depth: int = 0) -> Stack | None:
    """`depth` counts the stacks that this one is inside."""
    if fields.get("itemCount", 0) <= 0 or fields["itemId"] == 0:
        return None
    plain = Stack(context.game.items.of_id(fields["itemId"]), fields["itemCount"])
    if context.protocol < V1_20_5:
        return _read_tag(plain, fields["nbtData"], context, depth)
    if fields.get("unread"):  # Nobody knows what a mod's component makes it worth.
        start = read_stack(fields | {"unread": False}, context, depth)
        return start and attrs.evolve(start, custom=True, marked=True, unread=True)
    if not (fields["components"] or fields["removeComponents"]):
        return plain
    added = {entry["type"].name: entry["data"] for entry in fields["components"]}
    patch = Patch(added, _read_removed(fields))
    shown = _shown_by_patch(plain, patch, context)
    known = UNKNOWN not in (*shown.enchantments, *shown.stored_enchantments)
    if known and _patch(shown, context) == patch:
        return shown
    inner = partial(read_stack, context=context, depth=depth + 1)
    whole = stack_components.read(shown, added, patch.removed, context, depth, inner)
    return _with_extra(whole, patch, added)


def _read_tag(plain: Stack, tag: Fields | None, context: Context, depth: int) -> Stack:
    if not (tag and isinstance(tag, dict)):
        return plain
    shown = _shown_by_tag(plain, tag, context)
    if _tag(shown, context) == tag:
        return shown
    inner = partial(_read_tag, context=context, depth=depth + 1)
    return _with_extra(stack_tags.read(shown, tag, context, depth, inner), tag, tag)


def _with_extra(stack: Stack, extra: object, parts: Mapping[str, Any]) -> Stack:
    unusual = _unusual(parts)
    marked = bool(stack.lore or unusual - {*_HOLDERS, "display", "lock"})
    use, removed = stack.components.consumable, stack.components.removed
    # A call that asks for bread must not get a loaf that poisons, or that cannot be eaten.
    spoilt = bool(use and use.is_harmful) or "food" in removed or "consumable" in removed
    return attrs.evolve(stack, extra=extra, custom=bool(unusual) or spoilt, marked=marked)


def _unusual(parts: Mapping[str, Any]) -> set[str]:
    own = parts.get("custom_data")
    if isinstance(own, Mapping) and any(name.startswith(_VIA_NOTES) for name in own):
        # Beside its note, ViaVersion keeps an older server's whole tag there, wear included.
        parts = {**parts, **own, "custom_data": {}}
    return {k for k, data in parts.items() if k not in _ORDINARY and _says_something(k, data)}


def _says_something(key: str, data: Any) -> bool:
    """False for an empty container, a mob's variant, and ViaVersion's notes to itself."""
    if "/" in key or key.startswith(_VIA_NOTES):
        return False
    if key == "custom_data":
        return bool(data)
    if key in _HOLDERS and isinstance(data, Mapping):
        return any(
            value not in ([], {}) and not name.startswith(_VIA_NOTES)
            for name, value in data.items()
            if name != "id"
        )
    return True


def slot(stack: Stack | None, context: Context) -> Fields:
    if stack is None:
        return {"present": False, "itemCount": 0}
    fields = {"present": True, "itemId": stack.item.id, "itemCount": stack.count}
    if context.protocol < V1_20_5:
        return fields | {"nbtData": _tag(stack, context) or None}
    patch = _patch(stack, context)
    return fields | {
        "addedComponentCount": len(patch.added),
        "removedComponentCount": len(patch.removed),
        "components": [{"type": name, "data": data} for name, data in patch.added.items()],
        "removeComponents": [{"type": name} for name in patch.removed],
    }


def read_claim(fields: Fields | None, context: Context) -> Stack | HashedStack | None:
    """What a click says that a slot holds."""
    if fields is None:
        return None
    if context.protocol < V1_21_5:
        return read_stack(fields, context)
    added = {_name(entry): entry["hash"] & 0xFFFFFFFF for entry in fields["components"]}
    return HashedStack(fields["itemId"], fields["itemCount"], added, _read_removed(fields))


def claim(stack: Stack | HashedStack | None, context: Context) -> Fields | None:
    if context.protocol < V1_21_5:
        if isinstance(stack, HashedStack):
            raise TypeError("this version does not hash stacks")
        return slot(stack, context)
    if stack is None:
        return None
    hashed = _hashed(stack, context) if isinstance(stack, Stack) else stack
    return {
        "itemId": hashed.item_id,
        "itemCount": hashed.count,
        "components": [{"type": n, "hash": signed(crc, 32)} for n, crc in hashed.added.items()],
        "removeComponents": [{"type": name} for name in hashed.removed],
    }


def matches(claimed: Stack | HashedStack | None, actual: Stack | None, context: Context) -> bool:
    if claimed is None or actual is None:
        return claimed is actual
    if isinstance(claimed, Stack):
        return slot(claimed, context) == slot(actual, context) or claimed == actual
    return claimed == _hashed(actual, context) and _NO_HASH not in claimed.added.values()


def _hashed(stack: Stack, context: Context) -> HashedStack:
    patch = _patch(stack, context)
    added = {
        name: hash_component(name, data, context) or _NO_HASH for name, data in patch.added.items()
    }
    return HashedStack(stack.item.id, stack.count, added, patch.removed)


def _name(component: Fields) -> str:
    name: str | None = component["type"].name
    if name is None:
        raise ValueError(f"unknown component {component['type']}")
    return name


def _read_removed(fields: Fields) -> tuple[str, ...]:
    return tuple(sorted(map(_name, fields["removeComponents"])))


def _shown_by_patch(stack: Stack, patch: Patch, context: Context) -> Stack:
    def levels(component: str) -> dict[str, int]:
        listed = patch.added.get(component, {}).get("enchantments", ())
        return {context.name_of("enchantment", entry["id"]): entry["level"] for entry in listed}

    name = patch.added.get("custom_name")
    return Stack(
        stack.item,
        stack.count,
        patch.added.get("damage", 0),
        levels("enchantments"),
        None if name is None else context.text_of(name, LONGEST_LINE),
        stored_enchantments=levels("stored_enchantments"),
        repair_cost=patch.added.get("repair_cost", 0),
    )


def _levels_component(levels: Mapping[str, int], context: Context) -> Fields | None:
    listed = [
        {"id": context.id_of("enchantment", name), "level": level} for name, level in levels.items()
    ]
    tooltip = {"showTooltip": True} if context.protocol < V1_21_5 else {}
    return {"enchantments": listed, **tooltip} if listed else None


def _patch(stack: Stack, context: Context) -> Patch:
    """The components as they came, except where the stack has since been changed."""
    patch = stack.extra or Patch(
        stack_components.written(stack, context, partial(slot, context=context)),
        stack.components.removed,
    )
    before = _shown_by_patch(stack, patch, context)
    changes: dict[str, Any] = {}
    if stack.damage != before.damage:
        changes["damage"] = stack.damage or None
    if stack.enchantments != before.enchantments:
        changes["enchantments"] = _levels_component(stack.enchantments, context)
    if stack.stored_enchantments != before.stored_enchantments:
        changes["stored_enchantments"] = _levels_component(stack.stored_enchantments, context)
    if stack.repair_cost != before.repair_cost:
        changes["repair_cost"] = stack.repair_cost or None
    if stack.custom_name != before.custom_name:
        changes["custom_name"] = stack.custom_name  # unstyled text is a bare string
    return Patch(_changed(patch.added, changes), patch.removed)


def _shown_by_tag(stack: Stack, tag: Mapping[str, Any], context: Context) -> Stack:
    def levels(key: str) -> dict[str, int]:
        listed = (entry for entry in typed(tag, key, []) if typed(entry, "id", ""))
        return {without_namespace(entry["id"]): int(typed(entry, "lvl", 0)) for entry in listed}

    name = typed(typed(tag, "display", {}), "Name", "")
    return Stack(
        stack.item,
        stack.count,
        int(typed(tag, "Damage", 0)),
        levels("Enchantments"),
        render(name, context.game.language, LONGEST_LINE) if name else None,
        stored_enchantments=levels("StoredEnchantments"),
        repair_cost=int(typed(tag, "RepairCost", 0)),
    )


def _levels_tag(levels: Mapping[str, int]) -> list[Fields] | None:
    return [{"id": with_namespace(name), "lvl": nbt.Short(n)} for name, n in levels.items()] or None


def _tag(stack: Stack, context: Context) -> dict[str, Any]:
    """The NBT as it came, except where the stack has since been changed."""
    tag = stack.extra or stack_tags.written(stack, context, partial(_tag, context=context))
    before = _shown_by_tag(stack, tag, context)
    changes: dict[str, Any] = {}
    if stack.damage != before.damage:
        changes["Damage"] = stack.damage
    if stack.enchantments != before.enchantments:
        changes["Enchantments"] = _levels_tag(stack.enchantments)
    if stack.stored_enchantments != before.stored_enchantments:
        changes["StoredEnchantments"] = _levels_tag(stack.stored_enchantments)
    if stack.repair_cost != before.repair_cost:
        changes["RepairCost"] = stack.repair_cost or None
    if stack.custom_name != before.custom_name:
        name = None if stack.custom_name is None else json.dumps({"text": stack.custom_name})
        changes["display"] = _changed(typed(tag, "display", {}), {"Name": name}) or None
    return _changed(tag, changes)


def _changed(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A change to None removes the key."""
    removed = {key for key, value in changes.items() if value is None}
    return {key: value for key, value in {**values, **changes}.items() if key not in removed}
