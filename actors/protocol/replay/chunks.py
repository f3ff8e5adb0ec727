"""The chunks that a client would hold, each as it was sent and with what has changed since."""

from collections.abc import Iterator

from actors.game import BlockPos
from actors.protocol.adapters.base import cell, xyz
from actors.protocol.adapters.world import section_changes
from actors.protocol.replay.kept import Kept
from actors.protocol.replay.packets import Packets

Chunk = tuple[int, int]

_MOST_BYTES, _MOST_BLOCK_ENTITY_BYTES = 192 * 2**20, 16 * 2**20
_MASKS = ("skyLightMask", "blockLightMask", "emptySkyLightMask", "emptyBlockLightMask")


class Chunks:
    PACKETS = frozenset(
        {"map_chunk", "unload_chunk", "update_light", "chunk_biomes"}
        | {"block_change", "multi_block_change", "tile_entity_data"}
    )

    def __init__(self, packets: Packets) -> None:
        self._packets = packets
        self._kept = Kept[Chunk](_MOST_BYTES)
        self._block_entities = Kept[Chunk](_MOST_BLOCK_ENTITY_BYTES)

    def __contains__(self, chunk: Chunk) -> bool:
        return chunk in self._kept

    def replay(self, centre: Chunk) -> Iterator[bytes]:
        """The nearest first. A block entity's data is lost unless its block is there."""
        for chunk in sorted(self._kept.subjects, key=lambda chunk: _distance(chunk, centre)):
            yield from self._kept.of(chunk)
            yield from self._block_entities.of(chunk)

    def take(self, name: str, packet: bytes) -> bytes:
        packets, frame = self._packets, self._packets.frame(packet)
        last_field = {"map_chunk": "z", "tile_entity_data": "location"}.get(name)
        fields = packets.read(packet, last_field)
        match name:
            case "map_chunk":
                self._drop(chunk := (fields["x"], fields["z"]))
                self._kept.put(chunk, name, frame)
            case "unload_chunk":
                self._drop((fields["chunkX"], fields["chunkZ"]))
            case "update_light":
                sections = hash(tuple(tuple(fields[mask]) for mask in _MASKS))
                self._amend((fields["chunkX"], fields["chunkZ"]), sections, frame)
            case "chunk_biomes":
                for each in fields["biomes"]:
                    chunk = each["position"]["x"], each["position"]["z"]
                    self._amend(chunk, name, packets.write(name, {"biomes": [each]}))
            case "block_change":
                self._amend((at := cell(fields["location"])).chunk, at, frame)
            case "multi_block_change":
                for at, state in section_changes(fields):
                    self.set_block(at, state)
            case "tile_entity_data" if (at := cell(fields["location"])).chunk in self:
                self._block_entities.put(at.chunk, at, frame)
        return frame

    def set_block(self, at: BlockPos, state: int) -> None:
        frame = self._packets.write("block_change", {"location": xyz(at), "type": state})
        self._amend(at.chunk, at, frame)

    def drop_beyond(self, centre: Chunk, radius: int) -> None:
        for chunk in self._kept.subjects:
            if _distance(chunk, centre) > radius:
                self._drop(chunk)

    def _amend(self, chunk: Chunk, key: object, frame: bytes) -> None:
        if chunk in self:
            self._kept.put(chunk, key, frame)

    def _drop(self, chunk: Chunk) -> None:
        self._kept.drop(chunk)
        self._block_entities.drop(chunk)


def _distance(a: Chunk, b: Chunk) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))
