"""Looking for ore as a player does: down to its depth, through caves, and along a branch mine.

Where to go next depends only on what we have seen. The route there may know the terrain.
"""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.game.secrets import secrets_of
from actors.movement import Goal
from actors.obtain.danger import has_monsters, monsters_near, perils
from actors.obtain.digging import count_refusal, dig_towards
from actors.obtain.run import BranchMine, ObtainRun, add_to
from actors.planning import Step
from actors.runtime import BodyError, Reason, Recovery, off_loop, trying_target
from actors.skills.refusals import leave_refused_land
from actors.world import Terrain, World
from actors.world.glimpses import in_sight
from actors.world.search import find_blocks

_HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_LEG, _SHAFT_LEG = 6, 20
"""A longer leg would be routed through the last branch, which shows nothing new."""
_BRANCH_LEGS, _SPACING_LEGS = 8, 2
_MOST_LEGS = 240
_DEBRIS, _SCARCER = "ancient_debris", 2
"""A tunnel shows one about every 300 blocks, and an ingot takes four."""
_CAVE_LEG = 0.25
"""A walk in a cave counts as this much of a leg."""
_LEGS_AT_A_TIME = 8
_OFF_THE_MINE = 32.0
_CAVE_RADIUS, _CAVE_HEIGHT = 24, 12
_RICH_BAND = 36
"""How far above or below its best depth a cave is still worth a look for an ore."""
_SEEN_FROM = 4.5
"""A cave floor this near to where we have stood holds nothing new."""
_IN_PLAIN_VIEW = 14.0
_TORCH_SPACING = 10
_MOST_CAVES, _LONGEST_TRAIL = 24, 400
_FARTHEST_CAVE, _CAVE_TICKS = 40.0, 400.0


async def prospect(body: Body, step: Step, depth: int, run: ObtainRun) -> None:
    """A few legs, ending early once some is in sight or something else calls for a new plan."""
    world, terrain, legs = body.world, body.world.terrain, run.state.legs
    depth = min(max(depth, terrain.min_y + 5), terrain.min_y + terrain.height - 3)
    is_debris, most = step.item == _DEBRIS, _MOST_LEGS
    if is_debris:
        most *= _SCARCER + world.slots.totals()[_DEBRIS]
    for _ in range(_LEGS_AT_A_TIME):
        await leave_refused_land(body)
        # Ancient debris never touches air, and the caves at its depth are full of lava.
        cave = None if is_debris else await _next_cave(world, depth, run)
        legs[step.item] = legs.get(step.item, 0) + (_CAVE_LEG if cave else 1)
        if legs[step.item] > most:
            del legs[step.item]
            raise BodyError(
                f"a long search of caves and tunnels near y={depth} showed no {step.way.source}",
                reason=Reason.NOT_FOUND,
                hint="this world may have none, or have it at another depth",
            )
        known = world.refusals.count
        if cave:
            goes_on = await _visit(body, step, cave, run)
        else:
            goes_on = await _tunnel(body, step, depth, run)
        if world.refusals.count > known:
            count_refusal(body, run)
        if not goes_on:
            return
        if cave or run.state.branch_mine:
            await _light(body, run)


async def _light(body: Body, run: ObtainRun) -> None:
    """With a torch here and there, so that nothing spawns in the way that we came."""
    world, here = body.world, body.world.pose.position.cell
    if not (world.slots.materials()["torch"] and has_monsters(world, run)):
        return
    near = partial(find_blocks, radius=_TORCH_SPACING, height=3, limit=1)
    if not near(world.terrain, ["torch", "wall_torch"], here).positions:
        with trying_target(Reason.UNCONFIRMED, Reason.PROTECTED) as attempt:
            await body.place(here, world.game.items.named("torch"))
        if attempt.error:
            body.progress.notes.append(attempt.error.why)


async def _visit(body: Body, step: Step, cave: BlockPos, run: ObtainRun) -> bool:
    # Struck off first, so that a reflex which drives us back does not send us in again.
    add_to(run.state.trail, cave, most=_LONGEST_TRAIL)
    with trying_target():
        goal = Goal.near(cave.centre, 0.5)
        return bool(await dig_towards(body, step, [goal], run, max_cost=_CAVE_TICKS))
    return True


async def _tunnel(body: Body, step: Step, depth: int, run: ObtainRun) -> bool:
    world, state = body.world, run.state
    for _ in _HEADINGS:
        goal = _next_stop(world.pose.position.cell, depth, run)
        if _is_open_to_us(world, goal.point.cell, run):
            break
        _turn(run)
    try:
        world.border.check(goal.point.cell, Reason.UNREACHABLE)
        if not (leash := world.leash.around(run.origin(world))).allows(goal.point.cell):
            raise leash.stop(f"we have seen no {step.way.source}")
        if not run.allows(world, goal.point.cell):
            raise BodyError(
                f"we have seen no {step.way.source} within MAX_ACTION_DISTANCE",
                reason=Reason.UNREACHABLE,
                hint="go somewhere else, then ask again",
            )
        reached = await dig_towards(body, step, [goal], run)
    except BodyError as error:
        _turn(run)
        state.turns += 1
        if error.recovery is not Recovery.OTHER_TARGET or state.turns % len(_HEADINGS) == 0:
            raise
        return False
    state.turns = 0
    if reached and state.branch_mine:
        state.branch_mine.legs += 1
    return bool(reached)


def _is_open_to_us(world: World, cell: BlockPos, run: ObtainRun) -> bool:
    barred = world.is_off_limits(cell) or world.refusals.covers(cell)
    return not barred and run.allows(world, cell)


def _turn(run: ObtainRun) -> None:
    run.state.heading += 1
    run.state.branch_mine = None


def _next_stop(here: BlockPos, depth: int, run: ObtainRun) -> Goal:
    state = run.state
    dx, dz = heading = _HEADINGS[state.heading % len(_HEADINGS)]
    if (mine := state.branch_mine) and mine.start.y == depth:
        point = branch_stop(mine.start, heading, mine.legs).centre
        if point.distance(here.centre) <= _OFF_THE_MINE:
            return Goal.near(point, 1.0, 2.0, 1.0)
    state.branch_mine = None
    if abs(depth - here.y) > 3:
        rise = min(max(depth - here.y, -_SHAFT_LEG), _SHAFT_LEG)
        return Goal.near(here.offset(4 * dx, rise, 4 * dz).centre, 12.0, 2.0, 2.0)
    state.branch_mine = BranchMine(here._replace(y=depth), 1)
    return _next_stop(here, depth, run)


def branch_stop(start: BlockPos, heading: tuple[int, int], legs: int) -> BlockPos:
    """Out along one branch, across, and back along the next, so that none is crossed."""
    branch, done = divmod(legs, _BRANCH_LEGS + _SPACING_LEGS)
    along = min(done, _BRANCH_LEGS)
    ahead = _LEG * (_BRANCH_LEGS - along if branch % 2 else along)
    aside = _LEG * (branch * _SPACING_LEGS + done - along)
    dx, dz = heading
    return start.offset(ahead * dx - aside * dz, 0, ahead * dz + aside * dx)


async def _next_cave(world: World, depth: int, run: ObtainRun) -> BlockPos | None:
    """The nearest cave floor that we have seen and not been near, if it is safe."""
    here = world.pose.position
    add_to(run.state.trail, here.cell, most=_LONGEST_TRAIL)
    look = partial(cave_floors, world.terrain.frozen(), world.pose.eye)
    floors = [*run.state.caves, *await off_loop(look)]
    floors = [cell for cell in floors if abs(cell.y - depth) <= _RICH_BAND]
    floors.sort(key=lambda cell: here.distance(cell.centre) + abs(cell.y - depth) / 2)
    taken, caves = np.array(run.state.trail), list[BlockPos]()
    for cell in floors:
        if len(caves) < _MOST_CAVES and ((taken - cell) ** 2).sum(axis=1).min() > _SEEN_FROM**2:
            caves.append(cell)
            taken = np.vstack((taken, cell))
    run.state.caves = caves

    def is_worth_it(cell: BlockPos) -> bool:
        near = here.distance(cell.centre) <= _FARTHEST_CAVE
        feared = monsters_near(world, cell.centre) or any(cell in area for area in perils(run))
        return near and not feared and _is_open_to_us(world, cell, run)

    return next(filter(is_worth_it, caves), None)


def cave_floors(terrain: Terrain, eye: Vec3) -> list[BlockPos]:
    """Dry places in sight, under rock and wider than a tunnel, from which more may show.

    That is where the floor passes out of sight, or is far away.
    """
    low = eye.cell.offset(-_CAVE_RADIUS, -_CAVE_HEIGHT, -_CAVE_RADIUS)
    states = terrain.region(low, eye.cell.offset(_CAVE_RADIUS, 2 * _CAVE_HEIGHT, _CAVE_RADIUS))
    secrets, air = secrets_of(terrain.blocks), terrain.blocks.is_air.take(states)
    rock = (secrets.rock | secrets.embedded).take(states)
    roofed = np.logical_or.accumulate(rock[::-1])[::-1]
    stands = rock[:-2] & air[1:-1] & air[2:] & roofed[2:]
    # With room for the head on three sides.
    heads = air[2:].astype(np.uint8)
    sides = heads[:, :-2, 1:-1] + heads[:, 2:, 1:-1] + heads[:, 1:-1, :-2] + heads[:, 1:-1, 2:]
    floors = stands[:, 1:-1, 1:-1] & (sides >= 3)
    places = np.argwhere(floors)
    cells = places[:, (2, 0, 1)] + low + 1
    shown = in_sight(terrain, eye, np.add(cells, (0.5, 1.5, 0.5)))
    floors[*places[shown].T] = False
    around = sliding_window_view(np.pad(floors, ((2, 2), (1, 1), (1, 1))), (5, 3, 3))
    ends = around[*places[shown].T].any(axis=(1, 2, 3))
    ends |= np.linalg.norm(cells[shown] - eye, axis=1) > _IN_PLAIN_VIEW
    return [BlockPos(*cell) for cell in cells[shown][ends].tolist()]
