"""Bringing endermen with a stare, to our shield or to a roof that is too low for them.

The roof is three blocks square, two above the ground. From
under its middle an enderman's arms are too short, and a sword is not.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import numpy as np
import trio

from actors.body.body import Body
from actors.game import BlockPos, Face, Vec3
from actors.gate import Land, may_strike
from actors.gate.mobs import is_hostile
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.movement.gaze import face_of
from actors.movement.hazards import HAZARDS
from actors.movement.steering import level_distance
from actors.runtime import NO_ROUTE, Catching, off_loop
from actors.skills.blocks.place import place_block
from actors.skills.blocks.sealing import filler
from actors.skills.combat import holes, ledges
from actors.skills.combat.fighter import fighting
from actors.skills.combat.outstaring import FRAIL, angry_endermen
from actors.skills.combat.tactics import is_threat
from actors.skills.combat.vantages import AROUND, EYES, LEVEL, WALKS, Vantages, is_in_range
from actors.skills.combat.weapons import has_shield
from actors.skills.items.pickup import pick_up_near
from actors.skills.survival import walls
from actors.skills.survival.walls import stand_in
from actors.skills.travel import caverns
from actors.world import Entity, World
from actors.world.sight import cast

BLOCKS = 12
"""The most that a roof may take."""
_RING = ((1, 1), (1, 0), (0, 1), (1, -1), (-1, 1), (0, -1), (-1, 0), (-1, -1))
_SEARCHED, _MOST_VIEWS, _MOST_JUDGED = 4, 12, 150
_CORNERS, _OFF_CENTRE = ((1, 1), (1, -1), (-1, 1), (-1, -1)), 0.15
_CLOSE, _LOOKS_EVERY, _AT_REST, _DEAREST_WALK = 7.0, 5, 0.02, 500.0
_UNDER_THE_ROOF, _EAVES = 0.3, 1.6
_STARE_SECONDS, _WAIT_SECONDS, _PATIENCE_SECONDS = 1.0, 2.0, 12.0
_STUCK_SECONDS, _MOST_MOVES, _DEAREST_MOVE = 2.5, 2, 120.0
_FOLLOWS_FROM, _SHAKEN, _ANGER_SECONDS = 64.0, 12.0, 45.0
"""Its anger lasts 39 s at most once it has lost sight of us."""
_LEFT_TO_REFLEXES, _LOOT_BLOCKS = 17.0, 6.0


def find_spot(world: World, mob: Entity) -> BlockPos | None:
    """Wild ground close by and in its sight, where a roof takes the least work."""
    here, land = world.pose.position.cell, Land.of(world)
    span = range(-_SEARCHED, _SEARCHED + 1)

    def can_stand(feet: BlockPos) -> bool:
        has_room = all(_is_open(world, feet.offset(0, y, 0)) for y in (0, 1))
        return has_room and _is_firm(world, feet.offset(0, -1, 0))

    def work(spot: BlockPos) -> float:
        return len(gaps(world, spot)) + math.dist(spot, here)

    cells = (here.offset(x, y, z) for x in span for y in range(-2, 3) for z in span)
    spots = [at for at in cells if can_stand(at)]
    for spot in sorted(spots, key=lambda spot: (work(spot), spot)):
        cells_to_fill = gaps(world, spot)
        is_free = (
            _is_open(world, at) and land.may_take(at) and not world.is_off_limits(at)
            for at in cells_to_fill
        )
        is_in_sight = _can_meet_eyes(world, _middle(spot).offset(0.0, EYES, 0.0), mob)
        if len(cells_to_fill) <= BLOCKS and is_in_sight and all(is_free):
            return spot
    return None


def gaps(world: World, spot: BlockPos) -> list[BlockPos]:
    """The cells to fill: hollows round it, a post if the roof has nothing to hang on, the roof."""
    ring = [spot.offset(x, 0, z) for x, z in _RING]
    floors = [at.offset(0, -1, 0) for at in ring if not _is_firm(world, at)]
    roof = [at.offset(0, 2, 0) for at in (*ring, spot)]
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
        await place_block(body, cell, item, scaffold=True)


async def come_in_view(
    body: Body, mobs: Sequence[Entity], *, roofed: bool, goes_far: bool
) -> Entity | None:
    """One that can be stared at from safe ground, here or after a short walk.

    If it `goes_far`, None may mean that we are only part of the way to one.
    """
    world, motor, start = body.world, body.motor, body.world.pose.position
    if not mobs:
        return None
    vantages = await off_loop(partial(Vantages, world.terrain.frozen(), start))
    post: BlockPos | None = None

    def shown() -> Entity | None:
        if not (world.pose.on_ground and _is_safe(world, world.pose.position)):
            return None
        there = (mob for mob in mobs if not mob.dead and world.entities.get(mob.id))
        there = (mob for mob in there if vantages.will_do(world.pose.position, mob.position))
        return next((m for m in there if _can_meet_eyes(world, world.pose.eye, m, roofed)), None)

    def is_over() -> bool:
        nonlocal post
        if motor.ticks % _LOOKS_EVERY:
            return False
        if (mob := shown()) and will_do(_middle(_feet(world)), mob):
            post = _feet(world)
        return bool(post) or world.pose.position.distance(start) > AROUND

    def will_do(feet: Vec3, mob: Entity) -> bool:
        """Wherever in the cell we come to stand."""
        spots = [feet.offset(x * _OFF_CENTRE, 0.0, z * _OFF_CENTRE) for x, z in _CORNERS]
        return _is_safe(world, feet) and all(
            _can_meet_eyes(world, at.offset(0.0, EYES, 0.0), mob, roofed) for at in spots
        )

    if shown():
        await motor.until(lambda: _is_at_rest(world), 1.0)
    if mob := shown():
        return mob
    views = await off_loop(partial(vantages.views, [face_of(mob) for mob in mobs], roofed))
    joined = ((feet, mobs[n]) for feet, n in views if vantages.will_do(feet, mobs[n].position))
    good = (view for view in islice(joined, _MOST_JUDGED) if will_do(*view))
    goals = [Goal.near(feet, 0.0, 0.6, 0.6) for feet, _ in islice(good, _MOST_VIEWS)]
    if goes_far and not goals:
        grounded = (mob for mob in mobs if _is_safe(world, mob.position))
        goals = [Goal.near(mob.position, _CLOSE, LEVEL, LEVEL) for mob in grounded]
    dearest = math.inf if goes_far else _DEAREST_WALK
    with Catching(*NO_ROUTE):
        travel = caverns.warily(body).travel_until
        if goals and (await travel(is_over, goals, max_cost=dearest) or post):
            await stand_in(body, post or _feet(world))  # A run carries us past it.
    await motor.until(lambda: _is_at_rest(world), 1.0)
    return shown()


async def fight_in_the_open(body: Body, mob: Entity) -> None:
    """Stare at it, and meet it with the shield where we stand."""
    world = body.world
    if not (_is_safe(world, world.pose.position) and await _stare(body, mob)):
        return
    for moves_left in reversed(range(_MOST_MOVES + 1)):
        if await _slay(body, mob, world.pose.position):
            await _take_pearl(body, mob)
            return
        if not (moves_left and await _draw_out(body, mob)):
            return


async def _draw_out(body: Body, mob: Entity) -> bool:
    """One that is stuck close by teleports after us, once we have moved off."""
    world, here = body.world, body.world.pose.position
    if is_beset(world) or mob not in angry_endermen(world, WALKS):
        return False
    vantages = await off_loop(partial(Vantages, world.terrain.frozen(), here))
    places = (await off_loop(partial(vantages.beyond, mob.position)))[:_MOST_JUDGED]
    safe = islice((at for at in places if _is_safe(world, at)), _MOST_VIEWS)
    goals = [Goal.near(at, 0.0, 0.6, 0.6) for at in safe]
    return bool(goals and await body.on_foot().try_travel(goals, max_cost=_DEAREST_MOVE))


async def lure(body: Body, spot: BlockPos, enough: Callable[[], bool]) -> None:
    """From under the roof, kill one after another while any shows."""
    world = body.world
    while not (enough() and not angry(world)):
        if not angry(world):
            await stand_in(body, spot)
        await body.motor.until(lambda: angry(world) or _in_view(world), _WAIT_SECONDS)
        foe = angry(world) or _in_view(world)
        if not (
            foe and await _stare(body, foe) and await _slay(body, foe, _middle(spot), roofed=True)
        ):
            break
        if not angry(world):
            await _take_pearl(body, foe)


def is_beset(world: World) -> bool:
    """By two near us, three anywhere, or one in poor health. Even the stuck come in the end."""
    near, anywhere = (len(angry_endermen(world, far)) for far in (AROUND, _FOLLOWS_FROM))
    return near > 1 or anywhere > (2 if world.vitals.health > _SHAKEN else 0)


async def hide(body: Body) -> bool:
    """Shut in, until they have calmed down. False if we cannot. Raises `BodyError`."""
    world, foe = body.world, angry_endermen(body.world, math.inf)[0].eye
    if not (body.rules.dig and body.rules.place):
        return False
    if not holes.is_in_one(world):
        await holes.dig_in(body, may_climb=False)
    cell, placed = _feet(world), len(body.progress.placed)
    if walls.gaps(world, cell, foe) and not (
        walls.can_build(world, cell, foe) and await walls.build(body.on_foot(), cell, foe)
    ):
        return False
    await world.until(lambda: not (is_beset(world) or angry(world)), _ANGER_SECONDS)
    if not angry(world):
        await walls.take_down(body, [change.position for change in body.progress.placed[placed:]])
    return True


def angry(world: World) -> Entity | None:
    return next(iter(angry_endermen(world, _LEFT_TO_REFLEXES)), None)


async def _take_pearl(body: Body, foe: Entity) -> None:
    await body.world.round_trip()
    await pick_up_near(body, foe.position, _LOOT_BLOCKS, ("ender_pearl",))


async def _stare(body: Body, mob: Entity) -> bool:
    """Until it is angry."""
    world, motor = body.world, body.motor

    def is_angry() -> bool:
        motor.turn(*world.pose.angles_to(face_of(mob)), body.lease)
        return is_hostile(mob)

    with motor.staring_at(mob):
        return is_hostile(mob) or await motor.until(is_angry, _STARE_SECONDS)


async def _slay(body: Body, foe: Entity, post: Vec3, *, roofed: bool = False) -> bool:
    """False if it does not come. With a shield, we go out to one stuck on safe ground.

    The reflexes take over only for other monsters.
    """
    world = body.world
    began = struck_at = trio.current_time()
    stand: Vec3 | None = post
    seen_at, nearest, moved_at = foe.position, math.inf, struck_at
    try:
        async with fighting(body) as fighter:
            while not foe.dead and is_hostile(foe) and world.entities.get(foe.id):
                if world.vitals.health <= FRAIL and not roofed:
                    break  # The reflexes send it away, and eat.
                body.lease.on_guard = not _has_company(world, world.pose.position)
                gap, has_leapt = (
                    foe.position.distance(post),
                    foe.position.distance(seen_at) > _CLOSE,
                )
                if gap < nearest - 1 or has_leapt or can_touch(world, foe):
                    seen_at, nearest, moved_at = foe.position, gap, trio.current_time()
                if not stand and has_leapt:  # Or we would chase it through the forest.
                    stand = post = world.pose.position
                    roofed = False
                is_stuck = trio.current_time() - moved_at > world.pace.scaled(_STUCK_SECONDS)
                if stand and is_stuck and has_shield(world):
                    # A drop would land us beside it with the shield down.
                    is_level = abs(foe.position.y - post.y) <= LEVEL
                    if gap > WALKS or not is_level or ledges.is_near(world, foe.position):
                        break
                    stand, struck_at = None, trio.current_time()
                if (
                    roofed
                    and (intruder := angry(world))
                    and _is_past_the_roof(intruder, post, began)
                ):
                    stand, roofed = world.pose.position, False
                fighter.is_sheltered = roofed and stand is not None
                if fighter.is_sheltered and world.pose.position.distance(post) > _UNDER_THE_ROOF:
                    await fighter.lower_shield()
                    await stand_in(body, post.cell)
                # Another may have been following us.
                other = angry(world)
                is_first = other and other.position.distance(world.pose.position) < _CLOSE
                if await fighter.step(other if other and is_first else foe, stand):
                    struck_at = trio.current_time()
                if trio.current_time() - struck_at > world.pace.scaled(_PATIENCE_SECONDS):
                    break
    finally:
        body.lease.on_guard = False
    return foe.dead


def _is_past_the_roof(mob: Entity, post: Vec3, since: float) -> bool:
    """It may have stood there while we built, or found a hollow."""
    is_inside = level_distance(mob.position, post) < _EAVES and mob.position.y < post.y + 2
    return is_inside or mob.hurt_us_at >= since


def _is_safe(world: World, feet: Vec3) -> bool:
    return not (ledges.is_near(world, feet) or _has_company(world, feet))


def _has_company(world: World, here: Vec3) -> bool:
    near = (mob for mob in world.entities.mobs if mob.position.distance(here) < _LEFT_TO_REFLEXES)
    return any(mob.type.name != "enderman" and is_threat(world, mob) for mob in near)


def _in_view(world: World) -> Entity | None:
    eye = world.pose.eye
    mobs = [mob for mob in world.entities.mobs if mob.type.name == "enderman" and not mob.dead]
    mobs.sort(key=lambda mob: mob.position.distance(eye))
    return next((m for m in mobs if _can_meet_eyes(world, eye, m) and may_strike(world, m)), None)


def _can_meet_eyes(world: World, eye: Vec3, mob: Entity, roofed: bool = True) -> bool:
    face = face_of(mob)
    is_within = is_in_range(np.array([eye]), face, roofed).item()
    return is_within and cast(world.terrain, eye, face, solid_only=True) is None


def _is_at_rest(world: World) -> bool:
    return world.pose.on_ground and math.hypot(*world.pose.velocity[::2]) < _AT_REST


def _feet(world: World) -> BlockPos:
    return world.pose.position.offset(0.0, 0.1, 0.0).cell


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
