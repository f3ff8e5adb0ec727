"""Starting and wiring the actors of one stay in a world. They share a nursery, and end together."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import NoReturn

import attrs
import trio

from actors.auto import Instinct, Reflexes
from actors.connection import Play
from actors.digging import Hands
from actors.events import EventLog
from actors.inventory import Inventory
from actors.movement import Legs, Motor, Planner, TravelRules
from actors.movement.search.traits import traits_of
from actors.protocol import messages as m
from actors.runtime import Lessor, common, off_loop, supervise
from actors.skills import Organs, Performer
from actors.skills.life import respawn_when_dead
from actors.watchdog import Senses, Watchdog
from actors.world import World
from actors.world.atlas import Atlas
from actors.world.limits import Limits
from actors.world.vision import Seen

_NEIGHBOURS_SECONDS = 3.0
_NEAR_CHUNKS = 2
_LANDING_SECONDS = 1.0
_AFTER_DEATH_SECONDS = 1.0
"""Some servers send no chunks again."""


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
            nursery.start_soon(_settle_each_arrival, organs, lasting.arrivals)
            await motor.until(lambda: motor.loaded)
            nursery.start_soon(world.round_trip)  # to learn whether this server answers
            await world.arrival.changed.until(lambda: world.arrival.settled)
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


async def _settle_each_arrival(
    organs: Organs, arrivals: Sequence[Callable[[World], Awaitable[None]]]
) -> NoReturn:
    world, motor, arrival = organs.world, organs.motor, organs.world.arrival
    scope = trio.CancelScope()

    def start_over(message: m.Message) -> None:
        if isinstance(message, m.Respawn):
            scope.cancel()

    with world.listening(start_over):
        while True:
            await arrival.changed.until(lambda: not arrival.settled)
            world.vision.resume(defaultdict(Seen), lambda _: None)  # It may be another world's.
            with trio.CancelScope() as scope:
                await motor.until(lambda: motor.loaded)
                patience = _AFTER_DEATH_SECONDS if arrival.after_death else _NEIGHBOURS_SECONDS
                await world.until(partial(_surroundings_sent, world), patience)
                upsets = arrival.upsets
                for step in arrivals:
                    await step(world)
                if arrival.upsets == upsets:
                    arrival.settle()


def _surroundings_sent(world: World) -> bool:
    (x, z), span = world.pose.position.cell.chunk, range(-_NEAR_CHUNKS, _NEAR_CHUNKS + 1)
    return all((x + east, z + south) in world.arrival.fresh for east in span for south in span)
