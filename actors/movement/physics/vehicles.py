"""A tick of a boat or a horse, which its driver's client works out.

The figures are those of Grim's `BoatPredictionEngine` and `MovementTickerHorse`.
"""

import enum
import math
from typing import Any, cast

import attrs

from actors.game import Box, Vec3
from actors.game.floats import f32
from actors.game.vehicles import is_boat
from actors.movement.physics import contact, controls, fluids
from actors.movement.physics.body import PhysicsBody
from actors.movement.physics.motion import move
from actors.movement.physics.travel import travel
from actors.protocol import messages as m
from actors.world import Entity, Pose, World
from actors.world.slots import FEET, LEGS
from actors.world.vitals import Vitals

KEY = f32(0.98)
"""How hard a held key pushes."""
BOAT_DRAG = f32(0.9)
_USUAL_SPEED = m.Attribute(f32(0.225))
_REARING = 0x20
_GRAVITY, _BUOYANCY = f32(0.04), 0.06153846016296973
_STROKE, _BACKSTROKE = f32(0.04), f32(0.005)
_SKIN = 0.001


@attrs.define
class _VehiclePose(Pose):
    size: tuple[float, float] = (0.0, 0.0)

    @property
    def box(self) -> Box:
        (x, y, z), half = self.position, f32(self.size[0]) / 2
        return Box(x - half, y, z - half, x + half, y + f32(self.size[1]), z + half)


class _VehiclesWorld:
    """The world with the vehicle in the player's place, so that the same rules move it."""

    def __init__(self, world: World, vehicle: Entity) -> None:
        self._world = world
        self.pose = _VehiclePose(vehicle.position, yaw=vehicle.yaw, size=vehicle.size)
        self.vitals = Vitals(vehicle.id, vehicle.type)
        self.slots = dict.fromkeys((FEET, LEGS))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)


class Driven:
    """What we steer. Its `pose` is ours to advance."""

    def __init__(self, world: World, vehicle: Entity) -> None:
        self.vehicle, self._rider = vehicle, world.pose
        self._body = PhysicsBody(cast(World, _VehiclesWorld(world, vehicle)))
        self._body.half_width, self._body.is_player = vehicle.size[0] / 2, False
        self.pose = self._body.pose
        self.spin = 0.0
        """A boat's, in degrees a tick."""

    def step(self, keys: m.Keys) -> None:
        self._body.look_around(self.pose.position)
        fluids.sense(self._body, was_submerged=False)

    @property
    def report(self) -> m.MoveVehicle:
        pose = self.pose
        return m.MoveVehicle(pose.position, pose.yaw, pose.pitch, pose.on_ground)


def driven(world: World, vehicle: Entity) -> Driven:
    return (Boat if is_boat(vehicle.type.name) else Horse)(world, vehicle)


def _horse_attributes(horse: Entity) -> dict[str, m.Attribute]:
    return {"movement_speed": _USUAL_SPEED, "step_height": m.Attribute(1.0)} | horse.attributes


def horse_speed(horse: Entity) -> float:
    """In blocks a tick, on ordinary ground."""
    vitals = Vitals(horse.id, horse.type, attributes=_horse_attributes(horse))
    return vitals.attribute("movement_speed", 0.0) * KEY / (1 - 0.6 * 0.91)


class Horse(Driven):
    """It faces where its rider looks. We never make it jump."""

    def step(self, keys: m.Keys) -> None:
        super().step(keys)
        body, pose = self._body, self.pose
        body.world.vitals.attributes = _horse_attributes(self.vehicle)
        pose.yaw, pose.pitch = self._rider.yaw, self._rider.pitch / 2
        controls.come_to_rest(body)
        left, ahead = KEY * (keys.left - keys.right), KEY * (keys.forward - keys.backward)
        rears = pose.on_ground and self.vehicle.has_flag("flags", _REARING)
        body.stride = (0.0, 0.0) if rears else (left / 2, ahead if ahead > 0 else ahead / 4)
        travel(body)
        contact.touch_blocks_late(body)


class _Lie(enum.Enum):
    AFLOAT = enum.auto()
    SUNK = enum.auto()
    UNDER_A_FALL = enum.auto()
    AGROUND = enum.auto()
    IN_AIR = enum.auto()


class Boat(Driven):
    def __init__(self, world: World, vehicle: Entity) -> None:
        super().__init__(world, vehicle)
        self._body.world.vitals.attributes = {"step_height": m.Attribute(0.0)}
        self._lie: _Lie | None = None

    def step(self, keys: m.Keys) -> None:
        super().step(keys)
        self._float()
        self._row(keys)
        move(self._body)
        contact.touch_blocks_late(self._body)

    def _float(self) -> None:
        body, pose, box = self._body, self.pose, self.pose.box
        was, (self._lie, figure) = self._lie, self._how_it_lies(box)
        x, y, z = pose.velocity
        height = box.y1 - box.y0
        if was is _Lie.IN_AIR and self._lie not in (_Lie.IN_AIR, _Lie.AGROUND):
            lift = self._surface_above(box, y) - height + 0.101 - box.y0
            if body.collider.is_free(box.moved(0.0, lift, 0.0)):
                pose.position, pose.velocity = pose.position.offset(0.0, lift, 0.0), Vec3(x, 0.0, z)
            self._lie = _Lie.AFLOAT
            return
        drag, weight, depth = {
            _Lie.AFLOAT: (BOAT_DRAG, _GRAVITY, (figure - box.y0) / height),
            _Lie.SUNK: (f32(0.45), _GRAVITY, f32(0.01)),
            _Lie.UNDER_A_FALL: (BOAT_DRAG, 7e-4, 0.0),
            _Lie.AGROUND: (figure, _GRAVITY, 0.0),
            _Lie.IN_AIR: (BOAT_DRAG, _GRAVITY, 0.0),
        }[self._lie]
        y = (y - weight + depth * _BUOYANCY) * 0.75 if depth > 0 else y - weight
        pose.velocity, self.spin = Vec3(x * drag, y, z * drag), f32(self.spin * drag)

    def _how_it_lies(self, box: Box) -> tuple[_Lie, float]:
        """With the height of the water that it floats on, or the friction of the ground."""
        terrain = self._body.world.terrain
        tops = self._water(box, box.y1)
        if over := [state for top, state in tops if top > box.y1 + _SKIN]:
            flows = any(terrain.blocks.properties(each).get("level", "0") != "0" for each in over)
            return _Lie.UNDER_A_FALL if flows else _Lie.SUNK, 0.0
        if (surface := max(self._water(box, box.y0), default=(-math.inf,))[0]) > box.y0:
            return _Lie.AFLOAT, surface
        keel = box._replace(y0=box.y0 - _SKIN, y1=box.y0)
        floors = map(terrain.block, {cell for _, cell in self._body.collider.shapes(keel)})
        if grips := [f32(floor.friction) for floor in floors if floor.name != "lily_pad"]:
            return _Lie.AGROUND, f32(sum(grips) / len(grips))
        return _Lie.IN_AIR, 0.0

    def _water(self, box: Box, y: float) -> list[tuple[float, int]]:
        """The surface and the state of each wet cell under the hull, at that height."""
        world = self._body.world
        return [
            (f32(top), world.terrain.state(*cell))
            for cell in box._replace(y0=y, y1=y + _SKIN).cells()
            if (top := fluids.surface(self._body, world.game.blocks.is_water, cell)) is not None
        ]

    def _surface_above(self, box: Box, rise: float) -> float:
        highest = math.ceil(box.y1 - rise)
        for y in range(math.floor(box.y1), highest):
            if (top := max(self._water(box, y), default=(y,))[0]) < y + 1:
                return top
        return highest + 1

    def _row(self, keys: m.Keys) -> None:
        self.spin = f32(self.spin + keys.right - keys.left)
        self.pose.yaw = f32(self.pose.yaw + self.spin)
        pivots = keys.left != keys.right and not (keys.forward or keys.backward)
        push = f32(_STROKE * keys.forward + _BACKSTROKE * (pivots - keys.backward))
        sine, cosine = self._body.sin_cos(-self.pose.yaw)[0], self._body.sin_cos(self.pose.yaw)[1]
        self._body.accelerate(f32(sine * push), 0.0, f32(cosine * push))


def paddles(keys: m.Keys) -> m.Paddle:
    """The left oar turns the boat to the right."""
    left, right = keys.right and not keys.left, keys.left and not keys.right
    return m.Paddle(left or keys.forward, right or keys.forward)
