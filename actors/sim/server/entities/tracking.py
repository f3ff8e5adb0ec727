"""Every entity in a level: which are ticked, and which players are told about them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs

from actors.game import BlockPos, Box, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities.entities import Entity

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

_RANGE_PRECISION = 4.0  # blocks
_TILE_BITS = 2


@attrs.define
class TrackedEntities:
    """What a player is shown. No entity crosses its range within `leeway` blocks of `origin`."""

    origin: Vec3
    leeway: float = math.inf
    shown: dict[int, Entity] = attrs.Factory(dict)


class Entities:
    """Only entities that are awake are ticked. Those at rest are found by the tile they lie on."""

    def __init__(self, level: Level) -> None:
        self.by_id: dict[int, Entity] = {}
        self.awake: dict[int, Entity] = {}
        self.parts: dict[int, Entity] = {}
        """The dragon's, which can be hit but are neither ticked nor shown."""
        self._level = level
        self._tiles: dict[tuple[int, int], dict[int, Entity]] = {}
        self._tile_of: dict[int, tuple[int, int]] = {}

    def add(self, entity: Entity) -> None:
        self.by_id[entity.id] = entity
        entity.reported, entity.reported_metadata = entity.snapshot(), entity.metadata()
        if entity.type.name != "player":
            self.awake[entity.id] = entity
            self._file(entity)
        self._update_watchers(entity)

    def remove(self, entity: Entity) -> None:
        self.by_id.pop(entity.id, None)
        self.awake.pop(entity.id, None)
        self._unfile(entity)
        for watcher in list(entity.watchers.values()):
            self._hide(entity, watcher)

    def untrack_all(self, player: Player) -> tuple[int, ...]:
        """Stop telling the player about entities, and return the ids of those it knew."""
        shown, player.tracked.shown = player.tracked.shown, {}
        for entity in shown.values():
            del entity.watchers[player.id]
        return tuple(shown)

    def touching(self, region: Box) -> Iterator[Entity]:
        """Players are left out."""
        if not self._tiles:
            return
        x0, z0 = _tile(region.x0 - 1, region.z0 - 1)
        x1, z1 = _tile(region.x1 + 1, region.z1 + 1)
        for x in range(x0, x1 + 1):
            for z in range(z0, z1 + 1):
                if tile := self._tiles.get((x, z)):
                    yield from [each for each in tile.values() if each.box.intersects(region)]

    def wake_near(self, cell: BlockPos) -> None:
        if self._tiles:
            for entity in self.touching(Box(*cell, *cell).grown(1.5, 2.0, 1.5)):
                self.awake[entity.id] = entity

    def tick(self) -> None:
        for entity in list(self.awake.values()):
            if entity.id in self.by_id:
                self._step(entity)

    def report_players(self) -> None:
        for player in (players := self._level.players):
            player.report()
            if len(players) > 1:
                self._update_watchers(player)

    def look_around(self, player: Player) -> None:
        """Show and hide the entities whose range the player has walked across."""
        tracked = player.tracked
        if _across(tracked.origin, player.position) >= max(tracked.leeway, _RANGE_PRECISION):
            tracked.origin, tracked.leeway = player.position, math.inf
            for entity in self.by_id.values():
                self._update(entity, player)

    def review_chunk(self, player: Player, x: int, z: int) -> None:
        """After the player gained or lost this chunk."""
        column = Box(16 * x, -math.inf, 16 * z, 16 * x + 16, math.inf, 16 * z + 16)
        for entity in self.touching(column):
            self._update(entity, player)

    def _step(self, entity: Entity) -> None:
        restless = entity.step()
        if entity.position.y < self._level.void_y:
            self.remove(entity)
        if entity.id not in self.by_id:
            return
        entity.report(now=not restless)
        if not restless:
            del self.awake[entity.id]
        if self._tile_of[entity.id] != _tile(entity.position.x, entity.position.z):
            self._unfile(entity)
            self._file(entity)
            self._update_watchers(entity)

    def _file(self, entity: Entity) -> None:
        tile = self._tile_of[entity.id] = _tile(entity.position.x, entity.position.z)
        self._tiles.setdefault(tile, {})[entity.id] = entity

    def _unfile(self, entity: Entity) -> None:
        if tile := self._tile_of.pop(entity.id, None):
            del self._tiles[tile][entity.id]
            if not self._tiles[tile]:
                del self._tiles[tile]

    def _update_watchers(self, entity: Entity) -> None:
        chunk = entity.position.cell.chunk
        for player in self._level.players:
            self._update(entity, player, chunk)

    def _update(self, entity: Entity, player: Player, chunk: tuple[int, int] | None = None) -> None:
        if entity is player:
            return
        tracked, position = player.tracked, entity.position
        reach = 16 * min(entity.type.tracking_chunks, player.connection.view_distance)
        tracked.leeway = min(tracked.leeway, abs(_across(position, tracked.origin) - reach))
        near = _across(position, player.position) <= reach
        visible = near and (chunk or position.cell.chunk) in player.view.sent
        if visible and entity.id not in player.tracked.shown:
            self._show(entity, player)
        elif not visible and entity.id in player.tracked.shown:
            self._hide(entity, player)

    def _show(self, entity: Entity, player: Player) -> None:
        player.tracked.shown[entity.id], entity.watchers[player.id] = entity, player
        known = entity.reported  # Later steps are measured from here.
        pose = known.position, known.yaw, known.pitch
        identity = entity.id, entity.uuid, entity.type
        player.send(m.SpawnEntity(*identity, *pose, entity.velocity, entity.spawn_data))
        if metadata := entity.metadata():
            player.send(m.EntityData(entity.id, metadata))
        entity.shown_to(player)
        if entity.riders:
            player.send(m.Passengers(entity.id, tuple(each.id for each in entity.riders)))

    def _hide(self, entity: Entity, player: Player) -> None:
        del player.tracked.shown[entity.id], entity.watchers[player.id]
        player.send(m.RemoveEntities((entity.id,)))


def _across(a: Vec3, b: Vec3) -> float:
    return math.hypot(a.x - b.x, a.z - b.z)


def _tile(x: float, z: float) -> tuple[int, int]:
    return math.floor(x) >> _TILE_BITS, math.floor(z) >> _TILE_BITS
