"""Starting and wiring the actors of one stay in a world. They share a nursery, and end together."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

import attrs
import trio

from actors.auto import Instinct, Reflexes
from actors.connection import Play
from actors.digging import Hands
from actors.events import EventLog
from actors.inventory import Inventory
from actors.movement import Legs, Motor, Planner, TravelRules
from actors.movement.search.traits import traits_of
from actors.runtime import Lessor, common, off_loop, supervise
from actors.skills import Organs, Performer
from actors.skills.life import respawn_when_dead
from actors.watchdog import Senses, Watchdog
from actors.world import World
from actors.world.atlas import Atlas
from actors.world.limits import Limits

_NEIGHBOURS_SECONDS = 3.0
_NEAR_CHUNKS = 2
_LANDING_SECONDS = 1.0


@attrs.frozen
class Lasting:
    """What lives outside any login and carries on after it."""

    events: EventLog
    lessor: Lessor
    watchdog: Watchdog
    reflexes: Callable[[], Reflexes]
    rules: Callable[[], TravelRules]
    limits: Callable[[], Limits]
    companions: Mapping[str, Callable[[Organs], Awaitable[None]]]
    arrivals: Sequence[Callable[[World], Awaitable[None]]]


async def stay(play: Play, lasting: Lasting, spawned: Callable[[Performer], None]) -> None:
    """Run until cancelled, calling `spawned` once we stand in a loaded world."""
    organs = await _grow(play, lasting.limits())
    world, motor, performer = organs.world, organs.motor, Performer(organs)
    senses = Senses(organs, lasting.events, lasting.watchdog, lasting.lessor)

    async def instinct() -> None:
        parts = lasting.lessor, lasting.watchdog, lasting.reflexes, lasting.rules
        await Instinct(performer, *parts).run()

    with world.listening(motor.hear), world.listening(senses.hear):
        async with trio.open_nursery() as nursery:
            for actor in (world, motor, organs.inventory, organs.hands, organs.legs, performer):
                nursery.start_soon(actor.run)
            nursery.start_soon(respawn_when_dead, world, play.send)
            nursery.start_soon(supervise, "the senses", senses.run)
            await motor.until(lambda: motor.loaded)
            nursery.start_soon(world.round_trip)  # to learn whether this server answers
            await world.until(partial(_surroundings_loaded, world), _NEIGHBOURS_SECONDS)
            for arrival in lasting.arrivals:
                await arrival(world)
            nursery.start_soon(supervise, "the reflexes", instinct)
            await motor.until(lambda: world.pose.supported, _LANDING_SECONDS)
            for name, companion in lasting.companions.items():
                nursery.start_soon(supervise, name, partial(companion, organs))
            world.heed(lasting.limits())  # They may have changed while we were joining.
            spawned(performer)


async def _grow(play: Play, limits: Limits) -> Organs:
    await off_loop(partial(traits_of, play.game))
    world = World(play, limits, common(Atlas))
    motor = Motor(world, play.outbox)
    inventory = Inventory(world, play.send)
    hands = Hands(world, play.outbox, inventory, motor)
    planner = Planner(world)
    legs = Legs(world, motor, inventory, hands, planner)
    return Organs(world, motor, inventory, hands, planner, legs)


def _surroundings_loaded(world: World) -> bool:
    here, span = world.pose.position.cell, range(-16 * _NEAR_CHUNKS, 16 * _NEAR_CHUNKS + 1, 16)
    return all(world.terrain.is_loaded(here.offset(x, 0, z)) for x in span for z in span)
