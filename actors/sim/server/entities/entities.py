"""Things in the world, and telling the players near them what they do."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from actors.game import ZERO, Box, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks.collision import obstacles, slide, swept

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player
    from actors.sim.server.server import Server

Metadata = dict[int, tuple[str, Any]]
AIR_DRAG = 0.98
_STEPS_PER_BLOCK = 4096
_LONGEST_STEP = 32767


class _Reported(NamedTuple):
    position: Vec3
    yaw: float
    pitch: float
    on_ground: bool


class Entity:
    """The base class only falls: it is what /summon makes of a kind that is not simulated."""

    gravity = 0.08
    report_every = 3
    """Ticks between reports of a steady movement."""
    spawn_data = 0
    """See `SpawnEntity.data`."""
    riders: tuple[Player, ...] = ()
    vehicle: Entity | None = None

    def __init__(
        self,
        level: Level,
        kind: str,
        position: Vec3,
        velocity: Vec3 = ZERO,
        uuid: UUID | None = None,
    ) -> None:
        self.level = level
        self.server: Server = level.server
        self.id = next(level.server.entity_ids)
        self.uuid = uuid or UUID(int=level.random.getrandbits(128), version=4)
        self.type = level.game.entities.named(kind)
        self.position, self.velocity = position, velocity
        self.yaw = self.pitch = 0.0
        self.on_ground = False
        self.watchers: dict[int, Player] = {}
        self.reported = self.snapshot()
        self.left = self.server.tick, position
        """The tick of the last report of a move, and the place that it replaced."""
        self.reported_metadata: Metadata = {}

    @property
    def box(self) -> Box:
        x, y, z = self.position
        half = self.type.width / 2
        return Box(x - half, y, z - half, x + half, y + self.type.height, z + half)

    @property
    def driver(self) -> Player | None:
        """The rider whose client moves it."""
        return None

    @property
    def top_speed(self) -> float:
        """Under a driver, in blocks a tick."""
        return 0.0

    def snapshot(self) -> _Reported:
        return _Reported(self.position, self.yaw, self.pitch, self.on_ground)

    def metadata(self) -> Metadata:
        return {}

    def indexed(self, **entries: tuple[str, Any]) -> Metadata:
        return {self.type.metadata.index(name): entry for name, entry in entries.items()}

    def tell_watchers(self, message: m.Message) -> None:
        for watcher in self.watchers.values():
            watcher.send(message)

    def interact(self, player: Player, slot: int) -> None:
        """A right click, with the hand that holds `slot`."""

    def strike(self, player: Player, amount: float) -> None:
        """A blow on what does not live."""

    def shown_to(self, player: Player) -> None:
        """Send what its spawn and its metadata do not say."""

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
        done = slide(box, wanted, obstacles(self.level.world, swept(box, wanted)))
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
            self.left, self.reported = (self.server.tick, self.reported.position), current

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
