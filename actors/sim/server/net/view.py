"""Which chunks a player has, and sending the rest as fast as the client acknowledges them."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

FIRST_RATE = 9.0
SLOWEST_RATE = 0.01
FASTEST_RATE = 16.0  # Vanilla's is 64; compressing that many would hold up a bot in this process.
BATCHES_IN_FLIGHT = 10


@functools.cache
def _offsets(distance: int) -> tuple[Chunk, ...]:
    """Vanilla's rounded square, which reaches one chunk past the distance. Nearest first."""
    span = range(-distance - 1, distance + 2)
    inside = [
        (x, z)
        for x in span
        for z in span
        if max(abs(x) - 2, 0) ** 2 + max(abs(z) - 2, 0) ** 2 < distance**2
    ]
    return tuple(sorted(inside, key=lambda offset: math.hypot(*offset)))


class View:
    def __init__(self, player: Player) -> None:
        self.sent: dict[Chunk, None] = {}
        self.pending: dict[Chunk, None] = {}
        """Nearest first."""
        self._player = player
        self._around: tuple[Chunk, int] | None = None
        self._batched = player.server.game.version.has(Feature.CHUNK_BATCHES)
        self._rate = FIRST_RATE
        self._quota = 0.0
        self._in_flight, self._most_in_flight = 0, 1

    def forget(self) -> None:
        """As after a death in vanilla: nothing is unloaded, and everything is sent again."""
        self.sent, self.pending, self._around = {}, {}, None

    def forget_centre(self) -> None:
        self.sent.pop(self._player.position.cell.chunk, None)
        self._around = None

    def follow(self) -> None:
        player = self._player
        x, z = centre = player.position.cell.chunk
        distance = player.connection.view_distance
        if (centre, distance) == self._around:
            return
        self._around = centre, distance
        player.send(m.ViewCentre(x, z))
        wanted = dict.fromkeys((x + dx, z + dz) for dx, dz in _offsets(distance))
        for chunk in [chunk for chunk in self.sent if chunk not in wanted]:
            del self.sent[chunk]
            player.level.entities.review_chunk(player, *chunk)
            player.send(m.UnloadChunk(*chunk))
        self.pending = {chunk: None for chunk in wanted if chunk not in self.sent}
        player.server.chunks_wanted.fire()

    def acknowledge(self, rate: float) -> None:
        self._in_flight = max(self._in_flight - 1, 0)
        self._rate = (
            SLOWEST_RATE if math.isnan(rate) else min(max(rate, SLOWEST_RATE), FASTEST_RATE)
        )
        self._most_in_flight = BATCHES_IN_FLIGHT
        if not self._in_flight:
            self._quota = 1.0

    def tick(self) -> None:
        self.follow()
        if not self.pending or self._in_flight >= self._most_in_flight:
            return
        self._quota = min(self._quota + self._rate, max(1.0, self._rate))
        if batch := self._next_batch():
            self._send(batch)

    def _next_batch(self) -> list[m.ChunkData]:
        world = self._player.level.world
        batch: list[m.ChunkData] = []
        while self.pending and len(batch) + 1 <= self._quota:
            chunk = next(iter(self.pending))
            if not world.is_ready(chunk):
                break
            del self.pending[chunk]
            if (sections := world.encoded(chunk)) is not None:
                batch.append(
                    m.ChunkData(*chunk, sections, self._player.level.signs.in_chunk(chunk))
                )
        return batch

    def _send(self, batch: list[m.ChunkData]) -> None:
        player = self._player
        if self._batched:
            self._in_flight += 1
            player.send(m.ChunkBatchStart())
        for chunk in batch:
            self.sent[chunk.x, chunk.z] = None
            player.send(chunk)
        if self._batched:
            player.send(m.ChunkBatchFinished(len(batch)))
        self._quota -= len(batch)
        for chunk in batch:
            player.level.entities.review_chunk(player, chunk.x, chunk.z)
