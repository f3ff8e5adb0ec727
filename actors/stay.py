"""Starting and wiring the actors of one stay in a world. They share a nursery, and end together."""

from collections.abc import Callable
from functools import partial

import trio

from actors.connection import Play
from actors.digging import Hands
from actors.events import EventLog
from actors.inventory import Inventory
from actors.movement import Legs, Motor, Planner, load_kernel
from actors.movement.search.traits import traits_of
from actors.runtime import off_loop, supervise
from actors.skills import Organs, Performer
from actors.skills.life import keep_alive
from actors.world import World

_NEIGHBOURS_SECONDS = 3.0
_NEAR_CHUNKS = 2
_LANDING_SECONDS = 1.0


async def stay(play: Play, events: EventLog, spawned: Callable[[Performer], None]) -> None:
    """Run until cancelled, calling `spawned` once we stand in a loaded world."""
    kernel = await load_kernel()
    await off_loop(partial(traits_of, play.game))
    world = World(play)
    motor = Motor(world, play.send)
    inventory = Inventory(world, play.send)
    hands = Hands(world, play.send, inventory, motor)
    planner = Planner(world, kernel)
    legs = Legs(world, motor, inventory, hands, planner)
    organs = Organs(world, motor, inventory, hands, planner, legs)
    performer = Performer(organs)
    with world.listening(motor.hear):
        async with trio.open_nursery() as nursery:
            for actor in (world, motor, inventory, hands, legs, performer):
                nursery.start_soon(actor.run)
            nursery.start_soon(
                supervise, "respawning", partial(keep_alive, organs, events, play.send)
            )
            await motor.until(lambda: motor.loaded)
            await world.until(partial(_surroundings_loaded, world), _NEIGHBOURS_SECONDS)
            await motor.until(lambda: world.pose.supported, _LANDING_SECONDS)
            spawned(performer)


def _surroundings_loaded(world: World) -> bool:
    here, span = world.pose.position.cell, range(-16 * _NEAR_CHUNKS, 16 * _NEAR_CHUNKS + 1, 16)
    return all(world.terrain.is_loaded(here.offset(x, 0, z)) for x in span for z in span)
