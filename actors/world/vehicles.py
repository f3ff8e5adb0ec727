"""Which boats, minecarts and horses are ours. No server says, so we note how we came by each."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING
from uuid import UUID

import attrs
import trio

from actors.game import BlockPos
from actors.game.vehicles import HORSES, MINECART, is_boat
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS
from actors.world.entities import Entity
from actors.world.part import WorldPart

if TYPE_CHECKING:
    from actors.world.mirror import World

_TAMED = 7  # an entity status
_TAME, _SADDLED = 0x02, 0x04
_PLACED_WITHIN = 6.0
_MOST_KEPT = 64


@attrs.frozen
class Kept:
    kind: str
    dimension: str
    cell: BlockPos
    """Where we last left it."""
    lent_at: BlockPos | None = None
    """Where we found it, if it is only shared with us."""
    to_fetch: bool = False
    """A route has ridden it, and has yet to pick it up."""


def is_tame(horse: Entity) -> bool:
    return horse.has_flag("flags", _TAME)


def is_steered(vehicle: Entity) -> bool:
    """Whether its first passenger's client moves it, and we know how."""
    name = vehicle.type.name
    saddled = vehicle.data.get("saddle", vehicle.has_flag("flags", _SADDLED))
    return is_boat(name) or (name in HORSES and bool(saddled))


class Vehicles(WorldPart):
    handles = (m.SpawnEntity, m.EntityStatus)

    def __init__(self, world: World) -> None:
        self._world = world
        self.kept: dict[UUID, Kept] = {}
        self._save: Callable[[], None] = lambda: None
        self._placing, self._placing_until = "", -math.inf
        self.is_for_route = False
        """Whether the next that we put down is to be picked up again."""
        self.failed_at = -math.inf
        """When a ride last went wrong, on Trio's clock."""

    def keep_in(self, kept: dict[UUID, Kept], save: Callable[[], None]) -> None:
        """Those of this world, which outlast the process."""
        self.kept, self._save = kept, save

    def expect(self) -> None:
        """We are using what we hold. If that is a vehicle, the next to appear in reach is ours."""
        held = self._world.slots.held
        if held and (is_boat(held.name) or held.name == MINECART):
            self._placing = held.name
            self._placing_until = trio.current_time() + self._world.pace.scaled(ANSWER_SECONDS)

    def at(self, cell: BlockPos) -> Entity | None:
        """The boat, minecart or saddled horse that is in that cell."""
        vehicles = (e for e in self._world.entities if is_steered(e) or e.type.name == MINECART)
        return next((each for each in vehicles if cell in each.box.cells()), None)

    def note(self, vehicle: Entity, *, lent: bool = False, to_fetch: bool = False) -> None:
        """Where it is now. One that is `lent` stays the lender's."""
        cell, old = vehicle.position.cell, self.kept.pop(vehicle.uuid, None)
        lent_at = old.lent_at if old else cell if lent else None
        if lent and lent_at and not self._world.claims.is_shared(lent_at):
            lent_at = cell
        self.kept[vehicle.uuid] = Kept(
            vehicle.type.name, self._world.dimension, cell, lent_at, to_fetch and not lent_at
        )
        if len(self.kept) > _MOST_KEPT:
            del self.kept[next(iter(self.kept))]
        self._save()

    def give_up_fetching(self, uuid: UUID) -> None:
        self.kept[uuid] = attrs.evolve(self.kept[uuid], to_fetch=False)
        self._save()

    def left_at(self, name: str) -> BlockPos | None:
        """Where we last left our "horse", "boat" or "minecart" in this dimension."""
        for kept in reversed(self.kept.values()):
            family = "boat" if is_boat(kept.kind) else "horse" if kept.kind in HORSES else kept.kind
            if name in (family, kept.kind) and kept.dimension == self._world.dimension:
                return kept.cell
        return None

    def forget(self, uuid: UUID) -> None:
        if self.kept.pop(uuid, None):
            self._save()

    def apply(self, message: m.Message) -> None:
        world = self._world
        match message:
            case m.SpawnEntity() if self._placing and trio.current_time() < self._placing_until:
                name = message.type.name
                is_it = name == self._placing or (is_boat(name) and is_boat(self._placing))
                near = message.position.distance(world.pose.eye) <= _PLACED_WITHIN
                if is_it and near and (placed := world.entities.get(message.id)):
                    self._placing = ""
                    self.note(placed, to_fetch=self.is_for_route)
                    self.is_for_route = False
            case m.EntityStatus() if message.status == _TAMED:
                if (horse := world.vehicle) and horse.id == message.id:
                    self.note(horse)
