"""Finding someone again, and throwing them something."""

import math
from functools import partial

from actors.body.body import Body
from actors.game import Item, Vec3
from actors.movement import Goal
from actors.runtime import BodyError, Reason
from actors.skills.travel.goto import keep_up
from actors.world import Entity, Progress, World
from actors.world.search import find_entity

_CLEAR = 3.0
"""From this far we cannot pick up what lies at their feet."""
_LONGEST_DETOUR = 400.0
APPEAR_SECONDS = 2.0
_STEEP = 10.0


def in_sight(world: World, who: str, uuid: str | None = None) -> Entity | None:
    """The player of exactly this name, or the nearest mob of this kind (with this `uuid`)."""
    entities = world.entities
    seen = [each for each in entities if entities.name_of(each) == who and not each.dead]
    seen = [each for each in seen if each.type.name != "player" or entities.is_player(each)]
    seen = [each for each in seen if world.vision.shows(each) and uuid in (None, str(each.uuid))]
    return min(seen, key=lambda each: each.position.distance(world.pose.position), default=None)


async def seek(body: Body, who: str, last_seen: Vec3 | None, uuid: str | None = None) -> Entity:
    """If they are out of sight, go where they were. Raises `BodyError` if that does not help."""
    world, found = body.world, partial(in_sight, body.world, who, uuid)
    await world.until(found, APPEAR_SECONDS)
    if last_seen and not found():
        await body.travel_until(found, [Goal.near(last_seen, 4.0, 4.0, 4.0)])
    if entity := found():
        return entity
    if uuid:
        raise BodyError(f"that {who} is out of sight", reason=Reason.NO_TARGET)
    if who in world.entities.players.values() or any(
        kind.name == who for kind in world.game.entities.all
    ):
        return find_entity(world, who)
    raise BodyError(
        f"{who} has left the game", reason=Reason.NO_TARGET, hint="wait for them to return"
    )


async def face_for_throw(body: Body, receiver: Entity) -> None:
    """Beside them, looking at their feet. From farther off, a throw may hit a step."""
    pose = body.world.pose
    await keep_up(body, receiver, _CLEAR)
    await _try_to_reach(
        body, Goal.near(receiver.position.cell.centre._replace(y=receiver.position.y), 1.0)
    )
    await body.motor.until(lambda: math.hypot(*pose.velocity[::2]) < 0.01, 1.0)
    # In water it keeps its speed, so there it is thrown almost straight down.
    wet = body.world.game.blocks.is_water[
        body.world.terrain.state(*receiver.position.offset(0, -0.5, 0).cell)
    ]
    await body.look_at(receiver.position.offset(0, -_STEEP * wet, 0))


async def throw(body: Body, item: Item, count: int, receiver: Entity) -> None:
    """Then step back, in the two seconds before anyone can pick it up."""
    await body.toss(item, count, Progress())
    await _try_to_reach(body, Goal.away_from(receiver.position, _CLEAR))
    await body.look_at(receiver.eye)


async def _try_to_reach(body: Body, goal: Goal) -> None:
    await body.try_travel([goal], dig=False, place=False, max_cost=_LONGEST_DETOUR)
