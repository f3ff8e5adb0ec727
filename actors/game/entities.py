"""Kinds of entity."""

from collections.abc import Mapping
from typing import Any

import attrs

from actors.game.names import resolve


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
    metadata: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    """The names of its metadata entries, by index."""


class EntityTypes:
    """Every kind of entity in one version."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self.all = [EntityType(id=index, **row) for index, row in enumerate(rows)]
        self.by_name: Mapping[str, EntityType] = {kind.name: kind for kind in self.all}

    def named(self, typed: str) -> EntityType:
        """Raises `UnknownName` with near matches."""
        return self.by_name[resolve(typed, self.by_name, "entity")]

    def of_id(self, type_id: int) -> EntityType:
        """An id that this version lacks (a mod's) gives a kind named "unknown"."""
        return self.all[type_id] if 0 <= type_id < len(self.all) else EntityType("unknown", type_id)
