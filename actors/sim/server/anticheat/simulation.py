"""Whether some keys would have made each step, on plain ground and through the air.

Anywhere else (see `_solids`) a step is let pass, and so is the one after it.
"""

import functools
import itertools
import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from actors.game import ZERO, Box, Feature, GameData, Vec3
from actors.game.geometry import FULL_CUBE
from actors.protocol import messages as m
from actors.sim.server.actions.moving import shown
from actors.sim.server.anticheat.client import (
    LEAST_MOVE,
    Checks,
    ClientState,
    Sent,
    Step,
    Teleported,
    Tick,
    on,
)
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import TOUCH, between, shrunk, slide, swept
from actors.sim.server.entities.mobs.mob import Mob
from actors.sim.server.entities.vehicles.boats import Boat
from actors.sim.server.player.posture import Pose

TOLERANCE, SET_BACK_FROM = 0.001, 0.1
PUSH, PUSH_RANGE, PUSH_TICKS = 0.08, 0.2, 3
"""How far each entity that was lately this near may shove it in a tick."""
GRAVITY, FALL_DRAG, AIR_DRAG, GROUND_DRAG = 0.08, 0.98, 0.91, 0.546
JUMP, SPRINT_JUMP, STEP_HEIGHT, LEAST_SPEED = 0.42, 0.2, 0.6, 0.003
KEY, SNEAKING, USING, SPRINTING, AIR_SPEED, AFTER_BLOW = 0.98, 0.3, 0.2, 1.3, 0.02, 0.6
GLANCING = math.radians(8)
AT_REST = Vec3(0.0, -GRAVITY * FALL_DRAG, 0.0)
WIRE_STEP = 1 / 8000
_FAR = 8.0
_ODD_TRAITS = t.WATER | t.LAVA | t.STICKY | t.CLIMBABLE | t.HONEY
_ODD_BLOCKS = ("ice", "slime_block", "soul_sand", "_bed", "piston", "shulker_box", "unloaded")
_ODD_EFFECTS = frozenset({"levitation", "slow_falling", "jump_boost"})
_ALL_KEYS = tuple(itertools.product((1, 0, -1), (0, 1, -1)))


class _Guess(NamedTuple):
    wanted: Vec3
    heading: tuple[float, float]
    crouched: bool
    using: bool


class Simulation(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._velocity: Vec3 | None = None
        """At the start of its next tick. None if we have lost track."""
        self._speed, self._told_sprinting = 0.1, False
        self._knocked = self._struck = self._at_wall = self._unslowed = False
        self._pushers = deque([0], maxlen=PUSH_TICKS)
        self._sneaked, self._sprinted = (False, False), False

    @on(Sent(m.Attributes))
    def told_speed(self, message: m.Attributes) -> None:
        told = message.attributes.get("movement_speed")
        if told is None or message.id != self.client.player.id:
            return
        others = [each for each in told.modifiers if each.id != "sprinting"]

        def heard() -> None:
            speed = told.base + sum(each.amount for each in others if each.operation == 0)
            speed *= 1 + sum(each.amount for each in others if each.operation == 1)
            speed *= math.prod(1 + each.amount for each in others if each.operation == 2)
            self._speed, self._told_sprinting = max(speed, 0.0), len(others) < len(told.modifiers)

        self.client.pings.once_heard(heard)

    @on(Sent(m.EntityVelocity), Sent(m.Explosion))
    def knocked(self, message: m.EntityVelocity | m.Explosion) -> None:
        def heard() -> None:
            if isinstance(message, m.EntityVelocity):
                self._velocity, self._knocked = message.velocity, True
            elif self._velocity and message.knockback != ZERO:
                self._velocity, self._knocked = self._velocity.offset(*message.knockback), True

        if isinstance(message, m.Explosion) or message.id == self.client.player.id:
            self.client.pings.bracket()
            self.client.pings.once_heard(heard)

    @on(Teleported)
    def teleported(self, _: Teleported) -> None:
        self._velocity, self._knocked, self._at_wall = None, False, False

    @on(m.Attack)
    def attack(self, message: m.Attack) -> None:
        """A sprinting blow slows the attacker, unless the target is a mob."""
        target = self.client.player.level.entities.by_id.get(message.entity_id)
        self._struck = self.client.sprinting and not isinstance(target, Mob)

    @on(m.Sprint)
    def sprint(self, message: m.Sprint) -> None:
        self._at_wall, self._told_sprinting = False, message.on

    @on(Tick)
    def stand(self, tick: Tick) -> None:
        client, move = self.client, tick.move
        if move and move.position:
            return
        # Mobs push after the tick's move (Paper's patch to LivingEntity), so it shows in the next.
        if client.drawn:
            self._count_pushers(client.position, Pose.STANDING.box_at(client.position))
        lift = self._velocity if self._knocked else None
        if not (lift and lift.y > 0) or self._is_stopped(lift):
            self._velocity, self._knocked = AT_REST if client.on_ground else None, False
        self._sneaked = client.sneaking, self._sneaked[0]
        if move and move.on_ground and not client.blocked and client.player.alive:
            feet = Pose.STANDING.box_at(client.position)
            feet = feet._replace(y1=feet.y0).grown(LEAST_MOVE, 2 * LEAST_MOVE, LEAST_MOVE)
            solids = self._solids(feet)
            if solids is not None and not any(map(feet.intersects, solids)):
                self.flag("NoFall", f"on the ground at {client.position.cell}, over nothing")

    def _is_stopped(self, push: Vec3) -> bool:
        """Grim's `determineCanSkipTick`: blocks leave no more of it than a key can undo."""
        box = Pose.STANDING.box_at(self.client.position)
        x, y, z = slide(box, push, self._solids(swept(box, push)) or [])
        return y <= LEAST_MOVE and math.hypot(x, z) <= self._speed

    @on(Step)
    def step(self, step: Step) -> None:
        client = self.client
        moved = between(step.start, step.end)
        box = Pose.STANDING.box_at(step.start)
        solids = self._solids(swept(box, moved).grown(0.35, STEP_HEIGHT, 0.35))
        self._count_pushers(step.end, swept(box, moved))
        at_wall, self._at_wall = self._at_wall, False
        if solids is None or self._is_odd(step, box, solids):
            self._velocity = None
        elif self._velocity is None:
            self._resume(step, moved, solids)
        else:
            if at_wall and client.sprinting:
                self.flag("SprintE", "sprinting on after running into a wall")
            self._judge(step, moved, solids, self._velocity)
        self._knocked = self._struck = False
        self._sneaked, self._sprinted = (client.sneaking, self._sneaked[0]), client.sprinting

    def _count_pushers(self, end: Vec3, box: Box) -> None:
        client, region = self.client, box.grown(PUSH_RANGE, PUSH_RANGE, PUSH_RANGE)
        near = [each for each in client.drawn.values() if math.dist(each.target, end) < _FAR]
        self._pushers.append(sum(each.box(client).intersects(region) for each in near))

    def _solids(self, region: Box) -> list[Box] | None:
        """None if a block here does more than stand in the way, or the client may not have it."""
        known, world = self.client.blocks, self.client.player.level.world
        x0, _, z0, x1, y1, z1 = map(math.floor, region)
        y0, cubes = math.floor(region.y0 - 0.5), _plain_cubes(world.game)
        get, blocks, air, unsure, found = known.get, world.blocks, world.air, known.unsure, []
        for x, z in itertools.product(range(x0, x1 + 1), range(z0, z1 + 1)):
            if (x >> 4, z >> 4) not in known.chunks:
                return None
            for y in range(y0, y1 + 1):
                if unsure and (x, y, z) in unsure:
                    return None
                if (state := get((x, y, z))) == air:
                    continue
                if state in cubes:
                    if y + 1 >= region.y0:
                        found.append(FULL_CUBE.moved(x, y, z))
                    continue
                if world.traits[state] & _ODD_TRAITS or _is_odd_block(blocks.of_state(state).name):
                    return None
                shift_x, shift_z = blocks.offset(state, x, z)
                for part in blocks.collision(state):
                    if part.y1 + y >= region.y0:
                        found.append(part.moved(x + shift_x, y, z + shift_z))
        return found

    def _is_odd(self, step: Step, box: Box, solids: list[Box]) -> bool:
        """Flying, asleep, under an effect, with no room to stand, or sneaking near an edge."""
        client, player = self.client, self.client.player
        if (
            player.may_fly
            or player.bed
            or client.riding
            or client.may_be_gliding
            or any(
                isinstance(each, Boat)
                for each in player.level.entities.touching(box.grown(1.0, 1.0, 1.0))
            )
            or not _ODD_EFFECTS.isdisjoint(client.effects)
        ):
            return True
        if any(map(shrunk(box, TOUCH).intersects, solids)):
            return True
        below = Pose.STANDING.box_at(step.end.offset(0.0, -0.01, 0.0)).grown(-0.29, 0.0, -0.29)
        return (client.sneaking or self._sneaked[0]) and not any(map(below.intersects, solids))

    def _resume(self, step: Step, moved: Vec3, solids: list[Box]) -> None:
        """A step that touched no wall or ceiling shows the velocity."""
        box = Pose.STANDING.box_at(step.end.offset(0.0, 0.002, 0.0)).grown(0.001, 0.001, 0.001)
        if not any(map(box.intersects, solids)) and (moved.y <= 0 or not step.on_ground):
            self._coast(moved._replace(y=0.0) if step.on_ground else moved)

    def _coast(self, kept: Vec3) -> None:
        drag = GROUND_DRAG if self.client.on_ground else AIR_DRAG
        self._velocity = Vec3(kept.x * drag, (kept.y - GRAVITY) * FALL_DRAG, kept.z * drag)

    def _judge(self, step: Step, moved: Vec3, solids: list[Box], velocity: Vec3) -> None:
        client, best = self.client, None
        sinks = not client.has(Feature.STEP_CANDIDATES)
        for guess in self._guesses(velocity):
            box = (Pose.CROUCHING if guess.crouched else Pose.STANDING).box_at(step.start)
            for done in _outcomes(
                box, guess.wanted, solids, on_ground=client.on_ground, sinks=sinks
            ):
                if best is None or done.distance(moved) < best[0]:
                    best = done.distance(moved), guess, done
            if best and best[0] <= TOLERANCE:
                break
        assert best
        offset, guess, done = best
        if offset > TOLERANCE:
            self._velocity = None
            self._object(step, moved, done)
            return
        hit = [abs(want - did) > TOUCH for want, did in zip(guess.wanted, done, strict=True)]
        self._coast(Vec3(*(0.0 if stop else run for stop, run in zip(hit, moved, strict=True))))
        self._at_wall = (hit[0] or hit[2]) and not _is_glancing(guess.heading, done)
        if step.on_ground != (hit[1] and guess.wanted.y < 0):
            self.flag("GroundSpoof", f"on_ground is {step.on_ground} at {shown(step.end)}")
        unslowed, self._unslowed = self._unslowed, client.using and not guess.using
        if unslowed and self._unslowed:
            self.flag("NoSlow", "at full speed while using an item")

    def _object(self, step: Step, moved: Vec3, nearest: Vec3) -> None:
        shoved = PUSH * max(self._pushers)
        across = max(math.hypot(moved.x - nearest.x, moved.z - nearest.z) - shoved, 0.0)
        if (offset := math.hypot(across, moved.y - nearest.y)) > TOLERANCE:
            detail = f"from {shown(step.start)} by {shown(moved)}, not {shown(nearest)}"
            self.flag("AntiKB" if self._knocked else "Simulation", detail)
            if offset >= SET_BACK_FROM:
                self.client.set_back()

    def _guesses(self, velocity: Vec3) -> Iterator[_Guess]:
        """The likeliest first. From 1.21.2 the keys are known."""
        client, keys = self.client, self.client.keys
        yaw = math.radians(client.rotation[0])
        sin, cos = math.sin(yaw), math.cos(yaw)
        pressed = [(keys.forward - keys.backward, keys.left - keys.right)]
        jumps = [True, False] if keys.jump else [False]
        if client.skips_ticks:
            pressed = [each for each in _ALL_KEYS if each[0] > 0 or not client.sprinting]
            jumps = [False, True]
        lagging = self._told_sprinting if client.on_ground else self._sprinted
        for using, start, crouched, fast, jump, (ahead, left) in itertools.product(
            (client.using, not client.using),
            self._starts(velocity),
            dict.fromkeys((self._sneaked[0], client.sneaking, self._sneaked[1])),
            dict.fromkeys((client.sprinting, lagging)),
            jumps if client.on_ground else [False],
            pressed,
        ):
            x, y, z = start
            if jump:
                boost = SPRINT_JUMP * client.sprinting
                x, z = x - sin * boost, z + cos * boost
                y = JUMP if client.skips_ticks else max(y, JUMP)
            push = KEY * (SNEAKING if crouched else 1) * (USING if using else 1)
            push /= max(push * math.hypot(ahead, left), 1.0)
            push *= (self._speed if client.on_ground else AIR_SPEED) * (SPRINTING if fast else 1)
            heading = left * cos - ahead * sin, ahead * cos + left * sin
            wanted = Vec3(x + heading[0] * push, y, z + heading[1] * push)
            yield _Guess(wanted, heading, crouched, using)

    def _starts(self, velocity: Vec3) -> Iterator[Vec3]:
        client = self.client
        for share in (1.0, AFTER_BLOW)[: 1 + self._struck]:
            x, y, z = velocity.x * share, velocity.y, velocity.z * share
            if not client.has(Feature.SQUARE_INPUT):
                x, z = x * (abs(x) >= LEAST_SPEED), z * (abs(z) >= LEAST_SPEED)
            elif math.hypot(x, z) < LEAST_SPEED:
                x = z = 0.0
            yield Vec3(x, y * (abs(y) >= LEAST_SPEED), z)
            # Grim reads the packet, whose rounding can take a jump's last 0.003 under the limit.
            if self._knocked and 0 <= abs(y) - LEAST_SPEED < WIRE_STEP:
                yield Vec3(x, 0.0, z)
        lifted = self._knocked and velocity.y > 0
        if client.on_ground and not (client.ticks_reliably or lifted):
            yield AT_REST


@functools.cache
def _is_odd_block(name: str) -> bool:
    return name.endswith(_ODD_BLOCKS)


@functools.cache
def _plain_cubes(game: GameData) -> frozenset[int]:
    return frozenset(
        state
        for state, traits in enumerate(t.traits_of(game))
        if traits & t.CUBE
        and not (traits & _ODD_TRAITS or _is_odd_block(game.blocks.of_state(state).name))
    )


def _outcomes(
    box: Box, wanted: Vec3, solids: list[Box], *, on_ground: bool, sinks: bool
) -> Iterator[Vec3]:
    """Where it slides to, and where it gets farther at the height of a ledge or under a roof."""
    plain = slide(box, wanted, solids)
    yield plain
    if (plain.x, plain.z) != (wanted.x, wanted.z) and (on_ground or wanted.y < plain.y):
        ledges = {solid[side] - box.y0 for solid in solids for side in (1, 4)}
        for rise in ledges | {solid.y0 - box.y1 for solid in solids}:
            if min(plain.y, 0.0) <= rise <= STEP_HEIGHT + 1e-6:
                stepped = slide(box, wanted._replace(y=rise), solids)
                if math.hypot(stepped.x, stepped.z) > math.hypot(plain.x, plain.z):
                    yield stepped
        if sinks:  # Grim's Collisions: up, across, and then down by the tick's fall as well.
            over = slide(box, wanted._replace(y=STEP_HEIGHT), solids)
            if math.hypot(over.x, over.z) > math.hypot(plain.x, plain.z):
                yield over.offset(
                    *slide(box.moved(*over), Vec3(0.0, wanted.y - over.y, 0.0), solids)
                )


def _is_glancing(heading: tuple[float, float], done: Vec3) -> bool:
    lengths = math.hypot(*heading) * math.hypot(done.x, done.z)
    along = heading[0] * done.x + heading[1] * done.z
    return lengths > LEAST_SPEED and along > lengths * math.cos(GLANCING)
