"""The entities around us, and the players on the server."""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, Self
from uuid import UUID

import attrs
import trio

from actors.game import ZERO, Box, EntityType, Face, Stack, Vec3
from actors.game.seats import hips, seat
from actors.game.vehicles import HORSES, is_boat
from actors.protocol import messages as m
from actors.world import dragons
from actors.world.part import WorldPart
from actors.world.roster import Roster

_HAND_SLOTS, _SADDLE_SLOT = (0, 1), 7
_GLIDE_TICKS = 3
_SMALL, _MARKER, _INVISIBLE = 0x01, 0x10, 0x20
_LARGEST_SIDE, _FRAME_OFF_CENTRE = 32.0, 15 / 32
_SLIMES, _SLIME_SIDE = ("slime", "magma_cube"), 0.52


class Launch(NamedTuple):
    position: Vec3
    velocity: Vec3
    tick: int


@attrs.define(eq=False)
class Entity:
    id: int
    uuid: UUID
    type: EntityType
    position: Vec3
    yaw: float = 0.0
    data: dict[str, Any] = attrs.Factory(dict)
    """Metadata by name, and "leashed" and "saddle" where packets of their own tell those."""
    fallen: bool = False
    """The server has played its death."""
    thrown_by_us: bool = False
    shorn_by_us: bool = False
    hurt_us_at: float = -math.inf
    """On Trio's clock."""
    pitch: float = 0.0
    came_from: Vec3 = ZERO
    moved_on: int = -_GLIDE_TICKS
    hit_by: int | None = None
    """The entity that last struck it, which may be us."""
    holding: dict[int, str] = attrs.Factory(dict)
    """The item in each hand."""
    uncertain: bool = False
    """Some of its metadata could not be read."""
    profile: str = ""
    """The name in a player's profile, which an NPC keeps when its entry is withdrawn."""
    attributes: dict[str, m.Attribute] = attrs.Factory(dict)
    """Only a horse's."""
    launch: Launch | None = None
    """Only a projectile's."""

    @property
    def stack(self) -> Stack | None:
        """What a dropped item is; None until the server says, and some never do."""
        stack = self.data.get("item")
        return stack if isinstance(stack, Stack) else None

    @property
    def living(self) -> bool:
        return "health" in self.type.metadata and not self._is_stand(_MARKER)

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of its hitbox."""
        kind = self.type
        if kind.name == "interaction":
            width, height = (self.data.get(side, 1.0) for side in ("width", "height"))
            return _side(width), _side(height)
        if kind.name in _SLIMES and isinstance(size := self.data.get("size", 1), int):
            return (_side(_SLIME_SIDE * size),) * 2
        share = 0.0 if self._is_stand(_MARKER) else 0.5 if self._is_stand(_SMALL) else self.scale
        return share * kind.width, share * kind.height

    @property
    def has_hitbox(self) -> bool:
        return all(self.size) and self.type.name != "area_effect_cloud"

    @property
    def is_decoration(self) -> bool:
        """A marker, a display or an invisible armour stand: what holograms are made of."""
        is_unseen_stand = self.type.name == "armor_stand" and self.has_flag(
            "shared_flags", _INVISIBLE
        )
        return is_unseen_stand or not all(self.size)

    def _is_stand(self, flag: int) -> bool:
        return self.type.name == "armor_stand" and self.has_flag("client_flags", flag)

    def has_flag(self, key: str, flag: int) -> bool:
        flags = self.data.get(key)
        return isinstance(flags, int) and bool(flags & flag)

    @property
    def health(self) -> float | None:
        health = self.data.get("health")
        return health if isinstance(health, float) and math.isfinite(health) else None

    @property
    def dead(self) -> bool:
        return self.fallen or (self.health is not None and self.health <= 0)

    @property
    def is_baby(self) -> bool:
        return self.data.get("baby") is True

    @property
    def scale(self) -> float:
        return 0.5 if self.is_baby else 1.0

    @property
    def box(self) -> Box:
        (x, y, z), (width, height) = self.position, self.size
        half = width / 2
        return Box(x - half, y, z - half, x + half, y + height, z + half)

    @property
    def eye(self) -> Vec3:
        return self.position.offset(0.0, self.size[1] * 0.9, 0.0)


def _side(length: object) -> float:
    return min(length, _LARGEST_SIDE) if isinstance(length, float) and length > 0 else 0.0


def named_metadata(kind: EntityType, message: m.EntityData) -> dict[str, Any]:
    return {
        kind.metadata[index]: value
        for index, (_, value) in message.entries.items()
        if index < len(kind.metadata)
    }


def moved_by(current: Vec3, change: Vec3, flags: m.Relative, first: m.Relative) -> Vec3:
    """`change`, added to `current` on each axis whose flag (counting from `first`) is set."""
    return Vec3(*(change[i] + (current[i] if flags & first << i else 0.0) for i in range(3)))


class Entities(WorldPart):
    handles = (
        *(m.SpawnEntity, m.RemoveEntities, m.EntityData, m.EntityStatus, m.Equipment, m.Leash),
        *(m.MoveEntity, m.PlaceEntity, m.Passengers, m.Damage, m.Attributes),
    )

    def __init__(self, own_id: int, player_type: EntityType, roster: Roster) -> None:
        self._own_id, self._player_type = own_id, player_type
        self._by_id: dict[int, Entity] = {}
        self._mobs: dict[int, Entity] = {}
        self._by_kind: dict[str, dict[int, Entity]] = {}
        self._passengers: dict[int, tuple[int, ...]] = {}
        """By vehicle, in the order of their seats. Either may be us, or not yet shown."""
        self._vehicles: dict[int, int] = {}
        self._boats: dict[int, Entity] = {}
        self._told: dict[int, Vec3] = {}
        """Where the server last said a vehicle is that we have since steered."""
        self._parts: dict[int, Entity] = {}
        """Of dragons. They can be struck, but are not listed."""
        self._profiles = roster.names
        self.players = roster.online
        """Everyone online, near or not. NPCs are not."""
        self.ticks = 0
        """Our own, by which entities glide."""

    def __iter__(self) -> Iterator[Entity]:
        return iter(self._by_id.values())

    @property
    def mobs(self) -> Collection[Entity]:
        """The living, other than players."""
        return self._mobs.values()

    @property
    def boats(self) -> Collection[Entity]:
        return self._boats.values()

    def of_kind(self, name: str) -> Collection[Entity]:
        return self._by_kind.get(name, {}).values()

    @property
    def our_rockets(self) -> int:
        """How many are attached to us. The wire counts ids from 1 there."""
        attached = (each.data.get("attached_to_target") for each in self._by_id.values())
        return sum(target == self._own_id + 1 for target in attached)

    def passengers_of(self, vehicle: Entity) -> tuple[int, ...]:
        return self._passengers.get(vehicle.id, ())

    def steer(self, vehicle: Entity, position: Vec3, yaw: float) -> None:
        """Its driver moves it, and takes no notice of the server's echoes."""
        self._told.setdefault(vehicle.id, vehicle.position)
        vehicle.position = vehicle.came_from = position
        vehicle.yaw = yaw
        self._carry(vehicle)

    def get(self, entity_id: int | None) -> Entity | None:
        if entity_id is None:
            return None
        return self._by_id.get(entity_id) or self._parts.get(entity_id)

    def parts_of(self, dragon: Entity) -> list[Entity]:
        """In the order of `dragons.PARTS`. They share its metadata."""
        parts = (self._parts.get(dragon.id + 1 + n) for n in range(len(dragons.PARTS)))
        return [part for part in parts if part and part.data is dragon.data]

    def _place_parts(self, dragon: Entity) -> None:
        places = dragons.places(dragon.position, dragon.yaw, dragon.data.get("phase"))
        for number, ((width, height, *_), at) in enumerate(
            zip(dragons.PARTS, places, strict=True), dragon.id + 1
        ):
            if (part := self._parts.get(number)) is None:
                kind = attrs.evolve(dragon.type, width=width, height=height)
                self._parts[number] = Entity(number, dragon.uuid, kind, at, data=dragon.data)
            elif at != part.position:
                part.came_from, part.moved_on, part.position = self.shown_at(part), self.ticks, at

    def vehicle_of(self, entity: Entity) -> Entity | None:
        return self.get(self._vehicles.get(entity.id))

    @property
    def our_vehicle(self) -> Entity | None:
        return self.get(self._vehicles.get(self._own_id))

    def name_of(self, entity: Entity) -> str:
        """A player's own, "npc", or the kind. Never a name that it has been given."""
        kind = entity.type.name
        return self.players.get(entity.uuid, "npc" if kind == "player" else kind)

    def is_player(self, entity: Entity) -> bool:
        return entity.type.name == "player" and entity.uuid in self.players

    def is_npc(self, entity: Entity) -> bool:
        """It looks like a player, and is nobody who is online."""
        return entity.type.name in ("player", "mannequin") and not self.is_player(entity)

    def shown_at(self, entity: Entity, ticks_on: int = 0) -> Vec3:
        """Where the game's client draws it, gliding to where the server last put it.

        Anti-cheats judge a click on it by this.
        """
        left = 1 - (self.ticks + ticks_on - entity.moved_on) / _GLIDE_TICKS
        if left <= 0:
            return entity.position
        ends = zip(entity.came_from, entity.position, strict=True)
        return Vec3(*(end + (start - end) * left for start, end in ends))

    def clear(self) -> None:
        self._by_id.clear()
        self._mobs.clear()
        self._by_kind.clear()
        self._passengers.clear()
        self._vehicles.clear()
        self._boats.clear()
        self._told.clear()
        self._parts.clear()

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> Self:
        if new_dimension:
            self.clear()
        self._unseat(self._own_id)
        return self

    def seat_of(self, passenger_id: int, vehicle: Entity) -> Vec3:
        """Where the feet are of one who rides `vehicle`. One that we are not shown is a player."""
        seated, passenger = self._passengers.get(vehicle.id, ()), self._by_id.get(passenger_id)
        place = seated.index(passenger_id) if passenger_id in seated else 0
        x, y, z = (vehicle.scale * n for n in seat(vehicle.type, vehicle.yaw, place, len(seated)))
        sunk = hips(passenger.type) * passenger.scale if passenger else hips(self._player_type)
        return vehicle.position.offset(x, y - sunk, z)

    def carry_on_us(self, position: Vec3, yaw: float) -> None:
        if self._own_id in self._passengers:
            self._carry(Entity(self._own_id, UUID(int=0), self._player_type, position, yaw))

    def _carry(self, lowest: Entity) -> None:
        """Move whatever rides it, and whatever rides those."""
        vehicles = [lowest]
        for vehicle in vehicles:
            for passenger in map(self._by_id.get, self._passengers.get(vehicle.id, ())):
                # Each has one vehicle, so only a ring back to the lowest could go on for ever.
                if passenger is not None and passenger is not lowest:
                    passenger.came_from, passenger.moved_on = self.shown_at(passenger), self.ticks
                    passenger.position = self.seat_of(passenger.id, vehicle)
                    vehicles.append(passenger)

    def _settle(self, entity_id: int) -> None:
        """Put it on its seat, if it has one, and its passengers on theirs."""
        if lowest := self.get(self._vehicles.get(entity_id)) or self.get(entity_id):
            self._carry(lowest)

    def _seat(self, vehicle_id: int, passenger_ids: Iterable[int]) -> None:
        for passenger_id in self._passengers.pop(vehicle_id, ()):
            del self._vehicles[passenger_id]
        if seated := tuple(dict.fromkeys(each for each in passenger_ids if each != vehicle_id)):
            for passenger_id in seated:
                self._unseat(passenger_id)
                self._vehicles[passenger_id] = vehicle_id
            self._passengers[vehicle_id] = seated
            self._settle(vehicle_id)

    def _forget(self, entity_id: int) -> None:
        if entity := self._by_id.pop(entity_id, None):
            del self._by_kind[entity.type.name][entity_id]
        for index in (self._mobs, self._boats, self._told):
            index.pop(entity_id, None)
        if entity_id + 1 in self._parts and entity_id not in self._parts:
            for n in range(len(dragons.PARTS)):
                self._parts.pop(entity_id + 1 + n, None)

    def _unseat(self, passenger_id: int) -> None:
        if (vehicle_id := self._vehicles.get(passenger_id)) is not None:
            self._seat(vehicle_id, [i for i in self._passengers[vehicle_id] if i != passenger_id])

    def _judge_by_metadata(self, entity: Entity, message: m.EntityData) -> None:
        """Whatever lives has a byte of flags and then its health, after what all entities have."""
        at = self._player_type.metadata.index("health")
        flags, health = (message.entries.get(n, (None,))[0] for n in (at - 1, at))
        if flags not in (None, "byte") or health:
            self._recast(entity, living=flags in (None, "byte") and health == "float")

    def _recast(self, entity: Entity, *, living: bool) -> None:
        """Correct our guess about a mod's entity."""
        if living != entity.living:
            shared = self._player_type.metadata
            count = shared.index("health") + (1 if living else -1)
            entity.type = attrs.evolve(entity.type, metadata=shared[:count])
            if living:
                self._mobs[entity.id] = entity
            else:
                self._mobs.pop(entity.id, None)

    def move(self, motions: Iterable[m.Motion]) -> None:
        by_id = self._by_id
        for motion in motions:
            if (entity := by_id.get(motion.id)) is None:
                continue
            # A crowd of players moves too often to be worth following exactly.
            crowd = entity.type is self._player_type
            entity.came_from = entity.position if crowd else self.shown_at(entity)
            entity.moved_on = self.ticks
            steered_to = entity.position
            if self._told:
                entity.position = self._told.pop(motion.id, steered_to)
            is_steered = entity.position is not steered_to and entity is self.our_vehicle
            if isinstance(motion, m.MoveEntity):
                entity.position = entity.position.offset(*motion.delta)
            elif motion.relative is m.Relative.NONE:
                entity.position = motion.position
            else:
                flags = motion.relative
                entity.position = moved_by(entity.position, motion.position, flags, m.Relative.X)
            if is_steered:
                self._told[motion.id], entity.position = entity.position, steered_to
                continue
            if motion.yaw is not None:
                entity.yaw = motion.yaw
            if motion.pitch is not None:
                entity.pitch = motion.pitch
            if self._parts and entity.type.name == dragons.DRAGON:
                self._place_parts(entity)
            if self._vehicles and (motion.id in self._passengers or motion.id in self._vehicles):
                self._settle(motion.id)

    def apply(self, message: m.Message) -> None:
        match message:
            case m.EntityData() if entity := self._by_id.get(message.id):
                entity.uncertain |= message.partial
                if entity.type.modded:
                    self._judge_by_metadata(entity, message)
                entity.data |= named_metadata(entity.type, message)
                if entity.type.name == dragons.DRAGON:
                    self._place_parts(entity)
                if entity.type.name == "armor_stand":
                    self._mobs.pop(entity.id, None)
                    self._mobs |= {entity.id: entity} if entity.living else {}
            case m.MoveEntity() | m.PlaceEntity():
                self.move((message,))
            case m.Attributes() if entity := self._by_id.get(message.id):
                if entity.type.name in HORSES:
                    entity.attributes |= message.attributes
            case m.Leash() if entity := self._by_id.get(message.id):
                entity.data["leashed"] = message.holder_id > 0
            case m.Equipment() if entity := self._by_id.get(message.id):
                for hand in message.stacks.keys() & _HAND_SLOTS:
                    entity.holding[hand] = stack.name if (stack := message.stacks[hand]) else ""
                if _SADDLE_SLOT in message.stacks:
                    entity.data["saddle"] = message.stacks[_SADDLE_SLOT] is not None
            case m.EntityStatus(status=3) if entity := self._by_id.get(message.id):
                entity.fallen = entity.living
            case m.SpawnEntity():
                # Some servers spawn players under a wrong type; the player list knows better.
                kind = self._player_type if message.uuid in self._profiles else message.type
                self._forget(message.id)
                entity = self._by_id[message.id] = Entity(
                    message.id,
                    message.uuid,
                    kind,
                    message.position,
                    message.yaw,
                    pitch=message.pitch,
                    profile=self._profiles.get(message.uuid, ""),
                )
                self._by_kind.setdefault(kind.name, {})[message.id] = entity
                if kind.name == dragons.DRAGON:
                    self._place_parts(entity)
                if kind.name.endswith("item_frame") and 0 <= message.data < len(Face):
                    # We are told its cell, and which way it faces.
                    back = (-_FRAME_OFF_CENTRE * n for n in Face(message.data).normal)
                    middle = message.position.cell.centre.offset(*back)
                    entity.position = middle.offset(0.0, -kind.height / 2, 0.0)
                if kind.category == "projectile":
                    entity.launch = Launch(message.position, message.velocity, self.ticks)
                if is_boat(kind.name):
                    self._boats[message.id] = entity
                if entity.living and kind.name != "player":
                    self._mobs[message.id] = entity
                self._settle(message.id)
            case m.Damage() if message.attacker_id is not None:
                if victim := self.get(message.entity_id):
                    victim.hit_by = message.attacker_id
                if message.entity_id == self._own_id and (foe := self.get(message.attacker_id)):
                    foe.hurt_us_at = trio.current_time()
                    if foe.type.modded:
                        self._recast(foe, living=True)
            case m.Passengers():
                self._seat(message.vehicle_id, message.ids)
            case m.RemoveEntities():
                for entity_id in message.ids:
                    self._forget(entity_id)
                    self._seat(entity_id, ())
