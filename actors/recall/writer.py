"""Writing what was noticed to the database: in batches, off the loop, and a little at a time."""

import logging
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import NoReturn, TypeVar

import trio

from actors.events import Event, now_ms
from actors.game import BlockPos
from actors.recall import claims, history, places, seen, works, worlds
from actors.recall.database import Database
from actors.recall.landmarks import SIDES, Chunk, Column, landmarks_in
from actors.recall.places import Realm
from actors.runtime import BodyError, Signal, off_loop
from actors.world import Terrain

PAUSE_SECONDS = 1.0
CHUNKS_A_BATCH = 32
"""With the pause, this bounds the work. Sprinting shows about 6 new chunks a second."""
MOST_CHUNKS_WAITING, MOST_WAITING = 4096, 10_000
"""When full, the oldest is dropped."""
_CATCH_UP_BATCHES = 16
_PRUNE_EVERY = 2000

Result = TypeVar("Result")
Entry = Callable[[Connection], None]
_Claimed = tuple[Realm, str, BlockPos]
_Rows = tuple[claims.ClaimRow | None, claims.StoreRow | None]
_Where = tuple[Realm, tuple[int, int]]

logger = logging.getLogger(__name__)


class MemoryWriter:
    def __init__(self, folder: Path | None, *, xray: bool) -> None:
        self._database = Database(folder)
        self._xray = xray
        self._turn = trio.Lock()
        self._stirred = Signal()
        self._entries: deque[Entry] = deque(maxlen=MOST_WAITING)
        self._events: deque[tuple[str, Event]] = deque(maxlen=MOST_WAITING)
        self._claimed: dict[_Claimed, _Rows] = {}
        self._changed: dict[_Where, tuple[Terrain, Column]] = {}
        self._arrived: dict[_Where, tuple[Terrain, Column]] = {}
        self._until_pruning = _PRUNE_EVERY // 10
        self._failure: str | None = None
        self._is_urgent = False

    @property
    def problems(self) -> list[str]:
        return [*self._database.problems, *filter(None, [self._failure])]

    def enter(self, entry: Entry, *, at_once: bool = False) -> None:
        self._entries.append(entry)
        self._is_urgent |= at_once
        self._stirred.fire()

    def keep(self, server: str, event: Event) -> None:
        self._events.append((server, event))
        self._stirred.fire()

    def claim(self, realm: Realm, bot: str, cell: BlockPos, rows: _Rows) -> None:
        self._claimed[realm, bot, cell] = rows
        self._stirred.fire()

    def see(self, realm: Realm, terrain: Terrain, chunk: tuple[int, int], *, urgent: bool) -> None:
        """Have the chunk looked through as it is now, even if it is unloaded by then."""
        if (column := terrain.column(chunk)) is None:
            return
        where = realm, chunk
        if urgent:
            self._arrived.pop(where, None)
        queue = self._changed if urgent or where in self._changed else self._arrived
        queue[where] = terrain, column
        if len(queue) > MOST_CHUNKS_WAITING:
            del queue[next(iter(queue))]
        self._stirred.fire()

    async def run(self) -> NoReturn:
        while True:
            await self._stirred.until(self._has_work)
            with trio.move_on_after(PAUSE_SECONDS):
                while await self._stirred.until(lambda: self._is_urgent):
                    await self._write_batch(most_chunks=0)
            await self._write_batch()

    async def close(self) -> None:
        if self._has_work():
            await self._write_batch()
        await off_loop(self._database.close)

    async def read(self, work: Callable[[Connection], Result]) -> Result:
        """After catching up with what was noticed. Raises `BodyError`."""
        await self._catch_up()
        return await self.read_now(work)

    async def read_now(self, work: Callable[[Connection], Result]) -> Result:
        """Only what has been saved. Raises `BodyError`."""
        return await off_loop(partial(self._database.read, work))

    async def write(self, work: Callable[[Connection], Result]) -> Result:
        """After catching up with what was noticed. Raises `BodyError` unless it is saved."""
        await self._catch_up()
        return await off_loop(partial(self._database.write, work))

    def _has_work(self) -> bool:
        return bool(
            self._entries or self._events or self._claimed or self._changed or self._arrived
        )

    async def _catch_up(self) -> None:
        async with self._turn:
            pass  # A batch under way has left the queues, but is not yet in the database.
        for _ in range(_CATCH_UP_BATCHES):
            if not self._has_work() or not await self._write_batch():
                return

    async def _write_batch(self, most_chunks: int = CHUNKS_A_BATCH) -> bool:
        """False if it could not be written. It then waits for the next attempt."""
        async with self._turn:
            entries, events = list(self._entries), list(self._events)
            claimed, self._claimed = self._claimed, {}
            self._is_urgent = False
            self._entries.clear()
            self._events.clear()
            # Half at most, so that flowing water cannot keep new chunks waiting for ever.
            share = max(most_chunks // 2, most_chunks - len(self._arrived))
            sights = _take(self._changed, share)
            sights |= _take(self._arrived, most_chunks - len(sights))
            chunks = [(realm, _chunk(at, *sight)) for (realm, at), sight in sights.items()]
            try:
                with trio.CancelScope(shield=True):
                    await off_loop(partial(self._write, entries, events, claimed, chunks))
            except BodyError as error:
                if error.why != self._failure:
                    logger.warning("could not save what we saw: %s", error.why)
                self._failure = error.why
                self._entries = deque([*entries, *self._entries], MOST_WAITING)
                self._events = deque([*events, *self._events], MOST_WAITING)
                self._claimed = claimed | self._claimed
                for where in sights.keys() - self._arrived.keys():
                    self._changed.setdefault(where, sights[where])
                return False
            self._failure = None
            return True

    def _write(
        self,
        entries: list[Entry],
        events: list[tuple[str, Event]],
        claimed: Mapping[_Claimed, _Rows],
        chunks: Sequence[tuple[Realm, Chunk]],
    ) -> None:
        """Empties the lists once they are written, so that a failure repeats nothing."""
        # Before the transaction, which keeps other processes waiting.
        found = [landmarks_in(chunk, xray=self._xray) for _, chunk in chunks]

        at = now_ms()

        def write_chunks(db: Connection) -> None:
            for (realm, chunk), landmarks in zip(chunks, found, strict=True):
                self._until_pruning -= places.update_chunk(db, realm, chunk, landmarks, at)
            if self._until_pruning <= 0:
                for table in (claims, places, history, seen, works, worlds):
                    table.prune(db)
                self._until_pruning = _PRUNE_EVERY

        # Apart, so that what waits for a full disk does not hold on to chunks.
        if entries or events or claimed:
            self._database.note(partial(_write_rows, entries[:], events[:], claimed, at))
            self._until_pruning -= len(entries) + len(events) + len(claimed)
            entries.clear()
            events.clear()
        if chunks or self._until_pruning <= 0:
            self._database.note(write_chunks, bulky=True)


def _write_rows(
    entries: Sequence[Entry],
    events: Sequence[tuple[str, Event]],
    claimed: Mapping[_Claimed, _Rows],
    at: int,
    db: Connection,
) -> None:
    for entry in entries:
        entry(db)
    history.add(db, events)
    for where, rows in claimed.items():
        claims.save(db, *where, rows, at)


def _take(
    queue: dict[_Where, tuple[Terrain, Column]], most: int
) -> dict[_Where, tuple[Terrain, Column]]:
    return {where: queue.pop(where) for where in list(islice(queue, most))}


def _chunk(at: tuple[int, int], terrain: Terrain, column: Column) -> Chunk:
    x, z = at
    neighbours = {(east, south): terrain.column((x + east, z + south)) for east, south in SIDES}
    palettes = terrain.palettes(at) if terrain.column(at) is column else None
    return Chunk(terrain.blocks, x, z, terrain.min_y, column, neighbours, palettes)
