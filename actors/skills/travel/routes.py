"""Looking at a route before walking it."""

import attrs

from actors.body.body import Body, BodyParts
from actors.game import BlockPos
from actors.movement import Advance, Ending, Goal, Route, TravelRules
from actors.runtime import TICK
from actors.skills.travel.goto import check_in_world, goal_in_sight, goal_near, stays_put
from actors.skills.travel.ground import Destination, on_ground
from actors.world import Change, World


@attrs.frozen
class Waypoint:
    move: str
    position: BlockPos


@attrs.frozen
class Plan:
    ending: str
    """"goal", or why the steps stop short of it: "unloaded", "no_path" or "gave_up"."""
    steps: tuple[Waypoint, ...]
    end: BlockPos
    seconds: float
    """An estimate."""
    dig: tuple[Change, ...]
    place: tuple[BlockPos, ...]

    @property
    def arrives(self) -> bool:
        return self.ending == "goal"


async def find_path(parts: BodyParts, target: Destination, rules: TravelRules) -> Plan:
    """Needs no lease: nothing moves."""
    return _plan(parts.world, await parts.planner.plan([_goal(parts.world, target)], rules))


async def follow_path(body: Body, target: Destination, most_steps: int | None) -> Plan:
    """Walk one plan, or its first steps, and return what is left of the way from there."""
    goals = [_goal(body.world, target)]
    route = await body.legs.ask(Advance(goals, most_steps, body.rules, body.progress, body.lease))
    await stays_put(body)
    walked_all = most_steps is None or most_steps >= len(route.steps) - 1
    if walked_all and route.ending is Ending.UNLOADED:
        return Plan("unloaded", (), body.world.pose.position.cell, 0.0, (), ())
    return await find_path(body, target, body.rules)


def _goal(world: World, target: Destination) -> Goal:
    check_in_world(world, target)
    point = on_ground(world, target)
    return goal_near(point) if world.terrain.is_loaded(point.cell) else goal_in_sight(point.cell)


def _to_dig(world: World, cell: BlockPos) -> Change:
    """Of an ore that we have not seen, even the state is withheld."""
    shown, terrain = world.vision.block(cell), world.terrain
    before = terrain.state(*cell) if shown is terrain.block(cell) else shown.default_state
    return Change(cell, shown.name, before, terrain.blocks.state("air"))


def _plan(world: World, route: Route) -> Plan:
    steps = route.steps[1:]
    return Plan(
        ending=route.ending.name.lower(),
        steps=tuple(Waypoint(step.move.name.lower(), step.cell) for step in steps),
        end=route.steps[-1].cell,
        seconds=route.ticks * TICK,
        dig=tuple(_to_dig(world, cell) for step in steps for cell in step.dig),
        place=tuple(step.place for step in steps if step.place),
    )
