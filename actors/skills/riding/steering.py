"""The keys that keep a boat or a horse on its course, and send a minecart down its line."""

import math
from collections import deque
from itertools import pairwise, starmap

from actors.body.body import Body
from actors.game import Vec3
from actors.game.geometry import angles_towards, wrap_degrees
from actors.movement.physics.vehicles import BOAT_DRAG, Boat, Driven
from actors.protocol.messages import Keys
from actors.runtime import BodyError, Reason
from actors.skills.riding.charts import Course
from actors.skills.riding.railways import UNDER_WAY, Line
from actors.world import Entity

_LOOK_AHEAD, _REACHED, _PATIENCE_TICKS = 12, 0.9, 60
_BOAT_COASTS, _HORSE_COASTS = BOAT_DRAG / (1 - BOAT_DRAG), 1.2
"""For how many ticks' worth of its speed, or of its spin."""
_AIMED, _ROWS_WITHIN, _DRIFT_TICKS = 5.0, 25.0, 4.0
_TIMED_TICKS, _START_TICKS, _WALKING_PACE = 12, 120, 0.07
_CARRIED_PAST, _LONGEST_ASTRAY_TICKS = 32.0, 1200


def across(a: Vec3, b: Vec3) -> float:
    return math.hypot(a.x - b.x, a.z - b.z)


async def steer(body: Body, vehicle: Entity, course: Course, short_by: int = 0) -> None:
    """To its end, or at speed to so many blocks short of that. Raises `BodyError`."""
    motor, points, last = body.motor, course.points, len(course.points) - 1
    aim = min(range(last + 1), key=lambda index: across(points[index], vehicle.position))
    record, since = (aim, -math.inf), motor.ticks
    while True:
        await motor.tick()
        if (driven := motor.mount.driven) is None or driven.vehicle is not vehicle:
            raise _stopped(vehicle, "we were put off")
        here, (x, _, z) = driven.pose.position, driven.pose.velocity
        while aim < last and (
            (gap := across(here, points[aim])) < _REACHED
            or (gap < _LOOK_AHEAD and course.chart.is_clear(here, points[aim + 1]))
        ):
            aim += 1
        gap, speed = across(here, points[aim]), math.hypot(x, z)
        if aim == last and (gap < short_by or (gap < 1.5 * _REACHED and speed < 0.1)):
            motor.press(Keys(forward=bool(short_by)), body.lease)
            return
        if (headway := (aim, -round(gap))) > record:
            record, since = headway, motor.ticks
        elif motor.ticks - since > _PATIENCE_TICKS:
            raise _stopped(vehicle, "we make no headway in")
        is_boat = isinstance(driven, Boat)
        coasts = speed * (_BOAT_COASTS if is_boat else _HORSE_COASTS) > gap - _REACHED / 2
        if is_boat:
            motor.turn(driven.pose.yaw, 0.0, body.lease)
            motor.press(_oars(driven, points[aim], coasts), body.lease)
        else:
            motor.turn(angles_towards(here, points[aim])[0], 0.0, body.lease)
            motor.press(Keys(forward=not coasts), body.lease)


def _oars(boat: Driven, target: Vec3, coasts: bool) -> Keys:
    """A boat keeps its drift and its spin, so aim for where they will have brought it."""
    here, (x, _, z) = boat.pose.position, boat.pose.velocity
    lead = 0.0 if coasts else _DRIFT_TICKS
    wanted = angles_towards(here.offset(x * lead, 0.0, z * lead), target)[0]
    off = wrap_degrees(wanted - boat.pose.yaw)
    left_over = off - boat.spin * _BOAT_COASTS
    return Keys(
        forward=abs(off) < _ROWS_WITHIN and not coasts,
        left=left_over < -_AIMED - 1,
        right=left_over > _AIMED + 1,
    )


async def roll(body: Body, cart: Entity, line: Line | None, goal: Vec3) -> None:
    """Push off along `line`, or with none go on as it rolls, until it is slower than a walk.

    A cart that is left rolls on, so we stay in it even the wrong way, for up to a minute.
    """
    motor = body.motor
    began = gained_on = motor.ticks
    trail, nearest = deque([cart.position], maxlen=_TIMED_TICKS), math.inf
    if line:
        motor.turn(angles_towards(line.points[0], line.points[1])[0], 0.0, body.lease)
        motor.press(Keys(forward=True), body.lease)
    while True:
        await motor.tick()
        if body.world.vehicle is not cart:
            raise _stopped(cart, "we were put off")
        trail.append(cart.position)
        pace = sum(starmap(across, pairwise(trail))) / _TIMED_TICKS  # A line may double back.
        gap = across(cart.position, goal)
        if gap < nearest:
            nearest, gained_on = gap, motor.ticks
        if line and pace > UNDER_WAY:
            line = None
            motor.release(body.lease)
        elif line and motor.ticks - began > _START_TICKS:
            raise _stopped(cart, "we make no headway in")
        elif not line and pace < _WALKING_PACE and len(trail) == _TIMED_TICKS:
            if gap > nearest + _CARRIED_PAST:
                raise _stopped(cart, "the line has led the wrong way, so we leave")
            return
        elif motor.ticks - gained_on > _LONGEST_ASTRAY_TICKS:
            raise _stopped(cart, "the line leads the wrong way without a stop, so we leave")


def _stopped(vehicle: Entity, what: str) -> BodyError:
    why = f"{what} the {vehicle.type.name} at {vehicle.position.cell}"
    return BodyError(why, reason=Reason.STUCK)
