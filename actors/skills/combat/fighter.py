"""Fighting well, a beat at a time. Reflexes, attacks, hunts and guards all fight through this."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from weakref import WeakKeyDictionary

import attrs

from actors.body.body import Body
from actors.game import ZERO, Vec3
from actors.gate.mobs import is_hostile
from actors.hands.wielding import SPEAR_NEAREST, can_touch, is_spear
from actors.movement import Goal
from actors.movement.gaze import face_of
from actors.movement.steering import level_distance
from actors.protocol.messages import Keys
from actors.runtime import NO_ROUTE, TICK, BodyError, Catching, Reason, trying_target
from actors.skills.combat import archery, fireballs, footwork, ledges, outstaring, weapons
from actors.skills.combat.tactics import is_threat, tactics_for
from actors.skills.combat.windups import Windups, is_swelling
from actors.world import Entity

_DEAREST_CHASE, _DEAREST_STEP = 400.0, 60.0
_WITHIN_REACH = 0.4
"""We keep a monster this far inside our reach. Its own arm is about 1.4, middle to middle."""
_TOO_NEAR_TO_WAIT, _CROWDED = 2.0, 3.5
_TOO_NEAR_TO_DODGE, _TOWARDS, _ACROSS, _AWAY = 3.5, 65.0, 90.0, 115.0
"""The last three are degrees off the line to an archer."""
_JUMP_SECONDS = 0.3
"""From leaving the ground to falling. A shield takes as long to be of use."""
_FALLING, _A_STEP = -0.08, 0.3
_NEAREST_SHOT, _FARTHEST_SHOT, _MOST_MISSED, _AIM_EVERY_TICKS = 6.5, 28.0, 3, 8
_CHARGE_FROM, _DEFUSED_BEYOND, _LIGHTS_WITHIN = 5.5, 7.0, 4.0
_SHORT_FUSE, _VOLLEY_TICKS, _STUCK_TICKS, _STILL_TICKS = 6, 40, 30, 6
_AT_STAND, _ROUTE_EVERY_TICKS, _MOST_SIDESTEPS = 0.5, 30, 40
_LONGEST_STARE_TICKS = 60
_NO_SHOT = Reason.NO_ITEM, Reason.NO_TOOL, Reason.NOT_ALLOWED, Reason.PROTECTED


@attrs.define
class _Foe:
    """What we have learnt of one."""

    missed: int = 0
    """Arrows since its health was last seen to change."""
    health: float | None = None
    aims_on: int = 0
    shot_on: float = -math.inf
    unreachable: bool = False
    jumped: bool = False
    sidesteps: int = 0
    stood_at: Vec3 = ZERO
    stood_from: int = 0
    seen_at: Vec3 = ZERO
    moved_on: int = 0


class Fighter:
    def __init__(self, body: Body, shield: AsyncExitStack) -> None:
        self._body, self._world, self._motor = body, body.world, body.motor
        self._shield, self._blocking = shield, False
        self._foes = WeakKeyDictionary[Entity, _Foe]()
        self._routes_on, self._side, self._stares = 0, 1, 0
        self.windups = Windups(body.world)
        self.ward: Vec3 | None = None
        """Where the one whom we protect stands."""
        self.distracted: Callable[[], object] = lambda: False
        """Whether to break off a shot or a route, because something else has come up."""
        self.dearest = _DEAREST_CHASE
        self.is_sheltered = False
        """The foe cannot reach us where we stand."""

    def single_out(self, foe: Entity) -> None:
        """It may be struck, whoever's it is."""
        self._body = self._body.naming(foe)

    async def step(self, foe: Entity, stand: Vec3 | None = None) -> bool:
        """Strike, shoot, block or move. True if it was a blow or a shot. Raises `BodyError`.

        Given a place to `stand`, we wait for it there instead of going after it.
        """
        world = self._world
        if self._blocking and not weapons.has_shield(world):  # It has worn out.
            await self.lower_shield()
            await weapons.take_up_shield(self._body)
        if (creeper := self.windups.blast()) and await self._block(creeper):
            return False
        if await self.ward_off_fire() or (not self.is_sheltered and await self._leave_ledge(foe)):
            return False
        sneaks = footwork.must_sneak(world, is_sheltered=self.is_sheltered)
        with self._motor.sneaking(self._body.lease) if sneaks else nullcontext():
            return not await self._outstare() and await self._meet(foe, stand)

    async def _outstare(self) -> bool:
        """For a tick. False if no enderman need be sent away, or it will not go."""
        enderman = None if self.is_sheltered else outstaring.one_too_many(self._world)
        self._stares = self._stares + 1 if enderman else 0
        if not enderman or self._stares > _LONGEST_STARE_TICKS:
            return False
        self._motor.release(self._body.lease)
        self._motor.turn(*self._world.pose.angles_to(face_of(enderman)), self._body.lease)
        with self._motor.staring_at(enderman):
            await (self._keep_shield_up if weapons.has_shield(self._world) else self._motor.tick)()
        return True

    async def _meet(self, foe: Entity, stand: Vec3 | None) -> bool:
        world, tactics = self._world, tactics_for(foe)
        near = can_touch(world, foe)
        archer = None if near and not tactics.needs_weapon else self.windups.archer()
        hurried = tactics.explodes and self._distance(foe) < _DEFUSED_BEYOND
        if archer is foe and self.ward and stand and foe.hit_by != world.entity_id:
            # The arrow is for the ward, so first get in its way.
            hurried = level_distance(world.pose.position, stand) > _AT_STAND
        if (
            archer
            and not hurried
            and await self._block(archer, advance=archer is foe and not stand)
        ):
            return False
        if archer and not hurried and await self._dodge(archer, _ACROSS if stand else _TOWARDS):
            return False
        # It would shoot before our own bow is drawn.
        outdrawn = self.windups.is_drawing(foe) and weapons.has_shield(world)
        if not (near or outdrawn) and await self._shoot(foe):
            return True
        if (slot := weapons.best_weapon(world, foe)) != world.slots.held_slot:
            await self.lower_shield()
            await self._body.hold(slot)
        if tactics.explodes:
            return await self._knock_back(foe, stand)
        is_exposed = tactics.relentless and not self.is_sheltered
        if is_exposed and self._awaits_blow(foe, stand) and await self._block(foe):
            return False
        if can_touch(world, foe) and not (tactics.flies and footwork.is_leaving(world, foe)):
            return await self._trade_blows(foe)
        waits = tactics.flies or (tactics.swims and self._is_in_water(foe) and not tactics.shoots)
        mid_jump = self._of(foe).jumped and not world.pose.supported
        await self._approach(
            foe, world.pose.position if mid_jump or (waits and not stand) else stand
        )
        return False

    async def stand_easy(self, watched: Entity | None) -> None:
        """For a tick."""
        await self.lower_shield()
        self._motor.release(self._body.lease)
        if watched:
            footwork.face(self._body, watched)
        await self._motor.tick()

    async def ward_off_fire(self) -> bool:
        """Strike back, block or dodge a fireball or a bullet. False if none is coming."""
        if ball := fireballs.incoming(self._world, "fireball"):
            await self.lower_shield()
            await fireballs.parry(self._body, ball)
            return True
        if (bullet := self.windups.bullet()) and await self._block(bullet):
            return True
        if (fire := self.windups.fire()) is None:
            return False
        if not weapons.has_shield(self._world):
            return await self._dodge(fire, _ACROSS)
        footwork.face_all(self._body, self.windups.sources(fire))
        await self._keep_shield_up()
        return True

    def is_shot_at(self) -> bool:
        bullet = weapons.has_shield(self._world) and self.windups.bullet()
        return bool(self.windups.archer() or self.windups.fire() or bullet)

    async def ward_off_shot(self) -> bool:
        """Block or dodge an arrow or a fireball, for a tick. False if we do neither."""
        if await self.ward_off_fire():
            return True
        foe = self.windups.archer()
        return bool(foe and (await self._block(foe) or await self._dodge(foe, _AWAY)))

    def is_shooting_at(self, foe: Entity) -> bool:
        """Our last shot at it was lately, and arrows are getting through."""
        return self._motor.ticks - self._of(foe).shot_on < _VOLLEY_TICKS

    async def lower_shield(self) -> None:
        self._blocking = False
        await self._shield.aclose()

    def _awaits_blow(self, foe: Entity, stand: Vec3 | None) -> bool:
        """A blow hardly knocks it back, so ours is safe only just after its own."""
        world, charged = self._world, self._body.hands.wielder.seconds_to_charge <= 0
        is_ours = is_hostile(foe) and (not self.ward or foe.hit_by == world.entity_id)
        known, ticks = self._of(foe), self._motor.ticks
        if level_distance(foe.position, known.seen_at) > _A_STEP:
            known.seen_at, known.moved_on = foe.position, ticks
        has_opening = self.windups.has_opening(is_closing_in=ticks - known.moved_on < _STILL_TICKS)
        opening = charged and can_touch(world, foe) and has_opening
        opening = opening and not outstaring.is_another_coming(world, foe)
        if foe.position.distance(known.stood_at) > _AT_STAND or can_touch(world, foe):
            known.stood_at, known.stood_from = foe.position, self._motor.ticks
        is_stuck = not stand and ticks - known.stood_from > _STUCK_TICKS
        # An enderman may teleport to our side.
        is_near = self._distance(foe) < _DEFUSED_BEYOND or (stand and foe.type.name == "enderman")
        return is_ours and bool(is_near) and not (opening or is_stuck)

    async def _block(self, danger: Entity, *, advance: bool = False) -> bool:
        """For a tick. False if we have no shield."""
        if not weapons.has_shield(self._world):
            return False
        footwork.face(self._body, danger, advance=advance and self._blocking)
        await self._keep_shield_up()
        return True

    async def _keep_shield_up(self) -> None:
        body = self._body
        if self._blocking:
            await self._motor.tick()
        else:
            raised = body.hands.wielder.using(body.lease, body.intent, off_hand=True)
            await self._shield.enter_async_context(raised)
            self._blocking = True

    async def _dodge(self, archer: Entity, degrees: float) -> bool:
        """For a tick. A monster aims at where we are, so running across its line is enough."""
        if self.ward or self._distance(archer) < _TOO_NEAR_TO_DODGE:
            return False
        for side in (self._side, -self._side):
            if footwork.swerve(self._body, archer, side * degrees):
                self._side = side
                await self._motor.tick()
                return True
        return False

    async def _leave_ledge(self, foe: Entity) -> bool:
        """For a tick, before it is upon us. False if there is no need, or nowhere to go."""
        world, known = self._world, self._of(foe)
        is_coming = is_hostile(foe) and self._distance(foe) < _DEFUSED_BEYOND
        if not is_coming or known.sidesteps > _MOST_SIDESTEPS or footwork.is_held(world, foe):
            return False
        if not footwork.leave_ledge(self._body, foe):
            return False
        known.sidesteps += 1
        await self.lower_shield()
        await self._motor.tick()
        return True

    async def _trade_blows(self, foe: Entity) -> bool:
        body, pose, known = self._body, self._world.pose, self._of(foe)
        charge, distance = body.hands.wielder.seconds_to_charge, self._distance(foe)
        hostile, tactics = is_hostile(foe), tactics_for(foe)
        critical = self._wants_critical(foe) and not (known.jumped and pose.on_ground)
        wards_off = hostile and not (tactics.shoots or self.is_sheltered)
        if wards_off and charge > _JUMP_SECONDS and await self._block(foe):
            return False
        if charge <= 2 * TICK:
            await self.lower_shield()
        if critical and pose.on_ground and charge <= _JUMP_SECONDS:
            known.jumped = True
            await self._jump(foe)
        elif charge > 0 or (critical and pose.velocity.y > _FALLING):
            too_near = distance < self._world.vitals.entity_reach - _WITHIN_REACH
            gives_way = (
                (wards_off or tactics.strikes)
                and too_near
                and not (tactics.quick or self.ward or self._blocking)
            )
            if not (gives_way and pose.on_ground and footwork.back_off(body, foe)):
                keeps_to = SPEAR_NEAREST + 1.2 if is_spear(self._world.slots.held) else 2.0
                keeps_to += _WITHIN_REACH * 2 * tactics.strikes
                advances = not (wards_off or self.is_sheltered) and distance > keeps_to
                footwork.face(body, foe, advance=advances)
            await self._motor.tick()
        else:
            return await self._strike(foe)
        return False

    def _wants_critical(self, foe: Entity) -> bool:
        """A blow on the way down from a jump does half as much again, if there is time for one."""
        world, tactics, held = self._world, tactics_for(foe), self._world.slots.held
        pose = world.pose
        if not is_hostile(foe) or tactics.quick or tactics.shoots or is_spear(held):
            return False
        if pose.in_water or pose.climbing or pose.flying or world.vehicle:
            return False
        if ledges.is_behind(world, foe):  # A blow throws us farther in the air.
            return False
        places = (pose.position, self.ward or pose.position)
        pressed = min(map(foe.position.distance, places)) < _TOO_NEAR_TO_WAIT
        finishes = foe.health is not None and foe.health <= 0.9 * weapons.damage_to(foe, held)
        return not (pressed or finishes or self._is_crowded(foe)) and weapons.may_jump(world)

    async def _strike(self, foe: Entity) -> bool:
        """From the air if the sword would otherwise sweep a bystander."""
        body, world = self._body, self._world
        await self.lower_shield()

        def is_safe() -> bool:
            return not (world.pose.on_ground and weapons.would_sweep(world, world.slots.held, foe))

        if not is_safe():
            await self._jump(foe)
            return False
        footwork.face(body, foe, advance=world.pose.sprinting)
        if struck := await body.hands.wielder.strike(foe, body.lease, body.intent, is_safe):
            body.progress.swings += 1
            self._of(foe).jumped = False
        return struck

    async def _jump(self, foe: Entity) -> None:
        footwork.face(self._body, foe)
        self._motor.press(Keys(jump=True), self._body.lease)
        await self._motor.tick()
        self._motor.release(self._body.lease)

    async def _knock_back(self, foe: Entity, stand: Vec3 | None) -> bool:
        """A blow at a run throws a creeper back, and its fuse goes out once we are 7 away."""
        body, world, ward = self._body, self._world, self.ward
        distance, fuse, lit = self._distance(foe), self.windups.ticks(foe), is_swelling(foe)
        charged = body.hands.wielder.seconds_to_charge <= 0
        # Our leaving would not put out a fuse that the ward has lit.
        on_ward = ward is not None and foe.position.distance(ward) < _LIGHTS_WITHIN + lit * 2
        ready = charged and fuse <= _SHORT_FUSE and not lit
        if charged and can_touch(world, foe):
            return await self._strike(foe)
        if on_ward and (charged or distance > _LIGHTS_WITHIN):
            await self._approach(foe, None)
        elif not ready and distance < (_DEFUSED_BEYOND + 1 if lit else _CHARGE_FROM):
            await self._retreat(foe, run=lit and not on_ward)
        elif not ready:
            await self._approach(foe, world.pose.position)
        else:
            is_between = not ward or world.pose.position.distance(ward) < foe.position.distance(
                ward
            )
            await self._approach(foe, None if distance < _CHARGE_FROM and is_between else stand)
        return False

    async def _retreat(self, foe: Entity, *, run: bool) -> None:
        body = self._body
        await self.lower_shield()
        if not footwork.back_off(body, foe, run=run, ward=None if run else self.ward):
            footwork.face(body, foe)
            if run:
                await self._walk(
                    Goal.away_from(foe.position, _DEFUSED_BEYOND + 1),
                    lambda: not is_swelling(foe) or self.windups.blast(),
                )
        await self._motor.tick()

    async def _approach(self, foe: Entity, stand: Vec3 | None) -> None:
        body, world = self._body, self._world
        await self.lower_shield()

        def enough() -> bool:
            return bool((weapons.has_shield(world) and self.is_shot_at()) or self.distracted())

        if stand is None:
            try:
                await footwork.close_in(body, foe, enough, self.dearest, self.ward)
            except BodyError as error:
                known = self._of(foe)
                retry = not known.unreachable and is_hostile(foe) and archery.best_bow(world)
                if error.reason != Reason.UNREACHABLE or not retry:
                    raise
                known.unreachable, known.aims_on = True, 0
            return
        away = level_distance(world.pose.position, stand)
        if away < _AT_STAND or not footwork.run_at(body, stand, self.ward):
            footwork.face(body, foe)
            if away > _TOO_NEAR_TO_WAIT:
                goal = Goal.near(stand, 1.5, 3.0, 3.0)
                await self._walk(goal, lambda: enough() or self._distance(foe) < _CHARGE_FROM)
        await self._motor.tick()

    async def _walk(self, goal: Goal, enough: Callable[[], object]) -> None:
        """If there is a short way, and we have not just found none."""
        if self._motor.ticks >= self._routes_on:
            with Catching(*NO_ROUTE) as walk:
                await self._body.travel_until(
                    enough, [goal], max_cost=2 * _DEAREST_STEP, dig=False, place=False
                )
            self._routes_on = self._motor.ticks + _ROUTE_EVERY_TICKS * bool(walk.error)

    async def _shoot(self, foe: Entity) -> bool:
        """At what should not be let near, will not come near, or cannot be got at."""
        world, tactics, known = self._world, tactics_for(foe), self._of(foe)
        if self._motor.ticks < known.aims_on or tactics.arrow_proof or not is_hostile(foe):
            return False
        known.aims_on = self._motor.ticks + _AIM_EVERY_TICKS
        if foe.health != known.health:
            known.health, known.missed = foe.health, 0
        nearest = 0.0 if known.unreachable else _NEAREST_SHOT
        wanted = tactics.is_worth_arrows or known.unreachable or not weapons.is_armed(world)
        if not (wanted and nearest <= self._distance(foe) <= _FARTHEST_SHOT):
            return False
        if known.missed >= _MOST_MISSED or self._is_crowded(foe, _NEAREST_SHOT - 1):
            return False

        def give_up() -> bool:
            upon_us = self._distance(foe) < min(nearest, _CROWDED) or self._is_crowded(foe)
            is_shot_at = fireballs.incoming(world, "fireball") or self.windups.fire()
            return upon_us or foe.dead or bool(is_shot_at or self.distracted())

        with trying_target(*_NO_SHOT) as looked:
            archery.sight(self._body, foe)
        if looked.error:
            return False
        await self.lower_shield()
        with trying_target(*_NO_SHOT) as shot:
            await archery.shoot(self._body, foe, give_up)
        known.missed += not shot.error or shot.error.reason != Reason.CHANGED
        known.aims_on = self._motor.ticks + _AIM_EVERY_TICKS * bool(shot.error)
        if not shot.error:
            known.shot_on = self._motor.ticks
            self._body.progress.swings += 1
        return not shot.error

    def _is_crowded(self, foe: Entity, within: float = _CROWDED) -> bool:
        world = self._world
        near = (m for m in world.entities.mobs if m is not foe and self._distance(m) < within)
        return any(is_threat(world, mob) for mob in near)

    def _is_in_water(self, foe: Entity) -> bool:
        """And we are not."""
        world = self._world
        wet = world.game.blocks.is_water[world.terrain.state(*foe.position.cell)]
        return bool(wet) and not world.pose.in_water and foe.hit_by != world.entity_id

    def _distance(self, mob: Entity) -> float:
        return math.dist(mob.position, self._world.pose.position)

    def _of(self, foe: Entity) -> _Foe:
        return self._foes.setdefault(foe, _Foe())


@asynccontextmanager
async def fighting(body: Body, *, shielded: bool = True) -> AsyncIterator[Fighter]:
    """On leaving, the keys are up and the shield is down."""
    await body.close_window()
    if shielded:
        await weapons.take_up_shield(body)
    async with AsyncExitStack() as shield:
        fighter = Fighter(body, shield)
        with body.world.listening(fighter.windups.hear), body.motor.driving(body.lease):
            yield fighter
