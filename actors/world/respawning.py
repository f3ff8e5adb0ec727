"""What we saw before a respawn in the same dimension, until the server shows whether it holds.

The game's client keeps its world then. Pumpkin relies on that, and sends only the chunk that we
stand in. Vanilla sends everything anew, and never unloads what it sent before.
"""

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.world.entities import Entities
from actors.world.terrain import Terrain

_SENT_ANEW = 4
"""So many chunks that we already had show a server that sends them all."""
_PATIENCE = 3
"""In reports of the time, which come each second."""
_BEYOND_THE_VIEW = 3
"""The game's client keeps so many more chunks each way than the view distance."""


class Holdover:
    """`now` may be `before` itself. If it is a fresh one, `before` may be another world's.

    Some plugins randomise the seed's hash, though. So if no terrain comes, it was this world's.
    """

    def __init__(
        self, before: Terrain, now: Terrain, entities: Entities, here: BlockPos, view_distance: int
    ) -> None:
        self._before, self._now, self._entities = before, now, entities
        self._chunks = set(before.chunks)
        self._entity_ids = {entity.id for entity in entities}
        self._centre = here.chunk
        farthest = max(map(self._distance, self._chunks), default=0)
        self._radius = min(farthest, view_distance + _BEYOND_THE_VIEW)
        self._sent = self._reports = 0

    @property
    def is_over(self) -> bool:
        return not (self._chunks or self._entity_ids)

    def apply(self, message: m.Message, here: BlockPos) -> None:
        """After the world has applied it."""
        set_aside = self._before is not self._now
        match message:
            case m.ChunkData():
                self._sent += set_aside or (message.x, message.z) in self._chunks
                self._chunks.discard((message.x, message.z))
                if self._sent >= _SENT_ANEW:
                    self._drop(self._chunks.copy(), self._entity_ids.copy())
            case m.UnloadChunk():
                self._chunks.discard((message.x, message.z))
            case m.SpawnEntity():
                self._entity_ids.discard(message.id)
            case m.BlockChanges() if set_aside:
                known = self._before.blocks.known
                self._before.update((cell, known(state)) for cell, state in message.changes)
            case m.Time() if set_aside:
                self._reports += 1
                if self._reports >= _PATIENCE:
                    self._now.copy_from(self._before, self._chunks)
                    self._before = self._now
        if here.chunk != self._centre:
            self._centre = here.chunk
            self._drop_distant()

    def _distance(self, chunk: tuple[int, int]) -> int:
        return max(abs(chunk[0] - self._centre[0]), abs(chunk[1] - self._centre[1]))

    def _drop_distant(self) -> None:
        entities = (self._entities.get(entity_id) for entity_id in self._entity_ids)
        near = {
            e.id for e in entities if e and self._distance(e.position.cell.chunk) <= self._radius
        }
        far = {chunk for chunk in self._chunks if self._distance(chunk) > self._radius}
        self._drop(far, self._entity_ids - near)

    def _drop(self, chunks: set[tuple[int, int]], entity_ids: set[int]) -> None:
        for chunk in chunks:
            self._before.unload(chunk)
        self._entities.apply(m.RemoveEntities(tuple(entity_ids)))
        self._chunks -= chunks
        self._entity_ids -= entity_ids
