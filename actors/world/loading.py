"""Keeping the terrain as the server states it."""

import logging
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

import numpy as np

from actors.connection.play import Play
from actors.game import BlockPos
from actors.protocol import DecodeError
from actors.protocol import messages as m
from actors.world.atlas import Atlas
from actors.world.biomes import BiomeMap
from actors.world.part import WorldPart
from actors.world.respawning import Holdover
from actors.world.terrain import Terrain

if TYPE_CHECKING:
    from actors.world.mirror import World

_MOST_BIOME_MAPS = 4
_TALLEST_WORLD = 4064

logger = logging.getLogger(__name__)


class TerrainLoader(WorldPart):
    """The writer of `World.terrain`."""

    handles = (m.ChunkData, m.UnloadChunk, m.BlockChanges, m.Explosion, m.Renumbered)

    def __init__(self, world: "World", play: Play, atlas: Atlas) -> None:
        self._world, self._play, self._atlas = world, play, atlas
        self._seed = play.join.place.hashed_seed
        self.holdover: Holdover | None = None
        self._biome_maps: dict[tuple[str, int], BiomeMap] = {}
        """Of the worlds that we have been in, by dimension and seed, the latest last."""

    def apply(self, message: m.Message) -> None:
        blocks = self._world.game.blocks
        match message:
            case m.ChunkData():
                self._load(message)
            case m.UnloadChunk():
                self._unload((message.x, message.z))
            case m.BlockChanges():
                count, unknown = len(blocks.block_ids), blocks.unknown_state
                states = {at: s if s < count else unknown for at, s in message.changes}
                self._change(states, message.modded)
            case m.Renumbered():
                self._world.terrain.blocks = blocks
            case m.Explosion():
                self._change(dict.fromkeys(message.destroyed, blocks.state("air")), {})

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> Self:
        world, before = self._world, self._world.terrain
        if new_dimension or place.hashed_seed != self._seed:
            world.terrain = self.empty_terrain(place)
            world.modded.forget()
        self._seed, self.holdover = place.hashed_seed, None
        if not new_dimension:
            here, view = world.pose.position.cell, self._play.join.view_distance
            self.holdover = Holdover(before, world.terrain, world.entities, here, view)
        return self

    def empty_terrain(self, place: m.Respawn) -> Terrain:
        """Raises `DecodeError` if the server gives it a height that cannot be."""
        registries = {**self._play.registries, **self._play.join.registries}
        stated = registries.get("dimension_type", {}).get(place.dimension_type)
        if stated is None:
            # Left to the vanilla data pack.
            has_sky = place.dimension_type.startswith("overworld")
            low, height = (-64, 384) if has_sky else (0, 256)
        else:
            has_sky = bool(stated.get("has_skylight", True))
            low, height = int(stated["min_y"]), int(stated["height"])
        if low % 16 or height % 16 or not 0 < height <= _TALLEST_WORLD:
            raise DecodeError(f"the server's world is {height} high from {low}, which cannot be")
        biomes = tuple(registries.get("worldgen/biome", ()))
        blocks = self._world.game.blocks
        terrain = Terrain(blocks, low, height, biomes, has_sky=has_sky, atlas=self._atlas)
        maps, key = self._biome_maps, (place.dimension, place.hashed_seed)
        terrain.biomes_seen = maps[key] = maps.pop(key, terrain.biomes_seen)
        if len(maps) > _MOST_BIOME_MAPS:
            del maps[next(iter(maps))]
        return terrain

    def _load(self, chunk: m.ChunkData) -> None:
        world, at = self._world, (chunk.x, chunk.z)
        try:
            sheet = self._atlas.read(
                chunk, world.dimension, world.terrain.section_count, world.game
            )
        except DecodeError as error:
            logger.warning("chunk %d,%d stays unloaded: %s", *at, error)
            world.arrival.fresh.add(at)
            self._unload(at)
            world.terrain.unreadable.add(at)
        else:
            held = world.terrain.column(at) or ()
            pairs = zip(held, sheet.blocks, strict=False)
            world.arrival.note_chunk(at, lambda: any(np.any(old != new) for old, new in pairs))
            world.terrain.unreadable.discard(at)
            world.terrain.load_sheet(at, sheet)
            world.modded.take_chunk(at, sheet.modded)
            if world.arrival.inspect:
                world.arrival.inspect(at)

    def _unload(self, chunk: tuple[int, int]) -> None:
        self._world.terrain.unload(chunk)
        self._world.terrain.unreadable.discard(chunk)
        self._world.modded.forget(chunk)

    def _change(self, states: Mapping[BlockPos, int], modded: Mapping[BlockPos, int]) -> None:
        world = self._world
        before = {cell: world.terrain.state(*cell) for cell in states}
        states = world.modded.take_changes(states, modded)
        world.terrain.update(states.items())
        before = {cell: old for cell, old in before.items() if old != states[cell]}
        world.claimer.changed(before)
        world.drops.changed(before)
