"""Kinds of entity."""

import copy
from collections.abc import Mapping
from typing import Any

import attrs

from actors.game.names import resolve
from actors.game.numbering import Numbers, merged


@attrs.frozen
class EntityType:
    name: str
    id: int
    width: float = 0.6
    height: float = 1.8
    tracking_chunks: int = 5
    """How far away a vanilla server still shows it to a player."""
    category: str = "other"
    """hostile, animal, player, projectile and so on, as minecraft-data files it."""
    metadata: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...], eq=False)
    """The names of its metadata entries, by index."""
    modded: bool = False
    """We have no facts about it, so the other fields are cautious guesses."""


class EntityTypes:
    """Every kind of entity in one version."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self.all = [EntityType(id=index, **row) for index, row in enumerate(rows)]
        self.by_name: Mapping[str, EntityType] = {kind.name: kind for kind in self.all}
        self._by_id = dict(enumerate(self.all))

    def renumbered(self, sent: Numbers) -> "EntityTypes":
        """With a modded server's ids and kinds, which count as mobs until it shows otherwise."""
        twin, numbers = copy.copy(self), merged({kind.name: kind.id for kind in self.all}, sent)
        twin.all = [attrs.evolve(kind, id=numbers.get(kind.name, -1)) for kind in self.all] + [
            self.modded(name, number, living=True)
            for name, number in numbers.items()
            if name not in self.by_name
        ]
        twin.by_name = {kind.name: kind for kind in twin.all}
        twin._by_id = {kind.id: kind for kind in twin.all if kind.id >= 0}
        return twin

    def modded(self, name: str, number: int, *, living: bool) -> EntityType:
        """With the metadata that every entity has, or every living one."""
        shared = self.by_name["zombie"].metadata
        count = shared.index("health") + 1 if living else shared.index("living_entity_flags")
        return EntityType(name, number, metadata=shared[:count], modded=True)

    def named(self, typed: str) -> EntityType:
        """Raises `UnknownName` with near matches."""
        return self.by_name[resolve(typed, self.by_name, "entity")]

    def of_id(self, type_id: int) -> EntityType:
        """An id that nobody has named gives a kind named "unknown"."""
        return self._by_id.get(type_id) or self.modded("unknown", type_id, living=False)
