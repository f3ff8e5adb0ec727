"""Who placed which block, what we stored where, and what the user has shared with us.

This is only the record: `claiming` fills it, and the gate judges by it.
"""

import copy
import enum
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

import attrs

from actors.game import BlockPos
from actors.world.limits import Area

LISTED = "area"
"""What a share is called that the settings list."""
MOST_CLAIMS = 100_000
"""Beyond it, the chunks that changed longest ago are let go."""
_MOST_CHUNKS_DUG = 128

Chunk = tuple[int, int]
Entry = TypeVar("Entry")


class Maker(enum.StrEnum):
    US = "us"
    SCAFFOLD = "scaffold"
    """Us, only to stand on."""
    CARRIED = "carried"
    """Us, only to open it. The claim lasts until we have picked it up again."""
    OTHER = "other"


@attrs.frozen
class Claim:
    block: str
    maker: Maker
    player: str | None = None
    """Who, if we saw another do it."""

    @property
    def ours(self) -> bool:
        return self.maker is not Maker.OTHER


@attrs.frozen
class Stored:
    block: str
    counts: Mapping[str, int]
    """What we put in less what we took out. Negative for what we took of somebody's."""


@attrs.frozen
class Share:
    area: Area
    what: str
    """Such as "chest", "field" or "pen"."""


class Claims:
    """Of one dimension of one world. It outlasts a login.

    A change replaces its chunk's table rather than write to it, so `frozen` copies no claims.
    """

    def __init__(self) -> None:
        self._placed: dict[Chunk, Mapping[BlockPos, Claim]] = {}
        self._dug: dict[Chunk, Mapping[BlockPos, int]] = {}
        self._stored: dict[Chunk, Mapping[BlockPos, Stored]] = {}
        self.boxes: Mapping[BlockPos, str] = {}
        """The shulker boxes that we have yet to take back, whether they stand or lie there."""
        self._unchecked = 0
        self._marked: tuple[Share, ...] = ()
        self._listed: tuple[Area, ...] = ()
        self._shares_listed: tuple[Share, ...] = ()
        self.revision = 0
        """Rises with every change."""
        self.changed: Callable[[BlockPos], None] | None = None
        """Told each cell whose claim or store has changed."""

    def at(self, cell: BlockPos) -> Claim | None:
        """In a chunk that is not loaded, as we last saw it."""
        placed = self._placed.get((cell[0] >> 4, cell[2] >> 4))
        return placed.get(cell) if placed else None

    def is_ours(self, cell: BlockPos) -> bool:
        return (claim := self.at(cell)) is not None and claim.ours

    def in_chunk(self, chunk: Chunk) -> Mapping[BlockPos, Claim]:
        return self._placed.get(chunk, {})

    def within(self, area: Area) -> Iterator[tuple[BlockPos, Claim]]:
        (west, north), (east, south) = area.low.chunk, area.high.chunk
        for (x, z), placed in self._placed.items():
            if west <= x <= east and north <= z <= south:
                yield from ((cell, claim) for cell, claim in placed.items() if cell in area)

    def dug_in_chunk(self, chunk: Chunk) -> Mapping[BlockPos, int]:
        """The state that stood first in each cell that we have dug. It is not saved."""
        return self._dug.get(chunk, {})

    def store_at(self, cell: BlockPos) -> Stored | None:
        """Both halves of a double chest have the same."""
        return self._stored.get(cell.chunk, {}).get(cell)

    def stores_in_chunk(self, chunk: Chunk) -> Mapping[BlockPos, Stored]:
        return self._stored.get(chunk, {})

    def stored_in(self, cell: BlockPos, contents: Mapping[str, int] | None = None) -> Counter[str]:
        """What is ours in a container: of its `contents` if given, else as we last saw it."""
        store = self.store_at(cell)
        ours = +Counter(store.counts if store else ())
        return ours if contents is None else ours & Counter(contents)

    @property
    def shares(self) -> tuple[Share, ...]:
        return self._marked + self._shares_listed

    def is_shared(self, cell: BlockPos) -> bool:
        return any(cell in share.area for share in self.shares)

    def frozen(self) -> "Claims":
        """A copy of this moment, safe to read from a thread."""
        twin = copy.copy(self)
        twin._placed, twin._stored = dict(self._placed), dict(self._stored)
        twin._dug = dict(self._dug)
        twin.changed = None
        return twin

    def set_claims(self, claims: Iterable[tuple[BlockPos, Claim | None]]) -> None:
        self._note(cells := _replace(self._placed, claims))
        if cells:
            now = ((cell, self.at(cell)) for cell in (*self.boxes, *cells))
            self.boxes = {at: c.block for at, c in now if c and c.maker is Maker.CARRIED}
        self._unchecked += len(cells)
        if self._unchecked > MOST_CLAIMS // 100:
            surplus, self._unchecked = sum(map(len, self._placed.values())) - MOST_CLAIMS, 0
            while surplus > 0:
                surplus -= len(self._placed.pop(next(iter(self._placed))))

    def set_stores(self, stores: Iterable[tuple[BlockPos, Stored | None]]) -> None:
        self._note(_replace(self._stored, stores))

    def set_shares(self, shares: Iterable[Share]) -> None:
        marked, self._marked = self._marked, tuple(shares)
        self.revision += marked != self._marked

    def list_shared(self, areas: tuple[Area, ...], dimension: str) -> None:
        """Those of the settings, which may change at any time."""
        if areas is not self._listed:
            here = (area for area in areas if area.dimension in (None, dimension))
            self._listed, self._shares_listed = areas, tuple(Share(area, LISTED) for area in here)
            self.revision += 1

    def note_dug(self, cell: BlockPos, state: int) -> None:
        self._dug[cell.chunk] = {cell: state} | dict(self._dug.pop(cell.chunk, {}))
        if len(self._dug) > _MOST_CHUNKS_DUG:
            del self._dug[next(iter(self._dug))]
        self.revision += 1

    def _note(self, cells: list[BlockPos]) -> None:
        self.revision += bool(cells)
        if self.changed:
            for cell in cells:
                self.changed(cell)


def _replace(
    tables: dict[Chunk, Mapping[BlockPos, Entry]], entries: Iterable[tuple[BlockPos, Entry | None]]
) -> list[BlockPos]:
    """Returns the cells that changed."""
    renewed: dict[Chunk, dict[BlockPos, Entry]] = {}
    changed = []
    for cell, entry in entries:
        chunk = cell.chunk
        table = renewed[chunk] if chunk in renewed else tables.get(chunk, {})
        if table.get(cell) == entry:
            continue
        if chunk not in renewed:
            renewed[chunk] = dict(table)
        if entry is None:
            del renewed[chunk][cell]
        else:
            renewed[chunk][cell] = entry
        changed.append(cell)
    for chunk, table in renewed.items():
        tables.pop(chunk, None)
        if table:
            tables[chunk] = table
    return changed
