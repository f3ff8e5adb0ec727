"""Noticing, during one stay, what is worth remembering. It runs on the tick, so it only queues."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import attrs

from actors.events import now_ms
from actors.game import BlockPos
from actors.protocol import messages as m
from actors.recall import places
from actors.recall.kept_claims import realm_named
from actors.recall.landmarks import SIDES, Landmark, PlaceKind, landmark_at
from actors.recall.places import Realm
from actors.recall.writer import MemoryWriter
from actors.world import World
from actors.world.slots import Window

_CONTAINERS = (PlaceKind.CHEST, PlaceKind.FURNACE)


@attrs.define
class _Visit:
    """One opening of a container."""

    window: Window
    noted: Counter[str] | None = None


def realm_of(server: str, world: World) -> Realm:
    return realm_named(server, world.dimension)


class PlaceWatcher:
    def __init__(self, world: World, server: Callable[[], str], writer: MemoryWriter) -> None:
        self._world, self._server, self._writer = world, server, writer
        self._dead = world.vitals.dead
        self._visit: _Visit | None = None

    @property
    def _realm(self) -> Realm:
        return realm_of(self._server(), self._world)

    async def run(self) -> None:
        arrival = self._world.arrival
        with self._world.listening(self._hear):
            while True:
                if arrival.settled:
                    x, z = self._world.pose.position.cell.chunk
                    near = sorted(arrival.fresh, key=lambda at: abs(at[0] - x) + abs(at[1] - z))
                    self._see(near, urgent=False)
                await arrival.changed.wait()

    def _hear(self, message: m.Message) -> None:
        if isinstance(message, m.Respawn):
            self._visit, self._dead = None, False
        elif not self._world.arrival.settled:
            return
        elif isinstance(message, m.ChunkData):
            # Its neighbours too: only now can we tell where a portal on their edge begins.
            around = ((message.x + east, message.z + south) for east, south in ((0, 0), *SIDES))
            self._see(around, urgent=False)
        elif isinstance(message, m.BlockChanges):
            self._see_changes([cell for cell, _ in message.changes])
        elif isinstance(message, m.Explosion):
            self._see_changes(message.destroyed)
        elif isinstance(message, (m.WindowItems, m.SetSlot)):
            self._look_inside(message.window)
        elif isinstance(message, (m.Health, m.Death)):
            self._feel()

    def _see(self, chunks: Iterable[tuple[int, int]], *, urgent: bool) -> None:
        realm = self._realm
        for chunk in chunks:
            self._writer.see(realm, self._world.terrain, chunk, urgent=urgent)

    def _see_changes(self, cells: Iterable[BlockPos]) -> None:
        chunks: dict[tuple[int, int], None] = {}
        for cell in cells:
            chunks[cell.x >> 4, cell.z >> 4] = None
            placing = cell in self._world.predicted and self._world.claims.is_ours(cell)
            if placing:
                self._world.vision.note([cell])
                if landmark := self._landmark(cell):
                    self._note(landmark, None)
        self._see(chunks, urgent=True)

    def _feel(self) -> None:
        was_dead, self._dead = self._dead, self._world.vitals.dead
        if self._dead and not was_dead:
            position = self._world.pose.position.cell
            self._writer.enter(
                partial(places.add_death, realm=self._realm, position=position, at=now_ms())
            )

    def _look_inside(self, window_id: int) -> None:
        """A visit outlasts its window, since answers to our last clicks may follow the closing."""
        window = self._world.slots.open
        if window and window.unread:
            return
        if window and window.slots and (self._visit is None or self._visit.window is not window):
            self._visit = _Visit(window)
        if self._visit and self._visit.window.id == window_id:
            self._note_contents(self._visit)

    def _note_contents(self, visit: _Visit) -> None:
        if position := visit.window.at:
            self._world.vision.note([position])
        landmark = position and self._landmark(position)
        if not landmark or landmark.kind not in _CONTAINERS:
            return
        contents = visit.window.totals(visit.window.inner)
        if visit.noted != contents:
            visit.noted = contents
            self._note(landmark, dict(contents))

    def _landmark(self, cell: BlockPos) -> Landmark | None:
        return landmark_at(self._world.game.blocks, cell, self._world.terrain.state(*cell))

    def _note(self, landmark: Landmark, contents: Mapping[str, int] | None) -> None:
        realm, at = self._realm, now_ms()
        self._writer.enter(lambda db: places.add_used(db, realm, landmark, contents, at))
