"""Moving the boat or horse whose first passenger we are."""

from collections.abc import Callable

from actors.game import Vec3
from actors.movement.physics.vehicles import KEY, Boat, Driven, driven, paddles
from actors.protocol import messages as m
from actors.world import Entity, World
from actors.world.vehicles import is_steered


class Mount:
    def __init__(self, world: World, write: Callable[[m.Message], None]) -> None:
        self._world, self._write = world, write
        self.driven: Driven | None = None

    def _steers(self, vehicle: Entity) -> bool:
        first = self._world.entities.passengers_of(vehicle)[:1]
        return first == (self._world.entity_id,) and is_steered(vehicle)

    def check_seat(self) -> None:
        if self.driven and not self._steers(self.driven.vehicle):
            self.driven = None

    def push(self, entity_id: int, velocity: Vec3) -> None:
        if self.driven and self.driven.vehicle.id == entity_id:
            self.driven.pose.velocity = velocity

    def put_back(self, correction: m.MoveVehicle) -> None:
        if self.driven:
            self.driven.pose.position, self.driven.pose.yaw = correction.position, correction.yaw
            self._write(self.driven.report)

    def step(self, vehicle: Entity, last_keys: m.Keys) -> None:
        """The game ticks a vehicle before its rider, and so with the keys of the last tick."""
        self.check_seat()
        if self._steers(vehicle):
            self.driven = self.driven or driven(self._world, vehicle)
            self.driven.step(last_keys)
            self._world.entities.steer(vehicle, self.driven.pose.position, self.driven.pose.yaw)
            if isinstance(self.driven, Boat):
                self._write(paddles(last_keys))

    def report(self, keys: m.Keys) -> None:
        left, ahead = keys.left - keys.right, keys.forward - keys.backward
        self._write(m.Steer(KEY * left, KEY * ahead, keys.jump, keys.sneak))
        if self.driven:
            self._write(self.driven.report)
