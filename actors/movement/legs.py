"""The actor that takes the body somewhere."""

from collections.abc import Sequence
from typing import NoReturn

import attrs

from actors.game import BlockPos, Vec3
from actors.hands import Hands
from actors.inventory import Inventory
from actors.movement.flight import fly_to
from actors.movement.motor import Motor
from actors.movement.search import Goal, Move, Planner, Route, Step, TravelRules
from actors.movement.steps import Blocked, Stalled, Stepper, Strayed
from actors.movement.trip import Trip
from actors.protocol.messages import Keys
from actors.runtime import Actor, BodyError, Lease, Mailbox, Reason, Request, WhenFull
from actors.world import Progress, World

_LANDING_SECONDS = 2.0


@attrs.frozen
class Travel(Request[Goal]):
    """To whichever goal is cheapest; the reply is the one reached."""

    goals: Sequence[Goal]
    rules: TravelRules
    progress: Progress
    lease: Lease


@attrs.frozen
class Advance(Request[Route]):
    """Along one plan, which may end at unloaded terrain, or only `most_steps` of it."""

    goals: Sequence[Goal]
    most_steps: int | None
    rules: TravelRules
    progress: Progress
    lease: Lease


@attrs.frozen
class Span(Request[None]):
    """Onto the next cell, first laying `material` under it if there is no floor."""

    cell: BlockPos
    material: str | None
    progress: Progress
    lease: Lease


@attrs.frozen
class Fly(Request[None]):
    target: Vec3
    lease: Lease


@attrs.frozen
class Jump(Request[None]):
    lease: Lease


class Legs(Actor):
    def __init__(
        self, world: World, motor: Motor, inventory: Inventory, hands: Hands, planner: Planner
    ) -> None:
        super().__init__(Mailbox("the legs", capacity=4, when_full=WhenFull.WAIT))
        self._parts = world, motor, inventory, hands, planner
        self._world = world
        self._motor = motor
        self._ajar: dict[BlockPos, int] = {}
        """A chase is many short trips, and one may end in a gateway."""

    async def run(self) -> NoReturn:
        await self._mailbox.serve(
            {
                Travel: self._travel,
                Advance: self._advance,
                Span: self._span,
                Fly: self._fly,
                Jump: self._jump,
            }
        )

    async def _travel(self, request: Travel) -> Goal:
        stepper = Stepper(*self._parts, request.progress, request.lease, ajar=self._ajar)
        return await Trip(stepper, request.goals, request.rules).run()

    async def _advance(self, request: Advance) -> Route:
        stepper = Stepper(*self._parts, request.progress, request.lease, ajar=self._ajar)
        return await Trip(stepper, request.goals, request.rules).advance(request.most_steps)

    async def _span(self, request: Span) -> None:
        stepper = Stepper(
            *self._parts, request.progress, request.lease, request.material, scaffolding=False
        )
        await self._motor.dismount(request.lease)
        cell, start = request.cell, stepper.planner.standing()
        gap = self._world.terrain.block(cell.offset(0, -1, 0)).replaceable
        try:
            await stepper.centre_on(start)
            await stepper.take(start, Step(Move.BRIDGE if gap else Move.WALK, cell, cell.y), None)
        except Blocked as blocked:
            raise BodyError(
                str(blocked), reason=Reason.SERVER_REFUSED, hint="look around"
            ) from None
        except (Stalled, Strayed):
            raise BodyError(
                f"we could not step onto {cell}",
                reason=Reason.STUCK,
                hint="look around",
            ) from None

    async def _fly(self, request: Fly) -> None:
        await fly_to(self._world, self._motor, request.target, request.lease)

    async def _jump(self, request: Jump) -> None:
        motor, pose = self._motor, self._world.pose
        await motor.dismount(request.lease)
        if not await motor.until(lambda: pose.supported, _LANDING_SECONDS):
            raise BodyError(
                "we are falling, with nothing to jump from", hint="check the bot's status"
            )
        with motor.driving(request.lease):
            motor.press(Keys(jump=True), request.lease)
            await motor.tick()
        await motor.until(lambda: pose.supported, _LANDING_SECONDS)
