"""Carrying out one step of a route. `search.moves` says when each is possible, and its price."""

import contextlib
import itertools
from collections.abc import Callable, Iterator

import attrs

from actors.game import BlockPos, Item, Vec3
from actors.gate import Intent
from actors.hands import Dig, Hands, Place, Use
from actors.hands.evidence import trying_cell
from actors.inventory import Hold, Inventory, slot_of
from actors.movement import track
from actors.movement.leaning import lean, leaning_point
from actors.movement.motor import Motor
from actors.movement.pillar import pillar
from actors.movement.search import Move, Planner, Step, layout
from actors.movement.search.traits import floor_in
from actors.movement.steering import level_distance, level_speed, resting_point, steer
from actors.protocol.messages import Keys
from actors.runtime import Lease, Reason
from actors.world import Change, Progress, World

_STALL_TICKS = 25
_AIRBORNE = 0.25
"""What a tick in the air counts for, since a high jump takes long and is no stall."""
_EXACT = 0.15
_RESTING = 0.05
_OVERRUN = 0.3
"""How far past the middle of a cell we may slide as we turn in it."""
_FASTEST_TAKE_OFF = 0.43
"""From more, even pushing back all through a leap carries us past a single block."""
_DOOR_TRIES = 3
_AROUND = tuple(itertools.product((-1, 0, 1), repeat=3))


class Stalled(Exception):
    """The body makes no headway."""


class Strayed(Exception):
    """The body is no longer where the route thinks."""


class Blocked(Exception):
    """The block at `cell` will not be dug, placed or opened."""

    def __init__(self, cell: BlockPos, why: str) -> None:
        super().__init__(why)
        self.cell = cell


@attrs.frozen
class Stepper:
    world: World
    motor: Motor
    inventory: Inventory
    hands: Hands
    planner: Planner
    progress: Progress
    lease: Lease
    material: str | None = None
    """What to build with, if not the cheapest scaffold that we carry."""
    scaffolding: bool = True
    """False if what it lays was asked for."""
    ajar: dict[BlockPos, int] = attrs.Factory(dict)
    """Doors that we have moved, and the state that each was in. A trip may inherit some."""

    async def take(self, start: Step, step: Step, following: Step | None) -> None:
        """Raises `Stalled`, `Strayed` or `Blocked`."""
        floors = (self.planner.flags(each.cell.offset(0, -1, 0)) for each in (start, step))
        is_hot = any(flags & layout.HOT for flags in floors)
        with self.motor.sneaking(self.lease) if is_hot else contextlib.nullcontext():
            await self._take(start, step, following)

    async def _take(self, start: Step, step: Step, following: Step | None) -> None:
        if step.dig or step.move is Move.PILLAR:
            await self.centre_on(start)
        for cell in step.dig:
            await self._dig(cell, _intent(step))
        await self._open_doors(start, step)
        if step.move is Move.PILLAR:
            await self._pillar(step)
        elif step.move is Move.BRIDGE:
            await self._bridge(start, step)
        elif step.move is Move.LEAP:
            await self._leap(start, step)
        await self._go(start, step, following)
        await self._close_doors(step, following)

    async def centre_on(self, step: Step) -> None:
        """Come to rest in the middle of the cell that we are in, if that would carry us."""
        here, below = (self.planner.trait(step.cell.offset(0, y, 0)) for y in (0, -1))
        if step.move is Move.START and floor_in(here, below, step.cell.y) is None:
            return  # We stand on the lip of the next block, such as outside a fence.
        await self._go(step, attrs.evolve(step, move=Move.START), None)

    async def _go(self, start: Step, step: Step, following: Step | None) -> None:
        world, pose, target = self.world, self.world.pose, self._aim(step)
        wary = self._beside_hazard(start.cell, step.cell)
        exact = wary or following is None or track.needs_standstill(step, following)
        onward = following is not None and track.is_straight_on(start, step, following)
        stop = exact or (step.move is Move.DROP and not (onward and start.floor - step.floor <= 1))
        sprint = not wary and step.move is not Move.DROP and not (exact and step.move is Move.JUMP)
        sprint &= following is None or following.move is not Move.DROP or not stop

        def arrived() -> bool:
            if not self._at_height(step):
                return False
            if exact:
                near = level_distance(pose.position, target) < (_EXACT if pose.on_ground else 0.25)
                slides = pose.on_ground and not pose.in_water and not pose.in_lava
                near &= not slides or level_distance(resting_point(world), target) < _EXACT
                return near and level_speed(world) < _RESTING
            return level_distance(pose.position, target) < track.PASSING or track.is_past(
                pose.position, start, step
            )

        def act() -> None:
            if track.has_strayed(pose.position, start, step) and pose.supported:
                raise Strayed
            hold = stop or level_distance(pose.position, target) < track.PASSING
            hold |= track.is_past(pose.position, start, step) and not onward
            beyond = following.point if following and onward and not stop else target
            if step.move is Move.JUMP and pose.position.y < step.floor:
                hold, beyond = False, target
            steering = steer(
                world,
                target if hold else beyond,
                stop=hold,
                sprint=sprint and not hold,
                overrun=_OVERRUN if beyond is target else 0.0,
            )
            jump, sneak = self._vertical_keys(start, step)
            self.motor.turn(steering.yaw, 0.0 if steering.keys.forward else pose.pitch, self.lease)
            keys = steering.keys
            if jump or sneak:
                keys = attrs.evolve(keys, jump=jump, sneak=sneak)
            self.motor.press(keys, self.lease)

        await self._drive(act, arrived, lambda: pose.position.distance(target))
        self.progress.swam |= pose.in_water

    async def _drive(
        self, act: Callable[[], None], done: Callable[[], bool], distance: Callable[[], float]
    ) -> None:
        """Call `act` each tick until `done`, as long as `distance` keeps shrinking."""
        pose, nearest, idle = self.world.pose, distance(), 0.0
        with self.motor.driving(self.lease):
            while not done():
                act()
                await self.motor.tick()
                if (now := distance()) < nearest - 0.02:
                    nearest, idle = now, 0
                elif (idle := idle + (1 if pose.supported else _AIRBORNE)) > _STALL_TICKS:
                    raise Stalled

    def _aim(self, step: Step) -> Vec3:
        """The middle of the cell, a little away from any ladder or door panel in it."""
        point, walls = step.point, self.planner.trait(step.cell)["walls"]
        for side, (dx, dz) in enumerate(layout.SIDES):
            if walls >> side & 1:
                point = point.offset(-0.15 * dx, 0.0, -0.15 * dz)
        return point

    def _at_height(self, step: Step) -> bool:
        pose = self.world.pose
        above = pose.position.y - step.floor
        flags = self.planner.flags(step.cell)
        if flags & layout.FLUID:
            surface = not self.planner.flags(step.cell.offset(0, 1, 0)) & layout.FLUID
            return -0.1 < above < (1.1 if surface else 0.2) and (pose.in_water or pose.in_lava)
        if pose.on_ground:
            return abs(above) < 0.55
        return bool(flags & layout.CLIMB) and -0.01 < above < 0.3

    def _vertical_keys(self, start: Step, step: Step) -> tuple[bool, bool]:
        """Whether to hold jump, and sneak."""
        pose = self.world.pose
        above = pose.position.y - step.floor
        flags = self.planner.flags(step.cell)
        if pose.in_water or pose.in_lava:
            if flags & self.planner.flags(step.cell.offset(0, 1, 0)) & layout.FLUID:
                coasting = above + 2 * pose.velocity.y
                return coasting < 0.0, coasting > 0.25
            wading = pose.on_ground and not pose.submerged and not pose.against_wall
            return above < -0.1 or (above < 1.0 and not wading), above > 1.2
        if pose.climbing or (step.move is Move.CLIMB and above < 0):
            hanging = bool(flags & layout.CLIMB) and not pose.on_ground
            return above < (0.05 if hanging else -0.01), bool(
                flags & layout.PLATFORM
            ) and above > 0.2
        if step.move is Move.CLIMB:
            return False, bool(flags & layout.PLATFORM)
        close = (
            level_distance(pose.position, step.point) < 1.3
            and track.off_line(pose.position, start, step) < 0.3
        )
        return pose.on_ground and above < -layout.STEP_HEIGHT and (
            close or pose.against_wall
        ), False

    def _beside_hazard(self, *cells: BlockPos) -> bool:
        terrain, flags = self.world.terrain, self.planner.traits["flags"]
        states = {
            terrain.state(x + dx, y + dy, z + dz) for x, y, z in cells for dx, dy, dz in _AROUND
        }
        return any(flags.item(state) & layout.HAZARD for state in states)

    async def _dig(self, cell: BlockPos, intent: Intent) -> None:
        block = self.world.terrain.block(cell)
        if not block.air and not block.liquid:
            with _blocking(cell):
                await self.hands.ask(Dig(cell, self.progress, self.lease, intent))

    def _scaffold(self) -> Item:
        name = self.material or self.planner.scaffold()
        if name is None:
            raise Strayed
        return self.world.game.items.named(name)

    async def _pillar(self, step: Step) -> None:
        world, item, cell = self.world, self._scaffold(), step.cell.offset(0, -1, 0)
        await self.inventory.ask(Hold(slot_of(world, item), self.lease))
        with _blocking(cell):
            await pillar(
                world, self.motor, self.hands, cell, item, self.progress, self.lease, _intent(step)
            )

    async def _bridge(self, start: Step, step: Step) -> None:
        """Lean out until the side of our own floor is in view, and build on that."""
        deck = step.cell.offset(0, -1, 0)
        intent = _intent(step) if self.scaffolding else Intent(frozenset([deck]))
        edge = leaning_point(start.point, step.cell.x - start.cell.x, step.cell.z - start.cell.z)
        with self.motor.sneaking(self.lease):
            if not await lean(self.world, self.motor, edge, self.lease):
                raise Stalled
            with _blocking(deck):
                laying = Place(deck, self._scaffold(), self.progress, self.lease, intent=intent)
                await self.hands.ask(attrs.evolve(laying, scaffold=self.scaffolding))

    async def _leap(self, start: Step, step: Step) -> None:
        pose = self.world.pose

        def run_up() -> None:
            steering = steer(self.world, step.point, stop=False)
            at_edge = level_distance(pose.position, start.point) > 0.5
            push = self.world.vitals.attribute("movement_speed", 0.1)
            slow = level_speed(self.world) + push < _FASTEST_TAKE_OFF
            self.motor.turn(steering.yaw, 0.0, self.lease)
            self.motor.press(Keys(forward=slow, jump=at_edge), self.lease)

        await self._drive(
            run_up,
            lambda: pose.position.y > start.floor + 0.1,
            lambda: level_distance(pose.position, step.point),
        )

    async def _open_doors(self, start: Step, step: Step) -> None:
        heading = step.cell.x - start.cell.x, step.cell.z - start.cell.z
        if heading not in layout.SIDES:
            return
        side, y = layout.SIDES.index(heading), max(start.cell.y, step.cell.y)
        for column, wall in ((start.cell, side), (step.cell, side ^ 2)):
            for cell in (column._replace(y=y), column._replace(y=y + 1)):
                trait = self.planner.trait(cell)
                if trait["flags"] & layout.DOOR and trait["walls"] >> wall & 1:
                    await self.centre_on(start)
                    self.ajar.setdefault(cell, self.world.terrain.state(*cell))
                    await self._open(cell)

    async def _close_doors(self, step: Step, following: Step | None) -> None:
        """Leave each door as we found it, once we are through."""
        in_use = [each.cell[::2] for each in (step, following) if each]
        for cell in [cell for cell in self.ajar if cell[::2] not in in_use]:
            is_near = cell.centre.distance(step.point) <= self.world.vitals.reach
            if is_near and self.ajar[cell] != self.world.terrain.state(*cell):
                await self.centre_on(step)
                with trying_cell(Reason.DANGEROUS) as tried:
                    await self.hands.ask(Use(cell, self.lease))
                if tried.error:
                    self.progress.notes.append(f"the door at {cell} would not close again")
            del self.ajar[cell]

    async def _open(self, cell: BlockPos) -> None:
        terrain = self.world.terrain
        name, before = terrain.block(cell).name, terrain.state(*cell)
        for _ in range(_DOOR_TRIES):
            with trying_cell(Reason.DANGEROUS) as tried:
                await self.hands.ask(Use(cell, self.lease))
                self.progress.opened.append(Change(cell, name, before, terrain.state(*cell)))
                return
        raise Blocked(cell, f"the {name} at {cell} does not open") from tried.error


def _intent(step: Step) -> Intent:
    return Intent(frozenset(step.changes if step.named else ()))


@contextlib.contextmanager
def _blocking(cell: BlockPos) -> Iterator[None]:
    with trying_cell(Reason.DANGEROUS) as tried:
        yield
    if error := tried.error:
        strayed = error.reason in (Reason.CHANGED, Reason.OUT_OF_REACH)
        raise (Strayed() if strayed else Blocked(cell, error.why)) from error
