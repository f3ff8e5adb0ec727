"""Killing endermen from under a roof that is too low for them.

The roof is a ring of eight blocks, two above the ground. From
under its middle an enderman's arms are too short, and a sword is not. A stare brings one.
"""

import math
from collections.abc import Callable

import trio

from actors.body.body import Body
from actors.game import BlockPos, Face, Vec3
from actors.gate import Land, may_strike
from actors.gate.mobs import is_hostile
from actors.hands.wielding import can_touch
from actors.movement.gaze import face_of
from actors.movement.hazards import HAZARDS
from actors.movement.steering import level_distance
from actors.skills.blocks.place import place_block
from actors.skills.blocks.sealing import filler
from actors.skills.combat.fighter import fighting
from actors.skills.combat.tactics import is_threat
from actors.skills.combat.weapons import has_shield
from actors.skills.items.pickup import pick_up_near
from actors.skills.survival.walls import stand_in
from actors.world import Entity, World
from actors.world.sight import cast

BLOCKS = 12
"""The most that a roof may take."""
_RING = ((1, 1), (1, 0), (0, 1), (1, -1), (-1, 1), (0, -1), (-1, 0), (-1, -1))
_SEARCHED, _LEVEL, _EYES = 4, 2.0, 1.62
_STEEPEST_LOOK, _NEAREST_LOOK, _FARTHEST_LOOK = 0.2, 4.2, 32.0
"""A steeper look meets the roof. From nearer, a stare makes it teleport away."""
_STARE_SECONDS, _WAIT_SECONDS, _PATIENCE_SECONDS = 1.5, 2.0, 12.0
_STUCK_SECONDS = 2.5
_LEFT_TO_REFLEXES, _LOOT_BLOCKS = 17.0, 6.0


def find_spot(world: World, mob: Entity) -> BlockPos | None:
    """Wild ground close by, on its level and in its sight, where a roof takes the least work."""
    here, land = world.pose.position.cell, Land.of(world)
    span = range(-_SEARCHED, _SEARCHED + 1)

    def can_stand(feet: BlockPos) -> bool:
        has_room = all(_is_open(world, feet.offset(0, y, 0)) for y in (0, 1))
        return has_room and _is_firm(world, feet.offset(0, -1, 0))

    def work(spot: BlockPos) -> float:
        return len(gaps(world, spot)) + math.dist(spot, here)

    cells = (here.offset(x, y, z) for x in span for y in range(-2, 3) for z in span)
    spots = [at for at in cells if abs(at.y - mob.position.y) <= _LEVEL and can_stand(at)]
    for spot in sorted(spots, key=lambda spot: (work(spot), spot)):
        cells_to_fill = gaps(world, spot)
        is_free = (
            _is_open(world, at) and land.may_take(at) and not world.is_off_limits(at)
            for at in cells_to_fill
        )
        is_in_sight = _can_meet_eyes(world, _middle(spot).offset(0.0, _EYES, 0.0), mob)
        if len(cells_to_fill) <= BLOCKS and is_in_sight and all(is_free):
            return spot
    return None


def gaps(world: World, spot: BlockPos) -> list[BlockPos]:
    """The cells to fill: hollows round it, a post if the roof has nothing to hang on, the roof."""
    ring = [spot.offset(x, 0, z) for x, z in _RING]
    floors = [at.offset(0, -1, 0) for at in ring if not _is_firm(world, at)]
    roof = [at.offset(0, 2, 0) for at in ring]
    post = [] if any(_has_support(world, at) for at in roof) else [ring[0], ring[0].offset(0, 1, 0)]
    return [at for at in (*floors, *post, *roof) if not _is_firm(world, at)]


async def build_roof(body: Body, spot: BlockPos, built: list[BlockPos]) -> None:
    """Or finish it, adding each cell to `built`. Raises `BodyError`."""
    world = body.world
    while cells := gaps(world, spot):
        # The farthest first, so that none hides the next.
        here = world.pose.position
        cell = min(
            cells, key=lambda at: (not _has_support(world, at), at.y, -here.distance(at.centre))
        )
        item = world.game.items.named(await filler(body))
        built.append(cell)
        await place_block(body, cell, item)


async def lure(body: Body, spot: BlockPos, enough: Callable[[], bool]) -> int:
    """From under the roof, kill one after another while any shows. Returns how many."""
    world, kills = body.world, 0
    while not (enough() and not angry(world)):
        await stand_in(body, spot)
        await body.motor.until(lambda: angry(world) or _in_view(world), _WAIT_SECONDS)
        if not (foe := angry(world) or await _stare(body)) or not await _slay(body, foe, spot):
            break
        kills += 1
        if not angry(world):
            await world.round_trip()
            await pick_up_near(body, foe.position, _LOOT_BLOCKS, ("ender_pearl",))
    return kills


def angry(world: World) -> Entity | None:
    here = world.pose.position
    near = (mob for mob in world.entities.mobs if mob.position.distance(here) < _LEFT_TO_REFLEXES)
    mobs = (mob for mob in near if mob.type.name == "enderman" and is_hostile(mob))
    return min(mobs, key=lambda mob: mob.position.distance(here), default=None)


async def _stare(body: Body) -> Entity | None:
    world, motor = body.world, body.motor
    if (mob := _in_view(world)) is None:
        return None

    def is_angry() -> bool:
        motor.turn(*world.pose.angles_to(face_of(mob)), body.lease)
        return is_hostile(mob)

    with motor.staring_at(mob):
        return mob if await motor.until(is_angry, _STARE_SECONDS) else None


async def _slay(body: Body, foe: Entity, spot: BlockPos) -> bool:
    """False if it does not come. With a shield, we go out to one that is stuck close by.

    The reflexes take over only for other monsters.
    """
    world, struck_at = body.world, trio.current_time()
    stand: Vec3 | None = _middle(spot)
    seen_at, moved_at = foe.position, struck_at
    try:
        async with fighting(body) as fighter:
            while not foe.dead and is_hostile(foe) and world.entities.get(foe.id):
                body.lease.on_guard = not _has_company(world)
                if foe.position.distance(seen_at) > 1 or can_touch(world, foe):
                    seen_at, moved_at = foe.position, trio.current_time()
                is_stuck = trio.current_time() - moved_at > world.pace.scaled(_STUCK_SECONDS)
                if stand and is_stuck and has_shield(world):
                    stand, struck_at = None, trio.current_time()
                if await fighter.step(foe, stand):
                    struck_at = trio.current_time()
                if trio.current_time() - struck_at > world.pace.scaled(_PATIENCE_SECONDS):
                    break
    finally:
        body.lease.on_guard = False
    return foe.dead


def _has_company(world: World) -> bool:
    here = world.pose.position
    near = (mob for mob in world.entities.mobs if mob.position.distance(here) < _LEFT_TO_REFLEXES)
    return any(mob.type.name != "enderman" and is_threat(world, mob) for mob in near)


def _in_view(world: World) -> Entity | None:
    eye = world.pose.eye
    mobs = [mob for mob in world.entities.mobs if mob.type.name == "enderman" and not mob.dead]
    mobs.sort(key=lambda mob: mob.position.distance(eye))
    return next((m for m in mobs if _can_meet_eyes(world, eye, m) and may_strike(world, m)), None)


def _can_meet_eyes(world: World, eye: Vec3, mob: Entity) -> bool:
    face = face_of(mob)
    apart = level_distance(eye, face)
    is_within = _NEAREST_LOOK < apart < _FARTHEST_LOOK and face.y - eye.y < _STEEPEST_LOOK * apart
    return is_within and cast(world.terrain, eye, face, solid_only=True) is None


def _middle(cell: BlockPos) -> Vec3:
    return cell.centre._replace(y=cell.y)


def _is_firm(world: World, cell: BlockPos) -> bool:
    is_cube = world.game.blocks.is_cube[world.terrain.state(*cell)]
    return bool(is_cube) and world.terrain.block(cell).name not in HAZARDS


def _is_open(world: World, cell: BlockPos) -> bool:
    block = world.terrain.block(cell)
    return block.replaceable and not (block.liquid or block.name in HAZARDS)


def _has_support(world: World, cell: BlockPos) -> bool:
    return any(_is_firm(world, cell.beside(face)) for face in Face)
