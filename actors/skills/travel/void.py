"""Getting about among the End's outer islands, by the narrowest gaps and on end stone."""

import heapq
import math
from collections import Counter
from functools import partial
from itertools import takewhile

import numpy as np

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Vec3
from actors.hands.speed import best_tool
from actors.movement import Goal
from actors.movement.steering import steer
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, off_loop, trying_target
from actors.skills.items.pickup import pick_up_near
from actors.skills.riding.relief import chunks_around, relief_of
from actors.skills.riding.rides import fly_towards
from actors.skills.riding.steering import across
from actors.world import World
from actors.world.heights import highest
from actors.world.portals import END

Square = tuple[int, int]
"""Four blocks wide."""

STONE, _PLANT = "end_stone", "chorus_plant"
_MAIN_ISLAND, _FIRST_ISLANDS = 512.0, 1040.0
_SIDE, _CHARTED_CHUNKS, _STRIDE = 4, 10, 6
_SKY, _STEEPEST, _SHORE = 1024, 16, 52
"""What is lower than the shore is the side of a cliff."""
_BRIDGING, _UNSEEN = 10.0, 5.0
"""As a multiple of walking."""
_SPARE_BLOCKS, _WIDEST_GAP, _ROUND_A_STOP = 16, 192, 48.0
_ONE_ROUTE, _MOST_VISITS, _SHUFFLE_TICKS = 28.0, 3, 60
_PIT, _A_LOAD, _MOST_BARREN = 6, 8, 4


def is_outer(world: World, at: Vec3 | BlockPos | None = None) -> bool:
    """Whether we are, or that place is, beyond the void round the main island."""
    x, _, z = at or world.pose.position
    return world.dimension_type == END and math.hypot(x, z) > _MAIN_ISLAND


async def towards(body: Body, column: BlockPos) -> bool:
    """One stride of a search. True if that stop is near enough, or lies where no islands do."""
    is_barren = math.hypot(column.x, column.z) < _FIRST_ISLANDS
    is_near = across(body.world.pose.position, column.centre) <= _ROUND_A_STOP
    return (
        is_barren
        or is_near
        or await fly_towards(body, column.centre)
        or await _stride(body, column)
    )


async def walk_near(body: Body, cell: BlockPos) -> None:
    """Until one route will do for the rest, or the land ends. Raises `BodyError`."""
    pose, visits = body.world.pose, Counter[Square]()
    await fly_towards(body, cell.centre)
    while across(pose.position, cell.centre) > _ONE_ROUTE and not await _stride(body, cell):
        visits[here := _square(pose.position.cell)] += 1
        if visits[here] > _MOST_VISITS:
            raise BodyError(
                f"we find no way over the void from {pose.position.cell} to {cell}",
                reason=Reason.UNREACHABLE,
                hint="go there in stages",
            )


async def _stride(body: Body, goal: BlockPos) -> bool:
    """Over land, or over one gap. True if no more is to be gained."""
    world = body.world
    await world.until(lambda: _is_loaded_around(world), 3.0)
    chart, here = _chart(world), world.pose.position.cell
    path = await off_loop(partial(_find_path, chart, _square(here), _square(goal)))
    if len(path) < 3:
        return True
    gap = list(takewhile(lambda each: not chart.get(each), path[2:]))
    if not gap:
        *_, last = takewhile(chart.get, path[2 : 2 + _STRIDE])
        await stock_up(body, _SPARE_BLOCKS // 2)
        await body.travel([_goal_in(last, chart[last], here.y)])
        return False
    is_seen = all(each in chart for each in gap)
    await stock_up(body, _SIDE * len(gap) + _SPARE_BLOCKS if is_seen else _WIDEST_GAP)
    ahead = path[min(len(gap) + 2, _STRIDE, len(path) - 1)]
    await body.travel([_goal_in(ahead, chart.get(ahead) or here.y, here.y)], place_cost=1.0)
    return False


def _is_loaded_around(world: World) -> bool:
    return all(world.terrain.column(each) for each in chunks_around(world.pose.position, 2))


def _square(cell: BlockPos) -> Square:
    return cell.x // _SIDE, cell.z // _SIDE


def _goal_in(square: Square, top: int, feet: int) -> Goal:
    """What is far above us is a roof or a ship, and no ground."""
    x, z = (_SIDE * (along + 0.5) for along in square)
    return Goal.near(Vec3(x, top if top < feet + _STEEPEST else feet, z), _SIDE / 2, 6.0, 6.0)


def _chart(world: World) -> dict[Square, int]:
    """The height of the ground in each square that we have seen, or 0 over the void."""
    chart, relief, count = dict[Square, int](), relief_of(world), 16 // _SIDE
    for chunk in chunks_around(world.pose.position, _CHARTED_CHUNKS):
        if tile := relief.tile(world, chunk):
            # The lowest top of a square is under no plant or roof.
            tops = np.where(tile.tops >= _SHORE, tile.tops, _SKY).reshape(
                count, _SIDE, count, _SIDE
            )
            squares = tops.min(axis=(1, 3)) % _SKY
            for (z, x), height in np.ndenumerate(squares):
                chart[count * chunk[0] + x, count * chunk[1] + z] = int(height)
    return chart


def _find_path(chart: dict[Square, int], start: Square, goal: Square) -> list[Square]:
    """To the goal or the chart's edge, less any void at the end that leads to no land."""
    queue, came_from = [(0.0, 0.0, start, start)], dict[Square, Square]()
    while True:
        _, cost, at, before = heapq.heappop(queue)
        if at in came_from:
            continue
        came_from[at] = before
        if at == goal or at not in chart:
            break
        for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            to = at[0] + x, at[1] + z
            more = cost + (1.0 if chart.get(to) else _BRIDGING)
            left = math.dist(to, goal) * (1.0 if to in chart else _UNSEEN)
            heapq.heappush(queue, (more + left, more, to, at))
    path = [at]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    path.reverse()
    while at in chart and path and not chart[path[-1]]:
        path.pop()
    return path


async def stock_up(body: Body, blocks: int) -> None:
    """Dig end stone until we have so many to build with, or see no more that is safe to take."""
    world, on_foot, barren = body.world, body.on_foot(), 0
    if not (body.rules.dig and body.rules.place):
        return
    while (before := body.planner.scaffolds(body.rules)) < blocks and barren < _MOST_BARREN:
        if barren or not _quarry(world):
            await _find_quarry(body, barren)
        if not (cells := _quarry(world)[: min(blocks - before, _A_LOAD)]):
            return
        if not best_tool(world, world.terrain.block(cells[0])).harvests:
            raise BodyError(
                "the way on takes blocks to build with, and we have no pickaxe to dig end stone",
                reason=Reason.NO_ITEM,
                hint="get a pickaxe, or bring cobblestone",
            )
        for cell in cells:
            with trying_target(), Catching(*NO_ROUTE):
                await on_foot.travel([Goal.to_dig(cell)])
                await body.dig(cell, STONE)
        await world.round_trip()
        await pick_up_near(on_foot, world.pose.position, 2 * _PIT, (STONE,))
        barren = 0 if body.planner.scaffolds(body.rules) > before else barren + 1


async def _find_quarry(body: Body, failures: int) -> None:
    """We may be on a bridge or a roof."""
    world, here = body.world, body.world.pose.position
    sites = relief_of(world).sites(world, chunks_around(here, 3), here)
    bare = [at for at in sites if world.terrain.block(at.cell.offset(0, -1, 0)).name == STONE]
    if goals := [Goal.near(at, 1.0) for at in bare[failures : failures + _A_LOAD]]:
        await body.try_travel(goals)


async def climb_down_chorus(body: Body) -> None:
    """Cut it from under us, going back along each branch to the stem that bears it."""
    world = body.world

    def is_stem(cell: BlockPos) -> bool:
        below = world.terrain.block(cell.offset(0, -1, 0)).name
        return world.terrain.block(cell).name.startswith("chorus") and below in (_PLANT, STONE)

    while True:
        under = world.pose.position.offset(0.0, -0.1, 0.0).cell
        stem = next(filter(is_stem, (under, *map(under.beside, SIDES))), None)
        if stem is None or not world.terrain.block(under).name.startswith("chorus"):
            return
        with body.motor.driving(body.lease), body.motor.sneaking(body.lease):
            for _ in range(_SHUFFLE_TICKS):
                if across(world.pose.position, stem.centre) < 0.15:
                    break
                steering = steer(world, stem.centre, stop=True)
                body.motor.turn(steering.yaw, 0.0, body.lease)
                body.motor.press(steering.keys, body.lease)
                await body.motor.tick()
            else:
                return
        await body.dig(stem)
        await body.motor.tick()
        await body.motor.until(lambda: world.pose.on_ground, 2.0)


def _quarry(world: World) -> list[BlockPos]:
    """Top blocks that leave no hole deeper than a step, and whose drops stay on the island."""
    terrain, here = world.terrain, world.pose.position.cell
    low = here.offset(-_PIT, -4, -_PIT)
    heights, states = highest(terrain, low, here.offset(_PIT, 3, _PIT), terrain.blocks.is_cube)
    cells = []
    for z, x in (np.argwhere(states[1:-1, 1:-1] == terrain.blocks.state(STONE)) + 1).tolist():
        cell, around = (
            BlockPos(low.x + x, int(heights[z, x]), low.z + z),
            heights[z - 1 : z + 2, x - 1 : x + 2],
        )
        is_inland = around.min() >= low.y and around.max() <= cell.y
        is_bare = terrain.block(cell.offset(0, 1, 0)).air and cell[::2] != here[::2]
        if is_inland and is_bare and terrain.block(cell.offset(0, -1, 0)).name == STONE:
            cells.append(cell)
    return sorted(cells, key=partial(math.dist, here))
