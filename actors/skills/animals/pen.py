"""A pen of ours with its gate: finding one, and going in and out."""

from collections.abc import Iterator
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.game.livestock import FOODS
from actors.gate.pens import is_our_pen, pen_around
from actors.movement import Goal
from actors.runtime import off_loop
from actors.skills.animals.care import food_for
from actors.skills.items.use import take_in_hand
from actors.world import Entity, World
from actors.world.search import find_blocks
from actors.world.slots import CARRIED, HOTBAR

SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
_WIDEST, _MOST_GATES = 24, 32
_BEST_DEPTH = 5.5
_LEANS = 0.48
"""What leans on a fence reaches at most this far into the fence's cell."""
_CLEAR_OF_THE_GATE, _CLEARING_SECONDS = 2.5, 8.0
_FOOD = frozenset(food for foods in FOODS.values() for food in foods)


@attrs.frozen
class Paddock:
    """A pen as a job keeps it."""

    gate: BlockPos
    doorstep: BlockPos
    """Outside the gate."""
    floor: tuple[BlockPos, ...]

    @property
    def back(self) -> BlockPos:
        """Where to stand so that those who follow us come well in."""
        gate = self.gate.centre
        return min(self.floor, key=lambda cell: abs(cell.centre.distance(gate) - _BEST_DEPTH))

    def holds(self, point: Vec3, width: float = 1.0) -> bool:
        """One that stands in the gateway is not held, even once the gate is shut."""
        lean = max(_LEANS - width / 2, 0.0)
        cells = {point.offset(x, 0.0, z).cell for x in (-lean, lean) for z in (-lean, lean)}
        return any(cell.offset(0, y, 0) in self.floor for cell in cells for y in (0, 1, -1))

    def animals(self, world: World, kind: str | None = None) -> list[Entity]:
        """Of one kind, or of any that can be kept. Nearest to us first."""
        kinds, here = [kind] if kind else FOODS, world.pose.position
        alive = (mob for mob in world.entities.mobs if mob.type.name in kinds and not mob.dead)
        inside = (mob for mob in alive if self.holds(mob.position, mob.size[0]))
        return sorted(inside, key=lambda mob: mob.position.distance(here))

    def is_open(self, world: World) -> bool:
        return world.game.blocks.properties(world.terrain.state(*self.gate)).get("open") == "true"


async def paddocks_near(world: World, centre: BlockPos, radius: int) -> list[Paddock]:
    """Those that we built or that are shared with us, nearest first."""
    names = [block.name for block in world.game.blocks if block.name.endswith("_fence_gate")]
    search = partial(find_blocks, radius=radius, height=radius, limit=_MOST_GATES)
    gates = (await off_loop(partial(search, world.terrain.frozen(), names, centre))).positions
    return [paddock for gate in gates if (paddock := paddock_behind(world, gate))]


def paddock_of(world: World, mob: Entity) -> Paddock | None:
    """The pen of ours that it is in."""
    pen = mob.type.name in FOODS and pen_around(world, mob.position, mob.size[1], _WIDEST)
    paddocks = (paddock_behind(world, wall) for wall in pen.walls) if pen else ()
    return next((each for each in paddocks if each and each.holds(mob.position, mob.size[0])), None)


def paddock_behind(world: World, gate: BlockPos) -> Paddock | None:
    """None unless this gate shuts a pen that is ours."""
    claims = world.claims
    is_gate = world.terrain.block(gate).name.endswith("_fence_gate")
    for x, z in SIDES if is_gate and (claims.is_ours(gate) or claims.is_shared(gate)) else ():
        inside, outside = gate.offset(x, 0, z), gate.offset(-x, 0, -z)
        if any(world.game.blocks.collision(world.terrain.state(*c)) for c in (inside, outside)):
            continue
        pen = pen_around(world, _feet(inside), 1.0, _WIDEST)
        is_shut = pen is not None and outside not in pen.floor
        if pen and is_shut and (claims.is_shared(inside) or is_our_pen(world, pen)):
            return Paddock(gate, outside, tuple(sorted(pen.floor)))
    return None


def standing_at(cell: BlockPos) -> Goal:
    return Goal.near(_feet(cell), 0.0)


def on_foot(body: Body) -> Body:
    """Its routes leave no hole in a fence, and no step beside one."""
    return body.on_foot(parkour=False)


async def set_gate(body: Body, paddock: Paddock, *, is_open: bool) -> None:
    if paddock.is_open(body.world) != is_open:
        await on_foot(body).travel([Goal.to_place(paddock.gate)])
    if paddock.is_open(body.world) != is_open:
        await body.use(paddock.gate)


async def enter(body: Body, paddock: Paddock) -> None:
    if not paddock.holds(body.world.pose.position):
        await hide_food(body)
        await body.travel([standing_at(paddock.doorstep)])
        await _wait_for_room(body, paddock)
        await on_foot(body).travel([standing_at(paddock.back)], open_doors=True)
    await set_gate(body, paddock, is_open=False)


async def leave(body: Body, paddock: Paddock) -> None:
    """Alone, and shut the gate. If we have their food, they are first drawn to the back."""
    world = body.world
    if paddock.holds(world.pose.position):
        foods = (food_for(world, mob.type.name) for mob in paddock.animals(world))
        if food := next(filter(None, foods), None):
            await on_foot(body).travel([standing_at(paddock.back)])
            await take_in_hand(body, world.game.items.by_name[food])
        await _wait_for_room(body, paddock)
        await hide_food(body)
        await on_foot(body).travel([standing_at(paddock.doorstep)], open_doors=True)
    await set_gate(body, paddock, is_open=False)


async def hide_food(body: Body) -> None:
    """So that nothing follows us."""
    slots = body.world.slots
    for slot in (slots.held_slot, *HOTBAR, *CARRIED):
        if (stack := slots[slot]) is None or stack.name not in _FOOD:
            await body.hold(slot)
            return


async def _wait_for_room(body: Body, paddock: Paddock) -> None:
    world = body.world
    await body.motor.until(lambda: not any(_by_the_gate(world, paddock)), _CLEARING_SECONDS)


def _by_the_gate(world: World, paddock: Paddock) -> Iterator[Entity]:
    gate = _feet(paddock.gate)
    return (m for m in paddock.animals(world) if m.position.distance(gate) < _CLEAR_OF_THE_GATE)


def _feet(cell: BlockPos) -> Vec3:
    return cell.centre._replace(y=float(cell.y))
