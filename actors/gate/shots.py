"""Where an arrow flies, and whom a shot or a wide blow must spare."""

import math
from collections.abc import Iterator
from itertools import pairwise

from actors.game import BlockPos, Stack, Vec3
from actors.game.geometry import FULL_CUBE
from actors.gate.blocks import whose_block
from actors.gate.checks import check_blow
from actors.gate.intent import Intent
from actors.gate.mobs import is_at_peace, is_fair_game, is_hostile
from actors.gate.owner import Owner
from actors.gate.things import may_strike, whose_mob
from actors.runtime import BodyError, Reason
from actors.world import Entity, World
from actors.world.sight import cast, distance_into

DRAG, GRAVITY, BELOW_EYES = 0.99, 0.05, 0.1
"""Of an arrow, as Pumpkin's arrow.rs has them."""
_LONGEST_TICKS = 200
_MARGIN, _MARGIN_A_TICK = 0.5, 0.3
"""An arrow scatters, and somebody may run into its way."""
_BREAKABLE = ("item_frame", "painting", "end_crystal", "boat", "raft", "minecart", "_knot")
_SHATTERED, _SWITCHED = ("decorated_pot", "chorus_flower"), ("target", "bell", "_button", "_plate")


def is_bystander(world: World, other: Entity) -> bool:
    """It must not be hit by accident. Only monsters and wild game may be."""
    if not other.living:
        return other.type.name.endswith(_BREAKABLE)
    if is_hostile(other):
        return is_at_peace(world, other) or not may_strike(world, other)
    wild = is_fair_game(other) and whose_mob(world, other).owner is Owner.WILD
    return not (other.dead or (wild and not _is_protected(world, other.position.cell)))


def flight(
    world: World, velocity: Vec3, start: Vec3 | None = None, ticks: int = _LONGEST_TICKS
) -> list[Vec3]:
    """Where an arrow from our bow is on each tick, until it meets a block, if it hits nobody."""
    points = [at := start or world.pose.eye.offset(0.0, -BELOW_EYES, 0.0)]
    while len(points) < ticks and at.y > world.terrain.min_y:
        if hit := cast(world.terrain, at, at := at.offset(*velocity), solid_only=True):
            return [*points, hit.point]
        points.append(at)
        velocity = Vec3(velocity.x * DRAG, velocity.y * DRAG - GRAVITY, velocity.z * DRAG)
    return points


def check_shot(
    world: World, bow: Stack, target: Entity | None, path: list[Vec3], intent: Intent
) -> None:
    """Raises `BodyError` if the arrow could do harm, before its target or beyond it."""
    world.limits.check_not_halted()
    if target:
        check_blow(world, target, intent)
    for other in _beside(world, path):
        if other is target or other.type.name == "enderman":  # It teleports from an arrow.
            continue
        if other in intent.named and not other.living:
            check_blow(world, other, intent)
        elif other not in intent.named and is_bystander(world, other):
            raise _could(f"hit {world.entities.name_of(other)} at {other.position.cell}")
    for cell in FULL_CUBE.moved(*path[-1].cell).grown(1, 1, 1).cells():
        name = world.terrain.block(cell).name
        if name == "tnt" and "flame" in bow.enchantments:
            raise _could(f"light the TNT at {cell}")
        if name.endswith((*_SHATTERED, *_SWITCHED)):
            world.limits.check_unprotected(cell, world.dimension, "the arrow")
        if name in _SHATTERED and not (cell in intent.named or whose_block(world, cell).is_free):
            raise _could(f"break somebody's {name} at {cell}")


def _could(harm: str) -> BodyError:
    hint = "shoot from another side"
    return BodyError(f"the arrow could {harm}", reason=Reason.OBSTRUCTED, hint=hint)


def _is_protected(world: World, feet: BlockPos) -> bool:
    """Some servers put its feet a hair under the floor."""
    return any(world.limits.protects(feet.offset(0, up, 0), world.dimension) for up in (0, 1))


def _beside(world: World, path: list[Vec3]) -> Iterator[Entity]:
    stretches = list(enumerate(pairwise(path)))
    for entity in world.entities:
        for tick, (start, end) in stretches if entity.type.category != "projectile" else ():
            margin = _MARGIN + _MARGIN_A_TICK * tick
            if math.dist(start, entity.position) < 2 * margin + 4 + max(entity.size):
                box = entity.box.grown(margin, margin, margin)
                if distance_into(box, start, end) is not None:
                    yield entity
                    break
