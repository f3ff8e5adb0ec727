"""Throwing an ender pearl or an eye of ender, and watching what comes of it."""

import attrs

from actors.body.body import Body
from actors.game import Item, Vec3
from actors.game.geometry import angles_towards
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Reason, Unconfirmed
from actors.world import Entity

ENTITIES = {"ender_pearl": "ender_pearl", "ender_eye": "eye_of_ender"}
"""By item."""
_LEAVES_WITHIN, _LONGEST_FLIGHT, _AFTERMATH = 2.5, 7.0, 0.5
"""Blocks from our eyes, and seconds. An eye flies for 4."""
_LONGEST_COOLDOWN = 20
"""In ticks, what we wait out. It is the game's own; a plugin may set more."""


@attrs.frozen
class Flight:
    start: Vec3
    end: Vec3
    """Where the server last showed it."""
    teleported_to: Vec3 | None = None
    """Where a pearl put us."""
    dropped: bool | None = None
    """Whether an eye fell as an item. None for a pearl."""

    @property
    def yaw(self) -> float:
        return angles_towards(self.start, self.end)[0]


async def throw(body: Body, item: Item) -> Flight:
    """The held one, the way we are looking. Raises `BodyError` unless the server shows it fly."""
    world, is_eye = body.world, item.name == "ender_eye"
    thrown: list[tuple[Entity, Vec3]] = []
    drops: list[m.SpawnEntity] = []
    teleports: list[m.Teleport] = []

    ready_on = 0

    def watch(message: m.Message) -> None:
        nonlocal ready_on
        if isinstance(message, m.Cooldown) and message.item == item.name:
            ready_on = world.entities.ticks + min(message.ticks, _LONGEST_COOLDOWN)
        elif isinstance(message, m.Teleport) and thrown:
            teleports.append(message)
        elif isinstance(message, m.SpawnEntity) and (entity := world.entities.get(message.id)):
            is_near = message.position.distance(world.pose.eye) < _LEAVES_WITHIN
            if message.type.name == ENTITIES[item.name] and is_near:
                thrown.append((entity, message.position))
            elif message.type.name == "item" and thrown:
                drops.append(message)

    with world.listening(watch):
        async with body.hands.wielder.using(body.lease, body.intent):
            await body.motor.tick()
        is_answered = await world.round_trip()
        if not await world.until(lambda: thrown, _AFTERMATH if is_answered else ANSWER_SECONDS):
            raise _not_thrown(body, item, is_answered=is_answered)
        entity, start = thrown[0]

        def is_gone() -> bool:
            return world.entities.get(entity.id) is not entity

        def fallen() -> list[m.SpawnEntity]:
            return [
                each for each in drops if each.position.distance(entity.position) < _LEAVES_WITHIN
            ]

        if is_eye:
            await world.until(is_gone, _LONGEST_FLIGHT)
            await world.until(fallen, _AFTERMATH)
            for drop in filter(None, (world.entities.get(each.id) for each in fallen())):
                world.drops.adopt(drop)
            return Flight(start, entity.position, dropped=bool(fallen()))
        # It may fly out of the range in which it is shown.
        await world.until(lambda: teleports, _LONGEST_FLIGHT)
        await body.motor.tick()
        landing = world.pose.position if teleports else None
    await body.motor.until(lambda: world.entities.ticks > ready_on)
    return Flight(start, entity.position, landing)


def _not_thrown(body: Body, item: Item, *, is_answered: bool) -> BodyError:
    if item.name == "ender_eye" and is_answered:
        return BodyError(
            f"the ender_eye did not fly: the server knows no stronghold in {body.world.dimension}, "
            "or we are looking at a frame",
            reason=Reason.NOT_FOUND,
            hint="ask the server's owner where there is an End portal",
        )
    return Unconfirmed(
        f"we used the {item.name}, and the server showed no throw", hint="it may be cooling down"
    )
