"""Breaking a crystal with no bow: build up beside its pillar, strike it from cover, and jump.

A crystal stands on bedrock, which shields whoever is wholly below it. The widest pillar keeps us
too far off for that, so on that one we crouch behind a wall. A fireball's cloud is thin, and stays
where we were, so we climb on out of it. Water breaks the fall.
"""

import itertools
import math
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Item, Vec3
from actors.game.geometry import angles_towards
from actors.hands.speed import uses_left
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.movement.steering import level_distance
from actors.protocol.messages import Keys
from actors.runtime import BodyError, Reason
from actors.skills.combat import footwork
from actors.skills.dragon.crystals import PILLARS, is_caged
from actors.skills.survival import landing
from actors.skills.travel.ground import surface_height
from actors.world import Entity, World
from actors.world.sight import cast

_NOOKS = ((2, 2), (3, 2), (3, 3))
"""In the side of each width of pillar, from its middle. All are in reach of the crystal."""
_WALL, _BEHIND_IT, _BESIDE_THE_WIDEST = 2, 3, 6
_CLEAR_OF_IT, _STEP_DOWN = 8.5, 3.5
_FALLING, _WORTH_BREAKING = -0.3, 2.0
_LEANING_TICKS, _SECONDS = 10, 3.0


@attrs.frozen
class Climb:
    crystal: Entity
    foot: BlockPos
    top: int
    """The y of our feet, once we have built up."""
    side: BlockPos | None = None
    """A step from the crystal towards `foot`, if we must go onto the pillar."""

    @property
    def blocks(self) -> int:
        return self.top - self.foot.y + (3 if self.side else 0)


def may_climb(body: Body) -> bool:
    return body.rules.place and bool(body.world.slots.materials()["water_bucket"])


def climbs(body: Body, crystal: Entity) -> list[Climb]:
    """Those that we have the means for. The innermost first: the dragon circles outside."""
    world, blocks = body.world, body.planner.scaffolds(body.rules)
    found = list(_climbs(world, crystal)) if may_climb(body) else []
    ground = min((climb.foot.y for climb in found), default=0)
    unbuilt = (climb for climb in found if climb.foot.y <= ground + _STEP_DOWN)
    may_dig = body.rules.dig and uses_left(world, "pickaxe")
    possible = (climb for climb in unbuilt if may_dig or climb.blocks <= blocks)
    return sorted(possible, key=lambda climb: math.hypot(climb.foot.x, climb.foot.z))


def _climbs(world: World, crystal: Entity) -> Iterator[Climb]:
    def up(cell: BlockPos, top: int, side: BlockPos | None = None) -> Iterator[Climb]:
        if (y := surface_height(world, cell.x, cell.z)) is not None and y <= top:
            yield Climb(crystal, cell._replace(y=y), top, side)

    rim = crystal.position.cell.offset(0, -2, 0)
    for far, near in _NOOKS:
        if world.terrain.block(rim.offset(far, 0, near)).name != "obsidian":
            signs = itertools.product((far, -far), (near, -near))
            for x, z in sorted({pair for a, b in signs for pair in ((a, b), (b, a))}):
                yield from up(rim.offset(x, 0, z), rim.y - is_caged(world, crystal))
            return
    for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        foot = rim.offset(x * _BESIDE_THE_WIDEST, 0, z * _BESIDE_THE_WIDEST)
        yield from up(foot, rim.y + 1, BlockPos(x, 0, z))


async def go_up_and_strike(body: Body, climb: Climb) -> None:
    """From its `foot`. It ends up there. Raises `BodyError`."""
    pose = body.world.pose
    column = [climb.foot._replace(y=y) for y in range(pose.position.cell.y, climb.top)]
    if is_caged(body.world, climb.crystal):
        body = body.naming(*column)  # To the gate, the cage looks like a roof.
    for cell in column:
        await body.pillar(cell, await _block_in_hand(body))
    await body.motor.until(lambda: pose.on_ground, _SECONDS)
    if side := climb.side:
        base = climb.crystal.position.cell.offset(0, -1, 0)
        wall, stand = (base.offset(side.x * n, 0, side.z * n) for n in (_WALL, _BEHIND_IT))
        await body.on_foot().travel([Goal.near(Vec3(*stand).standing_point, 0.0)])
        for cell in (wall, wall.offset(0, 1, 0)):
            if body.world.terrain.block(cell).replaceable:
                await body.place(cell, await _block_in_hand(body), scaffold=True)
        if pose.position.cell == stand:
            await body.pillar(stand, await _block_in_hand(body))
        await body.motor.until(lambda: pose.on_ground, _SECONDS)
    with body.motor.sneaking(body.lease) if side else nullcontext():
        await _strike(body, climb.crystal)


async def _block_in_hand(body: Body) -> Item:
    if (name := body.planner.scaffold()) is None:
        raise BodyError("we have no blocks left to build up with", reason=Reason.NO_ITEM)
    item, held = body.world.game.items.named(name), body.world.slots.held
    if held is None or held.item is not item:
        await body.equip(item)
    return item


async def _strike(body: Body, crystal: Entity) -> None:
    world, motor = body.world, body.motor
    with motor.driving(body.lease):
        for _ in range(_LEANING_TICKS):
            footwork.face(body, crystal)
            if can_touch(world, crystal):
                break
            motor.press(Keys(forward=True), body.lease)  # Into the nook.
            await motor.tick()
    await motor.tick()
    await motor.tick()  # A crouch takes two.
    is_safe = partial(_is_covered, world, crystal.position)
    if not await body.hands.wielder.strike(crystal, body.lease, body.intent, is_safe):
        why = f"we cannot reach the crystal at {crystal.position.cell} from cover"
        raise BodyError(why, reason=Reason.OUT_OF_REACH)
    body.progress.swings += 1
    await world.until(lambda: not world.entities.get(crystal.id), _SECONDS)


def _is_covered(world: World, blast: Vec3) -> bool:
    box = world.pose.box.grown(-0.01, -0.01, -0.01)
    corners = itertools.product(*((box[axis], box[axis + 3]) for axis in range(3)))
    above = blast.offset(0.0, 0.01, 0.0)
    return all(cast(world.terrain, Vec3(*at), above, solid_only=True) for at in corners)


def way_down(world: World) -> Vec3 | None:
    """The ground to jump for, if we are high up on a pillar or beside one."""
    here = world.pose.position
    pillar = min(PILLARS, key=partial(level_distance, here))
    if not 0 < (gap := level_distance(here, pillar)) < _CLEAR_OF_IT - 1:
        return None
    x, z = (pillar[axis] + (here[axis] - pillar[axis]) * _CLEAR_OF_IT / gap for axis in (0, 2))
    y = surface_height(world, math.floor(x), math.floor(z))
    return Vec3(x, y, z) if y is not None and here.y - y > _STEP_DOWN else None


async def jump_down(body: Body, ground: Vec3) -> None:
    """Only if we `may_climb`."""
    pose, motor = body.world.pose, body.motor
    if not pose.on_ground:
        await motor.tick()
        return
    bottom = pose.position.y - 1.1  # We may stand on a block of our own, on the pillar.
    with motor.driving(body.lease):
        motor.turn(angles_towards(pose.position, ground)[0], 90.0, body.lease)
        motor.press(Keys(forward=True), body.lease)
        await motor.until(lambda: pose.position.y < bottom, _SECONDS)


def cushion(body: Body) -> Item | None:
    """What to break the fall with, if we are in one that would hurt."""
    world = body.world
    if world.pose.supported or world.pose.velocity.y > _FALLING:
        return None
    end = landing.foresee(body)
    return landing.cushion_for(world, end) if end and end.damage(world) > _WORTH_BREAKING else None
