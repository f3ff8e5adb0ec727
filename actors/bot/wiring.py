"""Starting and wiring the actors of one stay in a world. They share a nursery, and end together."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NoReturn

import trio

from actors.auto import Auto
from actors.body import BodyParts, SkillRunner
from actors.connection import Play
from actors.context import BotContext
from actors.hands import Hands
from actors.inventory import Inventory
from actors.movement import Legs, Motor, Planner
from actors.movement.search.traits import traits_of
from actors.protocol import messages as m
from actors.runtime import common, off_loop, supervise
from actors.skills.survival.respawn import respawn_when_dead
from actors.watchdog import Senses
from actors.watchdog.notices import Notices
from actors.world import World
from actors.world.atlas import Atlas
from actors.world.limits import Limits
from actors.world.vision import Seen

_NEIGHBOURS_SECONDS = 3.0
_NEAR_CHUNKS = 2
_LANDING_SECONDS = 1.0
_AFTER_DEATH_SECONDS = 1.0
"""Some servers send no chunks again."""


async def run_body(
    play: Play,
    context: BotContext,
    auto: Auto,
    limits: Callable[[], Limits],
    spawned: Callable[[SkillRunner], None],
) -> None:
    """Run until cancelled, calling `spawned` once we stand in a loaded world."""
    parts = await _make_parts(play, limits())
    world, motor, skill_runner = parts.world, parts.motor, SkillRunner(parts)
    senses = Senses(parts, context.events, context.watchdog, context.body_lock)
    notices = Notices(world, context.events)

    with ExitStack() as stack:
        stack.callback(world.release)
        stack.callback(senses.forget)
        stack.enter_context(world.listening(motor.hear))
        stack.enter_context(world.listening(senses.hear))
        stack.enter_context(world.listening(notices.hear))
        async with trio.open_nursery() as nursery:
            for actor in (world, motor, parts.inventory, parts.hands, parts.legs, skill_runner):
                nursery.start_soon(actor.run)
            nursery.start_soon(respawn_when_dead, world, play.send)
            nursery.start_soon(supervise, "the senses", senses.run)
            nursery.start_soon(supervise, "the notices", notices.run)
            nursery.start_soon(_settle_each_arrival, parts, context.arrivals)
            await motor.until(lambda: motor.loaded)
            nursery.start_soon(world.round_trip)  # to learn whether this server answers
            await world.arrival.changed.until(lambda: world.arrival.settled)
            nursery.start_soon(supervise, "the reflexes", partial(auto.run, skill_runner))
            await motor.until(lambda: world.pose.supported, _LANDING_SECONDS)
            for name, task in context.session_tasks.items():
                nursery.start_soon(supervise, name, partial(task, parts))
            world.set_limits(limits())  # They may have changed while we were joining.
            spawned(skill_runner)


async def _make_parts(play: Play, limits: Limits) -> BodyParts:
    world = World(play, limits, common(Atlas))
    await off_loop(partial(traits_of, world.game))
    motor = Motor(world, play.outbox)
    inventory = Inventory(world, play.send)
    hands = Hands(world, play.outbox, inventory, motor)
    planner = Planner(world)
    legs = Legs(world, motor, inventory, hands, planner)
    return BodyParts(world, motor, inventory, hands, planner, legs)


async def _settle_each_arrival(
    parts: BodyParts, arrivals: Sequence[Callable[[World], Awaitable[None]]]
) -> NoReturn:
    world, motor, arrival = parts.world, parts.motor, parts.world.arrival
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
