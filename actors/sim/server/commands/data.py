"""/data get: what the game would save, as far as it is simulated.

Keys and layout are those of Pumpkin's `write_nbt` and `commands/data.rs`; for older versions,
those of Paper's data converter.
"""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from actors.game import Feature, Stack, Version
from actors.game.banners import CODES
from actors.game.dyes import COLOURS
from actors.game.names import with_namespace
from actors.sim.server.commands.arguments import Arguments, CommandError, name_of
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living
from actors.sim.server.player import inventory as own
from actors.sim.server.player.player import Player

Compound = dict[str, Any]
_OLD_WORN = (
    (100, own.FEET),
    (101, own.LEGS),
    (102, own.CHEST),
    (103, own.HEAD),
    (-106, own.OFF_HAND),
)
_BARE_KEY = re.compile(r"[\w.+-]+", re.ASCII)


class _Typed(NamedTuple):
    number: float
    suffix: str


def get(arguments: Arguments) -> None:
    level = arguments.level
    arguments.choice(("get",))
    subject: tuple[object, ...]
    if (kind := arguments.choice(("entity", "block"))) == "entity":
        entity = arguments.entity()
        subject, saved = (name_of(entity),), _entity(entity)
    else:
        subject = cell = arguments.cell()
        try:
            stacks = level.containers.slots(cell)
        except ValueError:
            raise CommandError("commands.data.block.invalid") from None
        saved = dict(zip("xyz", cell, strict=True))
        saved["id"] = with_namespace(level.world.name(cell))
        saved["Items"] = _items(enumerate(stacks), level.game.version)
    path = arguments.word() if arguments.left else None
    arguments.end()
    if path is not None and path not in saved:
        raise CommandError("arguments.nbtpath.nothing_found", path)
    shown = _written(saved[path] if path else saved)
    arguments.player.tell(f"commands.data.{kind}.query", *subject, shown)


def _entity(entity: Entity) -> Compound:
    saved: Compound = {
        "Pos": [_Typed(float(along), "d") for along in entity.position],
        "Rotation": [_Typed(float(angle), "f") for angle in (entity.yaw, entity.pitch)],
        "OnGround": _Typed(int(entity.on_ground), "b"),
    }
    if isinstance(entity, Living):
        saved |= {"Health": _Typed(float(entity.health), "f"), "Air": _Typed(entity.air, "s")}
    return saved | _player(entity) if isinstance(entity, Player) else saved


def _player(player: Player) -> Compound:
    version, slots = player.server.game.version, player.slots
    numbered = list(enumerate((*own.HOTBAR, *own.MAIN)))
    saved: Compound = {
        "Dimension": with_namespace(player.level.name),
        "playerGameType": int(player.mode),
        "foodLevel": player.food,
        "foodSaturationLevel": _Typed(float(player.saturation), "f"),
        "foodExhaustionLevel": _Typed(float(player.exhaustion), "f"),
        "XpLevel": player.experience.level,
        "SelectedItemSlot": player.hotbar_index,
    }
    if not version.has(Feature.EQUIPMENT_TAG):
        numbered += _OLD_WORN
    elif worn := {place: _stack(s, version) for place, at in own.WORN_SLOTS if (s := slots[at])}:
        saved["equipment"] = worn
    saved["Inventory"] = _items(((number, slots[slot]) for number, slot in numbered), version)
    return saved | _effects(player)


def _effects(player: Player) -> Compound:
    game, active = player.server.game, player.effects.active
    if not active:
        return {}
    if game.version.has(Feature.NAMED_EFFECTS):
        named = [
            {"id": with_namespace(name), "duration": each.ticks}
            | ({"amplifier": _Typed(each.amplifier, "b")} if each.amplifier else {})
            for name, each in active.items()
        ]
        return {"active_effects": named}
    numbers = {name: number for number, name in game.effects.items()}
    numbered = [
        {"Id": numbers[name], "Duration": each.ticks, "Amplifier": _Typed(each.amplifier, "b")}
        for name, each in active.items()
    ]
    return {"ActiveEffects": numbered}


def _items(stacks: Iterable[tuple[int, Stack | None]], version: Version) -> list[Compound]:
    return [{"Slot": _Typed(slot, "b")} | _stack(each, version) for slot, each in stacks if each]


def _stack(stack: Stack, version: Version) -> Compound:
    name, modern = stack.custom_name, version.has(Feature.EQUIPMENT_TAG)
    name = name if modern or name is None else json.dumps({"text": name}, ensure_ascii=False)
    saved: Compound = {"id": with_namespace(stack.name)}
    trim = dict(zip(("material", "pattern"), map(with_namespace, stack.trim or ()), strict=False))
    if version.has(Feature.ITEM_COMPONENTS):

        def levels(of: Iterable[tuple[str, int]]) -> Compound:
            each = {with_namespace(enchantment): level for enchantment, level in of}
            return each if modern or not each else {"levels": each}

        more = {
            "minecraft:damage": stack.damage,
            "minecraft:enchantments": levels(stack.enchantments.items()),
            "minecraft:stored_enchantments": levels(stack.stored_enchantments.items()),
            "minecraft:custom_name": name,
            "minecraft:repair_cost": stack.repair_cost,
            "minecraft:trim": trim,
            "minecraft:banner_patterns": [
                {"color": colour, "pattern": with_namespace(each)} for colour, each in stack.layers
            ],
        }
        saved["count"], place = stack.count, "components"
    else:

        def listed(of: Iterable[tuple[str, int]]) -> list[Compound]:
            return [{"id": with_namespace(each), "lvl": _Typed(level, "s")} for each, level in of]

        layers = [{"Color": COLOURS.index(c), "Pattern": CODES[each]} for c, each in stack.layers]
        more = {
            "Trim": trim,
            "BlockEntityTag": layers and {"Patterns": layers},
            "Damage": stack.damage,
            "Enchantments": listed(stack.enchantments.items()),
            "StoredEnchantments": listed(stack.stored_enchantments.items()),
            "display": name and {"Name": name},
            "RepairCost": stack.repair_cost,
        }
        saved["Count"], place = _Typed(stack.count, "b"), "tag"
    more = {key: value for key, value in more.items() if value}
    return saved | {place: more} if more else saved


def _written(value: object) -> str:
    match value:
        case _Typed():
            return f"{value.number}{value.suffix}"
        case str():
            quote = "'" if '"' in value else '"'
            return quote + value.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote
        case list():
            return f"[{', '.join(map(_written, value))}]"
        case dict():
            pairs = (
                f"{key if _BARE_KEY.fullmatch(key) else _written(key)}: {_written(each)}"
                for key, each in value.items()
            )
            return f"{{{', '.join(pairs)}}}"
    return str(value)
