"""The facts of one version: those that we bundle, and what a server says in their place."""

import functools
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import attrs

from actors.game.blocks import Blocks
from actors.game.bundle import read_table
from actors.game.drops import Drops
from actors.game.entities import EntityTypes
from actors.game.items import Items
from actors.game.menus import menu_names
from actors.game.mods import NO_MODS, Mods
from actors.game.numbering import Numbering, Numbers, merged
from actors.game.recipes import Recipes
from actors.game.versions import Version, version_named

Tags = Mapping[str, frozenset[str]]
Derived = TypeVar("Derived")

_in_use = WeakValueDictionary[Hashable, "GameData"]()
"""The overridden games that somebody still holds, by how they differ from the bundle."""


@attrs.frozen(eq=False, repr=False)
class GameData:
    """Read-only, and shared by all the bots that were told the same. No name has "minecraft:"."""

    version: Version
    blocks: Blocks
    items: Items
    entities: EntityTypes
    attributes: tuple[str, ...]
    """By id, without the old "generic." and "player." prefixes; empty where names are sent."""
    effects: Mapping[int, str]
    enchantments: tuple[str, ...]
    """By id, until the server's own registry replaces it."""
    block_tags: Tags
    item_tags: Tags
    language: Mapping[str, str]
    """English for the translation keys that servers put in chat and kicks."""
    menus: Mapping[int, str]
    numbering: Numbering = attrs.Factory(Numbering)
    """What a mod loader sent. The other tables have it worked in."""
    mods: Mods = NO_MODS
    """From the user's folder. Only what the server also names is used."""
    _recipes: Recipes | None = None
    """A server's. The bundle's are read when first asked for."""
    _base: "GameData | None" = None
    """What it was overridden from."""
    _derived: dict[object, Any] = attrs.field(factory=dict, init=False)

    @property
    def recipes(self) -> Recipes:
        return self._recipes or _bundled_recipes(self.version)

    @property
    def drops(self) -> Drops:
        return (
            _modded_drops(self._base or self) if self.mods.drops else _bundled_drops(self.version)
        )

    def tagged(self, tag: str) -> frozenset[str]:
        """The blocks that have this tag."""
        return self.block_tags.get(tag, frozenset())

    def overridden(
        self,
        *,
        block_tags: Tags | None = None,
        item_tags: Tags | None = None,
        recipes: Recipes | None = None,
    ) -> "GameData":
        """This game with each given tag, and all its recipes if any are given, replaced.

        Equal games are one object, however they were arrived at, and so share their tables.
        """
        bundle = self._base or self
        blocks = _unlike(bundle.block_tags, {**self.block_tags, **(block_tags or {})})
        items = _unlike(bundle.item_tags, {**self.item_tags, **(item_tags or {})})
        recipes = recipes or self._recipes
        if recipes and recipes == bundle.recipes:
            recipes = None
        if not (blocks or items or recipes):
            return bundle
        game = attrs.evolve(
            bundle,
            block_tags={**bundle.block_tags, **blocks},
            item_tags={**bundle.item_tags, **items},
            recipes=recipes,
            base=bundle,
        )
        key = bundle, frozenset(blocks.items()), frozenset(items.items()), recipes
        return _in_use.setdefault(key, game)

    def renumbered(self, numbering: Numbering, mods: Mods | None = None) -> "GameData":
        """This game with a modded server's numbers, in place of any that it had."""
        key = self.version, numbering, mods or self.mods
        base = _in_use.get(key) or _in_use.setdefault(key, _renumbered(*key))
        return base.overridden(
            block_tags=self.block_tags, item_tags=self.item_tags, recipes=self._recipes
        )

    def numbered(self, registry: str) -> Mapping[int, str]:
        """The names of blocks or items, by the server's numbers."""
        bundle = _load(self.version)
        kinds = bundle.blocks.all if registry == "block" else bundle.items.all
        return _by_number({kind.id: kind.name for kind in kinds}, self.numbering[registry])


def per_game(derive: Callable[[GameData], Derived]) -> Callable[[GameData], Derived]:
    """Like `functools.cache`, but the game holds the result, so that the two are freed together."""

    @functools.wraps(derive, updated=())
    def cached(game: GameData) -> Derived:
        if derive not in game._derived:
            game._derived[derive] = derive(game)
        result: Derived = game._derived[derive]
        return result

    return cached


def game_data(version: Version | str) -> GameData:
    """Raises `UnsupportedVersion` for a name that we lack."""
    return _load(version_named(version) if isinstance(version, str) else version)


def _by_number(bundled: Mapping[int, str], sent: Numbers) -> dict[int, str]:
    numbers = merged({name: number for number, name in bundled.items()}, sent)
    return {number: name for name, number in numbers.items()}


def _listed(bundled: tuple[str, ...], sent: Numbers) -> tuple[str, ...]:
    names = _by_number(dict(enumerate(bundled)), sent)
    return tuple(names.get(number, "unknown") for number in range(max(names, default=-1) + 1))


def _renumbered(version: Version, numbering: Numbering, mods: Mods) -> GameData:
    bundle = _load(version)
    if not numbering and mods is NO_MODS:
        return bundle
    blocks = bundle.blocks.renumbered(numbering["block"]) if "block" in numbering else bundle.blocks
    attributes = {
        name if ":" in name else name.rpartition(".")[2]: number
        for name, number in numbering["attribute"].items()
    }
    return attrs.evolve(
        bundle,
        blocks=blocks,
        items=bundle.items.renumbered(numbering["item"], blocks),
        entities=bundle.entities.renumbered(numbering["entity_type"]),
        attributes=bundle.attributes and _listed(bundle.attributes, attributes),
        effects=_by_number(bundle.effects, numbering["mob_effect"]),
        enchantments=_listed(bundle.enchantments, numbering["enchantment"]),
        menus=_by_number(bundle.menus, numbering["menu"]),
        language={**mods.language, **bundle.language},
        numbering=numbering,
        mods=mods,
    )


@per_game
def _modded_drops(game: GameData) -> Drops:
    names = {block.name for block in game.blocks.modded}
    known = (each for each in game.mods.drops if each.source in names and each.item in game.items)
    return Drops(read_table(game.version, "drops"), known)


def _unlike(bundled: Tags, tags: Tags) -> Tags:
    return {tag: names for tag, names in tags.items() if names != bundled.get(tag, frozenset())}


@functools.cache
def _bundled_recipes(version: Version) -> Recipes:
    return Recipes.of_table(read_table(version, "recipes"))


@functools.cache
def _bundled_drops(version: Version) -> Drops:
    return Drops(read_table(version, "drops"))


@functools.cache
def _load(version: Version) -> GameData:
    table = read_table(version, "game")
    return GameData(
        version=version,
        blocks=Blocks(table),
        items=Items(table["items"]),
        entities=EntityTypes(table["entities"]),
        attributes=tuple(table["attributes"]),
        effects={number: name for name, number in table["effects"].items()},
        enchantments=tuple(table["enchantments"]),
        block_tags={tag: frozenset(names) for tag, names in table["block_tags"].items()},
        item_tags={tag: frozenset(names) for tag, names in table["item_tags"].items()},
        language=table["language"],
        menus=dict(enumerate(menu_names(version))),
    )
