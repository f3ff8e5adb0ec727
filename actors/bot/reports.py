"""Snapshots of the bot's senses, as the public API returns them."""

from collections.abc import Mapping

import attrs

from actors.body import BodyParts
from actors.game import Stack, Vec3
from actors.inventory import PART_SLOTS, BodyPart
from actors.world import World
from actors.world.labels import names_shown
from actors.world.slots import CARRIED, HEAD, OFF_HAND


@attrs.frozen
class Status:
    """Angles are the game's: degrees, yaw 0 facing south, pitch positive downwards."""

    name: str
    position: Vec3
    velocity: Vec3
    yaw: float
    pitch: float
    on_ground: bool
    in_water: bool
    submerged: bool
    flying: bool
    game_mode: str
    dimension: str
    time_of_day: int
    weather: str
    health: float
    food: int
    air: int
    """In ticks, of 300."""
    effects: Mapping[str, int]
    held: Stack | None
    players: tuple[str, ...]
    """Everyone else online."""
    night: bool = False


@attrs.frozen
class Belongings:
    slots: Mapping[int, Stack]
    """Numbered as in the inventory window: 5-8 armour, 9-35 storage, 36-44 hotbar, 45 off hand."""
    totals: Mapping[str, int]
    """What we carry, the held stack counted once and worn armour not at all."""
    held_slot: int
    equipment: Mapping[BodyPart, Stack | None]
    free_slots: int
    uncertain: bool
    """An update could not be read, so all this may be out of date."""
    boxes_left: tuple[str, ...] = ()
    """In words, where a shulker box stands that we put down to open and have not taken back."""


@attrs.frozen
class Neighbour:
    name: str
    """A player's, "npc", or the kind of mob."""
    position: Vec3
    distance: float
    label: str | None = None
    """What is written over it. Anyone may have chosen that."""


@attrs.frozen
class Diagnostics:
    ticks: int
    worst_tick_lateness: float
    """In seconds."""
    corrections: int
    """Teleports since we spawned."""
    physics_running: bool
    keys: tuple[str, ...]
    chunks: int
    entities: int


def status_of(world: World) -> Status:
    pose, vitals = world.pose, world.vitals
    return Status(
        name=world.name,
        position=pose.position,
        velocity=pose.velocity,
        yaw=pose.yaw,
        pitch=pose.pitch,
        on_ground=pose.on_ground,
        in_water=pose.in_water,
        submerged=pose.submerged,
        flying=pose.flying,
        game_mode=vitals.game_mode.name.lower(),
        dimension=world.dimension,
        time_of_day=world.sky.time_of_day,
        night=world.sky.night,
        weather=world.sky.weather,
        health=vitals.health,
        food=vitals.food,
        air=vitals.air,
        effects=dict(vitals.effects),
        held=world.slots.held,
        players=tuple(name for name in world.entities.players.values() if name != world.name),
    )


def neighbours_of(world: World, radius: float) -> list[Neighbour]:
    here, name_of = world.pose.position, world.entities.name_of
    shown = names_shown(world)
    seen = [
        Neighbour(name_of(entity), entity.position, distance, shown.get(entity))
        for entity in world.entities
        if entity.living and not (entity.dead or entity.is_decoration)
        if (distance := entity.position.distance(here)) <= radius
        or world.entities.is_player(entity)
    ]
    return sorted(seen, key=lambda neighbour: neighbour.distance)


def belongings_of(world: World) -> Belongings:
    slots = world.slots
    return Belongings(
        slots=dict(slots.stacks(range(HEAD, OFF_HAND + 1))),
        totals=dict(slots.all_carried()),
        held_slot=slots.held_slot,
        equipment={part: slots[slot] for part, slot in PART_SLOTS.items()},
        free_slots=sum(slots[slot] is None for slot in CARRIED),
        uncertain=slots.uncertain,
        boxes_left=tuple(world.boxes_left()),
    )


def diagnostics_of(parts: BodyParts) -> Diagnostics:
    motor, world = parts.motor, parts.world
    return Diagnostics(
        ticks=motor.ticks,
        worst_tick_lateness=motor.worst_lateness,
        corrections=motor.corrections,
        physics_running=motor.loaded and world.terrain.is_loaded(world.pose.position.cell),
        keys=tuple(key for key, held in attrs.asdict(motor.keys).items() if held),
        chunks=len(world.terrain.chunks),
        entities=sum(1 for _ in world.entities),
    )
