"""Getting to a goal: plan, follow, and plan again when the world or the body does not go along.

When a step fails we climb a ladder: recentre and retry it, then keep out of that cell or leave that
block alone and replan. After a few such setbacks with no headway we stop and name the obstacle.
Routes keep inside the world border, and clear of where the server has refused us if they can.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

import attrs

from actors.game import BlockPos, Vec3
from actors.gate import whose_block
from actors.movement import quarry, skirting
from actors.movement.search import Ending, Goal, Route, Step, TravelRules
from actors.movement.steps import Blocked, Stalled, Stepper, Strayed
from actors.protocol import messages as m
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason

_MOST_SETBACKS = 5
_HEADWAY = 3.0
_RETURNS_ALLOWED = 3
_LANDING_SECONDS = 5.0
_CHUNK_SECONDS = 3.0
_MOST_WALLS = 8
"""Finding where the server puts us back is headway too, so many times."""
_SPARE_BLOCKS, _MOST_QUARRIES, _PICKUP_SECONDS = 4, 6, 0.6
_DEAREST_FACE = 600.0
_AT_REST, _STOPPING_SECONDS = 0.003, 1.0
_SAME_PLACE, _FARTHEST_PUT_BACK = 2.0, 8.0


class Trip:
    def __init__(self, stepper: Stepper, goals: Sequence[Goal], rules: TravelRules) -> None:
        self._stepper = stepper
        self._world = stepper.world
        self._goals = goals
        self._rules = rules
        self._keep_out: list[BlockPos] = []
        self._unbreakable: list[BlockPos] = []
        self._changes: list[BlockPos] = []
        self._as_planned = self._world.terrain.frozen()
        self._dug: Counter[BlockPos] = Counter()
        self._setbacks = 0
        self._last_setback: BodyError | None = None
        self._nearest = self._distance()
        self._put_back: list[Vec3] = []
        self._walls = self._quarries = 0
        self._gave_up_at: int | None = None
        """The count of refusals when they left us no route, so that we try in spite of them."""

    async def run(self) -> Goal:
        """Returns the goal reached. Raises `BodyError` saying why none can be."""
        while (goal := (await self.advance(None)).goal) is None:
            await self._before_replanning()
        return goal

    async def advance(self, most_steps: int | None) -> Route:
        """Follow one plan, or its first steps, and return it. It may end short of the goal."""
        with self._world.listening(self._note_change):
            while True:
                route = await self._plan()
                steps = route.steps[: None if most_steps is None else most_steps + 1]
                if await self._follow(steps):
                    return route
                await self._before_replanning()

    async def _before_replanning(self) -> None:
        self._stepper.progress.replans += 1
        await self._stepper.motor.tick()

    async def _plan(self) -> Route:
        world, stepper = self._world, self._stepper
        await stepper.motor.dismount(stepper.lease)
        stepper.motor.fly(False, stepper.lease)
        await stepper.motor.until(
            lambda: stepper.motor.loaded and world.pose.supported, _LANDING_SECONDS
        )
        while True:
            self._changes.clear()
            self._as_planned = world.terrain.frozen()
            chunks = len(world.terrain.chunks)
            route = await self._search()
            if await self._stocked_up_for(route):
                continue
            if route.ending is Ending.GOAL:
                return route
            if route.ending is not Ending.NO_PATH and len(route.steps) > 1:
                self._setback(self._no_route(route))
                return route
            if route.ending is not Ending.UNLOADED or not await self._more_than(chunks):
                raise self._no_route(route)

    async def _stocked_up_for(self, route: Route) -> bool:
        """True if it needs more blocks than we had, so that a new plan is due."""
        world, planner, rules = self._world, self._stepper.planner, self._rules
        if route.ending is Ending.NO_PATH or not planner.may_quarry(rules):
            return False
        if not (lacking := quarry.shortage(world, route, had := planner.scaffolds(rules))):
            return False
        enough, lowest = had + lacking + _SPARE_BLOCKS, planner.standing().cell.y - 2
        digging = attrs.evolve(rules, place=False, max_cost=_DEAREST_FACE)
        with Catching(*NO_ROUTE):
            for _ in range(enough - had):
                goals = quarry.faces(world, planner.standing().cell, lowest)
                is_full = world.slots.empty_slot() is None and not world.slots.find("netherrack")
                if not goals or is_full or planner.scaffolds(rules) >= enough:
                    break
                await Trip(self._stepper, goals, digging).run()
            await world.until(lambda: planner.scaffolds(rules) >= enough, _PICKUP_SECONDS)
        self._quarries += 1
        if planner.scaffolds(rules) <= had or self._quarries >= _MOST_QUARRIES:
            self._rules = attrs.evolve(rules, quarry=False)
        return True

    async def _search(self) -> Route:
        refusals, rules = self._world.refusals, self._rules
        plan = partial(
            self._stepper.planner.plan,
            self._within_border(),
            keep_out=self._keep_out,
            unbreakable=self._unbreakable,
        )
        route = await plan(rules)
        at_leisure = not (rules.urgent or rules.desperate or route.ending is Ending.NO_PATH)
        if at_leisure and (drops := skirting.drops_on(self._world, route)):
            dearest = min(rules.max_cost, route.ticks + skirting.LONGEST_DETOUR)
            skirted = attrs.evolve(rules, avoid=(*rules.avoid, *drops))
            detour = await plan(attrs.evolve(skirted, max_cost=dearest))
            if detour.ending is route.ending:
                route, rules = detour, skirted
        if rules.desperate or self._gave_up_at == refusals.count or not self._is_barred(route):
            return route
        wary = await plan(rules, heed_refusals=True)
        if any(step.place and refusals.covers(step.place) for step in wary.steps):
            wary = await plan(attrs.evolve(rules, place=False), heed_refusals=True)
        if wary.ending in (Ending.GOAL, route.ending):
            return wary
        self._gave_up_at = refusals.count
        return route

    def _is_barred(self, route: Route) -> bool:
        """Whether it goes, digs or builds where the server will likely not let us."""
        refusals = self._world.refusals
        if route.ending is Ending.NO_PATH or not any(refusals):
            return False
        walls, areas, steps = refusals.walls(), refusals.areas(), route.steps[1:]
        changed = [cell for step in steps for cell in (*step.dig, step.place) if cell]
        return any(step.cell in wall for wall in walls for step in steps) or any(
            cell in area for area in areas for cell in changed
        )

    def _within_border(self) -> list[Goal]:
        """Raises `BodyError` if none of the goals is."""
        border = self._world.border
        inside = border.inside

        def can_be_met(goal: Goal) -> bool:
            cell = goal.point.cell
            return not goal.has_place or math.dist(inside.nearest(cell), cell) <= goal.radius

        if not (goals := list(filter(can_be_met, self._goals))):
            border.check(self._goals[0].point.cell, Reason.UNREACHABLE)
        return goals

    async def _more_than(self, chunks: int) -> bool:
        world = self._world
        return await world.until(lambda: len(world.terrain.chunks) > chunks, _CHUNK_SECONDS)

    async def _follow(self, steps: Sequence[Step]) -> bool:
        """False if a new plan is needed."""
        world, corrections = self._world, self._stepper.motor.corrections
        pairs = list(zip(steps, steps[1:] or steps, strict=False))
        for index, (start, step) in enumerate(pairs):
            if world.pace.stalled:
                await world.wait_out()
            if index and (self._changed_near(steps[index:]) or self._leaves_border(start, step)):
                return False
            if index and any(map(self._stepper.planner.would_waste, step.dig)):
                return False
            following = steps[index + 2] if index + 2 < len(steps) else None
            try:
                await self._take(start, step, following)
            except Stalled:
                if not await self._found_wall(steps):
                    self._keep_out.append(step.cell)
                    self._setback(self._stuck(self._obstacle(step, corrections)))
                return False
            except Blocked as blocked:
                if blocked.cell in step.dig:
                    self._unbreakable.append(blocked.cell)
                else:
                    self._keep_out.append(step.cell)
                self._setback(self._stuck(str(blocked)))
                return False
            except Strayed:
                if not await self._found_wall(steps):
                    why = f"something keeps moving us off the way at {step.cell}"
                    self._setback(self._stuck(why))
                return False
            if step.named and not self._rules.break_crafted:
                return False  # We may be out by now, and then the rest has to be spared.
        return True

    def _leaves_border(self, start: Step, step: Step) -> bool:
        inside = self._world.border.inside
        return step.cell not in inside and start.cell in inside

    async def _found_wall(self, steps: Sequence[Step]) -> bool:
        """Note it if the server has twice put us back to one place on the route."""
        world, places = self._world, self._put_back
        if len(places) < 2 or places[-1].distance(places[-2]) > _SAME_PLACE or world.is_held_up:
            return False
        # Under lag we have run on beyond it, and have yet to be put back.
        pose, motor = world.pose, self._stepper.motor
        await motor.until(lambda: math.hypot(*pose.velocity[::2]) < _AT_REST, _STOPPING_SECONDS)
        await motor.tick()
        await world.round_trip()
        place, self._put_back = self._put_back[-1], []
        index = min(range(len(steps)), key=lambda each: steps[each].point.distance(place))
        start = steps[index].cell
        beyond = next((s.cell for s in steps[index:] if s.cell[::2] != start[::2]), None)
        if beyond is None or beyond.centre.distance(place) > _FARTHEST_PUT_BACK:
            return False
        if self._gave_up_at is not None:
            return False
        world.refusals.note_setback(start, beyond)
        self._last_setback = self._stuck(f"the server keeps putting us back before {beyond}")
        self._walls += 1
        return self._walls <= _MOST_WALLS

    async def _take(self, start: Step, step: Step, following: Step | None) -> None:
        for cell in step.dig:
            self._dug[cell] += 1
            if self._dug[cell] > _RETURNS_ALLOWED:
                raise Blocked(cell, f"the block at {cell} keeps coming back")
        corrections = self._stepper.motor.corrections
        try:
            await self._stepper.take(start, step, following)
        except Stalled:
            if self._changed_near((start, step), ours=(*step.dig, step.place)) or step.dig:
                raise Strayed from None
            if self._stepper.motor.corrections > corrections + 1:
                raise
            await self._stepper.centre_on(start)
            await self._stepper.take(start, step, following)
        self._changes = [cell for cell in self._changes if cell not in (*step.dig, step.place)]

    def _note_change(self, message: m.Message) -> None:
        if isinstance(message, m.BlockChanges):
            # Servers also restate blocks that have not changed, such as one we clicked.
            planned = self._as_planned.state
            self._changes.extend(cell for cell, now in message.changes if now != planned(*cell))
        elif isinstance(message, m.Teleport):
            here = self._world.pose.position
            relative = message.relative & (m.Relative.X | m.Relative.Y | m.Relative.Z)
            self._put_back = [*self._put_back[-1:], here if relative else message.position]

    def _changed_near(self, steps: Sequence[Step], ours: Sequence[BlockPos | None] = ()) -> bool:
        changes, self._changes = self._changes, []
        if not changes:
            return False
        floors = {(step.cell.x, step.cell.z): step.cell.y for step in steps}
        return any(
            abs(cell.y - floors.get((cell.x + dx, cell.z + dz), math.inf)) <= 4
            for cell in changes
            if cell not in ours
            for dx in (-1, 0, 1)
            for dz in (-1, 0, 1)
        )

    def _distance(self) -> float:
        here = self._world.pose.position
        return min(here.distance(goal.point) if goal.has_place else 0.0 for goal in self._goals)

    def _setback(self, error: BodyError) -> None:
        """Count one, and raise `error` if there have been too many since we last got nearer."""
        if (distance := self._distance()) < self._nearest - _HEADWAY:
            self._nearest, self._setbacks, self._quarries = distance, 0, 0
        self._setbacks += 1
        self._last_setback = error
        if self._setbacks > _MOST_SETBACKS:
            raise error

    def _obstacle(self, step: Step, corrections: int) -> str:
        if self._stepper.motor.corrections > corrections:
            return f"the server keeps putting us back before {step.cell}"
        for cell in (step.cell, step.cell.offset(0, 1, 0), step.cell.offset(0, -1, 0)):
            if not (block := self._world.vision.block(cell)).air:
                return f"we cannot get past the {block.name} at {cell}"
        return f"we make no headway towards {step.cell}"

    def _stuck(self, why: str) -> BodyError:
        return BodyError(
            f"stuck at {self._world.pose.position.cell}: {why}",
            reason=Reason.STUCK,
            hint="look around, then break what is in the way or go round",
        )

    def _no_route(self, route: Route) -> BodyError:
        here, goal = self._world.pose.position.cell, self._goals[0]
        if route.ending is Ending.UNLOADED:
            return BodyError(
                f"the server has sent no terrain beyond {here} on the way to {goal}",
                reason=Reason.UNLOADED,
                hint="the world may end here; choose a nearer goal",
            )
        if self._last_setback is not None and self._last_setback.reason == Reason.STUCK:
            return self._last_setback
        if (cell := route.barred) is not None:
            whose = whose_block(self._world, cell)
            what = "we have built" if whose.is_free else f"looks like somebody's: {whose.why}"
            return BodyError(
                f"no route from {here} to {goal} but through {cell}, which {what}",
                reason=Reason.UNREACHABLE,
                hint="ask its owner to let us in; a call to break it by its x,y,z may dig there",
            )
        searched = "no route" if route.ending is Ending.NO_PATH else "no route found"
        return BodyError(
            f"{searched} from {here} to {goal}{self._describe(goal)}; "
            f"the nearest we could get is {route.steps[-1].cell}",
            reason=Reason.UNREACHABLE,
            hint=self._advice(),
        )

    def _advice(self) -> str:
        aids = {
            "dirt or cobblestone to build with": self._rules.place,
            "a pickaxe": self._rules.dig,
        }
        useful = " or ".join(aid for aid, allowed in aids.items() if allowed)
        return "check that one can stand there" + (useful and f"; {useful} opens more routes")

    def _describe(self, goal: Goal) -> str:
        if not goal.has_place:
            return ""
        vision, cell = self._world.vision, goal.point.cell
        block, below = vision.block(cell), vision.block(cell.offset(0, -1, 0))
        if not block.air:
            return f" (which is {block.name})"
        return " (which is in mid-air)" if below.air else ""
