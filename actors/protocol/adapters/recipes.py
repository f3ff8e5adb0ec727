"""Recipes: the whole list up to 1.21.1, and from then on the displays of the unlocked ones."""

import copy
import functools
import re
import threading
from collections.abc import Callable, Sequence

import attrs

from actors.game import Stack
from actors.game.names import with_namespace, without_namespace
from actors.game.recipes import (
    KINDS,
    SHAPED,
    SHAPELESS,
    SMITHING,
    STONECUTTING,
    Ingredient,
    StatedRecipe,
)
from actors.protocol import messages as m
from actors.protocol.adapters.base import SERVER, Packets, Reading, writes
from actors.protocol.adapters.context import UNKNOWN, Context
from actors.protocol.adapters.stacks import read_stack, slot
from actors.protocol.codec.cursor import Cursor
from actors.protocol.codec.scalars import Codec, Fields
from actors.protocol.errors import DecodeError, ProtocolError
from actors.protocol.releases import V1_20_5, V1_21_2
from actors.protocol.schema import MISSHAPEN, Packet, schema_of

LONGEST = 2**22
"""Bytes in a packet of recipes. Vanilla's list has about 45,000."""
_WORTH_REMEMBERING = 2**10
_UNREADABLE = (ProtocolError, *MISSHAPEN)
_SERIALIZERS = {kind: serializer for serializer, kind in KINDS.items()}
_OTHER_SERIALIZERS = (
    "crafting_special_",
    "crafting_decorated_pot",
    "smithing_trim",
)
_STATIONS = ("furnace", "blast_furnace", "smoker", "campfire")
_SMITHING_PARTS = ("template", "base", "addition")
_NAME = re.compile(rb"[a-z0-9_.-]{1,64}:[a-z0-9_./-]+")
_NAMESPACE_END = re.compile(rb"[a-z0-9_.-]*\Z")
_COST_OF_A_GUESS = 8
"""Out of a cursor's allowance of values, which so bounds the search for the next recipe too."""

_remembered_lock = threading.Lock()


@attrs.frozen
class _Unread:
    """Equal when they would read the same."""

    packet: Packet
    body: bytes
    depends_on: object
    context: Context = attrs.field(eq=False)

    def __call__(self) -> m.Message:
        if len(self.body) < _WORTH_REMEMBERING:
            return _read(self)
        with _remembered_lock:  # Bots that join together would each read it.
            return _remembered(self)


def _put_off(fields: Fields, context: Context) -> m.Message:
    packet, body = fields["packet"], fields["body"]
    if len(body) > LONGEST:
        raise DecodeError(f"{len(body)} bytes of recipes are more than the {LONGEST} that we read")
    depends_on = context.game, tuple(context.names("enchantment"))
    return m.UnreadRecipes(len(body), _Unread(packet, body, depends_on, copy.copy(context)))


UNREAD = Reading(
    SERVER, ("declare_recipes", "recipe_book_add", "recipe_book_remove"), _put_off, raw=True
)


def _read(unread: _Unread) -> m.Message:
    packet, cursor, context = unread.packet, Cursor(unread.body), unread.context
    try:
        if context.protocol < V1_21_2:
            return _read_list(cursor, context)
        if packet.name == "recipe_book_add":
            return _read_unlocked(cursor, context)
        if packet.name == "recipe_book_remove":
            return m.RecipesLocked(tuple(packet.read(cursor)["recipeIds"]))
        rows = packet.read(cursor, "recipes")["recipes"]
    except _UNREADABLE as error:
        return m.Undecoded(packet.name, str(error))
    inputs = {without_namespace(row["name"]).removesuffix("_input"): row["items"] for row in rows}
    cooked = {s: _names(inputs[s], context) for s in _STATIONS if s in inputs}
    return m.RecipeInputs(cooked, _read_stonecutting(unread))


def _read_stonecutting(unread: _Unread) -> tuple[StatedRecipe, ...]:
    """None if a mod's display hides some, which spoils nothing else in the packet."""
    context = unread.context
    try:
        return tuple(
            StatedRecipe(
                STONECUTTING,
                _shown(row["slotDisplay"], context),
                (_holders(row["input"], context),),
            )
            for row in unread.packet.read(Cursor(unread.body))["stoneCutterRecipes"]
        )
    except _UNREADABLE:
        return ()


_remembered = functools.lru_cache(4)(_read)


def _names(ids: Sequence[int], context: Context) -> Ingredient:
    return frozenset(context.game.items.of_id(number).name for number in ids)


def _holders(data: str | Sequence[int], context: Context) -> Ingredient:
    if isinstance(data, str):
        return frozenset({f"#{without_namespace(data)}"})
    return _names(data, context)


def _id_of(ingredient: Stack | None) -> str:
    """What is more than an id, such as a plugin's own item, is unknown."""
    return ingredient.name if ingredient and not ingredient.is_precious else UNKNOWN


def _codec(context: Context, name: str) -> Codec:
    return schema_of(context.game).codec(name)


# The list.


def _read_list(cursor: Cursor, context: Context) -> m.RecipeList:
    """A recipe has no length. So after one that we cannot read, we look for the next one's name,
    and believe what we find only if it ends where another name starts, or with the packet."""
    codec, data, count = _codec(context, "ListedRecipe"), cursor.data, cursor.varint()
    recipes, whole = list[StatedRecipe](), True
    start: int | None = cursor.at
    while start is not None and start < len(data):
        cursor.at, cursor.depth = start, 0
        try:
            row = codec.read(cursor, None)
            recipe = _listed(row, context)
            is_sound = whole or not cursor.remaining or _is_name_at(data, cursor.at)
        except _UNREADABLE:
            is_sound = False
        if not is_sound:
            whole, start = False, _next_name(cursor, start)
            continue
        start, count = cursor.at, count - 1
        # ViaBackwards numbers the unlocked recipes of a newer server, and leaves their tags out.
        if not without_namespace(row.get("recipeId") or row.get("name", "")).isdigit():
            recipes.append(recipe)
    return m.RecipeList(tuple(recipes), whole and not count)


def _is_name_at(data: bytes, at: int) -> bool:
    cursor = Cursor(data[at : at + 300])
    try:
        return bool(_NAME.fullmatch(cursor.take(cursor.varint())))
    except ProtocolError:
        return False


def _next_name(cursor: Cursor, after: int) -> int | None:
    """None at the end, and once the failed attempts have used up the cursor's allowance."""
    data, colon = cursor.data, after
    try:
        cursor.spend((cursor.at - after) // 64)
        while (colon := data.find(b":", colon + 1)) > 0:
            cursor.spend(_COST_OF_A_GUESS)
            namespace = _NAMESPACE_END.search(data, max(colon - 64, after + 2), colon)
            # The name's length comes before it, and may look like its first letter.
            first = namespace.start() if namespace else colon
            for at in (first - 1, first):
                if at > after and _is_name_at(data, at):
                    return at
    except DecodeError:
        return None
    return None


def _listed(row: Fields, context: Context) -> StatedRecipe:
    """Raises `DecodeError` for a mod's serializer."""
    name = without_namespace(row["type"] if context.protocol < V1_20_5 else row["type"].name)
    kind, data = name if name == STONECUTTING else KINDS.get(name), row["data"]
    if data is None or not (kind or name.startswith(_OTHER_SERIALIZERS)):
        raise DecodeError("the serializer is unknown")
    if kind is None:
        return StatedRecipe(name, None)

    def choices(stacks: Sequence[Fields]) -> Ingredient:
        return frozenset(_id_of(read_stack(s, context)) for s in stacks if s.get("itemCount"))

    result = read_stack(data["result"], context)
    if kind == SHAPED:
        cells = tuple(choices(cell) or None for line in data["ingredients"] for cell in line)
        return StatedRecipe(kind, result, cells, data.get("width") or data.get("gridWidth", 0))
    if kind == SHAPELESS:
        return StatedRecipe(kind, result, tuple(map(choices, data["ingredients"])))
    if kind == SMITHING:
        return StatedRecipe(kind, result, tuple(choices(data[part]) for part in _SMITHING_PARTS))
    cells = (choices(data["ingredient"]),)
    if kind == STONECUTTING:
        return StatedRecipe(kind, result, cells)
    return StatedRecipe(kind, result, cells, ticks=data["cookTime"], experience=data["experience"])


@writes(SERVER, m.RecipeList)
def _write_list(message: m.RecipeList, context: Context) -> Packets:
    @functools.cache
    def choices(cell: Ingredient | None) -> list[Fields]:
        items = context.game.items
        return [slot(Stack(items.named(name)), context) for name in sorted(cell or ())]

    rows = []
    for number, recipe in enumerate(message.recipes):
        data = _fields(recipe, choices, slot(recipe.result, context))
        if recipe.kind == SHAPED:  # The description nests them by the width, in the same order.
            cells, step = data["ingredients"], data["height"]
            data["ingredients"] = [cells[at : at + step] for at in range(0, len(cells), step)]
        serializer = with_namespace(_SERIALIZERS.get(recipe.kind, recipe.kind))
        name = f"minecraft:recipe_{number}"
        rows.append({"type": serializer, "recipeId": name, "name": name, "data": data})
    yield "declare_recipes", {"recipes": rows}


def _fields(
    recipe: StatedRecipe, written: Callable[[Ingredient | None], object], result: Fields
) -> Fields:
    """Those of every kind of recipe, in the list and as a display."""
    cells = [written(cell) for cell in recipe.ingredients]
    width, height = recipe.width, len(cells) // (recipe.width or 1)
    return {
        **dict(zip(_SMITHING_PARTS, cells, strict=False)),
        "group": "",
        "category": 0,
        "showNotification": True,
        "result": result,
        "width": width,
        "height": height,
        "gridWidth": width,
        "gridHeight": height,
        "ingredients": cells,
        "ingredient": cells[0] if cells else None,
        "cookTime": recipe.ticks,
        "duration": recipe.ticks,
        "experience": recipe.experience,
    }


# Displays.


def _read_unlocked(cursor: Cursor, context: Context) -> m.RecipesUnlocked:
    """A mod's display hides those that follow it, but not the flag in the packet's last byte."""
    codec, recipes = _codec(context, "UnlockedRecipe"), dict[int, StatedRecipe]()
    replace = cursor.data[-1] == 1
    for _ in range(cursor.expect(cursor.varint())):
        try:
            row = codec.read(cursor, None)["recipe"]
            if recipe := _displayed(row, context):
                recipes[row["displayId"]] = recipe
        except _UNREADABLE:
            return m.RecipesUnlocked(recipes, replace, whole=False)
    return m.RecipesUnlocked(recipes, replace)


def _displayed(row: Fields, context: Context) -> StatedRecipe | None:
    name, data = row["display"]["type"].name, row["display"]["data"]
    result, station = _shown(data["result"], context), _shown(data["craftingStation"], context)
    if name == "furnace" and station and station.name in _STATIONS:
        cell, ticks = _choices(data["ingredient"], context), data["duration"]
        return StatedRecipe(station.name, result, (cell,), 0, ticks, data["experience"])
    if name == "smithing":
        parts = tuple(_choices(data[part], context) for part in _SMITHING_PARTS)
        return StatedRecipe(SMITHING, result, parts)
    if name not in KINDS:
        return None
    cells = tuple(_choices(cell, context) for cell in data["ingredients"])
    needs = row["craftingRequirements"]
    # Pumpkin shows an ingredient that it cannot find as a gap.
    if needs and len(needs) > len(cells) - cells.count(None):
        return None
    return StatedRecipe(KINDS[name], result, cells, data.get("width", 0))


def _shown(display: Fields, context: Context) -> Stack | None:
    if display["type"].name == "item":
        return Stack(context.game.items.of_id(display["data"]))
    return read_stack(display["data"], context) if display["type"].name == "item_stack" else None


def _choices(display: Fields, context: Context) -> Ingredient | None:
    """None for a gap."""
    data = display["data"]
    match display["type"].name:
        case "empty":
            return None
        case "tag":
            return _holders(data, context)
        case "with_remainder":
            return _choices(data["input"], context)
        case "composite":
            return frozenset[str]().union(*(_choices(each, context) or () for each in data))
    return frozenset({_id_of(_shown(display, context))})


@writes(SERVER, m.RecipesUnlocked)
def _write_unlocked(message: m.RecipesUnlocked, context: Context) -> Packets:
    def display(cell: Ingredient | None) -> Fields:
        if not cell:
            return {"type": "empty"}
        if len(cell) > 1:
            return {"type": "composite", "data": [display(frozenset({n})) for n in sorted(cell)]}
        (name,) = cell
        if name.startswith("#"):
            return {"type": "tag", "data": with_namespace(name[1:])}
        return {"type": "item", "data": context.game.items.named(name).id}

    entries = []
    for number, recipe in message.recipes.items():
        kind, cooks = recipe.kind, recipe.kind in _STATIONS
        station = kind if cooks else "smithing_table" if kind == SMITHING else "crafting_table"
        result = {"type": "item_stack", "data": slot(recipe.result, context)}
        data = _fields(recipe, display, result)
        data |= {"fuel": {"type": "any_fuel"}, "craftingStation": display(frozenset({station}))}
        name = "furnace" if cooks else kind if kind == SMITHING else _SERIALIZERS[kind]
        row = {"displayId": number, "display": {"type": name, "data": data}}
        entries.append({"recipe": row | {"group": 0, "category": 0}, "flags": {}})
    yield "recipe_book_add", {"entries": entries, "replace": message.replace}


@writes(SERVER, m.RecipesLocked)
def _write_locked(message: m.RecipesLocked, context: Context) -> Packets:
    yield "recipe_book_remove", {"recipeIds": message.numbers}


@writes(SERVER, m.RecipeInputs)
def _write_inputs(message: m.RecipeInputs, context: Context) -> Packets:
    items = context.game.items
    rows = [
        {"name": f"minecraft:{station}_input", "items": sorted(items.named(n).id for n in names)}
        for station, names in message.by_station.items()
    ]
    cuts = [
        {
            "input": sorted(items.named(name).id for name in each.ingredients[0] or ()),
            "slotDisplay": {"type": "item_stack", "data": slot(each.result, context)},
        }
        for each in message.stonecutting
    ]
    yield "declare_recipes", {"recipes": rows, "stoneCutterRecipes": cuts}
