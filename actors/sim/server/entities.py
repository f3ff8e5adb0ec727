"""Things in the world, and telling the players near them what they do."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from uuid import UUID

import attrs

from actors.game import ZERO, BlockPos, Box, Vec3
from actors.protocol import messages as m
from actors.sim.server.collision import obstacles, slide, swept
from actors.sim.server.terrain import MIN_Y

if TYPE_CHECKING:
    from actors.sim.server.player import Player
    from actors.sim.server.server import Server

Metadata = dict[int, tuple[str, Any]]
VOID_Y = MIN_Y - 64
AIR_DRAG = 0.98
_STEPS_PER_BLOCK = 4096
_LONGEST_STEP = 32767
_LOOK_AGAIN_AFTER = 4.0  # blocks walked
_TILE_BITS = 2


@attrs.frozen
class _Reported:
    position: Vec3
    yaw: float
    pitch: float
    on_ground: bool


class Entity:
    """The base class only falls: it is what /summon makes of a mob."""

    gravity = 0.08
    report_every = 3
    """Ticks between reports of a steady movement."""

    def __init__(
        self,
        server: Server,
        kind: str,
        position: Vec3,
        velocity: Vec3 = ZERO,
        uuid: UUID | None = None,
    ) -> None:
        self.server = server
        self.id = server.entities.next_id()
        self.uuid = uuid or UUID(int=server.random.getrandbits(128), version=4)
        self.type = server.game.entities.named(kind)
        self.position, self.velocity = position, velocity
        self.yaw = self.pitch = 0.0
        self.on_ground = False
        self.watchers: dict[int, Player] = {}
        self.reported = self.snapshot()
        self.reported_metadata: Metadata = {}

    @property
    def box(self) -> Box:
        x, y, z = self.position
        half = self.type.width / 2
        return Box(x - half, y, z - half, x + half, y + self.type.height, z + half)

    def snapshot(self) -> _Reported:
        return _Reported(self.position, self.yaw, self.pitch, self.on_ground)

    def metadata(self) -> Metadata:
        return {}

    def indexed(self, **entries: tuple[str, Any]) -> Metadata:
        return {self.type.metadata.index(name): entry for name, entry in entries.items()}

    def tell_watchers(self, message: m.Message) -> None:
        for watcher in self.watchers.values():
            watcher.send(message)

    def step(self) -> bool:
        """One tick. False once nothing will happen until a block nearby changes."""
        self.fall()
        return not self.on_ground

    def fall(self) -> None:
        wanted = self.velocity.offset(0.0, -self.gravity, 0.0)
        self.velocity = Vec3(*(along * AIR_DRAG for along in self.travel(wanted)))

    def travel(self, wanted: Vec3) -> Vec3:
        """Move as far as blocks allow, and return the velocity that is left."""
        box = self.box
        done = slide(box, wanted, obstacles(self.server.world, swept(box, wanted)))
        self.position = self.position.offset(*done)
        self.on_ground = wanted.y < done.y
        return Vec3(*(want if want == did else 0.0 for want, did in zip(wanted, done, strict=True)))

    def report(self, *, now: bool = False) -> None:
        if (metadata := self.metadata()) != self.reported_metadata:
            old, self.reported_metadata = self.reported_metadata, metadata
            changed = {index: new for index, new in metadata.items() if old.get(index) != new}
            self.tell_watchers(m.EntityData(self.id, changed))
        landed = self.on_ground != self.reported.on_ground
        due = now or landed or (self.server.tick + self.id) % self.report_every == 0
        if due and (current := self.snapshot()) != self.reported:
            if self.watchers:
                self.tell_watchers(self._movement(self.reported, current))
            self.reported = current

    def _movement(self, old: _Reported, new: _Reported) -> m.Message:
        steps = [
            round(to * _STEPS_PER_BLOCK) - round(start * _STEPS_PER_BLOCK)
            for start, to in zip(old.position, new.position, strict=True)
        ]
        if max(map(abs, steps)) > _LONGEST_STEP or old.on_ground != new.on_ground:
            return m.PlaceEntity(self.id, new.position, new.yaw, new.pitch, new.on_ground)
        delta = Vec3(*(step / _STEPS_PER_BLOCK for step in steps))
        if (old.yaw, old.pitch) == (new.yaw, new.pitch):
            return m.MoveEntity(self.id, delta, on_ground=new.on_ground)
        return m.MoveEntity(self.id, delta, new.yaw, new.pitch, new.on_ground)


class Entities:
    """Only entities that are awake are ticked. Those at rest are found by the tile they lie on."""

    def __init__(self, server: Server) -> None:
        self.by_id: dict[int, Entity] = {}
        self.awake: dict[int, Entity] = {}
        self._server = server
        self._last_id = 0
        self._tiles: dict[tuple[int, int], dict[int, Entity]] = {}
        self._tile_of: dict[int, tuple[int, int]] = {}

    def next_id(self) -> int:
        self._last_id += 1
        return self._last_id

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

    def blind(self, player: Player) -> tuple[int, ...]:
        """Stop telling the player about entities, and return the ids of those it knew."""
        shown, player.shown = player.shown, {}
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
        for player in self._server.players.values():
            player.report()
            if len(self._server.players) > 1:
                self._update_watchers(player)

    def look_around(self, player: Player) -> None:
        """Show and hide entities after the player has walked some way, or been sent chunks."""
        before = player.looked_from
        if before is None or before.distance(player.position) >= _LOOK_AGAIN_AFTER:
            player.looked_from = player.position
            for entity in self.by_id.values():
                self._update(entity, player)

    def _step(self, entity: Entity) -> None:
        restless = entity.step()
        if entity.position.y < VOID_Y:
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
        for player in self._server.players.values():
            self._update(entity, player)

    def _update(self, entity: Entity, player: Player) -> None:
        x, _, z = entity.position
        reach = 16 * min(entity.type.tracking_chunks, player.connection.view_distance)
        visible = (
            math.hypot(x - player.position.x, z - player.position.z) <= reach
            and (math.floor(x) >> 4, math.floor(z) >> 4) in player.view.sent
            and entity is not player
        )
        if visible and entity.id not in player.shown:
            self._show(entity, player)
        elif not visible and entity.id in player.shown:
            self._hide(entity, player)

    def _show(self, entity: Entity, player: Player) -> None:
        player.shown[entity.id], entity.watchers[player.id] = entity, player
        known = entity.reported  # Later steps are measured from here.
        pose = known.position, known.yaw, known.pitch
        player.send(m.SpawnEntity(entity.id, entity.uuid, entity.type, *pose, entity.velocity))
        if metadata := entity.metadata():
            player.send(m.EntityData(entity.id, metadata))

    def _hide(self, entity: Entity, player: Player) -> None:
        del player.shown[entity.id], entity.watchers[player.id]
        player.send(m.RemoveEntities((entity.id,)))


def _tile(x: float, z: float) -> tuple[int, int]:
    return math.floor(x) >> _TILE_BITS, math.floor(z) >> _TILE_BITS
