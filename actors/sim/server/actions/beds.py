"""Sleeping, passing the night, and coming back to life beside a bed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from actors.game import BlockPos, Box, Face, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import moving
from actors.sim.server.blocks import support
from actors.sim.server.blocks.collision import TOUCH, obstacles, shrunk
from actors.sim.server.blocks.explosions import explode_at
from actors.sim.server.blocks.traits import HARMFUL, OPAQUE
from actors.sim.server.blocks.world import World
from actors.sim.server.entities.living import Living
from actors.sim.server.player.posture import Pose
from actors.sim.server.sky import DAY_TICKS

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

DEEP_SLEEP_TICKS = 100
BLAST_POWER = 5.0
LYING_HEIGHT, MATTRESS_HEIGHT = 0.6875, 0.5625
WITHIN = (3.0, 2.0, 3.0)
MONSTERS_BEYOND = (8.0, 5.0, 8.0)


def use(player: Player, cell: BlockPos) -> None:
    world = player.level.world
    halves = _halves(world, cell)
    if player.bed or not halves:
        return
    if not player.level.rules.beds_work:
        blow_up(player.level, halves)
        return
    if refusal := _out_of_use(player, halves):
        _refuse(player, refusal)
        return
    head = halves[0]
    if player.respawn_bed != head:  # By day too.
        player.respawn_bed, player.respawn_anchor = head, None
        player.tell("block.minecraft.set_spawn")
    if player.server.sky.is_day:
        _refuse(player, "no_sleep")
    elif not player.creative and _has_monsters_near(player.level, head):
        _refuse(player, "not_safe")
    else:
        _lie_down(player, halves)


def blow_up(level: Level, cells: list[BlockPos]) -> None:
    """A bed or a respawn anchor in the wrong dimension. It drops nothing."""
    for cell in cells:
        level.world.set(cell, level.world.air)
    explode_at(level, cells[0].centre, BLAST_POWER, fire=True)


def wake(player: Player) -> None:
    if (head := player.bed) is None:
        return
    world = player.level.world
    player.bed, player.pose = None, Pose.STANDING
    for half in _halves(world, head) or [head]:
        if world.name(half).endswith("_bed"):
            world.alter(half, occupied="false")
    player.tell_watchers(m.WokeUp(player.id))
    moving.teleport(player, _place_to_stand(world, head) or floor_of(head).offset(0.0, 1.1, 0.0))


def tick(player: Player) -> None:
    """Of a player who is in bed."""
    server = player.server
    if player.bed is None or server.sky.is_day or not _halves(player.level.world, player.bed):
        wake(player)
        return
    players = _non_spectators(player.level)
    if all(each.bed and server.tick - each.lay_down_on >= DEEP_SLEEP_TICKS for each in players):
        server.sky.set_time((server.sky.day_time // DAY_TICKS + 1) * DAY_TICKS)
        if server.sky.weather != "clear":
            server.sky.set_weather("clear")
        for each in players:
            wake(each)


def respawn_point(player: Player) -> Vec3:
    """A bed that is gone or walled in is forgotten."""
    world, head = player.server.overworld.world, player.respawn_bed
    if head and (beside := _place_to_stand(world, head)):
        return beside
    if head:
        player.respawn_bed = None
        player.send(m.GameEvent(m.GameEventKind.NO_RESPAWN_BLOCK))
    return player.server.spawn_point


def _halves(world: World, cell: BlockPos) -> list[BlockPos]:
    """The head and the foot; none unless the bed is whole."""
    name, state = world.name(cell), world.get(cell)
    side = support.other_half(world.game, state)
    if side is None or not name.endswith("_bed") or world.name(cell.beside(side)) != name:
        return []
    other = cell.beside(side)
    return [cell, other] if world.properties(cell)["part"] == "head" else [other, cell]


def floor_of(cell: BlockPos) -> Vec3:
    return cell.centre.offset(0.0, -0.5, 0.0)


def _out_of_use(player: Player, halves: list[BlockPos]) -> str | None:
    world = player.level.world

    def is_near(half: BlockPos) -> bool:
        axes = zip(player.position, floor_of(half), WITHIN, strict=True)
        return all(abs(ours - its) <= most for ours, its, most in axes)

    if world.properties(halves[0])["occupied"] == "true":
        return "occupied"
    if not any(map(is_near, halves)):
        return "too_far_away"
    covered = any(world.traits[world.get(half.beside(Face.UP))] & OPAQUE for half in halves)
    return "obstructed" if covered else None


def _has_monsters_near(level: Level, head: BlockPos) -> bool:
    near = level.entities.touching(Box(*floor_of(head), *floor_of(head)).grown(*MONSTERS_BEYOND))
    monsters = (each for each in near if each.type.category == "hostile")
    return any(not isinstance(each, Living) or each.alive for each in monsters)


def _refuse(player: Player, why: str) -> None:
    player.tell(f"block.minecraft.bed.{why}", overlay=True)


def _non_spectators(level: Level) -> list[Player]:
    return [each for each in level.players if not each.spectator]


def _lie_down(player: Player, halves: list[BlockPos]) -> None:
    """No teleport is sent: a client learns where it lies from its entity data."""
    server = player.server
    player.bed, player.lay_down_on, player.pose = halves[0], server.tick, Pose.SLEEPING
    player.position = player.motion.tick_began_at = floor_of(halves[0]).offset(0, LYING_HEIGHT, 0)
    player.fall_distance, player.motion.floating, player.rested_on = 0.0, False, server.age
    for half in halves:
        player.level.world.alter(half, occupied="true")
    players = _non_spectators(player.level)
    asleep = sum(each.bed is not None for each in players)
    for each in player.level.players:
        if asleep == len(players):
            each.tell("sleep.skipping_night", overlay=True)
        else:
            each.tell("sleep.players_sleeping", asleep, len(players), overlay=True)


def _place_to_stand(world: World, head: BlockPos) -> Vec3 | None:
    """On a floor around the bed, the nearest to its head first, or else on it."""
    halves = _halves(world, head)
    around = {half.offset(x, 0, z) for half in halves for x in (-1, 0, 1) for z in (-1, 0, 1)}
    nearest = sorted(around - set(halves), key=lambda c: (c.centre.distance(head.centre), c))
    on_top = [floor_of(half).offset(0.0, MATTRESS_HEIGHT, 0.0) for half in halves]
    return first_safe(world, (*map(floor_of, nearest), *on_top))


def first_safe(world: World, places: Iterable[Vec3]) -> Vec3 | None:
    for feet in places:
        box = shrunk(Pose.STANDING.box_at(feet), TOUCH)
        safe = not world.traits[world.get(feet.cell)] & HARMFUL
        if safe and not obstacles(world, box) and obstacles(world, box.moved(0.0, -0.1, 0.0)):
            return feet
    return None
