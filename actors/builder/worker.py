"""Doing one act on a site: getting there, with scaffolds if need be, and clicking."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import trio

from actors.body.body import Body
from actors.builder.acts import Act, Acts, Click, Verb
from actors.builder.hovering import Flier
from actors.builder.performing import perform
from actors.builder.report import Scaffolds
from actors.builder.site import BuildSite
from actors.builder.stances import PIT_CLIMB, Stance, Stances
from actors.builder.walking import Ground, How, Stop, way_out
from actors.game import Block, BlockPos, Face, Vec3
from actors.gate import Land
from actors.hands.speed import best_tool, ticks_to_dig
from actors.inventory import slot_of
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.movement.leaning import lean
from actors.movement.search.layout import CROUCHED_EYE_HEIGHT
from actors.movement.steering import jump_height, level_speed
from actors.runtime import NO_ROUTE, TICK, BodyError, Reason, off_loop, trying_target
from actors.skills.blocks.mine import dig_and_settle
from actors.skills.items import spoil
from actors.skills.items.creative import supplied

LAVA_WOULD_FLOW = "lava would flow in"
_RETRIES = 2
_ELBOW_ROOM = 3
_NEAR_ENOUGH, _APPROACH = 14.0, 6.0
_LANDING_SECONDS = 5.0
_SLIDING_SECONDS = 0.5
_SHUFFLE = 0.03
"""How far we may still slide while turning to click."""


class NoStance(BodyError):
    """No face that would take the click shows from anywhere that we can stand."""


class Worker:
    def __init__(self, body: Body, site: BuildSite, scaffolds: Scaffolds, as_ground: bool) -> None:
        self._as_ground = as_ground
        self._fetched_at = -math.inf
        self._body = body
        self._world = body.world
        self._site = site
        self._scaffolds = scaffolds
        self._avoided: set[BlockPos] = set()
        self._exit: Stop | None = None
        self._exit_columns: set[tuple[int, int]] = set()
        self._went_astray = False
        """The legs failed on a route of their own, so next they get ours a step at a time."""
        self._is_below = False
        """We have cut steps down into a pit to build there."""
        self._levelled: set[BlockPos] = set()
        """The cells for which we have thought of that."""
        self.flier = Flier(body, site)
        self.reserved = Counter[str]()
        """Items that the build itself still needs."""

    @property
    def here(self) -> Stop:
        step = self._body.planner.standing()
        return Stop(step.cell, step.floor)

    def is_on_way_out(self, cell: BlockPos) -> bool:
        return cell[::2] in self._exit_columns

    async def land(self) -> None:
        body, pose = self._body, self._world.pose
        await body.motor.dismount(body.lease)
        if self.flier.is_able and (pose.flying or self.flier.has_flown):
            self.flier.has_flown = True
            await self.flier.leave()
            self.flier.come_down()
        else:
            body.motor.fly(False, body.lease)
        await body.motor.tick()
        await body.motor.until(lambda: pose.supported, _LANDING_SECONDS)
        self._look_for_exit()

    async def approach(self, low: BlockPos, high: BlockPos) -> None:
        """Get near a box by any route. What the legs place on the way counts as scaffolds."""
        position = self._world.pose.position
        nearest = Vec3(*(min(max(position[i], low[i]), high[i] + 1) for i in range(3)))
        if position.distance(nearest) > _NEAR_ENOUGH and not (
            self.flier.is_able and await self.flier.approach(nearest._replace(y=high.y + 2.0))
        ):
            await self._travel(Goal.near(nearest, _APPROACH, _APPROACH, _APPROACH))

    async def _travel(self, goal: Goal) -> None:
        body, carried, progress = self._body, self._world.slots.totals(), self._body.progress
        may_place = not any(self.reserved[name] and carried[name] for name in SCAFFOLDS)
        before, progress.placing = len(progress.placed), None
        try:
            await body.travel([goal], place=body.rules.place and may_place)
        finally:
            for change in filter(None, (*progress.placed[before:], progress.placing)):
                self._scaffolds.cells[change.position] = change.block
        await self._scaffolds.save()
        self._look_for_exit()

    async def dig_way_to(
        self, cells: Sequence[BlockPos], is_due: Callable[[BlockPos], object]
    ) -> None:
        """Dig one of these, through wild ground. We need no way out from now until `dig_out`."""
        body, scaffolds = self._body, self._scaffolds
        if self.flier.has_flown:
            await self.land()
        scaffolds.entrance = scaffolds.entrance or (self._exit or self.here).cell
        self._is_below = False
        await scaffolds.save()
        try:
            cell = (await body.travel(list(map(Goal.to_dig, cells)), place=False)).point.cell
            if is_due(cell):
                await self._dig(cell)
        finally:
            self._look_for_exit()

    async def dig_out(self) -> None:
        """Back to where we began to dig a way in, cutting steps if need be."""
        if (entrance := self._scaffolds.entrance) is not None:
            goal = Goal.near(entrance.centre, _ELBOW_ROOM, 1.0, _ELBOW_ROOM)
            if not await self._body.try_travel([goal], place=False):
                await self._travel(goal)
            self._scaffolds.entrance, self._is_below = None, False
            self._look_for_exit()

    async def fetch_drops(self, *, only_if_stale: bool = False) -> None:
        area = self._site.surroundings
        if not only_if_stale or spoil.is_going_stale(self._world, area, self._fetched_at):
            self._fetched_at, start = trio.current_time(), self._world.pose.position
            await spoil.fetch_spoil(self._body, area)
            if self._world.pose.position != start:
                self._look_for_exit()

    async def climb_out(self) -> None:
        """Of a pit, so that the scaffolds which that takes can go before it is roofed over."""
        if self._exit is not None and self._exit.pillars and not self.flier.has_flown:
            await self._follow(self._exit)

    async def carry_out(
        self, plan: Callable[[], Act | None], others: Acts = (), *, may_move: bool = True
    ) -> Act | None:
        """Do the act that `plan` gives when we get there, and return it. Raises `BodyError`."""
        for _ in range(_RETRIES):
            with trying_target() as tried:
                return await self._try(plan, others if may_move else None)
            # The search and the server would only give the same answer again.
            if tried.error and tried.error.reason in (Reason.NO_STANCE, Reason.SERVER_REFUSED):
                raise tried.error
            await self._body.motor.tick()
        return await self._try(plan, others if may_move else None)

    async def _try(self, plan: Callable[[], Act | None], others: Acts | None) -> Act | None:
        if (act := plan()) is None:
            return None
        if click := self._click_from_here(act, in_view=True):
            await self._do(act, click)
            return act
        if others is None:  # We may not move.
            return None
        if self.flier.is_able and not self._scaffolds.entrance and await self.flier.fly_for(act):
            return await self._do_in_place(plan, Stance(self.here))
        if self.flier.has_flown:
            await self.land()
        stance = await self._find_stance(act, others)
        await self._follow(stance.stop)
        body = self._body
        if stance.lean is None:
            await body.motor.until(lambda: level_speed(body.world) < _SHUFFLE / 2, _SLIDING_SECONDS)
            return await self._do_in_place(plan, stance)
        with body.motor.sneaking(body.lease):
            await lean(body.world, body.motor, stance.lean, body.lease)
            done = await self._do_in_place(plan, stance)
            await lean(body.world, body.motor, stance.stop.feet, body.lease)
        await body.motor.tick()
        return done

    async def _do_in_place(self, plan: Callable[[], Act | None], stance: Stance) -> Act | None:
        if (act := plan()) is None:
            return None
        leaning = stance.stop if stance.lean else None
        if (click := self._click_from_here(act, in_view=False, leaning_from=leaning)) is None:
            self._avoided.add(stance.stop.cell)
            raise BodyError("we could not get into place for it", reason=Reason.STUCK)
        await self._do(act, click)
        return act

    def _click_from_here(
        self, act: Act, *, in_view: bool, leaning_from: Stop | None = None
    ) -> Click | None:
        """None unless `act` can be done from here without cutting us off."""
        if self.flier.has_flown:
            return self.flier.click_from_here(act, in_view=in_view)
        world, pose = self._world, self._world.pose
        click = act.click(
            world.terrain, pose.position, world.vitals.reach, _SHUFFLE, crouched=bool(leaning_from)
        )
        if click is None or (in_view and not click.in_view):
            return None
        if self._exit is not None and not any(map(self.is_on_way_out, act.changes)):
            return click
        here = Stop(leaning_from.cell, leaning_from.floor) if leaning_from else self.here
        return click if self.stances(act).is_safe(here, act, set()) else None

    async def _find_stance(self, act: Act, others: Acts = ()) -> Stance:
        """Raises `BodyError` if there is nowhere to do it from."""
        stances, daring, here = self.stances(act), self.stances(act, into_pit=True), self.here
        stance = await off_loop(lambda: stances.find(here, act, others))
        if stance is None and daring.climb > stances.climb:
            stance = await off_loop(lambda: daring.find(here, act))
        if stance is None and await self._change_level(act):
            return await self._find_stance(act)
        if stance is None:
            raise self.no_stance()
        return stance

    async def _change_level(self, act: Act) -> bool:
        """Cut steps down into a pit that is too deep to climb out of, or come up again."""
        cell, terrain, scaffolds = act.cell, self._world.terrain, self._scaffolds
        if act.verb is Verb.DIG or self._as_ground or cell in self._levelled:
            return False
        self._levelled.add(cell)
        if self._is_below and cell.y > self.here.cell.y:
            await self.dig_out()
            return True
        rim = self._exit.cell if self._exit else cell
        shaft = (terrain.block(cell._replace(y=y)) for y in range(cell.y + 1, rim.y + 1))
        if rim.y - cell.y <= PIT_CLIMB or not all(block.air for block in shaft):
            return False
        scaffolds.entrance, self._is_below = scaffolds.entrance or rim, True
        await scaffolds.save()
        try:
            await self._body.travel([Goal.near(cell.centre, 1.5, 1.5, 1.5)], place=False)
        finally:
            self._look_for_exit()
        return True

    def no_stance(self) -> NoStance:
        lacking = "" if self.spare() else ", and we have no dirt to scaffold with"
        why = f"we can stand nowhere to do it and get away{lacking}"
        return NoStance(why, reason=Reason.NO_STANCE)

    def forget_avoided(self) -> None:
        self._avoided.clear()

    async def leave(self) -> None:
        if self.flier.has_flown:
            await self.land()
        self._look_for_exit()
        if self._exit is not None and self._exit.previous is not None:
            await self._follow(self._exit)

    async def _do(self, act: Act, click: Click) -> None:
        if act.verb is Verb.DIG:
            await self._dig(act.cell)
        else:
            await perform(self._body, act, click.hit, as_ground=self._as_ground)
        if any(map(self.is_on_way_out, act.changes)):
            self._look_for_exit()

    def spare(self) -> Counter[str]:
        """Cheap full blocks that the build does not need and that we can dig again."""
        world = self._world
        if world.vitals.creative:
            return Counter({SCAFFOLDS[0]: 1000})
        left, named = world.slots.totals() - self.reserved, world.game.blocks.named
        return Counter({n: left[n] for n in SCAFFOLDS if left[n] and self._digs_in_time(named(n))})

    def reason_not_to_dig(self, cell: BlockPos) -> str | None:
        terrain = self._world.terrain
        around = [terrain.state(*cell.beside(face)) for face in Face if face is not Face.DOWN]
        if terrain.blocks.is_lava[around].any():
            return LAVA_WOULD_FLOW
        if not self._digs_in_time(block := terrain.block(cell)):
            return f"digging {block.name} with our tools takes longer than a call may last"
        return None

    def _digs_in_time(self, block: Block) -> bool:
        ticks = ticks_to_dig(self._world, block, best_tool(self._world, block), ideal=True)
        return ticks * TICK <= self._body.rules.longest_dig

    def scaffold_rule(self) -> Callable[[BlockPos], bool]:
        """Where one may stand: in somebody's room or yard, only at the site. Safe in a thread."""
        world, land = self._world, Land.of(self._world).frozen()

        def may_scaffold(cell: BlockPos) -> bool:
            at_site = self._site.depth(cell) > -_ELBOW_ROOM
            return not world.is_off_limits(cell) and (at_site or land.whose(cell).is_free)

        return may_scaffold

    async def _follow(self, end: Stop) -> None:
        way, stepwise, self._went_astray = end.way(), self._went_astray, False
        try:
            for stop, following in zip(way, [*way[1:], None], strict=True):
                if stop.how is How.PILLAR:
                    await self._pillar(stop.cell.beside(Face.DOWN))
                elif stop.dug:
                    await self._dig(stop.dug)
                elif following is None or following.how is not How.WALK or stepwise:
                    await self._walk(stop, is_to_blame=stepwise)
        finally:
            self._look_for_exit()

    async def _walk(self, stop: Stop, *, is_to_blame: bool = True) -> None:
        try:
            await self._body.travel([Goal.near(stop.feet, 0.1, 0.4, 0.4)], dig=False, place=False)
        except BodyError as error:
            if error.reason in NO_ROUTE:
                self._went_astray = True
                self._avoided.update([stop.cell] if is_to_blame else [])
            raise

    async def _pillar(self, cell: BlockPos) -> None:
        body, pose = self._body, self._world.pose
        if not (spare := self.spare()):
            raise BodyError("we have run out of dirt to scaffold with", reason=Reason.NO_STANCE)
        item = await supplied(body, next(iter(spare)))
        await body.hold(slot_of(self._world, item))
        await self._scaffolds.add(cell, item.name)
        try:
            await body.naming(cell).pillar(cell, item)
        except BodyError:
            self._avoided.add(cell.beside(Face.UP))
            await body.motor.until(lambda: pose.supported, _LANDING_SECONDS)
            raise
        await body.motor.until(lambda: pose.supported, _LANDING_SECONDS)

    async def _dig(self, cell: BlockPos) -> None:
        body, pose = self._body, self._world.pose
        underfoot = not pose.flying and cell in (self.here.cell, self.here.cell.beside(Face.DOWN))
        if underfoot:
            await self._walk(self.here)
        block = self._world.terrain.block(cell)
        dug = await dig_and_settle(body.naming(cell), cell)
        lost = f"{block.name} dropped nothing, for want of the right tool"
        is_lost = block.needs_tool and not dug.harvested and not self._world.vitals.creative
        if is_lost and lost not in body.progress.notes:
            body.progress.notes.append(lost)
        self._scaffolds.cells.pop(cell, None)
        if underfoot:
            await body.motor.tick()
            await body.motor.tick()
            await body.motor.until(lambda: pose.supported, _LANDING_SECONDS)

    def _ground(self) -> Ground:
        terrain = self._world.terrain.frozen()
        highest = self._world.vitals.reach - CROUCHED_EYE_HEIGHT - 0.1
        standing = {cell for cell in self._scaffolds.cells if not terrain.block(cell).replaceable}
        return Ground(
            terrain, self._body.planner.traits, standing, jump_height(self._world), highest
        )

    def stances(self, act: Act, *, into_pit: bool = False) -> Stances:
        """A scaffold is never removed from where it would take another to get away."""
        in_pit = self._exit is not None and self._exit.pillars > 0
        spare = self.spare().total()
        may_climb = (in_pit or into_pit) and act.cell not in self._scaffolds.cells
        if act.verb is Verb.DIG and self._exit is not None:
            # Scaffolds out of a deeper pit could not be dug away again from its rim.
            may_climb &= self._exit.cell.y - self._site.low.y <= PIT_CLIMB + 1
        return Stances(
            self._site,
            self._ground(),
            self._world.vitals.reach,
            spare,
            self.scaffold_rule(),
            frozenset(self._avoided),
            needs_way_out=self._exit is not None,
            in_pit=in_pit,
            climb=min(spare, PIT_CLIMB) if may_climb else 0,
        )

    def _look_for_exit(self) -> None:
        if self.flier.has_flown or (self._scaffolds.entrance is not None and not self._is_below):
            self._exit, self._exit_columns = None, set()
            return
        here, ground, depth = self.here, self._ground(), self._site.depth
        self._exit = way_out(ground, here, depth, set()) or way_out(
            ground, here, depth, set(), min(self.spare().total(), PIT_CLIMB)
        )
        self._exit_columns = {stop.cell[::2] for stop in (self._exit or here).way()}
