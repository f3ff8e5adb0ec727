"""Judging a player's moves: teleports, the order of packets, speed, collisions and floating."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import attrs
import trio

from actors.game import ZERO, Box, Feature, Vec3
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.server.actions import gliding
from actors.sim.server.blocks.collision import between, current, shrunk, slide, swept
from actors.sim.server.blocks.traits import LAVA, WATER
from actors.sim.server.config import Behaviour
from actors.sim.server.player import vitals
from actors.sim.server.player.pace import FLIGHT_MOMENTUM, Pace
from actors.sim.server.player.posture import Pose, solids_for, update_pose
from actors.sim.server.records import Rule

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

RESEND_TELEPORT_TICKS = 20
FLOATING_TICKS = 80
SLOWEST_FALL = -0.03125
QUICKEST, QUICKEST_GLIDE = 10.0, math.sqrt(300)
MOVES_A_TICK = 5
WRONG_BY = 0.25
WRONG_HEIGHT_BY = 1.0
STEP_HEIGHT = 0.6 + 1e-6
STILL = 0.003
SLEEPERS_LEEWAY = 1.0
CLIP_DEPTH = 1e-5
GRAZE_DEPTH = 5e-9  # Over the rounding of a double at the world's border.
_INVALID_MOVEMENT = "multiplayer.disconnect.invalid_player_movement"


@attrs.define
class Motion:
    tick_began_at: Vec3
    pace: Pace = attrs.Factory(Pace)
    moves_this_tick: int = 0
    teleport_id: int = 0
    awaited: int | None = None
    """The tick on which the teleport that is still unconfirmed was sent."""
    reply_due: bool = False
    """The next position packet answers a teleport, and is not that tick's move."""
    moved_since_tick_end: bool = False
    put_back: bool = False
    """Its vehicle has been, and it has yet to answer."""
    floating: bool = False
    floating_ticks: int = 0
    posed_for: tuple[object, ...] = ()
    last_step: Vec3 = ZERO
    velocity_changed: bool = False
    """The server's idea of the velocity is to be sent at the end of this tick."""


def teleport(player: Player, position: Vec3, rotation: tuple[float, float] | None = None) -> None:
    motion = player.motion
    if rotation:
        player.yaw, player.pitch = rotation
        player.head_yaw = player.yaw
    player.send(m.Teleport(motion.teleport_id + 1, position, player.yaw, player.pitch))
    player.position = motion.tick_began_at = position
    motion.teleport_id += 1
    motion.awaited = player.server.tick
    motion.posed_for = ()


def confirm_teleport(player: Player, message: m.ConfirmTeleport) -> None:
    motion = player.motion
    motion.reply_due = not player.server.game.version.has(Feature.CONFIRM_POSITION)
    if not 0 < message.id <= motion.teleport_id:
        player.violate(Rule.TELEPORT, f"confirmed teleport {message.id}, which was never sent")
    elif message.id == motion.teleport_id:
        if motion.awaited is None:
            _kick(player, Rule.TELEPORT, f"confirmed teleport {message.id} twice")
        motion.awaited = None


def end_tick(player: Player, _: m.TickEnd) -> None:
    player.motion.moved_since_tick_end = player.motion.reply_due = False


def set_keys(player: Player, keys: m.Keys) -> None:
    player.keys = keys
    if player.server.game.version.has(Feature.SNEAK_IN_INPUT) and not player.loading_ticks:
        player.sneaking = keys.sneak


def set_sprinting(player: Player, message: m.Sprint) -> None:
    if not player.loading_ticks:
        player.sprinting = message.on


def set_sneaking(player: Player, message: m.Sneak) -> None:
    if not player.loading_ticks:
        player.sneaking = message.on


def set_flying(player: Player, message: m.SetFlying) -> None:
    if message.on and not player.may_fly:
        player.violate(Rule.FLYING, "began to fly without the ability")
    player.flying = message.on and player.may_fly


def refuse_unreadable(player: Player, packet: m.Undecoded) -> None:
    """The codec does not let a NaN or an infinity through."""
    _kick(player, Rule.INVALID_MOVE, packet.why)


def move(player: Player, message: m.Move) -> None:
    motion = player.motion
    is_reply = motion.reply_due and message.position is not None
    if is_reply:
        motion.reply_due = False
    elif message.position is not None and not _in_order(player):
        return
    if motion.awaited is not None:
        _remind_of_teleport(player, motion.awaited)
        return
    target = message.position or player.position
    if player.loading_ticks or not player.alive:
        if target != player.position:
            player.may_act(message)
        return
    if message.rotation:
        player.turn(*message.rotation)
    if player.vehicle:
        return
    if player.bed:
        if target.distance(player.position) > SLEEPERS_LEEWAY:
            teleport(player, player.position)
    elif objection := _objection(player, target, message.on_ground, is_reply):
        # A backlog of honest moves can add up to too much for one tick.
        if not (objection[0] is Rule.MOVED_TOO_QUICKLY and player.server.faults.tps):
            player.violate(*objection, m.Move, m.Keys, m.Sneak, m.Sprint)
        teleport(player, player.position)
    elif (guards := player.server.faults.set_back) and target != player.position and guards(target):
        teleport(player, player.position)
    else:
        _accept(player, target, message.on_ground)


def tick(player: Player) -> None:
    motion = player.motion
    motion.tick_began_at, motion.moves_this_tick = player.position, 0
    gliding.tick(player)
    stance = player.sneaking, player.sprinting, player.flying, player.gliding
    causes = player.level.world.revision, stance
    if causes != motion.posed_for:
        motion.posed_for = causes
        update_pose(player)
    floats = motion.floating and player.alive and not (player.may_fly or player.gliding)
    motion.floating_ticks = motion.floating_ticks + 1 if floats else 0
    if motion.floating_ticks > FLOATING_TICKS:
        player.violate(Rule.FLYING, f"floated for {FLOATING_TICKS} ticks", m.Move)
        player.connection.kick_for("multiplayer.disconnect.flying")


def report(player: Player) -> None:
    if player.motion.velocity_changed:
        player.motion.velocity_changed = False
        player.motion.pace.knock(math.hypot(player.velocity.x, player.velocity.z))
        player.tell_watchers(m.EntityVelocity(player.id, player.velocity))
    _coast(player)


def _coast(player: Player) -> None:
    """The server does not count the keys into its idea of the velocity, so a hit stops a run."""
    x, y, z = player.velocity
    if player.gliding:
        drag, (x, y, z) = 1.0, player.motion.last_step
    elif player.contact.traits & (WATER | LAVA):
        drag, y = 0.8, 0.0 if player.on_ground else y * 0.8 - 0.005
    elif player.on_ground:
        drag, y = 0.546, -player.gravity * 0.98
    else:
        drag, y = 0.91, (player.motion.last_step.y - player.gravity) * 0.98
    drag *= math.hypot(x, z) > STILL
    player.velocity = Vec3(x * drag, y, z * drag)


def _kick(player: Player, rule: Rule, detail: str) -> None:
    player.violate(rule, detail)
    player.connection.kick_for(_INVALID_MOVEMENT)


def _in_order(player: Player) -> bool:
    motion = player.motion
    if motion.moved_since_tick_end:
        detail = "a second position packet with no tick end between"
        player.violate(Rule.TICK_ORDER, detail, m.TickEnd, m.ConfirmTeleport)
        if player.server.game.version.has(Feature.CONFIRM_POSITION):  # It came with the kick.
            player.connection.kick_for(_INVALID_MOVEMENT)
            return False
    motion.moved_since_tick_end = player.server.game.version.has(Feature.TICK_END)
    return True


def _remind_of_teleport(player: Player, sent_on: int) -> None:
    """Moves that were already on their way are no fault, but they end within a second."""
    faults = player.server.faults
    if player.server.tick - sent_on > RESEND_TELEPORT_TICKS:
        hurried = player.server.clock.client_ticks < 1
        if not (faults.lag or faults.stall or player.connection.link.delay or hurried):
            player.violate(Rule.TELEPORT, "moves on without confirming", m.ConfirmTeleport)
        teleport(player, player.position)


def _farthest_in_a_tick(player: Player) -> float:
    """Both formulas are in Paper's patch to the packet listener."""
    moves, clock = player.motion.moves_this_tick, player.server.clock
    if not clock.running:
        return math.inf
    quickest = QUICKEST_GLIDE if player.gliding else QUICKEST
    if player.follows(Behaviour.LAG_COMPENSATION):
        expected = max(MOVES_A_TICK, math.ceil(clock.period / TICK))
        return quickest * (moves if moves <= expected else 1)
    return quickest * math.sqrt(moves if moves <= MOVES_A_TICK else 1)


def _objection(
    player: Player, target: Vec3, on_ground: bool, is_reply: bool
) -> tuple[Rule, str] | None:
    motion = player.motion
    motion.moves_this_tick += 1
    if (distance := target.distance(motion.tick_began_at)) > _farthest_in_a_tick(player):
        return Rule.MOVED_TOO_QUICKLY, f"{distance:.1f} blocks in one tick"
    if target == player.position or player.spectator:
        return None
    if why := _obstruction(player, target):
        return Rule.MOVED_WRONGLY, f"from {shown(player.position)} to {shown(target)}: {why}"
    sent_at = trio.current_time() - player.connection.link.delay
    period = player.server.clock.client_period
    if not (is_reply or motion.pace.allows_move_at(sent_at, period)):  # It may be a backlog.
        player.violate(Rule.SPEED, f"more than {1 / period:g} moves a second")
    if player.flying:
        motion.pace.push(FLIGHT_MOMENTUM)
    elif player.gliding:
        motion.pace.push(gliding.MOMENTUM)
    across = math.hypot(target.x - player.position.x, target.z - player.position.z)
    took_off = player.on_ground and not on_ground and target.y > player.position.y
    carried = current(player.level.world, player.position) != ZERO
    boost = (1 + 0.2 * player.effects.level("speed")) * player.attributes.speed_ratio
    if not motion.pace.allows_distance(across, boost, took_off, carried):
        return Rule.SPEED, f"{across:.2f} blocks a tick is faster than a sprint"
    return None


def _obstruction(player: Player, target: Vec3) -> str | None:
    step, before, after = between(player.position, target), player.box, player.pose.box_at(target)
    path = swept(before, step)
    if not solids_for(player, shrunk(path, GRAZE_DEPTH)):
        return None
    solids = solids_for(player, path._replace(y1=path.y1 + STEP_HEIGHT))
    if _enters(solids, before, after, CLIP_DEPTH):
        return "into a block"
    stuck = any(map(shrunk(before, CLIP_DEPTH).intersects, solids))
    if not (stuck or player.creative or _can_get_there(before, step, solids, player.on_ground)):
        return "through a block"
    if _enters(solids, before, after, GRAZE_DEPTH):
        player.violate(Rule.GRAZED, f"the box at {tuple(target)} overlaps a block by a hair")
    return None


def _enters(solids: list[Box], before: Box, after: Box, depth: float) -> bool:
    before, after = shrunk(before, depth), shrunk(after, depth)
    return any(solid.intersects(after) and not solid.intersects(before) for solid in solids)


def _can_get_there(box: Box, step: Vec3, solids: list[Box], on_ground: bool) -> bool:
    def arrives(done: Vec3) -> bool:
        across = math.hypot(step.x - done.x, step.z - done.z)
        return across <= WRONG_BY and abs(step.y - done.y) <= WRONG_HEIGHT_BY

    plain = slide(box, step, solids)
    if arrives(plain):
        return True
    if not (on_ground or plain.y > step.y):
        return False
    ledges = (solid.y1 - box.y0 for solid in solids)
    return any(
        arrives(slide(box, step._replace(y=rise), solids))
        for rise in ledges
        if plain.y < rise <= min(plain.y, 0.0) + STEP_HEIGHT
    )


def _accept(player: Player, target: Vec3, on_ground: bool) -> None:
    before, step = player.motion.last_step, between(player.position, target)
    player.motion.last_step = step
    sinking, took_off = step.y < SLOWEST_FALL, player.on_ground and not on_ground and step.y > 0
    player.position, player.on_ground = target, on_ground
    player.motion.floating = not (
        sinking or player.may_fly or player.effects.level("levitation") or _blocks_around(player)
    )
    wet = player.level.world.traits[player.level.world.get(target.cell)] & WATER
    if player.pose is not Pose.STANDING or player.sneaking or (player.sprinting and wet):
        update_pose(player)
    if player.gliding:
        gliding.moved(player, before, step)
    vitals.moved(player, step, took_off)


def _blocks_around(player: Player) -> bool:
    """Anything but air counts, so water, ladders and cobwebs need no rule of their own."""
    world, margin = player.level.world, 0.0625
    near = player.box.grown(margin, margin, margin)
    states = map(world.get, near._replace(y0=near.y0 - 0.55).cells())
    return any(
        not world.blocks.is_air[state] and state != world.blocks.outside_state for state in states
    )


def shown(position: Vec3) -> str:
    return ",".join(f"{along:.4f}" for along in position)
