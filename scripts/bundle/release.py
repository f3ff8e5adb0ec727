"""What the tables that come after `game` are built from."""

from collections.abc import Sequence

import attrs

from actors.game import GameData, version_named
from scripts.bundle.derive import Changes, New
from scripts.bundle.rows import RENAMED
from scripts.bundle.sources import Sources


@attrs.frozen
class Release:
    game: GameData
    sources: Sources
    """Those of the version that it is derived from, if it has `changes`."""
    changes: Changes | None

    @property
    def new_items(self) -> Sequence[New]:
        return self.changes.items if self.changes else ()

    @property
    def new_blocks(self) -> Sequence[New]:
        return self.changes.blocks if self.changes else ()

    def since(self, name: str) -> bool:
        return self.game.version.protocol >= version_named(name).protocol

    def items(self, *names: str) -> frozenset[str]:
        """Those that this version has, by its own names for them. "#name" is an item tag."""
        found: set[str] = set()
        for name in names:
            if name.startswith("#"):
                found |= self.game.item_tags.get(name[1:], frozenset())
            else:
                spellings = next((pair for pair in RENAMED.items() if name in pair), (name,))
                found.update(spelling for spelling in spellings if spelling in self.game.items)
        return frozenset(found)
