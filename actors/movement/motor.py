"""The 20 Hz tick: physics, and telling the server about it as the game's client does."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import attrs

from actors.connection import Outbox
from actors.connection.play import CHUNKS_PER_TICK
from actors.game import ZERO, Feature, Vec3
from actors.game.floats import f32
from actors.game.geometry import wrap_degrees
from actors.inventory.clicks import close_window
from actors.movement.gaze import averted_pitch
from actors.movement.mount import Mount
from actors.movement.physics import Physics
from actors.movement.wings import Wings
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, TICK, BodyError, Lease, Reason, Signal, Ticker, common
from actors.world import Entity, World
from actors.world.entities import moved_by, named_metadata

_REMINDER_TICKS = 20
_LEAST_MOVE = 2e-4
_NO_KEYS = m.Keys()
_LONGEST_LEAP_TICKS = 20
_DISMOUNT_TICKS = 3
"""A server may put us beside our vehicle this long before it says that we are off."""
_CHUNK_TICKS = 60
"""After so many a server listens to moves, even if we have not said that the world has loaded."""
_AIMED_DEGREES, _SAME_DEGREES, _NUDGE_DEGREES = 2.0, 0.001, 0.05
_SWIMMING_DEPTH = 1.95

logger = logging.getLogger(__name__)


@attrs.define
class _Reported:
    """What the server has last been told."""

    position: Vec3 = ZERO
    rotation: tuple[float, float] | None = None
    contact: tuple[bool, bool] = (False, False)
    keys: m.Keys = _NO_KEYS
    sprinting: bool = False
    sneaking: bool = False
    flying: bool = False
    ticks_ago: int = 0


class Motor:
    """The only writer of `world.pose`. Each tick sends its action, one position and its end."""

    def __init__(self, world: World, outbox: Outbox) -> None:
        self._world = world
        self._pose = world.pose
        self._outbox = outbox
        self._write = outbox.write
        self._ticked = Signal()
        self._keys = _NO_KEYS
        self._driver: Lease | None = None
        self._sneakers = 0
        self._stared_at: Entity | None = None
        self._owed = 0.0
        self._turned_on = self._chunkless = 0
        self._last_turn = self._placed_after = 0.0
        self._screen_waited = 0
        self._teleported_on = 0
        self._above_seat: Vec3 | None = None
        self._reported = _Reported()
        self._placed = False
        self.physics = Physics(world)
        self.mount = Mount(world, self._write)
        self.wings = Wings(world, self._write)
        self.loaded = False
        """The server has placed us, and the chunk that we stand in has arrived."""
        self.in_bed = False
        """The server moves a sleeper, who then lies still. Pressing a key gets us up."""
        self._leaving_bed = False
        self.ticks = 0
        self.corrections = 0
        """Teleports since the one that placed us."""
        self.worst_lateness = 0.0

    @property
    def keys(self) -> m.Keys:
        """What will be held this tick."""
        keys = self._keys if self._driver and self._driver.held else self._resting_keys()
        if not self._sneakers:
            return keys
        # In flight the sneak key alone would take us down.
        return attrs.evolve(keys, sneak=True, jump=keys.jump or self._pose.flying)

    def _resting_keys(self) -> m.Keys:
        """Left alone, we tread water and hold on to a ladder."""
        pose = self._pose
        if pose.flying or self._world.vehicle:
            return _NO_KEYS
        if pose.in_lava or (pose.in_water and (pose.submerged or not pose.on_ground)):
            return m.Keys(jump=True)
        if pose.climbing and not pose.on_ground:
            return m.Keys(sneak=self._world.terrain.block(pose.position.cell).name != "scaffolding")
        return _NO_KEYS

    async def run(self) -> NoReturn:
        await common(Ticker).follow(self._beat)

    def _beat(self, lateness: float) -> None:
        self.worst_lateness = max(self.worst_lateness, lateness)
        self._owed += TICK / self._world.pace.own_tick_seconds
        if self._owed > 1 - 1e-6:
            self._owed -= 1
            self._tick()
            self._ticked.fire()

    async def tick(self) -> None:
        await self._ticked.wait()

    async def until(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Wait until `condition`, tested after each tick, holds. False after `timeout`."""
        return await self._ticked.until(condition, self._world.pace.scaled(timeout))

    @contextmanager
    def driving(self, lease: Lease) -> Iterator[None]:
        """Keys pressed in the block are released on leaving it, unless another has taken over."""
        lease.check()
        try:
            yield
        finally:
            self.release(lease)

    def press(self, keys: m.Keys, lease: Lease) -> None:
        self._take_controls(lease)
        self._keys, self._driver = keys, lease

    def release(self, lease: Lease) -> None:
        if self._driver is lease:
            self._keys, self._driver = _NO_KEYS, None

    @contextmanager
    def sneaking(self, lease: Lease) -> Iterator[None]:
        self._take_controls(lease)
        self._sneakers += 1
        try:
            yield
        finally:
            self._sneakers -= 1

    @contextmanager
    def staring_at(self, enderman: Entity) -> Iterator[None]:
        """In the block, our eyes are not kept off its face."""
        self._stared_at = enderman
        try:
            yield
        finally:
            self._stared_at = None

    def turn(self, yaw: float, pitch: float, lease: Lease) -> None:
        """The short way round from what the server last heard, however often we turn in a tick."""
        self._take_controls(lease)
        told = self._reported.rotation[0] if self._reported.rotation else self._pose.yaw
        self._face(told + wrap_degrees(yaw - told), pitch)
        step = self._pose.yaw - told
        if abs(step) > _AIMED_DEGREES and abs(abs(step) - self._placed_after) < _SAME_DEGREES:
            self._face(self._pose.yaw + math.copysign(_NUDGE_DEGREES, step), pitch)

    def note_placement(self) -> None:
        self._placed_after = self._last_turn

    async def look_at(self, point: Vec3, lease: Lease) -> None:
        pose = self._pose
        for _ in range(2):
            # Twice, since a crouch or a last bit of drift moves the eyes during the first tick.
            self.turn(*pose.angles_to(point), lease)
            told = self._reported.rotation or (math.inf, math.inf)
            aimed = math.dist(told, (pose.yaw, pose.pitch)) < _AIMED_DEGREES
            if aimed and self._reported.sneaking == self.keys.sneak:
                return
            await self.tick()
            if not pose.on_ground:
                return

    async def turn_head(self) -> None:
        """Vanilla turns the head once a tick. A second tick allows for the network's jitter."""
        if self._reported.rotation != (self._pose.yaw, self._pose.pitch):
            await self.tick()
        pace, turned_on = self._world.pace, self._turned_on
        while self.ticks - turned_on < 2 * pace.tick_seconds / pace.own_tick_seconds:
            await self.tick()

    def recoil(self) -> None:
        pose = self._pose
        if pose.sprinting:
            x, y, z = pose.velocity
            pose.velocity, pose.sprinting = Vec3(x * 0.6, y, z * 0.6), False

    def fly(self, on: bool, lease: Lease) -> None:
        self._take_controls(lease)
        self._pose.flying = on

    def stop_flying(self) -> None:
        """It takes no lease, since whoever took off may have lost theirs."""
        self._pose.flying = False

    def _take_controls(self, lease: Lease) -> None:
        """The game's client neither moves nor turns while a menu is open."""
        lease.check()
        if self._world.slots.menu:
            close_window(self._world, self._outbox.send, lease.purpose)

    def leave_bed(self) -> None:
        """For cleaning up too, so it needs no lease and never waits."""
        if self.in_bed and not self._leaving_bed:
            self._leaving_bed = True
            self._outbox.send(m.LeaveBed(self._world.entity_id))

    def _face(self, yaw: float, pitch: float) -> None:
        if math.isfinite(yaw) and math.isfinite(pitch):
            self._pose.yaw, self._pose.pitch = f32(yaw), f32(max(-90.0, min(90.0, pitch)))

    def hear(self, message: m.Message) -> None:
        """A listener for the world, which must be in place before its first message."""
        pose = self._pose
        match message:
            case m.ChunkBatchFinished():
                self._write(m.ChunkBatchReceived(CHUNKS_PER_TICK))
            case m.Teleport():
                self._teleport(message)
            case m.Rotate():
                self._rotate(message.yaw, message.pitch, message.relative)
                self._reported.rotation = pose.yaw, pose.pitch
                self._write(m.Move(None, self._reported.rotation, on_ground=False))
            case m.SelectHotbar():
                # Ours, or the server's, which may have crossed with ours: the last word settles it.
                self._outbox.send(message)
            case m.EntityVelocity() if message.id == self._world.entity_id:
                pose.velocity = _usable(message.velocity)
            case m.EntityVelocity():
                self.mount.push(message.id, _usable(message.velocity))
            case m.MoveVehicle():
                self.mount.put_back(message)
            case m.Passengers() | m.RemoveEntities():
                self.mount.check_seat()
            case m.Explosion():
                pose.velocity = pose.velocity.offset(*_usable(message.knockback))
            case m.Abilities():
                pose.flying = self._reported.flying = message.flying
            case m.EntityData() if message.id == self._world.entity_id:
                data = named_metadata(self._world.game.entities.named("player"), message)
                self.wings.hear(data.get("shared_flags"))
                if "sleeping_pos" in data:
                    self.in_bed, self._leaving_bed = data["sleeping_pos"] is not None, False
            case m.Respawn():
                self.loaded = self._placed = self.in_bed = False
                pose.velocity, pose.sprinting, pose.flying = ZERO, False, False
                pose.on_ground = pose.gliding = False
                # Some servers remember the keys, so they must still hear of their release.
                told = self._reported
                self._reported = _Reported(keys=told.keys, sneaking=told.sneaking)
                self.physics = Physics(self._world)
                self.mount.check_seat()

    def _teleport(self, teleport: m.Teleport) -> None:
        pose, flags = self._pose, teleport.relative
        position = moved_by(pose.position, teleport.position, flags, m.Relative.X)
        if all(map(math.isfinite, position)):
            pose.position = position
        else:
            logger.warning("ignored a teleport to %s", position)
        old_yaw, velocity = pose.yaw, pose.velocity
        self._rotate(teleport.yaw, teleport.pitch, flags)
        if flags & m.Relative.ROTATE_VELOCITY:
            turn = math.radians(old_yaw - pose.yaw)
            sine, cosine = math.sin(turn), math.cos(turn)
            x, y, z = velocity
            velocity = Vec3(x * cosine + z * sine, y, z * cosine - x * sine)
        pose.velocity = _usable(moved_by(velocity, teleport.velocity, flags, m.Relative.VELOCITY_X))
        self._teleported_on, self._above_seat = self.ticks, None
        self.corrections += self._placed
        self._placed = True
        rotation = self._reported.rotation = pose.yaw, pose.pitch
        self._write(m.ConfirmTeleport(teleport.id, pose.position, rotation))
        if not self._world.game.version.has(Feature.CONFIRM_POSITION):
            self._write(m.Move(pose.position, rotation, on_ground=False))
        self._reported.contact = False, False

    def _rotate(self, yaw: float, pitch: float, flags: m.Relative) -> None:
        self._face(
            yaw + (self._pose.yaw if flags & m.Relative.YAW else 0.0),
            pitch + (self._pose.pitch if flags & m.Relative.PITCH else 0.0),
        )

    def _tick(self) -> None:
        world, reported = self._world, self._reported
        # One tick's glance provokes nobody, and a glider steers by where it looks.
        if not (self._outbox.begin_tick() or self._pose.gliding):
            self._face(self._pose.yaw, averted_pitch(world, self._stared_at))
        keys = self._keys_this_tick()
        on_terrain = world.terrain.is_loaded(self._pose.position.cell)
        self._chunkless = self._chunkless + 1 if self._placed and not on_terrain else 0
        if not (self._placed and on_terrain) or world.vitals.dead:
            self._stand_by()
            if self._chunkless > _CHUNK_TICKS and self._chunkless % _REMINDER_TICKS == 0:
                # Pumpkin sends the chunks round another place until it hears where we are.
                self._write(m.Move(self._pose.position, None, on_ground=False))
        elif not self.loaded:
            self.loaded = True
            self._write(m.PlayerLoaded())
            # A choice of slot that crossed with a respawn would leave the two sides at odds.
            self._outbox.send(m.SelectHotbar(world.slots.selected))
            # Some servers hold back the farther chunks until they get a move with no position.
            self._write(m.Move(None, None, on_ground=False))
        elif world.vehicle:
            self._ride(world.vehicle, keys)
        elif self.in_bed:
            if keys != _NO_KEYS:
                self.leave_bed()
            self._stand_by()
            self._report_move()  # An anti-cheat expects the reminders of a sleeper too.
        else:
            self._leave_seat()
            self.wings.step(is_pressed=keys.jump and not reported.keys.jump)
            self.physics.step(keys)
            self._report_keys(keys)
            self._report_move()
        world.entities.carry_on_us(self._pose.position, self._pose.yaw)
        running = reported.sprinting and not self._pose.swimming
        self._outbox.end_tick(moving=running or _moves(reported.keys))
        world.entities.ticks = self.ticks = self.ticks + 1

    def _keys_this_tick(self) -> m.Keys:
        """A window or the chat takes the keys for a tick, but not in the middle of a jump."""
        keys, pose = self.keys, self._pose
        if keys.sprint and not pose.sprinting and _is_too_shallow_to_swim(self._world):
            keys = attrs.evolve(keys, sprint=False)
        if not self._outbox.awaits_standstill:
            self._screen_waited = 0
            return keys
        self._screen_waited += 1
        jumping = not pose.supported or (pose.on_ground and keys.jump and keys.forward)
        if jumping and self._screen_waited < _LONGEST_LEAP_TICKS:
            return keys
        return m.Keys(sneak=keys.sneak)

    def _stand_by(self) -> None:
        self._pose.sprinting = False
        self._report_keys(_NO_KEYS)

    def _ride(self, vehicle: Entity, keys: m.Keys) -> None:
        """Servers ignore a passenger's own positions, but take those of what it steers."""
        pose = self._pose
        self.mount.step(vehicle, self._reported.keys)
        if self.ticks >= self._teleported_on + _DISMOUNT_TICKS:
            pose.position = self._world.entities.seat_of(self._world.entity_id, vehicle)
        self._above_seat = vehicle.position.offset(0.0, vehicle.type.height, 0.0)
        pose.velocity, pose.on_ground, pose.sprinting = ZERO, False, False
        pose.in_water = pose.submerged = pose.swimming = pose.climbing = False
        self._report_keys(keys)
        self._reported.rotation = pose.yaw, pose.pitch
        self._write(m.Move(None, self._reported.rotation, on_ground=False))
        self.mount.report(keys)

    def _leave_seat(self) -> None:
        """A low seat has our feet in the ground, and not every server says where we get off."""
        if self._above_seat and not self.physics.collider.is_free(self._pose.box):
            self._pose.position = self._above_seat
        self._above_seat = None

    async def dismount(self, lease: Lease) -> None:
        """Raises `BodyError` if the server keeps us seated."""
        if (vehicle := self._world.vehicle) is not None:
            with self.sneaking(lease):
                if not await self.until(lambda: not self._world.vehicle, ANSWER_SECONDS):
                    raise BodyError(
                        f"the server does not let us off the {vehicle.type.name}",
                        reason=Reason.STUCK,
                        hint="read the recent events",
                    )
            await self.tick()

    def _report_keys(self, keys: m.Keys) -> None:
        pose, reported, entity_id = self._pose, self._reported, self._world.entity_id
        if pose.flying != reported.flying:
            self._write(m.SetFlying(pose.flying))
        changes: list[m.Message] = []
        if keys.sneak != reported.sneaking:
            changes.append(m.Sneak(entity_id, keys.sneak))
        if keys != reported.keys:
            changes.append(keys)
        if pose.sprinting != reported.sprinting:
            changes.append(m.Sprint(entity_id, pose.sprinting))
        sprint_last = self._world.game.version.has(Feature.TICK_END)
        for change in changes if sprint_last else reversed(changes):
            self._write(change)
        reported.keys, reported.sneaking = keys, keys.sneak
        reported.sprinting, reported.flying = pose.sprinting, pose.flying

    def _report_move(self) -> None:
        pose, reported = self._pose, self._reported
        rotation, contact = (pose.yaw, pose.pitch), (pose.on_ground, pose.against_wall)
        reported.ticks_ago += 1
        moved = (
            pose.position.distance(reported.position) > _LEAST_MOVE
            or reported.ticks_ago >= _REMINDER_TICKS
        )
        turned = rotation != reported.rotation
        if moved or turned or contact != reported.contact:
            position = pose.position if moved else None
            self._write(m.Move(position, rotation if turned else None, *contact))
        if turned:
            self._turned_on = self.ticks
            self._last_turn = abs(pose.yaw - (reported.rotation or rotation)[0])
        if moved:
            reported.position, reported.ticks_ago = pose.position, 0
        reported.rotation, reported.contact = rotation, contact


def _moves(keys: m.Keys) -> bool:
    return keys.forward or keys.backward or keys.left or keys.right or keys.jump


def _is_too_shallow_to_swim(world: World) -> bool:
    """A server stands us up when a sprint ends, and lets us swim only if our eyes stay under."""
    pose = world.pose
    if not pose.in_water or pose.flying:
        return False
    above = pose.position.offset(0.0, _SWIMMING_DEPTH + max(pose.velocity.y, 0.0), 0.0)
    return not world.game.blocks.is_water[world.terrain.state(*above.cell)]


def _usable(velocity: Vec3) -> Vec3:
    """Some servers send NaN, and a huge push would have physics sweep half the world."""
    return Vec3(*(max(-10.0, min(10.0, v)) if math.isfinite(v) else 0.0 for v in velocity))
