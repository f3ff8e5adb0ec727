"""A version's tables, from those of the version before it and a list of differences."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from scripts.bundle.plain_drops import drop_facts
from scripts.bundle.rows import Row, Shape


@attrs.frozen
class New:
    """A block, item or entity that copies the row, tags and loot of `like`.

    Those that share an `after` follow it in the order in which they are listed.
    """

    name: str
    like: str
    after: str
    facts: Row = attrs.Factory(dict)
    """What differs in its row. `collision` and `outline` give a shape for each state."""
    family: tuple[str, str] | None = None
    """A word to replace in the names that the copy mentions, such as its sapling's."""
    tags: tuple[str, ...] | None = None
    """Instead of the tags of `like`."""
    loot: Row | None = None
    """Instead of the loot table of `like`."""

    def in_family(self, text: str) -> str:
        return text.replace(*self.family) if self.family else text

    def copy(self, original: Row) -> Row:
        copied: Row = json.loads(self.in_family(json.dumps(original).replace(self.like, self.name)))
        return copied


@attrs.frozen
class Changes:
    base: str
    blocks: Sequence[New]
    moved_blocks: Mapping[str, str]
    """Each now comes straight after the other."""
    items: Sequence[New]
    entities: Sequence[New]
    registries: Mapping[str, Row]
    """New entries, of old registries or new ones."""


def derive(base: dict[str, Any], changes: Changes) -> dict[str, Any]:
    game, loot = dict(base["game"]), dict(base["loot"])
    for new in changes.blocks:
        loot[new.name] = new.loot or new.copy(loot[new.like])
    shapes = {shape: index for index, shape in enumerate(game["shapes"])}
    blocks = [_with_own_facts(new, loot[new.name], shapes) for new in changes.blocks]
    game |= {
        "blocks": _moved(_inserted(game["blocks"], blocks), changes.moved_blocks),
        "shapes": list(shapes),
        "items": _inserted(game["items"], changes.items),
        "entities": _inserted(game["entities"], changes.entities),
        "block_tags": _tagged(game["block_tags"], changes.blocks),
        "item_tags": _tagged(game["item_tags"], changes.items),
    }
    registries = dict(base["registries"])
    for name, entries in changes.registries.items():
        registries[name] = dict(sorted((registries.get(name, {}) | entries).items()))
    return {"game": game, "loot": loot, "registries": registries}


def _with_own_facts(new: New, loot: Row, shapes: dict[Shape, int]) -> New:
    numbered = {
        key: [shapes.setdefault(shape, len(shapes)) for shape in new.facts[key]]
        for key in ("collision", "outline")
        if key in new.facts
    }
    return attrs.evolve(new, facts=new.facts | numbered | drop_facts(loot))


def _inserted(rows: list[Row], additions: Sequence[New]) -> list[Row]:
    by_name = {row["name"]: row for row in rows}
    following = {name: [row] for name, row in by_name.items()}
    for new in additions:
        if new.name in by_name:
            raise ValueError(f"{new.name} is not new")
        following[new.after].append(new.copy(by_name[new.like]) | new.facts)
    return [row for group in following.values() for row in group]


def _moved(rows: list[Row], moves: Mapping[str, str]) -> list[Row]:
    by_name = {row["name"]: row for row in rows}
    names = list(by_name)
    for name, after in moves.items():
        names.remove(name)
        names.insert(names.index(after) + 1, name)
    return [by_name[name] for name in names]


def _tagged(tags: dict[str, list[str]], additions: Sequence[New]) -> dict[str, list[str]]:
    grown = {tag: list(members) for tag, members in tags.items()}
    for new in additions:
        inherited = [new.in_family(tag) for tag, members in tags.items() if new.like in members]
        for tag in inherited if new.tags is None else new.tags:
            grown.setdefault(tag, []).append(new.name)
    return {tag: sorted(grown[tag]) for tag in sorted(grown)}
