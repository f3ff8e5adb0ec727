"""Taking the elytra from the frame in an end city's ship."""

from collections.abc import Iterator, Mapping, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.gate.structures import is_a_ships_frame
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.movement.wings import ELYTRA
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import Found, Method, set_out, shunning
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, Unconfirmed
from actors.skills.combat import attack, hunt
from actors.skills.items.pickup import adopt_near, drops_near, pick_up_near
from actors.skills.travel import void
from actors.skills.travel.structures import Finding, find_structure
from actors.world import Entity, World

_SOURCE, _SECONDS = "end ship", 240.0
_SPARE_BLOCKS, _GUARDS_WITHIN, _FALLS_WITHIN = 24, 3.0, 3.0


class Salvage(Method):
    name = "take"

    def ways(self, game: GameData) -> Iterator[Way]:
        yield Way(self.name, ELYTRA, _SECONDS, source=_SOURCE, habitat=habitats.END_CITY)

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        distances = [each.position.distance(world.pose.position) for each in _frames(world)]
        return {_SOURCE: min(distances)} if distances else {}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return _next_frame(world, run) is not None

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        """A ship shows from the foot of its city, so none is walked through."""
        if await set_out(body, run, step):
            return
        finding = run.state_of(self.name, Finding)
        with body.world.leash.shortened(body.world.limits.max_action_distance):
            while not await found():
                city = await find_structure(body, "end_city", finding)
                await void.walk_near(body, city)
                if not await self.can_begin(body.world, run, step):
                    finding.spent.append(city)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        if frame := _next_frame(body.world, run):
            with shunning(body, run, frame.position.cell):
                await _board(body, frame)
                await make_room(body, run)
                await _knock_out(body, frame)


def _frames(world: World) -> Iterator[Entity]:
    return (each for each in world.entities if is_a_ships_frame(world, each))


def _next_frame(world: World, run: ObtainRun) -> Entity | None:
    for frame in _frames(world):
        if run.allows(world, cell := frame.position.cell) and cell not in run.state.shunned:
            return frame
    return None


async def _board(body: Body, frame: Entity) -> None:
    """On a pillar from the nearest land. The shulker in front of the frame comes first."""
    world, place = body.world, frame.position
    if place.y - world.pose.position.y > 2 * _GUARDS_WITHIN:
        await void.walk_near(body, place.cell)
        blocks = sum(abs(a - b) for a, b in zip(place, world.pose.position, strict=True))
        await void.stock_up(body, round(blocks) + _SPARE_BLOCKS)
    await body.travel([Goal.near(place, _GUARDS_WITHIN, 1.5, 0.0)], place_cost=1.0, dig_cost=1.0)
    for guard in hunt.prey(world, ["shulker"], 2 * _GUARDS_WITHIN):
        if can_touch(world, guard):
            await hunt.pick_up_loot(body, (await attack.attack(body, guard)).position)
    await body.travel([Goal.to_touch(frame, world.vitals.entity_reach - 0.3)], dig_cost=1.0)


async def _knock_out(body: Body, frame: Entity) -> None:
    world, place = body.world, frame.position
    if not await body.hands.wielder.strike(frame, body.lease, body.intent, lambda: True):
        raise BodyError(f"the frame at {place.cell} is out of reach", reason=Reason.UNREACHABLE)
    if not await world.until(lambda: frame.stack is None, ANSWER_SECONDS):
        raise Unconfirmed(f"we struck the frame at {place.cell}, and it still holds the {ELYTRA}")
    await world.until(lambda: any(d.stack for d in drops_near(world, place, _FALLS_WITHIN)), 1.0)
    adopt_near(world, place, _FALLS_WITHIN, (ELYTRA,))
    await pick_up_near(body, place, _FALLS_WITHIN, (ELYTRA,))
