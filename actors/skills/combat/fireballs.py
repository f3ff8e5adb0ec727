"""Seeing a fireball coming, and striking a ghast's back.

A server says where one is only every half second, so its flight is worked out from its launch.
"""

import math
from itertools import accumulate

from actors.body.body import Body
from actors.game import Vec3
from actors.hands.wielding import in_sight, is_spear
from actors.skills.combat import weapons
from actors.world import Entity, World
from actors.world.sight import distance_into

_THRUST, _DRAG, _LONGEST_TICKS = 0.1, 0.95, 100
"""Pumpkin's fireball.rs."""
_SPEEDS = accumulate(range(_LONGEST_TICKS), lambda v, _: (v + _THRUST) * _DRAG, initial=_THRUST)
_FLOWN = tuple(accumulate(_SPEEDS, initial=0.0))
"""Blocks, by ticks since the launch."""
_MARGINS = {"small_fireball": 0.7, "fireball": 1.5}
"""A ghast's hurts even if it bursts beside us."""
_WARNING_TICKS, _HALF_A_FIREBALL = 12, 0.5
_MISSED_SECONDS = 0.5


def incoming(world: World, kind: str) -> Entity | None:
    """One that will hit us within the time that a shield needs, if we stay where we are."""
    for ball in world.entities.of_kind(kind):
        if ball.hit_by is not None or ball.launch is None:
            continue
        margin, age = _MARGINS[kind], _age(world, ball)
        now, soon = _after(ball, age), _after(ball, age + _WARNING_TICKS)
        hits = distance_into(world.pose.box.grown(margin, margin, margin), now, soon) is not None
        if hits and in_sight(world, now):
            return ball
    return None


async def parry(body: Body, ball: Entity) -> None:
    """Send it back at the ghast. If its last one hurt us all the same, use the shield."""
    world, motor, wielder = body.world, body.motor, body.hands.wielder
    start = _after(ball, 0)
    ghasts = (mob for mob in world.entities.mobs if mob.type.name == "ghast")
    ghast = min(ghasts, key=lambda mob: mob.position.distance(start), default=None)

    def is_coming() -> bool:
        aim = ghast.position.offset(0.0, ghast.size[1] / 2, 0.0) if ghast else start
        motor.turn(*world.pose.angles_to(aim), body.lease)
        return incoming(world, "fireball") is ball

    def is_in_reach() -> bool:
        gap = _after(ball, _age(world, ball) + 0.5).distance(world.pose.eye) - _HALF_A_FIREBALL
        return gap <= world.vitals.entity_reach

    motor.release(body.lease)
    has_failed = is_spear(world.slots.held) or (ghast and ghast.hurt_us_at > -math.inf)
    if has_failed and weapons.has_shield(world):
        async with wielder.using(body.lease, body.intent, off_hand=True):
            await motor.until(lambda: not is_coming())
            await motor.until(lambda: not world.entities.get(ball.id), _MISSED_SECONDS)
    while is_coming():
        if is_spear(world.slots.held):  # It only stabs, and a stab passes a fireball.
            await motor.tick()
        else:
            await wielder.strike_back(ball, is_in_reach, body.lease)


def _age(world: World, ball: Entity) -> float:
    assert ball.launch
    pace = world.pace
    return (world.entities.ticks - ball.launch.tick) * pace.own_tick_seconds / pace.tick_seconds


def _after(ball: Entity, ticks: float) -> Vec3:
    assert ball.launch
    whole = min(int(ticks), _LONGEST_TICKS)
    flown = _FLOWN[whole] + (ticks - whole) * (_FLOWN[whole + 1] - _FLOWN[whole])
    share = flown / (math.hypot(*ball.launch.velocity) or math.inf)
    return ball.launch.position.offset(*(share * along for along in ball.launch.velocity))
